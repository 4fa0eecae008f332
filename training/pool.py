"""Every text that a built-in cohort may draw on, counted once, and the methods made from parts of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samehand.core.arrays import Array
from samehand.methods.general import FittedGeneral
from samehand.reading.drawing import cut
from samehand.scoring.cohort import Cohort, Roster
from samehand.scoring.style_space import VIEWS
from samehand.text.repeats import RepeatIndex
from samehand.text.views import Vocabulary
from training.genres import Genre

WORDS_A_TEXT = 1000
TEXTS_AN_AUTHOR = 8
# Each text in the cohort adds about a quarter of a millisecond to every start of the program.
COHORT_TEXTS = 750
VOCABULARY_TEXTS = 900


@dataclass
class Pool:
    vocabulary: Vocabulary
    counts: Array
    genres: Array
    authors: Array
    names: list[str]
    roster: Roster

    def method(self, chosen: Array) -> FittedGeneral:
        """Fitted on the chosen texts alone. Its fusions are left empty."""
        genres, authors = self.genres[chosen], self.authors[chosen]
        texts = Cohort(self.vocabulary, self.counts[chosen], replace(self.roster, groups=authors))
        return FittedGeneral.learn(texts, genres, _spread_over_genres(genres, authors))

    def without(self, names: set[str]) -> Array:
        return ~np.isin(self.names, list(names))[self.authors]


def gather(genres: Sequence[Genre], seed: int) -> Pool:
    language = genres[0].language
    names = sorted({name for genre in genres for name in genre.works})
    number = {name: at for at, name in enumerate(names)}
    rows, sample = [], []
    for place, genre in enumerate(genres):
        rng = genre.rng(seed)
        own = [
            (place, number[name], cut([text], WORDS_A_TEXT, language, rng)[0])
            for name, texts in genre.works.items()
            for text in texts[:TEXTS_AN_AUTHOR]
        ]
        rows += own
        sample += [own[at][2] for at in rng.permutation(len(own))[: VOCABULARY_TEXTS // len(genres)]]
    vocabulary = Vocabulary.choose(VIEWS, sample, language)
    counts = np.array([vocabulary.count([text]) for _, _, text in rows]).astype(np.uint16)
    index = RepeatIndex.of_fingerprints([text for _, _, text in rows], language)
    places, authors = np.array([row[:2] for row in rows], np.int32).T.copy()
    roster = Roster(authors, index, authors, {name: at for name, at in number.items() if "#" not in name})
    return Pool(vocabulary, counts, places, authors, names, roster)


def _spread_over_genres(genres: Array, authors: Array) -> Array:
    """Up to COHORT_TEXTS rows, taking turns among genres and preferring three texts by each author."""
    turn = np.zeros(len(genres), int)
    for genre in np.unique(genres):
        rows = np.flatnonzero(genres == genre)
        rows = rows[np.argsort(authors[rows], kind="stable")]
        rank = np.arange(len(rows)) - np.searchsorted(authors[rows], authors[rows])
        alone = np.bincount(authors[rows])[authors[rows]] == 1
        turn[rows[np.argsort(rank // 3 + TEXTS_AN_AUTHOR * alone, kind="stable")]] = np.arange(len(rows))
    return np.sort(np.argsort(turn, kind="stable")[:COHORT_TEXTS])
