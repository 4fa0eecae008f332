"""Learns how much of each feature's variation is due to the author."""

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.text.views import Vocabulary


def learn_weights(
    surprises: Array, counts: Array, vocabulary: Vocabulary, authors: Array, genres: Array, shares: Array
) -> tuple[Array, Array]:
    """Each feature's weight, from a nested analysis of variance, and its variance."""
    likeness, variance = np.ones((2, vocabulary.size), np.float32)
    texts_by_author = np.bincount(authors)[authors]
    repeated = ratio(shares * (texts_by_author > 1), float(shares @ (texts_by_author > 1))).astype(np.float32)
    unbiased = (repeated * texts_by_author / np.maximum(texts_by_author - 1, 1)).astype(np.float32)
    for view in (view for view in vocabulary.slices if view.stop > view.start):
        found = surprises[:, view]
        totals = counts[:, view].sum(axis=1, keepdims=True, dtype=np.float32) + 1
        variance[view] = overall = shares.astype(np.float32) @ found**2 + 0.025 / totals.mean()
        in_genre = found - group_means(found, genres)
        within_genre = repeated @ in_genre**2
        within_author = unbiased @ (in_genre - group_means(in_genre, authors)) ** 2
        by_author = np.maximum(within_genre - within_author, 0)
        # Half the view's mean is added, since one feature's estimate rests on few authors.
        likeness[view] = np.sqrt(by_author / overall + (by_author / overall).mean() / 2 + 1e-6)
    return likeness, variance


def group_means(values: Array, groups: Array) -> Array:
    """For each row, the mean of its group's rows."""
    from scipy.sparse import csr_array

    summing = csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))))
    return np.asarray((summing @ values)[groups] / np.bincount(groups)[groups, None], np.float32)
