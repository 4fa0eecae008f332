"""One vector for each of many writers, by which they are shortlisted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from samehand.core.arrays import Array, ratio, unit
from samehand.core.parallel import Workers, batches
from samehand.core.progress import track
from samehand.jobs.attribute.pieces import Piece, cut_works
from samehand.jobs.shared.case import LEAST_WORDS
from samehand.scorer.vectors import VectorStage, blocks
from samehand.text.cache import CACHE
from samehand.text.forms import Form
from samehand.text.language import other_language, scaled
from samehand.text.tokens import count_words

# Round figures, which bound the time that a prolific writer takes.
PIECE_WORDS, _MOST_PIECES = 1000, 8
# Features are partly evened out by their spread in the corpus. 0 and 1 found the author less often on the corpora
# of: python -m benchmarks.retrieval --tune
_SPREAD_POWER = 0.5
_STEPS_A_DEVIATION = 25
_MOST_HELD_OUT, _ONE_IN = 150, 4
# Where too few writers have two texts, the corpus is taken to be a hard one. A guess.
_USUAL_SEPARATION, _WORTH_IN_WRITERS = 1.0, 10
_WRITERS_AT_ONCE, _WORTH_WORKERS = 16, 500


def pieces_of(texts: Sequence[str], language: str) -> list[Piece]:
    return [piece for work in cut_works(texts, scaled(PIECE_WORDS, language), language, _MOST_PIECES) for piece in work]


def counts_of(pieces: Sequence[Piece], space: VectorStage) -> Array:
    return np.array([space.vocabulary.count(piece) for piece in pieces])


class _Placed(NamedTuple):
    """Some writers. Those who cannot be used have 0 ``words``, and no row in ``means``."""

    words: list[int]
    means: Array
    sums: Array
    """Over all their pieces: of ones, of the vectors, and of their squares."""


@dataclass
class Index:
    names: list[str]
    texts: list[int]
    words: list[int]
    vectors: Array
    """In whole steps, a row for each name."""
    centre: Array
    scales: Array
    form: Form
    stage: str
    """The digest of the vector stage that made it."""
    separation: float
    """By how many deviations a held-out text is nearer to its writer than to the others."""

    def __post_init__(self) -> None:
        rows = {len(self.names), len(self.texts), len(self.words)}
        if {self.vectors.shape} != {(count, *part.shape) for count in rows for part in (self.centre, self.scales)}:
            raise ValueError("the vectors do not fit their writers")

    @classmethod
    def of(cls, works: Mapping[str, Sequence[str]], space: VectorStage, jobs: int | None) -> Self:
        """Without the writers who have too little text, or who write in another language."""
        some, size = list(batches(works.values(), _WRITERS_AT_ONCE)), space.vocabulary.size
        words: list[int] = []
        means, sums = [], np.zeros((3, size))
        with Workers(space, jobs, slow_items=len(works) >= _WORTH_WORKERS, joins_in=True) as workers:
            for placed in track(workers.map(_place, some), "Placing the writers", len(some)):
                words += placed.words
                means.append(placed.means)
                sums += placed.sums
            halves = list(workers.map(_place, batches(_held_out(works), _WRITERS_AT_ONCE)))
        centre, squares = ratio(sums[1:], sums[0])
        scales = (np.sqrt(np.maximum(squares - centre**2, 0)) + 1e-4) ** -_SPREAD_POWER
        used = {name: count for name, count in zip(works, words, strict=True) if count}
        index = cls(
            list(used),
            [len(works[name]) for name in used],
            list(used.values()),
            np.zeros((len(used), size), np.int8),
            centre.astype(np.float32),
            scales.astype(np.float32),
            space.vocabulary.form,
            space.digest,
            _USUAL_SEPARATION,
        )
        index.separation = _separation(index, halves)
        end = len(used)
        while means:
            rows = index.evened(means.pop()) * _STEPS_A_DEVIATION * size**0.5
            index.vectors[(end := end - len(rows)) :][: len(rows)] = np.rint(rows).clip(-127, 127)
        return index

    def evened(self, means: Array) -> Array:
        """Unit rows, from means of the vector stage's vectors."""
        return unit((means - self.centre) * self.scales)

    @cached_property
    def _norms(self) -> Array:
        return np.concatenate([np.linalg.norm(rows, axis=1) for rows in self._rows()])

    def _rows(self) -> Iterator[Array]:
        return (self.vectors[rows].astype(np.float32) for rows in blocks(len(self.names)))

    def cosines(self, vector: Array) -> Array:
        return ratio(np.concatenate([rows @ vector for rows in self._rows()]), self._norms)


def _held_out(works: Mapping[str, Sequence[str]]) -> list[Sequence[str]]:
    """For some writers, chosen by content: every fourth text, and then their others."""
    several = sorted(sorted(texts) for texts in works.values() if len(texts) > 1)
    some = several[:: len(several) // _MOST_HELD_OUT + 1]
    # A chat's single message is too short to hold out.
    return [part for texts in some for part in (texts[::_ONE_IN], [t for at, t in enumerate(texts) if at % _ONE_IN])]


def _separation(index: Index, halves: list[_Placed]) -> float:
    usable = np.array([words > 0 for placed in halves for words in placed.words], bool)
    pairs = (np.cumsum(usable) - 1).reshape(-1, 2)[usable.reshape(-1, 2).all(axis=1)]
    if len(pairs) < _WORTH_IN_WRITERS:
        return _USUAL_SEPARATION
    vectors = index.evened(np.concatenate([placed.means for placed in halves]))
    cosines = vectors[pairs[:, 0]] @ vectors[pairs[:, 1]].T
    others = cosines[~np.eye(len(pairs), dtype=bool)]
    # The median, since a text that is in the corpus twice is far nearer than any other.
    found = (np.median(np.diag(cosines)) - others.mean()) / (others.std() + 1e-9)
    return float(np.average([found, _USUAL_SEPARATION], weights=[len(pairs), _WORTH_IN_WRITERS]))


def _place(space: VectorStage, writers: list[Sequence[str]]) -> _Placed:
    language, words, own = space.vocabulary.language, [], []
    for texts in writers:
        count = count_words(texts, language)
        usable = count >= scaled(LEAST_WORDS, language) and not other_language(texts, language)
        words.append(count * usable)
        own += [pieces_of(texts, language)] * usable
    vectors = np.zeros((0, space.vocabulary.size), np.float32)
    if own:
        vectors = space.shrunk_vectors(counts_of([piece for pieces in own for piece in pieces], space))
    # No text comes again, so keeping them would cost memory for nothing.
    CACHE.clear()
    writer = np.repeat(range(len(own)), list(map(len, own)))
    shares = (writer == np.arange(len(own))[:, None]) / np.bincount(writer.astype(int))[:, None].astype(np.float32)
    sums = np.array([np.full(vectors.shape[1], len(vectors)), vectors.sum(axis=0), (vectors**2).sum(axis=0)])
    return _Placed(words, (shares @ vectors).astype(np.float16), sums)
