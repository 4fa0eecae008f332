"""The scorer's features, and what is known of each one besides its counts."""

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.text.grid import Grid
from samehand.text.symbols import is_among
from samehand.text.tokens import Kind
from samehand.text.views import View, Vocabulary

# Part-of-speech tags and longer character sequences added 0.002 to AUC, and took three quarters of the time.
VIEWS = [
    View("common words", "tokens", 1, 1, 300),
    View("word patterns", "masked", 1, 3, 4500),
    View("vocabulary", "tokens", 1, 2, 6000),
    View("letters", "characters", 1, 3, 3800),
    View("punctuation and capitals", "shape", 1, 4, 1200),
]
WORDS = "vocabulary"
_MAKEUP = ("length", "marks", "uncommon words", "capitals", "token edges")


def view_totals(counts: Array, vocabulary: Vocabulary) -> Array:
    """For each feature, the sum of its view's counts, along the last axis."""
    sums = np.stack([counts[..., view].sum(axis=-1) for view in vocabulary.slices], axis=-1)
    return np.repeat(sums, list(map(len, vocabulary.codes)), axis=-1)


def view_shares(counts: Array, vocabulary: Vocabulary) -> Array:
    return ratio(counts, view_totals(counts, vocabulary))


def makeup(grid: Grid) -> Array:
    """What each feature's uses are made of, in terms that hold in any language. Shape (features, len(_MAKEUP))."""
    kinds, size = grid.records["kind"], grid.vocabulary.size
    uncommon = (kinds != Kind.MARK) & ~is_among(grid.records["code"], grid.vocabulary.kept)
    of_tokens = np.array([kinds == Kind.MARK, uncommon, np.isin(kinds, [Kind.CAPITALISED, Kind.UPPER]), kinds < 0])
    characters = np.arange(grid.first_characters[-1])
    token = np.searchsorted(grid.ends, characters, side="right")
    between = characters < grid.starts[token]
    of_characters = np.vstack([of_tokens[:-1, token] & ~between, between])
    sums = np.zeros((len(_MAKEUP), size + 1))
    for layers, flags in zip(grid.layers, (of_tokens, of_characters), strict=True):
        before = np.pad(np.cumsum(flags, axis=1), ((0, 0), (1, 0)))
        for length, entries in zip(layers.lengths, layers.features, strict=True):
            starts = np.flatnonzero(entries)
            shares = (before[:, starts + length] - before[:, starts]) / length
            sums += [np.bincount(entries[starts], row, size + 1) for row in (np.full(len(starts), length / 4), *shares)]
    return ratio(sums[:, 1:], grid.totals).T
