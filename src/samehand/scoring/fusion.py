"""Fuses members' scores into one, and turns that into PAN answers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from samehand.core.arrays import Array, ratio, sigmoid
from samehand.evaluation.logistic import fit_logistic
from samehand.evaluation.measures import NO_ANSWER
from samehand.scoring.training import HeldOut, Judgement, Training

# How hard standardised weights are pulled toward their expected shares, and toward 0: a hundred problems
# fit no more. Chosen by cross-validation on the ten PAN training sets.
_PULL_TO_SHARES = 5.0
_PULL_TO_ZERO = 0.5
_BANDS = np.linspace(0, 1.5, 16)


@dataclass
class Fusion:
    """score = members @ weights + bias, in log odds. Within ``band`` of 0 it gives no answer."""

    names: list[str]
    weights: Array
    bias: float
    band: float

    def __post_init__(self) -> None:
        if self.weights.shape != (len(self.names),):
            raise ValueError("the fusion's weights do not fit its members")

    @classmethod
    def fit(cls, shares: dict[str, float], members: Array, truth: Array) -> Self:
        """Logistic regression with non-negative weights, which stay near the proportions in ``shares``.

        ``members`` must be held-out scores, with a column for each name in ``shares``.
        """
        count, expected = len(shares), np.array(list(shares.values())) + 1e-9
        mean, spread = members.mean(axis=0), members.std(axis=0)
        departure = np.eye(count) - np.outer(expected, expected) / (expected @ expected)
        penalty = np.pad(_PULL_TO_SHARES * departure + _PULL_TO_ZERO * np.eye(count), (1, 0))
        inputs = np.column_stack([np.ones(len(members)), ratio(members - mean, spread)])
        fitted = fit_logistic(inputs, truth, penalty, non_negative=np.arange(count + 1) > 0)
        weights = ratio(fitted[1:], spread)
        return cls(list(shares), weights, float(fitted[0] - mean @ weights), _best_band(inputs @ fitted))

    @classmethod
    def fit_and_validate(
        cls, shares: dict[str, float], members: Array, training: Training, seed: int
    ) -> tuple[Self, HeldOut]:
        folds, truth = training.folds(seed), training.truth
        parts = [cls.fit(shares, members[train], truth[train]).judge(members[test]) for train, test in folds.splits]
        return cls.fit(shares, members, truth), HeldOut.gather(folds, parts)

    def judge(self, members: Array) -> Judgement:
        scores = (members * self.weights).sum(axis=1) + self.bias
        return Judgement.of(scores, np.where(np.abs(scores) < self.band, NO_ANSWER, sigmoid(scores)))

    def describe(self) -> list[str]:
        weights = [f"{name}: weight {weight:.3g}" for name, weight in zip(self.names, self.weights, strict=True)]
        return [*weights, f"no answer when the score is within {self.band:.1f} of 0"]


def _best_band(scores: Array) -> float:
    """The band with the best expected AUC x c@1, if the scores are calibrated.

    On a hundred problems that is far steadier than counting which answers happened to be right.
    """
    same = sigmoid(scores)

    def expected(band: float) -> float:
        silent = np.abs(scores) < band
        right = np.mean(np.maximum(same, 1 - same) * ~silent)
        places = np.unique(np.where(silent, 0, scores), return_inverse=True)[1]
        positive, negative = np.bincount(places, same), np.bincount(places, 1 - same)
        return float(right * (1 + silent.mean()) * (positive @ (negative.cumsum() - negative / 2)))

    return float(max(_BANDS, key=expected))
