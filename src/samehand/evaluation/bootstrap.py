"""Bootstrap intervals for a measure, and for the difference between two systems."""

from collections.abc import Callable

import numpy as np

from samehand.core.arrays import Array

RESAMPLES = 1000


def resampled(measure: Callable[[Array, Array], float], truth: Array, answers: Array, seed: int = 0) -> Array:
    """The measure on resamples of each class. One seed draws the same problems for every system."""
    rng = np.random.default_rng(seed)
    classes = np.flatnonzero(truth), np.flatnonzero(~truth)
    draws = (np.concatenate([rng.choice(rows, len(rows)) for rows in classes]) for _ in range(RESAMPLES))
    return np.array([measure(truth[rows], answers[rows]) for rows in draws])


def interval(values: Array) -> tuple[float, float]:
    """The central 95%: the percentile interval of Efron and Tibshirani (1993)."""
    low, high = np.quantile(values, [0.025, 0.975])
    return float(low), float(high)
