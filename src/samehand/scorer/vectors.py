"""The vector stage: one unit vector a text.

Each feature's surprise is measured against the text's background, so that what is left is less its kind than its
writer. The directions along which that still varies most, in any genre, are then shrunk.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from hashlib import sha256
from typing import Self

import numpy as np

from samehand.core.arrays import Array, ratio, unit
from samehand.scorer.background import Background, Sides
from samehand.scoring.cosines import unit_rows
from samehand.scoring.feature_weights import group_means, learn_weights
from samehand.scoring.style_space import surprises
from samehand.text.normalise import ANALYSIS_VERSION
from samehand.text.views import Vocabulary

# These were chosen by AUC on half of the English corpora, with each left out or its writers held out.
_EMPHASIS = {"letters": 3.0, "word patterns": 1.5, "vocabulary": 1.5, "punctuation and capitals": 0.5}
_SPREAD_POWER = 0.75
_SQUASH_AT = 3.0
_AUTHOR_SHARE_SPARED = 0.4
# Directions are stored as whole steps of their deviation.
_STEPS_A_DEVIATION = 2.5
# Sums of the directions' whole multiples of this are exact in float32, so they cannot depend on the batch.
_LOADING_STEP = 2.0**-22
_ROWS_AT_ONCE = 32


@dataclass
class Located:
    """Texts as vectors, a row each."""

    vectors: Array
    shrunk: Array
    """The part of each vector that shrinking takes away, along each direction."""
    norms: Array

    def at(self, rows: Array | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def likeness(self, other: Self) -> Array:
        """Row by row."""
        plain = np.einsum("ij,ij->i", self.vectors, other.vectors)
        return np.asarray((plain - (self.shrunk * other.shrunk).sum(axis=1)) / self.norms / other.norms)

    def likeness_to_each(self, other: Self) -> Array:
        products = self.vectors @ other.vectors.T - self.shrunk @ other.shrunk.T
        return np.asarray(products / self.norms[:, None] / other.norms)


@dataclass
class Sample:
    """Texts to learn from, with a number for each one's author and genre."""

    sides: Sides
    authors: Array
    genres: Array


@dataclass
class VectorStage:
    background: Background
    scales: Array
    weights: Array
    directions: Array
    kept: Array
    """The share of each direction's variance that shrinking leaves."""

    def __post_init__(self) -> None:
        size, shapes = self.vocabulary.size, [part.shape for part in (self.scales, self.weights, self.directions)]
        if shapes != [(size,), (size,), (len(self.kept), size)]:
            raise ValueError("the vector stage does not fit its features")

    @classmethod
    def fit(cls, background: Background, sample: Sample, directions: int) -> Self:
        """Weights by analysis of variance. Training them contrastively added nothing beside the pair stage."""
        vocabulary, counts, genres = background.vocabulary, sample.sides.counts, sample.genres
        parts = blocks(len(counts))
        found = np.concatenate([_surprises(sample.sides.at(rows), vocabulary) for rows in parts])
        shares = 1 / np.bincount(genres)[genres] / len(np.unique(genres))
        weights, spread = learn_weights(found, counts, vocabulary, sample.authors, genres, shares)
        scales = spread ** (-_SPREAD_POWER / 2)
        factors = ((scales / scales.max(initial=1)).astype(np.float16), weights.astype(np.float16))
        stage = cls(background, *factors, np.zeros((0, vocabulary.size), np.int8), np.zeros(0))
        for rows in parts:
            stage._to_vectors(found[rows])
        found -= _AUTHOR_SHARE_SPARED * group_means(found, sample.authors)
        axes, variances = _principal_axes(found, min(directions, len(found) // 4 + 1))
        steps = np.rint(axes * _STEPS_A_DEVIATION * np.sqrt(vocabulary.size)).clip(-127, 127).astype(np.int8)
        return replace(stage, directions=steps, kept=ratio(variances[-1:], variances))

    @property
    def vocabulary(self) -> Vocabulary:
        return self.background.vocabulary

    @cached_property
    def axes(self) -> tuple[Array, Array]:
        """Whole numbers, whose products with vectors on the grid are exact in any order, and what scales them."""
        steps = self.directions.astype(np.float32)
        return steps, ratio(np.sqrt(1 - self.kept), np.sqrt(np.einsum("ij,ij->i", steps, steps).astype(float)))

    @cached_property
    def _factors(self) -> tuple[Array, Array]:
        return self.scales.astype(np.float32), self.weights.astype(np.float32)

    def vectors(self, counts: Array) -> Array:
        """Before any shrinking."""
        return np.concatenate([self.vectors_of(self.background.place(counts[rows])) for rows in blocks(len(counts))])

    def vectors_of(self, sides: Sides) -> Array:
        parts = (sides.at(rows) for rows in blocks(len(sides.counts)))
        return np.concatenate([self._to_vectors(_surprises(part, self.vocabulary)) for part in parts])

    def shrunk_vectors(self, counts: Array) -> Array:
        """Unit vectors whose products are the likeness."""
        return self.shrink(self.locate(counts))

    def shrink(self, located: Located) -> Array:
        # Taken from both sides, this share of a direction leaves what `kept` says.
        halved = replace(located, shrunk=located.shrunk / (1 + np.sqrt(self.kept)))
        return unit(located.vectors - self.taken(halved))

    @cached_property
    def by_weight(self) -> Array:
        """The features, from the one that counts most."""
        weights, shares = self.weights.astype(float) ** 2, []
        for place, view in zip(self.vocabulary.slices, self.vocabulary.views, strict=True):
            shares.append(_EMPHASIS.get(view.name, 1.0) * ratio(weights[place], weights[place].sum()))
        return np.argsort(-np.concatenate(shares), kind="stable")

    @cached_property
    def digest(self) -> str:
        """Of all that its vectors depend on."""
        found = sha256(f"{ANALYSIS_VERSION} {self.vocabulary.form}".encode())
        for part in (*self.vocabulary.codes, self.background.rarities, self.scales, self.weights, self.directions):
            found.update(np.ascontiguousarray(part).data)
        return found.hexdigest()

    def locate(self, counts: Array) -> Located:
        return self.located(self.vectors(counts))

    def located(self, vectors: Array) -> Located:
        shrunk = vectors @ self.axes[0].T * self.axes[1]
        norms = np.sqrt(np.maximum(np.einsum("ij,ij->i", vectors, vectors) - (shrunk**2).sum(axis=1), 1e-6))
        return Located(vectors, shrunk, norms)

    def taken(self, located: Located) -> Array:
        """What shrinking takes from each feature: the part of its surprise that subject and genre explain."""
        loadings = np.rint(located.shrunk * self.axes[1] / _LOADING_STEP) * _LOADING_STEP
        return np.asarray(loadings.astype(np.float32) @ self.axes[0])

    def likeness_by_feature(self, first: Located, second: Located) -> Array:
        """Terms that add up to each row's likeness, shape (rows, features)."""
        terms = first.vectors * (second.vectors - self.taken(second))
        terms += second.vectors * (first.vectors - self.taken(first))
        return np.asarray(terms / (2 * first.norms * second.norms)[:, None])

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


def _surprises(sides: Sides, vocabulary: Vocabulary) -> Array:
    return np.hstack([surprises(sides.counts[:, view], sides.rates[:, view]) for view in vocabulary.slices])


def blocks(count: int) -> list[slice]:
    """Few enough rows to stay in the processor's cache."""
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, count, _ROWS_AT_ONCE)]


def _principal_axes(rows: Array, count: int) -> tuple[Array, Array]:
    """Unit directions and their variances, by a randomised range finder. Halko, Martinsson and Tropp (2011)."""
    sketch = rows @ np.random.default_rng(0).standard_normal((rows.shape[1], count + 32), np.float32)
    reduced = np.linalg.qr(rows @ (rows.T @ np.linalg.qr(sketch)[0]))[0].T @ rows
    variances, mixes = np.linalg.eigh((reduced @ reduced.T).astype(float))
    variances, mixes = np.maximum(variances[::-1][:count], 1e-12), mixes[:, ::-1][:, :count]
    return (mixes / np.sqrt(variances)).T.astype(np.float32) @ reduced, variances
