"""Texts as the words and pairs of words that they use, of which a model's list has only the common ones."""

from collections.abc import Sequence

import numpy as np

from samehand.core.arrays import Array, look_up, ratio
from samehand.scorer.features import WORDS
from samehand.text.ngrams import ngrams_by_order, tally
from samehand.text.symbols import symbols
from samehand.text.tokens import Kind, tokenise
from samehand.text.views import Vocabulary


class OwnWords:
    """A unit vector for each side. A form counts once, and the more the fewer sides have it."""

    def __init__(self, sides: Sequence[Sequence[str]], vocabulary: Vocabulary, known: int) -> None:
        """The first ``known`` sides say how rare each form is. One that no other of them has is left out."""
        from scipy.sparse import csr_array

        self._vocabulary = vocabulary
        used = [tally(np.concatenate(ngrams_by_order(own, 1, 2))).codes for own in _without_names(sides, vocabulary)]
        rows = np.repeat(np.arange(len(used)), list(map(len, used)))
        self._codes, columns = np.unique(np.concatenate(used), return_inverse=True)
        users = np.bincount(columns, rows < known)[columns] + (rows >= known)
        weights = (users > 1) * (1 + np.log((known + 1) / users))
        self._vectors = csr_array((ratio(weights, np.sqrt(np.bincount(rows, weights**2))[rows]), (rows, columns)))
        self._vectors.eliminate_zeros()

    def products(self) -> Array:
        return np.asarray((self._vectors @ self._vectors.T).toarray())

    def mixed(self, mixes: Array) -> Array:
        """For each row of ``mixes``, that weighted sum of the sides' vectors."""
        return np.asarray(mixes @ self._vectors)

    def on_features(self, terms: Array) -> Array:
        """The terms of the forms that the vocabulary has too, in a vector of its features."""
        listed = np.concatenate(self._vocabulary.codes)[self._vocabulary.slice_of(WORDS)]
        return self._vocabulary.spread(WORDS, look_up(self._codes, terms, listed))


def _without_names(sides: Sequence[Sequence[str]], vocabulary: Vocabulary) -> list[Array]:
    """Anyone can type a writer's name or number, so rare words that no text has in lower case are masked."""
    texts, language = [vocabulary.as_read(" ".join(side)) for side in sides], vocabulary.language
    every = (tokenise(text, language) for text in texts)
    kept = tally(np.concatenate([vocabulary.kept, *(own.codes[own.kinds == Kind.LOWER] for own in every)])).codes
    return [symbols(text, language, "masked", kept) for text in texts]
