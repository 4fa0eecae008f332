"""Logistic regression in NumPy, small enough to run while a case is scored."""

import numpy as np

from samehand.core.arrays import Array, sigmoid

_MOST_STEPS = 60


def balanced(truth: Array) -> Array:
    """Case weights that sum to the number of cases and give both classes half, so odds are ratios."""
    share = float(np.clip(truth.mean(), 1e-9, 1 - 1e-9))
    return np.where(truth, 0.5 / share, 0.5 / (1 - share))


def fit_logistic(
    inputs: Array,
    truth: Array,
    penalty: Array,
    *,
    centre: Array | None = None,
    non_negative: Array | None = None,
    case_weights: Array | None = None,
) -> Array:
    """Minimise weighted log loss + (w - centre)' penalty (w - centre) / 2 by damped Newton steps.

    ``inputs`` brings its own column of ones. A ``non_negative`` weight that goes below 0 is fixed at 0.
    """
    size = inputs.shape[1]
    cases = balanced(truth) if case_weights is None else case_weights
    prior = np.zeros(size) if centre is None else centre
    signs = np.where(truth, -1.0, 1.0)

    def loss(weights: Array) -> float:
        misfit = cases @ np.logaddexp(0, signs * (inputs @ weights))
        return float(misfit + (weights - prior) @ penalty @ (weights - prior) / 2)

    free = np.ones(size, bool)
    weights = np.zeros(size)
    while True:
        for _ in range(_MOST_STEPS):
            chance = sigmoid(inputs @ weights)
            gradient = inputs.T @ (cases * (chance - truth)) + penalty @ (weights - prior)
            curvature = (inputs.T * (cases * chance * (1 - chance))) @ inputs + penalty + 1e-9 * np.eye(size)
            step = np.zeros(size)
            step[free] = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
            before = loss(weights)
            while loss(weights - step) > before + 1e-9:
                step /= 2
            weights = weights - step
            if np.abs(step).max() < 1e-9:
                break
        if non_negative is None or not (non_negative & (weights < 0)).any():
            return weights
        worst = np.where(non_negative, weights, 0).argmin()
        free[worst], weights[worst] = False, 0.0
