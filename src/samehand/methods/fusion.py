"""Fuses members' scores into one, and turns that into PAN answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from samehand.core.arrays import Array, ratio, sigmoid
from samehand.evaluation.folds import Folds
from samehand.evaluation.logistic import fit_logistic
from samehand.evaluation.measures import NO_ANSWER
from samehand.methods.training import HeldOut, Judgement

# How hard standardised weights are pulled toward their mean, and toward 0: 100 problems fit no more.
_PULL_TOGETHER = 10.0
_PULL_TO_ZERO = 1.0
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
    def fit(cls, names: Sequence[str], members: Array, truth: Array) -> Self:
        """Logistic regression with non-negative weights. ``members`` must be held-out scores."""
        count = len(names)
        mean, spread = members.mean(axis=0), members.std(axis=0)
        penalty = np.zeros((count + 1, count + 1))
        penalty[1:, 1:] = _PULL_TOGETHER * (np.eye(count) - 1 / count) + _PULL_TO_ZERO * np.eye(count)
        inputs = np.column_stack([np.ones(len(members)), ratio(members - mean, spread)])
        fitted = fit_logistic(inputs, truth, penalty, non_negative=np.arange(count + 1) > 0)
        weights = ratio(fitted[1:], spread)
        return cls(list(names), weights, float(fitted[0] - mean @ weights), _best_band(inputs @ fitted))

    def judge(self, members: Array) -> Judgement:
        scores = (members * self.weights).sum(axis=1) + self.bias
        return Judgement.of(scores, np.where(np.abs(scores) < self.band, NO_ANSWER, sigmoid(scores)))

    def describe(self) -> list[str]:
        weights = [f"{name}: weight {weight:.3g}" for name, weight in zip(self.names, self.weights, strict=True)]
        return [*weights, f"no answer when the score is within {self.band:.1f} of 0"]


def fuse_out_of_fold(names: Sequence[str], members: Array, truth: Array, folds: Folds) -> HeldOut:
    parts = [Fusion.fit(names, members[train], truth[train]).judge(members[test]) for train, test in folds.splits]
    return HeldOut.gather(folds, parts)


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
