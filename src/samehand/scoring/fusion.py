"""Fuses members' scores into one, and turns that into PAN answers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from samehand.core.arrays import Array, ratio, sigmoid
from samehand.core.problems import Problem
from samehand.evaluation.logistic import fit_logistic
from samehand.evaluation.measures import NO_ANSWER
from samehand.scoring.cohort import Reference
from samehand.scoring.training import HeldOut, Judgement, Training

# How hard standardised weights are pulled toward their expected shares, and toward 0: a hundred problems
# fit no more. Chosen by cross-validation on the ten PAN training sets.
_PULL_TO_SHARES = 5.0
_PULL_TO_ZERO = 0.5
_BANDS = np.linspace(0, 1.5, 16)


Scores = dict[str, Array]
"""Named scores, each with a value for every problem."""


class Member(ABC):
    """A part of a method that gives scores to fuse."""

    @abstractmethod
    def score(self, problems: Sequence[Problem]) -> Scores: ...

    def explain(self, problem: Problem) -> dict[str, Array]:
        """For each score that is a sum over the cohort's features, but for a constant, what each feature adds."""
        return {}

    def revised(self, reference: Reference) -> "Member":
        """With another cohort."""
        return self


@dataclass
class Fusion:
    """score = the weighted sum of the named scores + bias, in log odds. Within ``band`` of 0 it gives no answer."""

    weights: dict[str, float] = field(default_factory=dict)
    bias: float = 0.0
    band: float = 0.0

    @classmethod
    def fit(
        cls,
        shares: dict[str, float],
        scores: Scores,
        truth: Array,
        case_weights: Array | None = None,
        besides: Array | None = None,
    ) -> Self:
        """Logistic regression with non-negative weights, which stay near the proportions in ``shares``.

        ``scores`` must be held out, and have each name in ``shares``. The columns ``besides`` are allowed for
        in the fit, and left to a calibration.
        """
        count, expected = len(shares), np.array(list(shares.values())) + 1e-9
        columns = np.column_stack([scores[name] for name in shares])
        mean, spread = columns.mean(axis=0), columns.std(axis=0)
        departure = np.eye(count) - np.outer(expected, expected) / (expected @ expected)
        penalty = np.pad(_PULL_TO_SHARES * departure + _PULL_TO_ZERO * np.eye(count), (1, 0))
        inputs = np.column_stack([np.ones(len(truth)), ratio(columns - mean, spread)])
        others = inputs[:, :0] if besides is None else ratio(besides - besides.mean(axis=0), besides.std(axis=0))
        place = np.arange(count + 1 + others.shape[1])
        penalty = np.pad(penalty, (0, others.shape[1])) + np.diag(place > count)
        rising, design = (place > 0) & (place <= count), np.hstack([inputs, others])
        fitted = fit_logistic(design, truth, penalty, non_negative=rising, case_weights=case_weights)[: count + 1]
        weights = ratio(fitted[1:], spread)
        named = dict(zip(shares, weights.tolist(), strict=True))
        return cls(named, float(fitted[0] - mean @ weights), _best_band(inputs @ fitted))

    @classmethod
    def fit_and_validate(
        cls, shares: dict[str, float], scores: Scores, training: Training, seed: int
    ) -> tuple[Self, HeldOut]:
        folds, truth = training.folds(seed), training.truth
        parts = [
            cls.fit(shares, rows_of(scores, train), truth[train]).judge(rows_of(scores, test))
            for train, test in folds.splits
        ]
        return cls.fit(shares, scores, truth), HeldOut.gather(folds, parts)

    def judge(self, scores: Scores) -> Judgement:
        fused = np.sum([weight * scores[name] for name, weight in self.weights.items()], axis=0) + self.bias
        return Judgement.of(fused, np.where(np.abs(fused) < self.band, NO_ANSWER, sigmoid(fused)))

    def describe(self) -> list[str]:
        weights = [f"{name}: weight {weight:.3g}" for name, weight in self.weights.items()]
        return weights + [f"no answer when the score is within {self.band:.1f} of 0"] * (self.band > 0)


def rows_of(scores: Scores, rows: Array) -> Scores:
    return {name: column[rows] for name, column in scores.items()}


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
