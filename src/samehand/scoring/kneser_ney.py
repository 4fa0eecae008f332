"""Interpolated Kneser-Ney models, many at once, on count tables that they share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, look_up, ratio, spans
from samehand.text.ngrams import MULTIPLIER, code_of

END = np.uint64(code_of("</s>"))
_START = np.uint64(code_of("<s>"))


@dataclass
class Numbered:
    """Sorted distinct codes, and which of them stands at each token."""

    codes: Array
    at: Array

    @classmethod
    def of(cls, codes: Array) -> "Numbered":
        distinct, at = np.unique(codes, return_inverse=True)
        return cls(distinct, at.astype(np.int32))

    def numbers_in(self, other: "Numbered") -> Array:
        """For each of these codes, its number among ``other``'s counting from 1, or 0."""
        numbers = np.zeros(len(self.codes) + 1, np.int32)
        places = look_up(self.codes, np.arange(1, len(self.codes) + 1), other.codes)
        numbers[places] = np.arange(1, len(other.codes) + 1)
        return numbers[1:]


@dataclass
class SentenceTable:
    """Every n-gram and context of some sentences, numbered once. ``symbols`` has END after each sentence."""

    symbols: Array
    order: int

    @cached_property
    def lengths(self) -> Array:
        return np.diff(np.flatnonzero(self.symbols == END), prepend=-1)

    @cached_property
    def starts(self) -> Array:
        return np.asarray(np.cumsum(self.lengths) - self.lengths)

    @cached_property
    def levels(self) -> list[tuple[Numbered, Numbered]]:
        """For each order from 1, the n-grams that end at each token and their contexts."""
        positions = np.arange(len(self.symbols))
        depth = positions - np.repeat(self.starts, self.lengths)
        contexts, levels = np.ones(len(positions), np.uint64), []
        for back in range(1, self.order + 1):
            levels.append((Numbered.of(contexts * MULTIPLIER + self.symbols), Numbered.of(contexts)))
            before = np.where(depth >= back, self.symbols[np.maximum(positions - back, 0)], _START)
            contexts = contexts * MULTIPLIER + before
        return levels

    def log10_probabilities(self, samples: Array, text: "SentenceTable", discount: float) -> Array:
        """Of each of ``text``'s tokens under a model of each row of sentence numbers. Shape (samples, tokens).

        P(w | h) = (max(c(hw) - D, 0) + D N(h.) P(w | shorter h)) / c(h.), where below the highest order c
        counts the distinct symbols before an n-gram, and N(h.) the distinct symbols after h. Chen and Goodman
        (1998). An unseen context backs off, and the last resort is uniform over the symbols seen and one more.
        """
        count = len(samples)
        at = spans(self.starts[samples.ravel()], self.lengths[samples.ravel()])
        model = np.repeat(np.arange(count), self.lengths[samples].sum(axis=1))
        scratch = np.empty(count * len(self.symbols), np.int32)

        def firsts(numbered: Numbered) -> Array:
            """Marks one occurrence of each n-gram in each model."""
            keys, places = model * len(numbered.codes) + numbered.at[at], np.arange(len(at), dtype=np.int32)
            scratch[keys] = places
            return np.asarray(scratch[keys] == places)

        def totals(numbers: Array, chosen: Array, wanted: Numbered) -> Array:
            width = len(wanted.codes) + 1
            found = np.bincount(model[chosen] * width + numbers[chosen], minlength=count * width)
            return found.reshape(count, width)[:, wanted.at + 1]

        distinct = firsts(self.levels[0][0])
        chances = np.repeat(1 / (np.bincount(model[distinct], minlength=count)[:, None] + 1), len(text.symbols), axis=1)
        for level, ((grams, contexts), (their_grams, their_contexts)) in enumerate(
            zip(self.levels, text.levels, strict=True)
        ):
            # Only tokens whose context is also in the text matter, and they thin out quickly.
            context = contexts.numbers_in(their_contexts)[contexts.at[at]]
            at, model, distinct, context = (values[context > 0] for values in (at, model, distinct, context))
            counted = firsts(self.levels[level + 1][0]) if level + 1 < self.order else np.ones(len(at), bool)
            together = totals(grams.numbers_in(their_grams)[grams.at[at]], counted, their_grams)
            total, followers = (totals(context, chosen, their_contexts) for chosen in (counted, distinct))
            mixed = ratio(np.maximum(together - discount, 0) + discount * followers * chances, total)
            chances, distinct = np.where(total > 0, mixed, chances), counted
        return np.asarray(np.log10(chances))
