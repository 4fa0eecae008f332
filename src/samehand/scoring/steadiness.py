"""How much more two sets of counts differ than sampling alone would make them. Needs no cohort."""

import numpy as np

from samehand.core.arrays import Array, ratio

# A frequent feature is worth less than its count suggests, since words come in bursts.
_BURSTINESS = 0.3


def excess_by_feature(questioned: Array, known: Array, weights: Array) -> Array:
    """Terms that add up to an estimate of overdispersion, which does not grow with length.

    Given a feature's total, one source would split it binomially between the sides. Each term is that
    chi-square less its expected value of 1, capped so that one word cannot decide.
    """
    total = questioned + known
    share = ratio(questioned.sum(axis=1, keepdims=True), total.sum(axis=1, keepdims=True))
    chi_square = ratio((questioned - total * share) ** 2, total * share * (1 - share))
    pairs = np.maximum(total - 1, 0)
    weighted = weights * total * (total > 1) / (1 + _BURSTINESS * pairs) ** 2
    terms = weighted * (np.minimum(chi_square, 9 + total / 5) - 1)
    return ratio(terms, (weighted * pairs).sum(axis=1, keepdims=True))


def distance_from(counts: Array, rates: Array) -> Array:
    """The log of each row's chi-square distance from ``rates``, less the part that is sampling noise."""
    total = counts.sum(axis=1, keepdims=True) + 1
    squares = counts * (counts - 1) / total**2 - 2 * rates * counts / total + rates**2
    return np.asarray(np.log(np.maximum((squares / (rates + 5e-4)).sum(axis=1), 0) + 0.05))
