"""Steadiness: how little two sets of counts differ beyond what sampling alone would give. Needs no cohort."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Problem
from samehand.scoring.fusion import Member, Scores
from samehand.text.views import Vocabulary

# A frequent feature is worth less than its count suggests, since words come in bursts.
_BURSTINESS = 0.3


@dataclass
class Steadiness(Member):
    vocabulary: Vocabulary
    views: dict[str, str]
    """The view behind each score."""
    weights: Array | None = None
    halved: bool = False
    """Whether each side is counted in halves, which costs nothing beside a member that needs them."""

    def _counts(self, problems: Sequence[Problem]) -> tuple[Array, Array]:
        if not self.halved:
            return self.vocabulary.sides(problems)
        count = self.vocabulary.count_halves
        return count([p.questioned for p in problems]).sum(axis=0), count([p.known for p in problems]).sum(axis=0)

    def terms(self, questioned: Array, known: Array) -> Scores:
        weights = np.ones(self.vocabulary.size) if self.weights is None else self.weights
        places = {name: self.vocabulary.slice_of(view) for name, view in self.views.items()}
        return {n: steadiness_by_feature(questioned[:, at], known[:, at], weights[at]) for n, at in places.items()}

    def spread(self, questioned: Array, known: Array) -> dict[str, Array]:
        """The first row's terms, each score's among all the features."""
        return {n: self.vocabulary.spread(self.views[n], own[0]) for n, own in self.terms(questioned, known).items()}

    def score(self, problems: Sequence[Problem]) -> Scores:
        return {name: terms.sum(axis=1, dtype=float) for name, terms in self.terms(*self._counts(problems)).items()}

    def explain(self, problem: Problem) -> dict[str, Array]:
        return self.spread(*self._counts([problem]))


def steadiness_by_feature(questioned: Array, known: Array, weights: Array) -> Array:
    """Terms that add up to minus an estimate of overdispersion, which does not grow with length.

    Given a feature's total, one source would split it binomially between the sides. Each term is the expected
    chi-square of 1 less the one found, capped so that one word cannot decide.
    """
    total = questioned + known
    share = ratio(questioned.sum(axis=1, keepdims=True), total.sum(axis=1, keepdims=True))
    chi_square = ratio((questioned - total * share) ** 2, total * share * (1 - share))
    pairs = np.maximum(total - 1, 0)
    weighted = weights * total * (total > 1) / (1 + _BURSTINESS * pairs) ** 2
    terms = weighted * (1 - np.minimum(chi_square, 9 + total / 5))
    return ratio(terms, (weighted * pairs).sum(axis=1, keepdims=True))


def distance_from(counts: Array, rates: Array) -> Array:
    """The log of each row's chi-square distance from ``rates``, less the part that is sampling noise."""
    total = counts.sum(axis=1, keepdims=True) + 1
    squares = counts * (counts - 1) / total**2 - 2 * rates * counts / total + rates**2
    return np.asarray(np.log(np.maximum((squares / (rates + 5e-4)).sum(axis=1), 0) + 0.05))


def shared_offset(questioned: Array, known: Array, reference: Array) -> Array:
    """How far both sides lie from a reference's counts in the same direction, for how far its own texts lie."""
    first, second, others = (
        ratio(c, c.sum(axis=1, keepdims=True, dtype=float)) for c in (questioned, known, reference)
    )
    rates = others.mean(axis=0)
    usual = np.exp(np.median(distance_from(reference.astype(float), rates)))
    return np.asarray(((first - rates) * (second - rates) / (rates + 5e-4)).sum(axis=1) / usual)
