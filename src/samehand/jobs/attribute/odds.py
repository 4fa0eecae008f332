"""Turns a line-up's cosines into probabilities, for each candidate and for none of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.jobs.attribute.lineup import Lineup

PRIOR_NONE = 0.25
# Both tables are for line-ups from each size up, and come from: python -m benchmarks.attribution --tune
# The probability from which a candidate is named: the lowest that names an absent author at most 8% of the time.
NAMED_FROM = {2: 0.87, 3: 0.83, 8: 0.68}
# The weights of `signs_of_presence`, and those of `signs_of_author`.
WEIGHTS: dict[int, tuple[list[float], list[float]]] = {
    2: ([0.27, 0.54, 0.52, -0.38, 0.0, 0.0, 0.61, -0.1, -1.23], [1.17, 0.03]),
    3: ([1.4, 0.1, 0.77, -0.45, -0.85, 0.48, 0.75, 0.97, -2.85], [1.45, 0.1]),
    8: ([1.58, 0.39, 2.06, -0.45, -0.68, 0.49, 1.14, 0.04, -2.03], [2.23, 0.0]),
}
# The tuning cases are too few to vouch for longer odds than about 100 to 1.
_LEFT_TO_THE_PRIOR = 0.01
# Stands in where few works can be held out. A guess.
_USUAL_SPREAD, _WORTH_IN_WORKS = 0.06, 4


def band_of(candidates: int) -> int:
    return max(least for least in WEIGHTS if least <= candidates)


@dataclass
class Scale:
    """What the candidates' own works say about the size of a cosine in this line-up."""

    spread: float
    """Of a work's cosines with those who did not write it."""
    usual: list[float]
    """The true author's score, the first's score and lead when the author is absent, and the share with one work."""

    @classmethod
    def of(cls, lineup: Lineup) -> Self:
        trials = lineup.present
        own = trials.authors[:, None] == np.arange(len(lineup.in_parts))
        variance = trials.cosines[~own].var() if len(own) else 0
        pooled = (len(own) * variance + _WORTH_IN_WORKS * _USUAL_SPREAD**2) / (len(own) + _WORTH_IN_WORKS)
        scale = cls(float(np.sqrt(pooled)), [])
        seen = scale.scores(trials.cosines[own]), *_first_and_lead(scale.scores(lineup.absent.cosines)), lineup.in_parts
        scale.usual = [float(values.mean()) if len(values) else 0.0 for values in seen]
        return scale

    def scores(self, cosines: Array) -> Array:
        """In spreads, with large ones drawn in, since the tails are heavy."""
        return np.asarray(3 * np.arcsinh(cosines / self.spread / 3))

    def signs_of_presence(self, cosines: Array) -> Array:
        constants = np.tile([*self.usual, np.log(cosines.shape[1]), 1], (len(cosines), 1))
        return np.column_stack([*_first_and_lead(self.scores(cosines)), cosines.max(axis=1), constants])

    def signs_of_author(self, cosines: Array) -> Array:
        """Shape (texts, candidates, 2). A lead is worth more where the known works are easy to tell apart."""
        return np.asarray(self.scores(cosines)[..., None] * [1, np.clip(self.usual[0], 0, 5)])

    def probabilities(self, cosines: Array, prior_none: float = PRIOR_NONE, cap: float = np.inf) -> Array:
        """Shape (texts, candidates + 1), with none of them last. No likelihood is over 10**cap times another."""
        presence, author = WEIGHTS[band_of(cosines.shape[1])]
        there = np.isfinite(cosines)
        size = there.sum(axis=1, keepdims=True)
        logits = np.where(there, self.signs_of_author(np.where(there, cosines, 0)) @ author, -np.inf)
        shares = np.exp(logits - logits.max(axis=1, keepdims=True))
        ratios = np.exp(self.signs_of_presence(cosines) @ presence)[:, None] * size * _normalised(shares)
        likelihoods = np.column_stack([ratios, np.ones(len(ratios))])
        likelihoods = np.maximum(likelihoods, likelihoods.max(axis=1, keepdims=True) / 10**cap)
        prior = np.column_stack([there * (1 - prior_none) / size, np.full(len(ratios), prior_none)])
        return np.asarray((1 - _LEFT_TO_THE_PRIOR) * _normalised(prior * likelihoods) + _LEFT_TO_THE_PRIOR * prior)


def named(probabilities: Array, least: float) -> Array:
    """Each row's named candidate, or -1. It goes by the whole percentage, which is what a reader sees."""
    own = probabilities[:, :-1]
    return np.where(own.max(axis=1).round(2) >= least, own.argmax(axis=1), -1)


def _first_and_lead(scores: Array) -> tuple[Array, Array]:
    second, first = np.sort(scores, axis=1)[:, -2:].T
    return first, first - second


def _normalised(rows: Array) -> Array:
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))
