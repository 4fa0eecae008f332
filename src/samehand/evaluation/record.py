"""The held-out cases that stand behind a calibration."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.results import ErrorRates, Misleading
from samehand.evaluation.calibration import Calibration, Context
from samehand.evaluation.folds import deal_folds
from samehand.evaluation.measures import auc, cllr

_LEAST_COMPARABLE = 200
_LEAST_PIECE_WORDS = 100
_LENGTH_RANGES = {
    "under 200": 0,
    "200 to 399": 200,
    "400 to 799": 400,
    "800 to 1,599": 800,
    "1,600 or more": 1600,
}


@dataclass
class Record:
    log10_lrs: Array
    truth: Array
    words: Array
    """Questioned and known, shape (cases, 2)."""
    authors: int

    def __post_init__(self) -> None:
        if self.words.shape != (len(self.log10_lrs), 2) or self.truth.shape != self.log10_lrs.shape:
            raise ValueError("the validation record is uneven")

    def at(self, positions: Array) -> Self:
        return type(self)(self.log10_lrs[positions], self.truth[positions], self.words[positions], self.authors)

    def near(self, questioned_words: int, known_words: int) -> Self:
        """The cases within a factor of two of these lengths, or else the nearest, of both kinds."""
        distance = np.abs(np.log2(np.maximum(self.words, 1) / [questioned_words, known_words])).max(axis=1)
        chosen = distance <= 1
        for kind in (self.truth, ~self.truth):
            chosen |= kind & (distance <= np.sort(distance[kind])[: _LEAST_COMPARABLE // 2][-1])
        return self.at(chosen)

    def misleading(self, log10_lr: float) -> Misleading:
        opposite = self.log10_lrs[~self.truth] if log10_lr >= 0 else -self.log10_lrs[self.truth]
        count = int(np.sum(opposite >= abs(log10_lr) - 1e-9))
        return Misleading(count, len(opposite), count / len(opposite))

    @property
    def longest(self) -> tuple[int, int]:
        """The most questioned and known words that a fair number of cases had."""
        questioned, known = np.maximum(np.quantile(self.words, 0.95, axis=0), _LEAST_PIECE_WORDS)
        return int(questioned), int(known)

    def by_length(self) -> dict[str, ErrorRates]:
        """Results by the number of questioned words, for the ranges that have both kinds of case."""
        ranges = np.searchsorted(list(_LENGTH_RANGES.values()), self.words[:, 0], side="right") - 1
        parts = {name: self.at(ranges == number) for number, name in enumerate(_LENGTH_RANGES)}
        return {name: part.error_rates() for name, part in parts.items() if len(set(part.truth)) == 2}

    def error_rates(self) -> ErrorRates:
        same, different = self.log10_lrs[self.truth], self.log10_lrs[~self.truth]
        return ErrorRates(
            cases=len(self.truth),
            auc=auc(self.truth, self.log10_lrs),
            cllr=cllr(self.truth, self.log10_lrs),
            false_support=float(np.mean(different > 0)),
            false_opposition=float(np.mean(same < 0)),
            different_above_10=float(np.mean(different > 1)),
            same_below_tenth=float(np.mean(same < -1)),
        )


@dataclass
class Calibrated:
    """A calibration and the held-out cases that vouch for it."""

    calibration: Calibration
    record: Record

    @classmethod
    def cross_fit(
        cls,
        fit: Callable[[Array], Calibration],
        scores: Array,
        context: Context,
        truth: Array,
        pairs: Array,
        cap: float = np.inf,
    ) -> Self:
        """``fit`` learns from the cases at given positions, and ``pairs`` numbers each case's two authors.

        The record's ratios come from calibrations that saw neither author, wherever folds allow that.
        """
        whole = fit(np.arange(len(truth)))
        ratios = whole.unbounded(scores, context)
        if min(truth.sum(), (~truth).sum()) > 1:
            for known, unseen in deal_folds(pairs, truth).splits:
                ratios[unseen] = fit(known).unbounded(scores[unseen], context.at(unseen))
        return cls.bounded(whole, Record(ratios, truth, context.words, len(np.unique(pairs[:, 1]))), cap)

    @classmethod
    def bounded(cls, calibration: Calibration, record: Record, cap: float = np.inf) -> Self:
        within = calibration.bounded(record.log10_lrs, record.truth, record.authors, cap)
        return cls(within, replace(record, log10_lrs=record.log10_lrs.clip(within.lowest, within.highest)))
