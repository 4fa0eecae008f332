"""The parts that results share."""

from dataclasses import dataclass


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
    reached: list[bool] | None = None
    """Whether any case got a ratio above 10, and below 1/10. If none did, bounds may have settled those two rates."""


@dataclass(frozen=True)
class Misleading:
    """How often validation cases of about this length got evidence this strong in the wrong direction."""

    misleading: int
    cases: int
    """The cases whose truth is the opposite of what the evidence points to."""
    rate: float | None
    """None if the texts were not compared."""
    low: float | None = None
    high: float | None = None
    """The 95% interval, which counts ``authors`` and not cases, since any number can be cut from one person's texts."""
    authors: int = 0
    kind: str | None = None
    words: list[int] | None = None
    """The cases' median questioned and known lengths."""


@dataclass(frozen=True)
class Population:
    """The other writers against whom a case is weighed."""

    description: str
    error_rates: ErrorRates | None = None
    """Found on a labelled reference."""
