"""How the same rule fares on the candidates' own works."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from samehand.jobs.attribute.closeness import Lineup
from samehand.jobs.attribute.odds import Scale, named


@dataclass
class Confusion:
    author: str
    closest: dict[str, int]
    """How many of this author's held-out works were closest to each candidate."""
    right: int
    wrong: int
    no_one: int
    in_parts: bool
    """Whether parts of an only work stood in for works, which flatters the result."""


@dataclass
class HeldOut:
    confusion: list[Confusion]
    absent_trials: int
    """Works that were asked about with their author taken out. That needs three candidates."""
    absent_named: int

    @classmethod
    def of(cls, lineup: Lineup, scale: Scale, names: Sequence[str], prior_none: float, least: float) -> Self:
        present = lineup.present
        verdicts, absent = (named(scale.probabilities(t.cosines, prior_none), least) for t in (present, lineup.absent))
        confusion = []
        for at, name in enumerate(names):
            if len(own := verdicts[present.authors == at]):
                closest = Counter(names[who] for who in present.cosines[present.authors == at].argmax(axis=1))
                right, no_one = int((own == at).sum()), int((own < 0).sum())
                wrong, in_parts = len(own) - right - no_one, bool(lineup.in_parts[at])
                confusion.append(Confusion(name, dict(closest.most_common()), right, wrong, no_one, in_parts))
        return cls(confusion, len(absent), int((absent >= 0).sum()))
