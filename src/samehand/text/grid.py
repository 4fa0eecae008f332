"""Where each of a vocabulary's features occurs in some texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array
from samehand.text.naming import Occurrence
from samehand.text.tokens import tokenise
from samehand.text.views import View, Vocabulary

# So that a book's look-ups take little memory.
_GRAMS_AT_ONCE = 2**17


@dataclass
class Layers:
    """A row for each view and length of n-gram, and a column for each token, or each character."""

    views: list[View]
    lengths: Array
    features: Array
    """One more than the number of the feature that starts there, and 0 for none."""


class Grid:
    """The texts lie end to end, as the vocabulary reads them. No n-gram spans two."""

    def __init__(self, texts: Sequence[str], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.texts = [vocabulary.as_read(text) for text in texts]
        self.tokens = [tokenise(text, vocabulary.language) for text in self.texts]
        self.first_tokens = np.cumsum([0, *(len(each.records) for each in self.tokens)])
        self.first_characters = np.cumsum([0, *(len(each.text) for each in self.tokens)])
        self.records = np.concatenate([each.records for each in self.tokens])
        self.ends = np.concatenate([t.ends + at for t, at in zip(self.tokens, self.first_characters, strict=False)])
        self.starts = self.ends - self.records["length"]
        self.layers = self._layers(False), self._layers(True)
        # For each feature: whether it is of characters, its row, and its last place or -1.
        self.levels, self.rows, self.places = np.zeros((3, vocabulary.size), int) - [[0], [0], [1]]
        self.lengths = np.ones(vocabulary.size, int)
        for level, layers in enumerate(self.layers):
            for row, entries in enumerate(layers.features):
                last = np.full(vocabulary.size + 1, -1)
                np.maximum.at(last, entries, np.arange(len(entries)))
                found = np.flatnonzero(last[1:] >= 0)
                self.levels[found], self.rows[found], self.places[found] = level, row, last[1:][found]
                self.lengths[found] = layers.lengths[row]

    def _firsts(self, level: int) -> Array:
        return self.first_characters if level else self.first_tokens

    def _layers(self, of_characters: bool) -> Layers:
        vocabulary, firsts = self.vocabulary, self._firsts(of_characters)
        views, rows = [], []
        lengths: list[int] = []
        for view, place, finder in zip(vocabulary.views, vocabulary.slices, vocabulary.finders, strict=True):
            if (view.source == "characters") != of_characters:
                continue
            numbers = np.append(0, np.arange(place.start, place.stop) + 1).astype(np.min_scalar_type(vocabulary.size))
            own = np.zeros((view.longest - view.shortest + 1, firsts[-1]), numbers.dtype)
            for text, first in zip(self.texts, firsts, strict=False):
                for row, grams in zip(own, view.ngrams(text, vocabulary.language, vocabulary.kept), strict=True):
                    for at in range(0, len(grams), _GRAMS_AT_ONCE):
                        some = grams[at : at + _GRAMS_AT_ONCE]
                        row[first + at :][: len(some)] = numbers.take(finder.numbers(some))
            views += [view] * len(own)
            lengths += range(view.shortest, view.longest + 1)
            rows.append(own)
        return Layers(views, np.array(lengths, int), np.vstack(rows) if rows else np.zeros((0, firsts[-1]), int))

    def counts(self, first_text: int, end_text: int) -> Array:
        total = np.zeros(self.vocabulary.size + 1, int)
        for level, layers in enumerate(self.layers):
            start, end = self._firsts(level)[[first_text, end_text]]
            for entries in layers.features:
                total += np.bincount(entries[start:end], minlength=len(total))
        return total[1:]

    @cached_property
    def totals(self) -> Array:
        return self.counts(0, len(self.texts))

    def occurrence(self, feature: int) -> Occurrence:
        level, place = self.levels[feature], self.places[feature]
        text = int(np.searchsorted(self._firsts(level), place, side="right")) - 1
        view, start = self.layers[level].views[self.rows[feature]], int(place - self._firsts(level)[text])
        language, kept = self.vocabulary.language, self.vocabulary.kept
        return Occurrence(view, self.texts[text], language, kept, start, int(self.lengths[feature]))

    def place_of(self, token: int) -> tuple[int, int, int]:
        """The number of the token's text, and its start and end in that text's line of tokens."""
        text = int(np.searchsorted(self.first_tokens, token, side="right")) - 1
        first = self.first_characters[text]
        return text, int(self.starts[token] - first), int(self.ends[token] - first)

    def written(self, token: int) -> str:
        text, start, end = self.place_of(token)
        return self.tokens[text].text[start:end]
