"""Distances between texts. Each is finished from sums over features, so that subsets of features cost little."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Array, ratio


@dataclass(frozen=True)
class Measure:
    name: str
    scaled: Callable[[Array], Array]
    sums: Callable[[Array], Array]
    """A table for all pairs that adds up over the columns."""
    finished: Callable[[Array, int], Array]
    """Distances, from such a table and its number of columns."""

    def distances(self, values: Array) -> Array:
        return self.from_sums(self.sums(self.scaled(values)), values.shape[1])

    def from_sums(self, sums: Array, features: int) -> Array:
        upper = np.triu(self.finished(sums.astype(float), features).clip(0), 1)
        return np.asarray(upper + upper.T)


def _z_scores(frequencies: Array) -> Array:
    """By the sample deviation, as R's ``scale`` has it. A word that does not vary counts for nothing."""
    varies = np.ptp(frequencies, axis=0) > 0
    return ratio(frequencies - frequencies.mean(axis=0), frequencies.std(axis=0, ddof=1) * varies)


def _products(values: Array) -> Array:
    return np.asarray(values @ values.T)


def _one_less_cosine(products: Array, _: int) -> Array:
    norms = np.sqrt(np.diag(products))
    return np.where(np.add.outer(norms, norms) > 0, 1 - ratio(products, np.outer(norms, norms)), 0)


def _differences(values: Array) -> Array:
    from scipy.spatial.distance import pdist, squareform

    return np.asarray(squareform(pdist(values, "cityblock")))


def _minima(values: Array) -> Array:
    totals = values.sum(axis=1)
    return np.asarray((np.add.outer(totals, totals) - _differences(values)) / 2)


def _one_less_overlap(minima: Array, _: int) -> Array:
    maxima = np.add.outer(np.diag(minima), np.diag(minima)) - minima
    return ratio(maxima - minima, maxima)


LIKENESS = "likeness"
MEASURES = {
    LIKENESS: Measure("samehand's likeness", np.asarray, _products, _one_less_cosine),
    # Burrows (2002): the mean absolute difference of z-scores.
    "delta": Measure("Burrows's Delta", _z_scores, _differences, lambda sums, features: sums / features),
    # Smith and Aldridge (2011): 1 less the cosine of z-scores.
    "cosine": Measure("Cosine Delta", _z_scores, _products, _one_less_cosine),
    # Koppel and Winter (2014): 1 less the sum of the smaller frequencies over the sum of the larger.
    "minmax": Measure("min-max", np.asarray, _minima, _one_less_overlap),
}
