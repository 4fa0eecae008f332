"""A calibration with its bounds, and the held-out cases that vouch for it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.evaluation.calibration import Calibration, Context, elub
from samehand.evaluation.folds import DEFAULT_FOLDS, Split, deal_folds
from samehand.evaluation.kinds import FAMILIAR, GAP, TWO_KINDS, share_of
from samehand.evaluation.record import Record

# The lengths, as the harmonic mean of both sides' words, between which bounds are interpolated.
_KNOTS = 50 * 2 ** np.arange(0, 10.0)
_LEAST_FOR_A_BOUND = 400


@dataclass
class Calibrated:
    calibration: Calibration
    record: Record
    gate: Calibration | None = None
    """From the gap between the sides' backgrounds to the odds that they are of two kinds."""
    limits: Array | None = None
    """The bounds by length for each of the record's groups, shape (groups, 2, knots). None if one pair serves all."""
    longest: list[int] | None = None
    """The most questioned and known words to weigh at once. Default: what the record has."""

    def __post_init__(self) -> None:
        if self.limits is not None and self.limits.shape != (2 * len(self.record.kinds), 2, len(_KNOTS)):
            raise ValueError("the bounds do not fit the kinds")

    def log10_lr(self, scores: Array, context: Context) -> Array:
        within = self.calibration.unbounded(scores, context).clip(*self.bounds(context))
        return np.asarray(within * self.calibration.discount(context))

    def two_kinds(self, context: Context) -> Array:
        return self.gate.unbounded(context.sign(GAP), context) > 0 if self.gate else np.zeros(len(context.words), bool)

    def _group_shares(self, context: Context) -> Array:
        """How far each case belongs to each group of the record, shape (cases, groups)."""
        kinds, two = self.record.kinds, self.two_kinds(context) * (TWO_KINDS in self.record.kinds)
        shares = [
            two if kind == TWO_KINDS else (context.sign(share_of(kind)) ** 2 + 1e-9) * (1 - two) for kind in kinds
        ]
        # On long texts, known genres and those left out hardly overlap in novelty, so the step between them is steeper.
        step = np.interp(_log_length(context.words), np.log2([3200, 12_800]), [0.5, 0.12])
        familiar = np.clip((context.sign(FAMILIAR) - 0.1) / step, 0, 1)
        both = np.column_stack([share * way for share in shares for way in (1 - familiar, familiar)])
        return np.asarray(both / both.sum(axis=1, keepdims=True))

    def kind(self, context: Context) -> str | None:
        """What the cases, taken together, seem to be. None if the method tells no kinds apart."""
        prefix = share_of("")
        shares = {name.removeprefix(prefix): s.mean() for name, s in context.signs.items() if name.startswith(prefix)}
        return max(shares, key=shares.__getitem__, default=None) or None

    def bounds(self, context: Context) -> Array:
        """The lowest and the highest log10 ratio for each case, shape (2, cases)."""
        if self.limits is None:
            return np.outer([self.calibration.lowest, self.calibration.highest], np.ones(len(context.words)))
        place = np.interp(_log_length(context.words), np.log2(_KNOTS), np.arange(len(_KNOTS)))
        nearness = np.maximum(0, 1 - np.abs(place[:, None] - np.arange(len(_KNOTS))))
        return np.asarray(np.einsum("cg,gbk,ck->bc", self._group_shares(context), self.limits, nearness))

    def like(self, context: Context) -> Record:
        """The validation cases of the first case's kind and about its length, within its bounds."""
        record = self.record
        if record.kinds:
            shares = self._group_shares(context).mean(axis=0).reshape(-1, 2)
            kind = int(shares.sum(axis=1).argmax())
            record = record.of_group(2 * kind + int(shares[kind].argmax()))
        record = record.near(*context.words[0])
        return replace(record, log10_lrs=record.log10_lrs.clip(*self.bounds(context).mean(axis=1)))

    @classmethod
    def cross_fit(
        cls,
        fit: Callable[[Array], Calibration],
        scores: Array,
        context: Context,
        truth: Array,
        pairs: Array,
        cap: float = np.inf,
        *,
        strictly: bool = False,
    ) -> Self:
        """``fit`` learns from the cases at given positions, and ``pairs`` numbers each case's two authors.

        No ratio in the record comes from a fit that saw its case, nor, where folds allow, either author.
        ``strictly`` keeps authors apart regardless, so ``fit`` may be given few cases or none.
        """
        ratios = np.zeros(len(truth))
        for known, unseen in (_strict_splits if strictly else _covering_splits)(pairs, truth):
            ratios[unseen] = fit(known).unbounded(scores[unseen], context.at(unseen))
        record = Record(ratios, truth, context.words, len(np.unique(pairs[:, 1])), pairs[:, 1])
        return cls.bounded(fit(np.arange(len(truth))), record, cap)

    @classmethod
    def bounded(cls, calibration: Calibration, record: Record, cap: float = np.inf) -> Self:
        """With the bounds that the record supports: by kind and length, if it has kinds."""
        if not record.kinds or record.groups is None:
            against, towards = (min(bound, cap) for bound in _both_ways(record, record.authors))
            within = replace(calibration, lowest=0.0 - against, highest=towards)
            return cls(within, replace(record, log10_lrs=record.log10_lrs.clip(within.lowest, within.highest)))
        limits = np.array([_limits(record, group) for group in range(2 * len(record.kinds))]).clip(-cap, cap)
        widest = replace(calibration, lowest=float(limits.min()), highest=float(limits.max()))
        longest = np.quantile(record.words, 0.999, axis=0).astype(int).tolist()
        return cls(widest, record, None, limits, longest)


def _log_length(words: Array) -> Array:
    return np.asarray(np.log2(2 / (1 / np.maximum(words, 1)).sum(axis=1)))


def _both_ways(record: Record, writers: int) -> tuple[float, float]:
    """The size of the largest log10 ratio that the record supports, for two authors and for one."""
    return elub(-record.log10_lrs, ~record.truth, writers), elub(record.log10_lrs, record.truth, writers)


def _limits(record: Record, group: int) -> Array:
    """From a group's cases near each knot. More text never narrows them.

    The one added misleading case is among the writers of every kind, since they share one calibration. But no ratio
    goes past the number of the kind's own writers.
    """
    own, found = record.of_group(group), []
    for knot in np.log2(_KNOTS):
        near, writers = _near(own, knot), _near(record, knot).authors
        found.append(_both_ways(near, writers) if len(set(near.truth)) == 2 else (0, 0))
    most = np.log10(record.at(np.asarray(record.groups) // 2 == group // 2).authors + 1)
    return np.asarray(np.maximum.accumulate(found).clip(0, most).T * [[-1], [1]])


def _near(record: Record, knot: float) -> Record:
    """The cases within a factor of two of this log2 length, or else the nearest."""
    distance = np.abs(_log_length(record.words) - knot)
    return record.at(distance <= max(1, np.sort(distance)[:_LEAST_FOR_A_BOUND][-1]))


def _author_splits(pairs: Array, truth: Array) -> list[Split]:
    return deal_folds(pairs, truth).splits if min(truth.sum(), (~truth).sum()) > 1 else []


def _strict_splits(pairs: Array, truth: Array) -> Iterator[Split]:
    """Folds by author, and then one for each pair of authors that those cannot test."""
    untested = np.ones(len(truth), bool)
    for train, test in _author_splits(pairs, truth):
        if not np.isin(pairs[train], pairs[test]).any():
            untested[test] = False
            yield train, test
    for pair in np.unique(pairs[untested], axis=0):
        yield np.flatnonzero(~np.isin(pairs, pair).any(axis=1)), np.flatnonzero(untested & (pairs == pair).all(axis=1))


def _covering_splits(pairs: Array, truth: Array) -> Iterator[Split]:
    """Folds by author, and then plain ones for the cases that those cannot test."""
    splits = _author_splits(pairs, truth)
    yield from splits
    every = np.arange(len(truth))
    untested = np.setdiff1d(every, np.concatenate([every[:0], *(test for _, test in splits)]))
    for test in np.array_split(untested[np.argsort(pairs[untested, 1], kind="stable")], DEFAULT_FOLDS):
        if len(test) and len(set(truth[train := np.setdiff1d(every, test)])) == 2:
            yield train, test
