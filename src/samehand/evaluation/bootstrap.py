"""Intervals for a measure, and for the difference between two systems."""

from collections.abc import Callable

import numpy as np

from samehand.core.arrays import Array
from samehand.evaluation.measures import costs_in_bits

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


def cllr_interval(truth: Array, log10_lrs: Array, pairs: Array) -> tuple[float, float]:
    """From resampling writers, since one person's cases are not independent. ``pairs`` numbers each case's two.

    A case counts as often as its writer was drawn, or as the product for two writers.
    """
    writers, places = np.unique(pairs, return_inverse=True)
    first, second = places.reshape(-1, 2).T
    drawn = np.random.default_rng(0).multinomial(len(writers), np.full(len(writers), 1 / len(writers)), RESAMPLES)
    weights = drawn[:, second] * np.where(first == second, 1, drawn[:, first])
    classes = np.column_stack([truth, ~truth]).astype(float)
    counts, sums = weights @ classes, weights @ (classes * costs_in_bits(truth, log10_lrs)[:, None])
    has_both = counts.all(axis=1)
    return interval((sums[has_both] / counts[has_both]).mean(axis=1))


def wilson(rate: float, count: int) -> tuple[float, float]:
    """The 95% interval for a share that rests on ``count`` independent cases. Wilson (1927)."""
    pull = 1.96**2 / max(count, 1)
    half = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    low, high = ((rate + pull / 2 + side) / (1 + pull) for side in (-half, half))
    return max(0.0, float(low)), min(1.0, float(high))
