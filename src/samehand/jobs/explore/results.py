"""What exploring a corpus finds. Texts are named by their position in ``Exploration.texts``."""

from dataclasses import dataclass, field
from typing import Any

from samehand.core.arrays import Array
from samehand.core.notices import Notice
from samehand.core.outcome import Outcome
from samehand.core.results import Population
from samehand.jobs.shared.request import Run


@dataclass
class Text:
    path: str
    author: str | None
    group: int
    """From 1, largest group first."""
    label: str
    """Short, and no other text's."""
    words: int
    """Those that were measured."""
    x: float
    y: float
    nearest: int


@dataclass
class Join:
    """A row of SciPy's linkage. With n texts, nodes below n are texts, and join k makes node n + k."""

    left: int
    right: int
    height: float
    size: int


@dataclass
class Branch:
    """A fork of the consensus tree. Nodes are numbered as for joins, so children come first and the root is last."""

    children: list[int]
    support: float
    """The share of the trees in which just these texts form a branch."""


@dataclass
class Loading:
    feature: str
    view: str
    correlation: float
    """Of the feature's frequency with the texts' places along the axis."""


@dataclass
class Axis:
    share: float
    """Of the spread between the texts."""
    high: list[Loading]
    """Most used at the right, or at the top. Strongest first."""
    low: list[Loading]


@dataclass
class Group:
    number: int
    texts: list[int]
    authors: dict[str, int]
    """How many of its texts carry each label, commonest first."""
    probability: float | None
    """That two of its texts are by one author, on average. None for one text, or where the corpus is too small."""


@dataclass
class Stray:
    """A text that is grouped with another label's texts, and with few of its own."""

    text: int
    path: str
    author: str
    lies_with: str
    probability: float
    """That it shares an author with one of those texts, on average, from style alone."""


@dataclass
class ExploringRun(Run):
    features: list[str] = field(default_factory=list)
    frequencies: Array | None = None
    """Percent of each text's words, shape (texts, features). Never None in a result."""


@dataclass
class Exploration(Outcome):
    texts: list[Text]
    distances: list[list[float]]
    measure: str
    measure_name: str
    """For headings, such as "Burrows's Delta"."""
    features: int
    """How many the distances rest on."""
    culling: float
    sample: int | None
    linkage: str
    tree: list[Join]
    consensus: list[Branch]
    consensus_trees: int
    axes: list[Axis]
    """Two: x, then y."""
    groups: list[Group]
    threshold: float
    """Groups are joined while their texts' mean probability of sharing an author is above this."""
    strays: list[Stray]
    language: str
    model: dict[str, Any]
    population: Population
    warnings: list[Notice]
    files: list[dict[str, Any]]
    case: ExploringRun = field(repr=False, compare=False)
