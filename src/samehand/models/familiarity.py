"""Tells whether a case is of a kind that a model's validation covered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Problem
from samehand.scoring.steadiness import distance_from, shared_offset, steadiness_by_feature
from samehand.text.forms import Form
from samehand.text.views import View, Vocabulary

_VIEW = View("common words", "tokens", 1, 1, 300)
# So about one validation case in fifty would have been warned about.
_USUAL_SHARE = 0.98
_MOST_TEXTS = 300
_NO_LIMIT = 1e9


@dataclass
class Familiarity:
    vocabulary: Vocabulary
    rates: Array
    """The common words' shares in each genre, shape (genres, words)."""
    farthest: float
    widest_gap: float

    @classmethod
    def fit(cls, genres: Sequence[Sequence[Problem]], language: str) -> "Familiarity":
        samples = [_sample({text for problem in genre for text in problem.texts}) for genre in genres]
        fitted = cls.without_limits([text for sample in samples for text in sample], language)
        fitted.rates = np.vstack([fitted._rates(sample) for sample in samples])
        measured = [fitted._measure(problem) for genre in genres for problem in genre]
        fitted.farthest, fitted.widest_gap = np.quantile(measured, _USUAL_SHARE, axis=0).tolist()
        return fitted

    @classmethod
    def without_limits(cls, texts: Sequence[str], language: str, form: Form = "written") -> "Familiarity":
        return cls.of_words(Vocabulary.choose([_VIEW], texts, language, form))

    @classmethod
    def of_words(cls, vocabulary: Vocabulary) -> "Familiarity":
        return cls(vocabulary, np.zeros((1, vocabulary.size)), _NO_LIMIT, _NO_LIMIT)

    def with_genre(self, texts: Sequence[str], *, alone: bool) -> "Familiarity":
        rates = self._rates(_sample(set(texts)))
        return replace(self, rates=rates if alone else np.vstack([self.rates, rates]))

    def _rates(self, texts: Sequence[str]) -> Array:
        counts = self.vocabulary.count(texts)[None]
        return ratio(counts, float(counts.sum()))

    def _measure(self, problem: Problem) -> tuple[float, float]:
        sides = [self.vocabulary.count(side)[None] for side in (problem.questioned, problem.known)]
        distance = distance_from(sides[0] + sides[1], self.rates).min()
        return float(distance), -float(steadiness_by_feature(sides[0], sides[1], np.ones(1)).sum())

    def offset_from(self, reference: Sequence[str], problem: Problem) -> float:
        """How much the sides share of what sets them apart from the reference."""
        others = np.array([self.vocabulary.count([text]) for text in _sample(set(reference))])
        return float(shared_offset(*self.vocabulary.sides([problem]), others)[0])

    def doubts(self, problem: Problem) -> tuple[bool, bool]:
        """Whether the texts are unlike every genre, and whether the sides are of different kinds."""
        if self.farthest == self.widest_gap == _NO_LIMIT:
            return False, False
        distance, gap = self._measure(problem)
        return distance > self.farthest, gap > self.widest_gap


def _sample(texts: set[str]) -> list[str]:
    return sorted(texts)[:: len(texts) // _MOST_TEXTS + 1]
