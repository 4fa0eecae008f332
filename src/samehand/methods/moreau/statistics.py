"""Frequency statistics of observations, in the reference corpus and in each problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Problem
from samehand.methods.moreau.observations import observe
from samehand.methods.moreau.space import SPACE
from samehand.text.ngrams import Counts, commonest, tally

# Bounds the search's memory. On the PAN sets only the longest texts' character n-grams reach it.
MOST_OBSERVATIONS = 3000


@dataclass
class Counted:
    """One observation type in a list of texts."""

    codes: Array
    counts: Array
    totals: Array

    @classmethod
    def of(cls, kind: str, texts: Sequence[str], language: str, stop_words: Array, codes: Array | None = None) -> Self:
        """Without ``codes``, every observation that could pass the loosest thresholds."""
        found = [observe(kind, text, language, stop_words) for text in texts]
        if codes is None:
            least = min(SPACE["least count in a text"])
            spread = tally(np.concatenate([each.codes[each.counts >= least] for each, _ in found]))
            enough = spread.counts >= min(SPACE["least share of reference texts"]) * len(texts)
            codes = commonest(Counts(spread.codes[enough], spread.counts[enough]), MOST_OBSERVATIONS)
        counts = np.array([each.of(codes) for each, _ in found]).clip(0, 2**16 - 1).astype(np.uint16)
        return cls(codes, counts, np.array([total for _, total in found], np.float32))

    def frequencies(self, least_count: int) -> Array:
        return np.asarray(self.counts * (self.counts >= least_count) / self.totals[:, None])


@dataclass
class ReferenceStatistics:
    mean: Array
    median: Array
    deviation: Array
    share: Array

    @classmethod
    def of(cls, frequencies: Array) -> Self:
        share = (frequencies > 0).mean(axis=0)
        return cls(frequencies.mean(axis=0), np.median(frequencies, axis=0), frequencies.std(axis=0), share)

    def at(self, columns: Array) -> Self:
        return type(self)(*(values[columns] for values in vars(self).values()))


@dataclass
class ProblemStatistics:
    """Each of shape (problems, observations). All but the first are over the known texts."""

    questioned: Array
    mean: Array
    median: Array
    deviation: Array
    least_over_most: Array
    quartile_ratio: Array
    share: Array
    several: Array
    """Shape (problems, 1): whether there are two or more known texts."""

    @classmethod
    def of(cls, frequencies: Array, problems: Sequence[Problem], row_of: dict[str, int]) -> Self:
        table = np.zeros((7, len(problems), frequencies.shape[1]), np.float32)
        for number, problem in enumerate(problems):
            known = np.sort(frequencies[[row_of[text] for text in problem.known]], axis=0)
            first, median, third = (_quantile(known, share) for share in (0.25, 0.5, 0.75))
            questioned = frequencies[[row_of[text] for text in problem.questioned]].mean(axis=0)
            ratios = ratio(known[0], known[-1]), ratio(first, third)
            table[:, number] = questioned, known.mean(axis=0), median, known.std(axis=0), *ratios, (known > 0).mean(0)
        return cls(*table, np.array([[len(problem.known) > 1] for problem in problems]))  # type: ignore[call-arg]

    def at(self, columns: Array) -> Self:
        chosen = {name: values[:, columns] for name, values in vars(self).items() if name != "several"}
        return type(self)(**chosen, several=self.several)


def _quantile(ordered: Array, share: float) -> Array:
    below, part = divmod(share * (len(ordered) - 1), 1)
    return np.asarray(ordered[int(below)] * (1 - part) + ordered[min(int(below) + 1, len(ordered) - 1)] * part)
