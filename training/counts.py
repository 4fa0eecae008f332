"""A language's texts as the features at each place, from which any stretch is counted in microseconds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array
from samehand.core.parallel import batches
from samehand.evaluation.drawing import cut
from samehand.scorer.features import VIEWS, makeup
from samehand.text.forms import Edition, Form
from samehand.text.grid import Grid
from samehand.text.tokens import tokenise
from samehand.text.views import Vocabulary
from training.data import kept
from training.genres import Genre, seeded

# Each scorer chooses its own features among these, from the texts that it may see.
_WIDER = 1.4
_SAMPLE_TEXTS, _SAMPLE_WORDS = 2000, 800_000
_TEXTS_AT_ONCE = 40


class Stretch(NamedTuple):
    text: str
    start: int
    end: int
    """In words."""


Side = Sequence[Stretch]


def words_of(side: Side) -> int:
    return sum(end - start for _, start, end in side)


@dataclass
class Stream:
    """One text. Each pair of arrays is for the features of tokens, then for those of characters."""

    entries: tuple[Array, Array]
    """A row for each token, or character, with one more than the number of each feature that starts there."""
    starts: tuple[Array, Array]
    """The row of each word, and last of all the end."""


@dataclass
class Counted:
    vocabulary: Vocabulary
    makeup: Array
    streams: dict[str, Stream]

    @classmethod
    def of(cls, genres: Sequence[Genre], form: Form, texts: Sequence[str]) -> "Counted":
        sample = _sample(genres)
        views, language = [replace(view, size=int(view.size * _WIDER)) for view in VIEWS], genres[0].language
        vocabulary = Vocabulary.choose(views, sample, language, form, Edition.of(language))
        grids = (Grid(some, vocabulary) for some in batches(texts, _TEXTS_AT_ONCE))
        streams = dict(zip(texts, (stream for grid in grids for stream in _streams(grid)), strict=True))
        return cls(replace(vocabulary), makeup(Grid(sample, vocabulary)).astype(np.float32), streams)

    @classmethod
    def cached(cls, genres: Sequence[Genre], form: Form, texts: Sequence[str]) -> "Counted":
        digest = blake2b(repr((VIEWS, form, genres[0].language)).encode())
        for text in texts:
            digest.update(text.encode())
        return kept(digest.hexdigest(), lambda: cls.of(genres, form, texts))

    def words(self, text: str) -> int:
        return len(self.streams[text].starts[0]) - 1

    def count(self, side: Side) -> Array:
        parts = [
            entries[starts[start] : starts[end]].ravel()
            for text, start, end in side
            for entries, starts in zip(self.streams[text].entries, self.streams[text].starts, strict=True)
        ]
        return np.bincount(np.concatenate(parts), minlength=self.vocabulary.size + 1)[1:]


def _sample(genres: Sequence[Genre]) -> list[str]:
    sample = []
    for genre in genres:
        rng, texts = seeded(genre.name, 0), [text for works in genre.works.values() for text in works]
        chosen = rng.permutation(len(texts))[: min(200, _SAMPLE_TEXTS // len(genres))]
        words = min(4000, max(1000, _SAMPLE_WORDS // len(genres) // len(chosen)))
        sample += [cut([texts[at]], words, genre.language, rng)[0] for at in chosen]
    return sample


def _streams(grid: Grid) -> Iterator[Stream]:
    for at, text in enumerate(grid.texts):
        tokens = tokenise(text, grid.vocabulary.language)
        entries = (
            np.ascontiguousarray(layers.features[:, firsts[at] : firsts[at + 1]].T)
            for layers, firsts in zip(grid.layers, (grid.first_tokens, grid.first_characters), strict=True)
        )
        starts = np.append(np.flatnonzero(tokens.is_word), len(tokens.records)), tokens.word_starts
        yield Stream(tuple(entries), tuple(each.astype(np.int32) for each in starts))
