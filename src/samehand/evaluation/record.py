"""The held-out cases that stand behind a calibration."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.results import ErrorRates, Misleading
from samehand.evaluation.bootstrap import wilson
from samehand.evaluation.measures import auc, cllr

_LEAST_COMPARABLE = 200
_LEAST_PIECE_WORDS = 100
_LENGTH_RANGES = {
    "under 200": 0,
    "200 to 399": 200,
    "400 to 799": 400,
    "800 to 1,599": 800,
    "1,600 to 6,399": 1600,
    "6,400 or more": 6400,
}


@dataclass
class Record:
    log10_lrs: Array
    truth: Array
    words: Array
    """Questioned and known, shape (cases, 2)."""
    authors: int
    writers: Array | None = None
    """A number for each case's known writer."""
    kinds: list[str] = field(default_factory=list)
    groups: Array | None = None
    """Twice the position of each case's kind, plus 1 if its genre was known to the model that scored it."""

    def __post_init__(self) -> None:
        columns = [column for column in (self.truth, self.writers, self.groups) if column is not None]
        if self.words.shape != (len(self.log10_lrs), 2) or any(c.shape != self.log10_lrs.shape for c in columns):
            raise ValueError("the validation record is uneven")

    def at(self, positions: Array) -> Self:
        writers, groups = (None if column is None else column[positions] for column in (self.writers, self.groups))
        authors = self.authors if writers is None else len(np.unique(writers))
        ratios = self.log10_lrs[positions].astype(float)
        return type(self)(ratios, self.truth[positions], self.words[positions], authors, writers, self.kinds, groups)

    def of_group(self, group: int) -> Self:
        """Or of its kind, if that was tried under the other condition only."""
        groups = np.asarray(self.groups)
        return self.at(groups == group if group in groups else groups // 2 == group // 2)

    @property
    def kind(self) -> str | None:
        """The one kind of all these cases."""
        found = set() if self.groups is None else set((self.groups // 2).tolist())
        return self.kinds[found.pop()] if len(found) == 1 else None

    def near(self, questioned_words: int, known_words: int) -> Self:
        """The cases within a factor of two of these lengths, or else the nearest, of both kinds."""
        distance = np.abs(np.log2(np.maximum(self.words, 1) / [questioned_words, known_words])).max(axis=1)
        chosen = distance <= 1
        for kind in (self.truth, ~self.truth):
            chosen |= kind & (distance <= np.sort(distance[kind])[: _LEAST_COMPARABLE // 2][-1])
        return self.at(chosen)

    def misleading(self, log10_lr: float) -> Misleading:
        opposite = self.at(self.truth != (log10_lr >= 0))
        cases, authors = len(opposite.truth), min(opposite.authors, len(opposite.truth))
        # Ratios are stored to about three figures.
        count = int(np.sum(np.copysign(1, log10_lr + 0.0) * opposite.log10_lrs >= abs(log10_lr) * (1 - 1e-3) - 1e-9))
        lengths = np.median(self.words, axis=0).astype(int).tolist()
        return Misleading(count, cases, count / cases, *wilson(count / cases, authors), authors, self.kind, lengths)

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
            reached=[bool(self.log10_lrs.max() > 1), bool(self.log10_lrs.min() < -1)],
        )
