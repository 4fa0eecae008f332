"""The background: what anyone who writes a text's kind would show, as a blend of known genres."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.scorer.features import WORDS, view_shares, view_totals
from samehand.scoring.steadiness import distance_from
from samehand.text.views import Vocabulary

# Each genre's rates are mixed with this much of the mean of all, so that no feature is impossible.
_SMOOTHING = 0.1
_ADDED_COUNTS = 2000
_BLEND_STEPS = 10
# The blend starts from these odds for a kind that the user states, and for a reference.
_STATED_ODDS = 30
# Rates are stored as whole steps of their logarithm.
_STEPS_A_NAT = 12


@dataclass
class Sides:
    """Sides of cases with their backgrounds, a row each."""

    counts: Array
    rates: Array
    """Each feature's share of its view in the background."""
    blend: Array
    """Each genre's share in the background. What they leave is the reference's."""

    def at(self, rows: Array | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass
class Background:
    vocabulary: Vocabulary
    kinds: list[str]
    """The kind of each genre."""
    rarities: Array
    """Minus the logarithm of each feature's share of its view, shape (genres, features)."""

    def __post_init__(self) -> None:
        if self.rarities.shape != (len(self.kinds), self.vocabulary.size):
            raise ValueError("the background does not fit its features")

    @classmethod
    def fit(cls, vocabulary: Vocabulary, totals: Array, kinds: Sequence[str]) -> Self:
        """``totals`` has each genre's counts."""
        rates = view_shares(totals.astype(float), vocabulary)
        rates = (1 - _SMOOTHING) * rates + _SMOOTHING * rates.mean(axis=0) + 1e-6
        return cls(vocabulary, list(kinds), np.rint(-_STEPS_A_NAT * np.log(rates)).astype(np.uint8))

    @cached_property
    def rates(self) -> Array:
        return np.exp(np.arange(256) / -_STEPS_A_NAT).take(self.rarities)

    @cached_property
    def words(self) -> slice:
        return self.vocabulary.slice_of(WORDS)

    @cached_property
    def _word_rates(self) -> Array:
        """Shape (words, genres)."""
        return np.ascontiguousarray(_shares(self.rates[:, self.words]).T)

    def place(self, counts: Array, kind: str = "", reference: Array | None = None, hidden: Sequence[int] = ()) -> Sides:
        """Each row against the blend that makes its words likeliest.

        ``reference`` has, for each row, the rates of one more genre. Training hides genres, to imitate unknown ones.
        """
        start = np.where(np.array(self.kinds) == kind, _STATED_ODDS, 1.0)
        start[list(hidden)] = 0
        blend = np.tile(np.append(start, [] if reference is None else _STATED_ODDS), (len(counts), 1))
        for row, (shares, words) in enumerate(zip(blend, counts[:, self.words], strict=True)):
            present = np.flatnonzero(words > 0)
            rates = self._word_rates.take(present, axis=0)
            if reference is not None:
                rates = np.column_stack([rates, reference[row, self.words][present]])
            _climb(shares, rates, words[present])
        of_genres = blend[:, : len(self.kinds)]
        rates = of_genres @ self.rates
        if reference is not None:
            rates += blend[:, -1:] * reference
        return Sides(counts, rates.astype(np.float32), of_genres)

    def rates_of(self, totals: Array, usual: Array) -> Array:
        """A reference's rates from its counts. The fewer those are, the more they lean on the ``usual`` rates."""
        sizes = view_totals(totals, self.vocabulary)
        added = _SMOOTHING * sizes + _ADDED_COUNTS
        return np.asarray((totals + added * usual) / (sizes + added))

    def novelty(self, sides: Sides) -> Array:
        """How far each side's words are from its background, in logs."""
        return distance_from(sides.counts[:, self.words].astype(float), _shares(sides.rates[:, self.words]))

    def gap(self, first: Array, second: Array) -> Array:
        """How far apart two rows of rates are: the Hellinger distance between their words."""
        roots = [np.sqrt(_shares(rates[:, self.words])) for rates in (first, second)]
        return np.asarray(np.linalg.norm(roots[0] - roots[1], axis=1) / np.sqrt(2), float)

    def kind_shares(self, blend: Array) -> Array:
        """Shape (rows, kinds), with the distinct kinds in order."""
        return np.asarray(_shares(blend) @ (np.array(self.kinds)[:, None] == np.unique(self.kinds)))


def _shares(rows: Array) -> Array:
    return ratio(rows, rows.sum(axis=1, keepdims=True))


def _climb(shares: Array, rates: Array, counts: Array) -> None:
    """A few steps of expectation maximisation, in place."""
    shares /= shares.sum()
    for _ in range(_BLEND_STEPS * (len(counts) > 0 and len(shares) > 1)):
        shares *= (counts / (rates @ shares)) @ rates
        shares /= shares.sum()
