"""samehand's likeness for a whole corpus. No label is used."""

import numpy as np

from samehand.core.arrays import Array, unit

# Chosen on the corpora of `python -m benchmarks.exploring fit`, where 1 does as well. Those have up to about 100 texts.
_RIDGE, _RIDGE_TEXTS = 3.0, 100


def within_corpus(vectors: Array) -> Array:
    """Less what all the texts share, and with the strongest directions, such as a subject or a period, shrunk."""
    centred = unit(vectors - vectors.mean(axis=0, dtype=float).astype(np.float32))
    variances, axes = np.linalg.eigh((centred @ centred.T).astype(float))
    shrinking = (axes / np.sqrt(variances + _RIDGE * max(len(vectors) / _RIDGE_TEXTS, 1))) @ axes.T
    return unit(shrinking.astype(np.float32) @ centred)
