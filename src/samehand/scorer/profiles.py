"""What is known of each side of a case by itself: its background, its vector, and how well it agrees with itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.scorer.background import Background, Sides
from samehand.scorer.vectors import Located, VectorStage
from samehand.scoring.cosines import reach
from samehand.text.tokens import count_words
from samehand.text.views import Vocabulary

_LEAST_HALF = 0.2
_LEAST_WORK_WORDS = 60
_USUAL_COUNTS = 8000


def deal_halves(sizes: Sequence[int]) -> Array | None:
    """For texts of these lengths, longest first, the half that each goes to. None if each must be cut in two."""
    halves, words = np.zeros(len(sizes), int), np.zeros(2)
    for at, size in enumerate(sizes):
        halves[at] = words.argmin()
        words[halves[at]] += size
    return halves if words.min() > _LEAST_HALF * words.sum() and np.median(sizes) >= _LEAST_WORK_WORDS else None


def count_halves(vocabulary: Vocabulary, side: Sequence[str]) -> tuple[Array, bool]:
    """A side's counts in two halves, shape (2, features), and whether they are of different texts."""
    sizes = {text: count_words([text], vocabulary.language) for text in side}
    texts = sorted(side, key=lambda text: (-sizes[text], text.strip()))
    if (dealt := deal_halves([sizes[text] for text in texts])) is None:
        return vocabulary.count_split(side), False
    halves = np.zeros((2, vocabulary.size), np.float32)
    for text, half in zip(texts, dealt, strict=True):
        halves[half] += vocabulary.count_split([text]).sum(axis=0)
    return halves, True


@dataclass
class Profiles:
    """Sides of cases, a row each."""

    sides: Sides
    located: Located
    novelty: Array
    """How much further the side is from its background than known genres' texts of its length are, in logs."""
    own_likeness: Array
    """Between the side's two halves."""
    separate: Array
    """Whether those are different texts."""

    @classmethod
    def of(cls, space: VectorStage, usual: Array, sides: Sides, halves: Array, separate: Array) -> Self:
        parts = (sides, replace(sides, counts=halves[:, 0]), replace(sides, counts=halves[:, 1]))
        # In one product, since reading the directions costs as much as multiplying by them.
        every = space.located(np.concatenate(list(map(space.vectors_of, parts))))
        whole, first, second = (every.at(slice(at * len(halves), (at + 1) * len(halves))) for at in range(3))
        novelty = space.background.novelty(sides) - _novelty_terms(sides) @ usual
        return cls(sides, whole, novelty, first.likeness(second), separate)

    def at(self, rows: Array) -> Self:
        columns = (self.novelty, self.own_likeness, self.separate)
        return type(self)(self.sides.at(rows), self.located.at(rows), *(column[rows] for column in columns))

    def reach(self, other: Self) -> Array:
        return reach(self.own_likeness, other.own_likeness)

    def length(self, other: Self) -> Array:
        """The harmonic mean of both sides' counts, as a multiple of those in about 400 words."""
        sizes = [each.sides.counts.sum(axis=1) + 1.0 for each in (self, other)]
        return np.asarray(1 / np.mean([_USUAL_COUNTS / size for size in sizes], axis=0))


def usual_novelty(background: Background, sample: Sides) -> Array:
    """What each genre, and length, adds to the novelty of these texts, by ridge regression."""
    terms = _novelty_terms(sample)
    return np.linalg.solve(terms.T @ terms + 0.1 * np.eye(terms.shape[1]), terms.T @ background.novelty(sample))


def _novelty_terms(sides: Sides) -> Array:
    size = np.log(sides.counts.sum(axis=1, dtype=float).clip(1e3, 3e5) / 1e4)
    return np.column_stack([ratio(sides.blend, sides.blend.sum(axis=1, keepdims=True)), size, size**2])
