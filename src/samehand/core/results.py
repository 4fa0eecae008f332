"""What the product answers. Every view of a result renders one of these."""

from dataclasses import dataclass, field
from typing import Any

from samehand.core.notices import Notice


@dataclass(frozen=True)
class Words:
    questioned: int
    known: int


@dataclass(frozen=True)
class ErrorRates:
    cases: int
    auc: float
    cllr: float
    false_support: float
    """The share of different-author cases given a ratio above 1."""
    false_opposition: float
    """The share of same-author cases given a ratio below 1."""
    different_above_10: float
    same_below_tenth: float


@dataclass(frozen=True)
class Misleading:
    """How often validation cases of about this length got evidence this strong in the wrong direction."""

    misleading: int
    cases: int
    """The cases whose truth is the opposite of what the evidence points to."""
    rate: float


@dataclass(frozen=True)
class Population:
    """The other writers against whom a case is weighed."""

    description: str
    error_rates: ErrorRates | None = None
    """Found on a labelled reference."""


@dataclass
class Verification:
    score: float
    log10_lr: float
    probability: float
    prior: float
    supports: str
    strength: str
    language: str
    words: Words
    model: dict[str, Any]
    population: Population
    misleading: Misleading
    pieces: list[float]
    """The log10 ratio of each pair of pieces. ``log10_lr`` is their mean, unless a warning limits it."""
    files: list[dict[str, Any]]
    warnings: list[Notice] = field(default_factory=list)
    evidence: dict[str, Any] = field(default_factory=dict)
    case: Any = field(default=None, repr=False, compare=False)
    """The texts and model behind the result, for a report."""
