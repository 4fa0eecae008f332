"""What share of other writers use something as often: counted where their texts are at hand, else estimated."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from samehand.core.arrays import Array
from samehand.text.ngrams import ngrams_by_order
from samehand.text.symbols import word_shapes
from samehand.text.views import Vocabulary

# Writers' rates vary by this squared coefficient of variation at one use in 1,000 words, and by less for commoner
# things. Chosen on other corpora than those reported by: python -m benchmarks.faithfulness --tune
VARIATION, FALL = 1.0, 0.4
_LEAST_WRITERS = 5


def words_in(counts: Array, vocabulary: Vocabulary) -> Array:
    """The shape view counts the words."""
    is_word = np.isin(np.concatenate(vocabulary.codes), ngrams_by_order(word_shapes(), 1, 1)[0])
    return np.asarray(counts[..., is_word].sum(axis=-1, dtype=float))


def at_least(uses: int, mean: float, variation: float) -> float:
    """The upper tail of a negative binomial whose variance is mean + variation * mean**2."""
    if mean <= 0:
        return float(uses <= 0)
    shape, before = 1 / variation, np.arange(uses - 1)
    steps = np.log((before + shape) / (before + 1) * mean / (mean + shape))
    logs = -shape * np.log1p(mean / shape) + np.append(0, np.cumsum(steps))
    return float(np.clip(1 - np.exp(logs[:uses]).sum(), 0, 1))


def estimated_share(uses: int, words: float, rate: float, variation: float = VARIATION, fall: float = FALL) -> float:
    """``rate`` is other writers' uses a word."""
    return at_least(uses, rate * words, variation * max(1000 * rate, 0.01) ** -fall)


@dataclass
class Writers:
    """Other people's texts, as counts."""

    vocabulary: Vocabulary
    counts: Array
    groups: Array

    @cached_property
    def _words(self) -> Array:
        return words_in(self.counts, self.vocabulary)

    def share(self, feature: int, uses: int, words: float) -> tuple[float, int]:
        """The share who reach this rate in about as many words, and of how many writers."""
        samples = []
        for group in np.unique(self.groups):
            own = np.flatnonzero(self.groups == group)
            lengths = np.cumsum(self._words[own])
            last = int(np.abs(lengths - words).argmin())
            samples.append((int(self.counts[own[: last + 1], feature].sum()), float(lengths[last])))
        long_enough = [sample for sample in samples if 2 * sample[1] >= words]
        samples = long_enough if len(long_enough) >= _LEAST_WRITERS else samples
        # A far longer text counts by the chance that a stretch of this length would reach the rate.
        reached = [
            at_least(uses, found * words / length, 1e-6)
            if length > 2 * words
            else found >= max(1, ceil(uses * length / words - 1e-9))
            for found, length in samples
        ]
        return float(np.mean(reached)), len(samples)
