"""Cosines that are exact, and their normalisation against a cohort."""

import numpy as np

from samehand.core.arrays import Array, ratio

# Products of unit vectors on this grid, and all their partial sums, are exact in float32. A score then
# cannot depend on the order of adding, and so not on the batch or the number of threads.
_GRID = 2**11
_DEVIATIONS_FROM_10_TO_70 = 1.8
# A handful of cohort texts can agree by chance.
_LEAST_SPREAD = 0.005


def unit_rows(vectors: Array, length: float = 1.0) -> Array:
    """Scale each row to ``length`` and round it to the grid, in place."""
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    vectors *= ratio(np.array(length * _GRID), norms).astype(np.float32)[:, None]
    np.rint(vectors, out=vectors)
    vectors /= _GRID
    return vectors


def s_norm(questioned: Array, known: Array, usable: Array, *, robust: bool = False) -> tuple[Array, Array]:
    """The scale and offset that turn a score into the mean of two z-scores, one for each side.

    ``questioned`` and ``known`` are that side's scores against the cohort, shape (problems, texts). ``robust``
    ignores the highest of them, which in a PAN set are often the same author's without anything saying so.
    """
    scale, offset = np.zeros(len(usable)), np.zeros(len(usable))
    for scores in (questioned.astype(float), known.astype(float)):
        if robust:
            low, centre, high = np.nanquantile(np.where(usable, scores, np.nan), [0.1, 0.4, 0.7], axis=1)
            spread = (high - low) / _DEVIATIONS_FROM_10_TO_70
        else:
            centre, spread = scores.mean(axis=1, where=usable), scores.std(axis=1, where=usable)
        spread = np.maximum(spread, _LEAST_SPREAD)
        scale += 0.5 / spread
        offset -= 0.5 * centre / spread
    return scale, offset


def reach(first: Array, second: Array) -> Array:
    """The likeness that one writer's two texts could show, from that between each text's own halves.

    Each text's reliability follows from its halves (Spearman and Brown, 1910), and the likeness is bound by both.
    """
    first, second = np.maximum(first, 0.002), np.maximum(second, 0.002)
    return np.asarray(2 * np.sqrt(first * second / (1 + first) / (1 + second)))
