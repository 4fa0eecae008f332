"""A space in which the ways that one author's texts differ from each other count for less.

Texts become unit vectors over several views. Directions along which the cohort's authors vary from text
to text (subject, genre, dialogue) are then shrunk: within-class covariance normalisation (Hatch, Kajarekar
and Stolcke 2006). It is solved on the cohort's Gram matrix, so that any author can be left out exactly.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.scoring.cohort import Cohort
from samehand.scoring.cosines import s_norm, unit_rows
from samehand.text.views import View, Vocabulary

VIEWS = [
    View("common words", "tokens", 1, 1, 300),
    View("word patterns", "masked", 1, 3, 4000),
    View("grammar", "grammar", 1, 3, 3500),
    View("vocabulary", "tokens", 1, 2, 4500),
    View("character sequences", "characters", 4, 4, 4000),
    View("letters", "characters", 1, 3, 1800),
    View("punctuation and capitals", "shape", 1, 4, 700),
]

# Chosen by held-out AUC on the ten PAN training sets, where all four optima are broad.
_SPREAD_POWER = 0.75
_SQUASH_AT = 1.5
_RIDGE = 0.2
_BETWEEN_AUTHORS = 0.02
# With 0, unseen authors score higher than training ones, and with 1 lower. Chosen on the four PAN training
# sets with the fewest authors, by folds that refit everything.
_RECENTRING = 0.4

_ROWS_AT_ONCE = 32
# More than a batch of problems has, since those run on every core already.
_ROWS_FOR_THREADS = 128


def surprises(counts: Array, rates: Array) -> Array:
    """How far each root frequency in one view is from what ``rates`` predict for a text of that length.

    Anscombe's root, less its expected value, so that short texts do not look alike for their many zeros.
    """
    found = counts.astype(np.float32)
    total = found.sum(axis=1, keepdims=True) + 1
    expected = total * rates
    shifted = expected + 0.375
    # In place, since this runs over the whole cohort at every start:
    # (sqrt(count + 3/8) - sqrt(shifted) * (1 - expected / (8 shifted^2))) / sqrt(total)
    expected /= 8 * shifted * shifted
    np.subtract(1, expected, out=expected)
    expected *= np.sqrt(shifted, out=shifted)
    found += 0.375
    np.sqrt(found, out=found)
    found -= expected
    found /= np.sqrt(total)
    return found


@dataclass
class Embedding:
    rates: Array
    """Each feature's usual share of its view."""
    scales: Array
    weights: Array
    emphasis: dict[str, float] = field(default_factory=dict)
    """The views that count for more or less than 1. Only the built-in models of format 1 set this and ``weights``."""

    @classmethod
    def fit(cls, counts: Array, vocabulary: Vocabulary) -> Self:
        shares = np.full(len(counts), 1 / len(counts), np.float32)
        rates, scales = np.zeros((2, vocabulary.size), np.float32)
        for view in vocabulary.slices:
            totals = counts[:, view].sum(axis=1, dtype=np.float32) + 1
            rates[view] = np.einsum("i,ij->j", shares / totals, counts[:, view].astype(np.float32)) + 1e-6
            spread = np.einsum("i,ij->j", shares, surprises(counts[:, view], rates[view]) ** 2)
            scales[view] = (spread + 0.025 / totals.mean()) ** (-_SPREAD_POWER / 2)
        return cls(rates, scales, np.ones_like(rates))

    def apply(self, counts: Array, vocabulary: Vocabulary) -> Array:
        vectors = np.zeros(counts.shape, np.float32)
        pairs = zip(vocabulary.slices, vocabulary.views, strict=True)
        views = [(place, self.emphasis.get(view.name, 1.0)) for place, view in pairs if place.stop > place.start]
        total = sum(weight for _, weight in views)

        def fill(start: int) -> None:
            rows = slice(start, start + _ROWS_AT_ONCE)
            for view, weight in views:
                found = surprises(counts[rows, view], self.rates[view])
                found *= self.scales[view]
                # Squashed, so that a few words from the subject cannot carry a text.
                found /= _SQUASH_AT * found.std(axis=1, keepdims=True) + 1e-12
                np.tanh(found, out=found)
                found *= self.weights[view]
                vectors[rows, view] = unit_rows(found, (weight / total) ** 0.5)

        with ThreadPoolExecutor(2) as threads:
            list((threads.map if len(counts) > _ROWS_FOR_THREADS else map)(fill, range(0, len(counts), _ROWS_AT_ONCE)))
        return vectors


@dataclass
class Placed:
    """Texts in the space."""

    vectors: Array
    cohort_cosines: Array


@dataclass
class Comparison:
    likeness: Array
    """The cosine, after shrinking what varies within authors."""
    scale: Array
    offset: Array
    """``likeness * scale + offset`` is the likeness normalised against the cohort."""
    loadings: tuple[Array, Array]
    """For each side, the mix of cohort vectors that the shrinking takes away."""
    shift: Array
    norms: Array

    @property
    def normalised(self) -> Array:
        return np.asarray(self.likeness * self.scale + self.offset)


@dataclass
class StyleSpace:
    cohort: Cohort
    embedding: Embedding
    gram: Array
    """The upper triangle of the cohort's cosines, stored since it is the slowest part of loading."""

    @classmethod
    def fit(cls, cohort: Cohort, embedding: Embedding | None = None) -> Self:
        embedding = embedding or Embedding.fit(cohort.counts, cohort.vocabulary)
        space = cls(cohort, embedding, np.zeros(0))
        space.gram = np.triu(space.others @ space.others.T)
        return space

    @cached_property
    def others(self) -> Array:
        return self.embedding.apply(self.cohort.counts, self.cohort.vocabulary)

    @cached_property
    def _shrinking(self) -> tuple[Array, Array, Array]:
        gram = (self.gram + np.triu(self.gram, 1).T).astype(float)
        mixed = self._deviations(gram)
        inverse = np.linalg.inv(self._deviations(mixed.T) + _RIDGE * np.eye(len(gram)))
        norms = np.sqrt(np.maximum(np.diag(gram) - np.einsum("ij,ij->i", mixed @ inverse, mixed), 1e-6))
        return gram, inverse, norms

    def _deviations(self, values: Array) -> Array:
        """Each cohort text's value, along the last axis, less nearly all of its author's mean."""
        _, groups, sizes = np.unique(self.cohort.roster.groups, return_inverse=True, return_counts=True)
        by_author = values.take(np.argsort(groups, kind="stable"), axis=-1)
        sums = np.add.reduceat(by_author, np.cumsum(sizes) - sizes, axis=-1)
        return np.asarray(values - (sums * ((1 - np.sqrt(_BETWEEN_AUTHORS)) / sizes)).take(groups, axis=-1))

    def place(self, counts: Array) -> Placed:
        vectors = self.embedding.apply(counts, self.cohort.vocabulary)
        return Placed(vectors, (vectors @ self.others.T).astype(float))

    def place_each(self, *counts: Array) -> list[Placed]:
        """Arrays of one shape, in one pass over the cohort."""
        every = self.place(np.concatenate(counts))
        return list(map(Placed, np.split(every.vectors, len(counts)), np.split(every.cohort_cosines, len(counts))))

    def compare(self, questioned: Placed, known: Placed, usable: Array, *, robust: bool = False) -> Comparison:
        """Row by row, as if the cohort held only each row's ``usable`` texts, which are whole groups."""
        gram, inverse, cohort_norms = self._shrinking
        # Leaving texts out moves the cohort's centre away from them, as it would be for authors it never saw.
        shift = _RECENTRING * (usable / usable.sum(axis=1, keepdims=True) - 1 / usable.shape[1])
        sides, moved = (questioned, known), shift @ gram
        cosines = [side.cohort_cosines - moved for side in sides]
        solved = self._deviations(np.stack(cosines)) @ inverse
        for row in np.flatnonzero(~usable.all(axis=1)):
            # The inverse without some rows and columns follows from the whole one.
            out = ~usable[row]
            solved[:, row] -= np.linalg.solve(inverse[np.ix_(out, out)], solved[:, row, out].T).T @ inverse[out]
        loadings = self._deviations(solved)

        def product(first: int, second: int) -> Array:
            plain = np.einsum("ij,ij->i", sides[first].vectors, sides[second].vectors)
            taken = shift * sides[first].cohort_cosines + (shift + loadings[first]) * cosines[second]
            return np.asarray(plain - taken.sum(axis=1))

        norms = np.sqrt(np.maximum([product(0, 0), product(1, 1)], 1e-9))
        against = [
            (side - loading @ gram) / norm[:, None] / cohort_norms
            for side, loading, norm in zip(cosines, loadings, norms, strict=True)
        ]
        scale, offset = s_norm(against[0], against[1], usable, robust=robust)
        both = norms.prod(axis=0)
        return Comparison(product(0, 1) / both, scale, offset, (loadings[0], loadings[1]), shift, both)

    def affinities(self, texts: Sequence[str]) -> Array:
        """The likeness of each two texts."""
        _, inverse, _ = self._shrinking
        placed = self.place(np.array([self.cohort.vocabulary.count([text]) for text in texts]))
        mixed = self._deviations(placed.cohort_cosines)
        products = placed.vectors @ placed.vectors.T - mixed @ inverse @ mixed.T
        norms = np.sqrt(np.maximum(np.diag(products), 1e-9))
        return np.asarray(products / norms / norms[:, None])

    def likeness_by_feature(self, questioned: Placed, known: Placed, comparison: Comparison) -> Array:
        """Terms that add up to each row's likeness, shape (rows, features)."""
        centre = comparison.shift.astype(np.float32) @ self.others if comparison.shift.any() else 0
        first, second = questioned.vectors - centre, known.vectors - centre
        taken = [loading.astype(np.float32) @ self.others for loading in comparison.loadings]
        return ratio(first * (second - taken[1]) + second * (first - taken[0]), 2 * comparison.norms[:, None])
