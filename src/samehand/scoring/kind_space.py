"""A style space that knows many kinds of text, and needs no cohort.

Each text is measured against the blend of known genres that best explains its words, so that what is left is
less its kind than its writer. The directions along which that still varies most, in any genre, are then shrunk.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from samehand.core.arrays import Array, ratio, unit
from samehand.scoring.cosines import unit_rows
from samehand.scoring.feature_weights import group_means, learn_weights
from samehand.scoring.steadiness import distance_from
from samehand.scoring.style_space import surprises
from samehand.text.views import View, Vocabulary

# These were chosen by AUC on half of the English corpora, with each left out or its writers held out.
# Part-of-speech tags and longer character sequences added 0.002, and took three quarters of the time.
VIEWS = [
    View("common words", "tokens", 1, 1, 300),
    View("word patterns", "masked", 1, 3, 4000),
    View("vocabulary", "tokens", 1, 2, 4000),
    View("letters", "characters", 1, 3, 2200),
    View("punctuation and capitals", "shape", 1, 4, 700),
]
_EMPHASIS = {"letters": 3.0, "word patterns": 1.5, "vocabulary": 1.5, "punctuation and capitals": 0.5}
_SPREAD_POWER = 0.75
_SQUASH_AT = 3.0
_AUTHOR_SHARE_SPARED = 0.4
_SMOOTHING = 0.1
_BLEND_STEPS = 10
_STATED_KIND_ODDS = 30
# Rates are stored as whole steps of their logarithm, and directions as whole steps of their deviation.
_STEPS_A_NAT = 12
_STEPS_A_DEVIATION = 2.5
_ROWS_AT_ONCE = 32


@dataclass
class Located:
    """Texts in the space, a row each."""

    vectors: Array
    shrunk: Array
    """The part of each vector that shrinking takes away, along each direction."""
    norms: Array
    blend: Array
    """Each genre's share in the text's background."""
    novelty: Array
    """How far its words are from that background, in logs."""

    def at(self, rows: Array) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def likeness(self, other: Self) -> Array:
        """Row by row."""
        plain = np.einsum("ij,ij->i", self.vectors, other.vectors)
        return np.asarray((plain - (self.shrunk * other.shrunk).sum(axis=1)) / self.norms / other.norms)

    def likeness_to_each(self, other: Self) -> Array:
        products = self.vectors @ other.vectors.T - self.shrunk @ other.shrunk.T
        return np.asarray(products / self.norms[:, None] / other.norms)


@dataclass
class KindSpace:
    vocabulary: Vocabulary
    kinds: list[str]
    """The kind of each genre."""
    rarities: Array
    """Minus the logarithm of each feature's share of its view, shape (genres, features)."""
    scales: Array
    weights: Array
    directions: Array
    kept: Array
    """The share of each direction's variance that shrinking leaves."""

    def __post_init__(self) -> None:
        size, shapes = self.vocabulary.size, [part.shape for part in (self.rarities, self.scales, self.directions)]
        if shapes != [(len(self.kinds), size), self.weights.shape, (len(self.kept), size)]:
            raise ValueError("the space does not fit its features")

    @classmethod
    def fit(
        cls, vocabulary: Vocabulary, counts: Array, authors: Array, genres: Array, kinds: list[str], directions: int
    ) -> tuple[Self, Array]:
        """The space, and each feature's weight for steadiness. ``genres`` are positions in ``kinds``."""
        sums = np.array([counts[genres == genre].sum(axis=0, dtype=float) for genre in range(len(kinds))])
        rates = np.hstack([ratio(sums[:, v], sums[:, v].sum(axis=1, keepdims=True)) for v in vocabulary.slices])
        rates = (1 - _SMOOTHING) * rates + _SMOOTHING * rates.mean(axis=0) + 1e-6
        ones, none = np.ones(vocabulary.size, np.float16), np.zeros((0, vocabulary.size), np.int8)
        rarities = np.rint(-_STEPS_A_NAT * np.log(rates)).astype(np.uint8)
        space = cls(vocabulary, kinds, rarities, ones, ones, none, np.zeros(0))
        blend = space.blend_of(counts)
        blocks = _blocks(len(counts))
        found = np.concatenate([space._surprises(counts[rows], space._background(blend[rows])) for rows in blocks])
        shares = 1 / np.bincount(genres)[genres] / len(kinds)
        weights, steady, spread = learn_weights(found, counts, vocabulary, rates.mean(axis=0), authors, genres, shares)
        scales = spread ** (-_SPREAD_POWER / 2)
        space.scales, space.weights = (scales / scales.max(initial=1)).astype(np.float16), weights.astype(np.float16)
        for rows in blocks:
            space._to_vectors(found[rows])
        found -= _AUTHOR_SHARE_SPARED * group_means(found, authors)
        axes, variances = _principal_axes(found, min(directions, len(found) // 4 + 1))
        steps = np.rint(axes * _STEPS_A_DEVIATION * np.sqrt(vocabulary.size)).clip(-127, 127).astype(np.int8)
        kept = ratio(variances[-1:], variances)
        return cls(vocabulary, kinds, rarities, space.scales, space.weights, steps, kept), steady.astype(np.float16)

    @cached_property
    def rates(self) -> Array:
        return np.exp(np.arange(256) / -_STEPS_A_NAT).take(self.rarities)

    @cached_property
    def _words(self) -> tuple[slice, Array]:
        view = self.vocabulary.slice_of("vocabulary")
        return view, ratio(self.rates[:, view], self.rates[:, view].sum(axis=1, keepdims=True))

    @cached_property
    def _axes(self) -> tuple[Array, Array]:
        """Whole numbers, whose products with vectors on the grid are exact in any order, and what scales them."""
        steps = self.directions.astype(np.float32)
        return steps, ratio(np.sqrt(1 - self.kept), np.sqrt(np.einsum("ij,ij->i", steps, steps).astype(float)))

    @cached_property
    def _factors(self) -> tuple[Array, Array]:
        return self.scales.astype(np.float32), self.weights.astype(np.float32)

    def blend_of(self, counts: Array, kind: str = "") -> Array:
        """The genres' shares that make each row's words likeliest, by a few steps of EM that start from ``kind``."""
        view, rates = self._words
        start = np.where(np.array(self.kinds) == kind, _STATED_KIND_ODDS, 1)
        blend = np.tile(start / start.sum(), (len(counts), 1))
        for shares, row in zip(blend, counts[:, view], strict=True):
            present = np.flatnonzero(row)
            own, found = rates[:, present], row[present]
            for _ in range(_BLEND_STEPS * (len(present) > 0 and len(rates) > 1)):
                shares *= own @ (found / (shares @ own))
                shares /= shares.sum()
        return blend

    def gap(self, first: Array, second: Array) -> Array:
        """How far apart the kinds of two blends are: the Hellinger distance between their words' rates."""
        roots = [np.sqrt(blend @ self._words[1]) for blend in (first, second)]
        return np.asarray(np.linalg.norm(roots[0] - roots[1], axis=1) / np.sqrt(2))

    def kind_shares(self, blend: Array) -> Array:
        """Shape (rows, kinds), with the distinct kinds in order."""
        return np.asarray(blend @ (np.array(self.kinds)[:, None] == np.unique(self.kinds)))

    def vectors(self, counts: Array) -> Array:
        """Before any shrinking."""
        blocks = (counts[rows] for rows in _blocks(len(counts)))
        found = (self._surprises(block, self._background(self.blend_of(block))) for block in blocks)
        return np.concatenate([self._to_vectors(block) for block in found])

    def shrunk_vectors(self, counts: Array) -> Array:
        """Unit vectors whose products are the likeness."""
        vectors, axes = self.vectors(counts), unit(self.directions.astype(np.float32))
        vectors -= (vectors @ axes.T * (1 - np.sqrt(self.kept)).astype(np.float32)) @ axes
        return unit(vectors)

    def locate(self, counts: Array, blend: Array | None = None) -> Located:
        return self.locate_parts([counts], self.blend_of(counts) if blend is None else blend)[0]

    def locate_parts(self, parts: Sequence[Array], blend: Array) -> list[Located]:
        """The counts of some texts, then of parts of them. A part takes its text's background and novelty."""
        vectors, novelty = np.empty((len(parts), *parts[0].shape), np.float32), np.empty(len(blend))
        view, word_rates = self._words
        for rows in _blocks(len(blend)):
            rates = self._background(blend[rows])
            for part, counts in enumerate(parts):
                vectors[part, rows] = self._to_vectors(self._surprises(counts[rows], rates))
            novelty[rows] = distance_from(parts[0][rows, view].astype(float), blend[rows] @ word_rates)
        # In one product, since reading the directions costs as much as multiplying by them.
        rows_of_all = vectors.reshape(len(parts) * len(blend), self.vocabulary.size)
        shrunk = rows_of_all @ self._axes[0].T * self._axes[1]
        norms = np.sqrt(np.maximum(np.einsum("ij,ij->i", rows_of_all, rows_of_all) - (shrunk**2).sum(axis=1), 1e-6))
        each = zip(vectors, np.split(shrunk, len(parts)), np.split(norms, len(parts)), strict=True)
        return [Located(*own, blend, novelty) for own in each]

    def likeness_by_feature(self, first: Located, second: Located) -> Array:
        """Terms that add up to each row's likeness, shape (rows, features)."""
        taken = [(side.shrunk * self._axes[1]).astype(np.float32) @ self._axes[0] for side in (first, second)]
        terms = first.vectors * (second.vectors - taken[1]) + second.vectors * (first.vectors - taken[0])
        return np.asarray(terms / (2 * first.norms * second.norms)[:, None])

    def _background(self, blend: Array) -> Array:
        return np.asarray(blend @ self.rates, np.float32)

    def _surprises(self, counts: Array, rates: Array) -> Array:
        return np.hstack([surprises(counts[:, view], rates[:, view]) for view in self.vocabulary.slices])

    def _to_vectors(self, found: Array) -> Array:
        """In place."""
        pairs = zip(self.vocabulary.slices, self.vocabulary.views, strict=True)
        views = [(place, _EMPHASIS.get(view.name, 1.0)) for place, view in pairs if place.stop > place.start]
        found *= self._factors[0]
        for place, emphasis in views:
            part = found[:, place]
            # Squashed, so that a few words from the subject cannot carry a text.
            part /= _SQUASH_AT * part.std(axis=1, keepdims=True) + 1e-12
            np.tanh(part, out=part)
            part *= self._factors[1][place]
            unit_rows(part, (emphasis / sum(each for _, each in views)) ** 0.5)
        return found


def _blocks(count: int) -> list[slice]:
    """Few enough rows to stay in the processor's cache."""
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, count, _ROWS_AT_ONCE)]


def _principal_axes(rows: Array, count: int) -> tuple[Array, Array]:
    """Unit directions and their variances, by a randomised range finder. Halko, Martinsson and Tropp (2011)."""
    sketch = rows @ np.random.default_rng(0).standard_normal((rows.shape[1], count + 32), np.float32)
    reduced = np.linalg.qr(rows @ (rows.T @ np.linalg.qr(sketch)[0]))[0].T @ rows
    variances, mixes = np.linalg.eigh((reduced @ reduced.T).astype(float))
    variances, mixes = np.maximum(variances[::-1][:count], 1e-12), mixes[:, ::-1][:, :count]
    return (mixes / np.sqrt(variances)).T @ reduced, variances
