"""The table of a corpus's commonest words."""

from collections.abc import Sequence

import numpy as np

from samehand.core.arrays import Array
from samehand.text.ngrams import Counts, pool
from samehand.text.tokens import tokenise


def commonest_words(tallies: Sequence[Counts], how_many: int, culling: float) -> tuple[Array, Array]:
    """The codes of the commonest words that ``culling`` percent of the texts use, and each text's percentages.

    Words are ranked by their count in the whole corpus.
    """
    total = pool(tallies)
    users = pool(Counts(each.codes, np.ones_like(each.counts)) for each in tallies).counts
    ranked = np.argsort(-total.counts, kind="stable")
    codes = total.codes[ranked[survives(users, len(tallies), culling)[ranked]][:how_many]]
    return codes, np.array([100 * each.of(codes).astype(float) / each.counts.sum(dtype=float) for each in tallies])


def survives(users: Array, texts: int, culling: float) -> Array:
    return np.asarray(100 * users >= culling * texts - 1e-9)


def spellings(codes: Array, frequencies: Array, texts: Sequence[str], language: str) -> list[str]:
    """Each word in lower case, from the first text that uses it."""
    found, owners = {}, (frequencies > 0).argmax(axis=0)
    for owner in np.unique(owners):
        tokens = tokenise(texts[owner], language)
        distinct, places = np.unique(tokens.codes, return_index=True)
        starts, ends = tokens.starts, tokens.ends
        for column in np.flatnonzero(owners == owner).tolist():
            at = places[np.searchsorted(distinct, codes[column])]
            found[column] = tokens.text[starts[at] : ends[at]].lower()
    return [found[column] for column in range(len(codes))]
