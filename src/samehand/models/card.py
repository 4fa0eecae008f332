"""What a model says about itself."""

from dataclasses import dataclass, field

from samehand.core.notices import Notice
from samehand.core.results import ErrorRates
from samehand.evaluation.measures import Measures


@dataclass
class Source:
    corpus: str
    credit: str
    terms: str


@dataclass
class Card:
    name: str
    language: str
    trained_on: str
    problems: int
    texts: int
    authors: int
    """Named authors, or else groups of texts known to share one."""
    held_out: Measures
    notices: list[Notice] = field(default_factory=list)
    built_in: bool = False
    sources: list[Source] = field(default_factory=list)
    breakdowns: dict[str, dict[str, ErrorRates]] = field(default_factory=dict)
    """Tables of held-out results, such as by genre and by length."""
    cautions: list[str] = field(default_factory=list)
    writers: list[str] = field(default_factory=list)
    """The public figures among those that a model with no cohort learned from."""
    casual_kinds: list[str] = field(default_factory=list)
    """The kinds in which doing without capitals or punctuation is some writers' habit."""
    only_old_prose: bool = False
