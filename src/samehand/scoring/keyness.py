"""How differently two sets of texts use each feature: Zeta, and a keyness test that allows for clumping."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from samehand.core.arrays import Array


@dataclass
class Usage:
    """One set's use of every feature."""

    words: int
    segments: int
    counts: Array
    shares: Array
    """Of the segments, those that hold the feature."""
    clumping: Array
    """The variance of its count in a segment over the mean: 1 if uses fall at random."""

    @classmethod
    def of(cls, features: Array, places: Array, size: int, words: int, segment_words: int) -> Self:
        """From each use's feature and its place in words. What follows the last whole segment counts only in totals."""
        segments = words // segment_words
        whole = places < segments * segment_words
        cells, uses = np.unique(features[whole] * segments + places[whole] // segment_words, return_counts=True)
        holding, total, squares = (np.bincount(cells // segments, uses**power, size) for power in (0, 1, 2))
        clumping = (segments * squares / np.maximum(total, 1) - total) / max(1, segments - 1)
        return cls(words, segments, np.bincount(features, minlength=size), holding / segments, clumping)


def zeta(first: Usage, second: Usage) -> Array:
    """The share of the first set's segments that hold a feature, less the second's: from -1 to 1.

    Craig's form of Burrows's Zeta, less 1.
    """
    return np.asarray(first.shares - second.shares)


def log_likelihood(first: Usage, second: Usage) -> Array:
    """G2 = 2 sum(observed ln(observed / expected)) over the two sets, as Rayson and Garside (2000) use it."""
    rate = (first.counts + second.counts) / (first.words + second.words)
    terms = [side.counts * np.log(np.maximum(side.counts, 1) / (rate * side.words)) for side in (first, second)]
    return np.asarray(np.maximum(0, 2 * (terms[0] + terms[1])))


def log_ratio(first: Usage, second: Usage) -> Array:
    """log2 of the first set's rate over the second's. No use counts as half a use."""
    ours, theirs = (np.maximum(side.counts, 0.5) / side.words for side in (first, second))
    return np.asarray(np.log2(ours / theirs))


def keyness(first: Usage, second: Usage) -> Array:
    """G2 over the larger clumping, as in a quasi-Poisson test. Plain G2 takes one passage's subject for a habit."""
    return np.asarray(log_likelihood(first, second) / np.maximum(1, np.maximum(first.clumping, second.clumping)))


def adjusted_p_values(keynesses: Array) -> Array:
    """From chi-squared with one degree of freedom, with Holm's correction for testing them all."""
    from scipy.special import chdtrc

    order, adjusted = np.argsort(-keynesses), np.empty(len(keynesses))
    adjusted[order] = np.maximum.accumulate(chdtrc(1, keynesses[order]) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
