"""The array type, and the few numeric helpers that every layer uses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from samehand.core.progress import checkpoint

Array = NDArray[Any]


def sigmoid(log_odds: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def drawn_in(scores: Array, bend: float = 3) -> Array:
    """Scores with heavy tails: much as they are up to ``bend``, and growing as a logarithm past that."""
    return np.asarray(bend * np.arcsinh(scores / bend))


def ratio(top: Array, bottom: Array | float) -> Array:
    """``top / bottom``, and 0 where ``bottom`` is 0."""
    return np.asarray(top / np.where(bottom == 0, np.inf, bottom))


def unit(rows: Array) -> Array:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6))


def spans(starts: Array, lengths: Array) -> Array:
    """The ranges ``start .. start + length``, one after another."""
    checkpoint()
    before = np.cumsum(lengths) - lengths
    return np.asarray(np.repeat(starts - before, lengths) + np.arange(lengths.sum()))


def look_up(keys: Array, values: Array, wanted: Array) -> Array:
    """The values of ``wanted`` in sorted ``keys``, and 0 for those that are absent."""
    checkpoint()
    if not len(keys):
        return np.zeros(wanted.shape, values.dtype)
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], values.dtype.type(0))
