"""Cuts a document where its words break off or its likeliest candidate changes, and names each stretch as a whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array
from samehand.jobs.scan.ranges import likely_range

NO_ONE = -1
_SURE = 1000.0
# The rest were chosen with the settings. Log odds for each deviation of a block's score, up to _MOST_DEVIATIONS.
_SLOPE = 1.2
_MOST_DEVIATIONS = 4
# A hand can change where the subject does not, so a break is never thought less likely than this.
_LEAST_BREAK_ODDS = -6
_LEAST_SWITCH = 2
# In blocks. A break alone cuts off nothing shorter, and a longer stretch is scored in parts.
_SHORTEST, _LONGEST = 8, 40
# Neighbouring blocks are not independent, so their evidence for the place of a join is scaled down.
_SHARPNESS, _BREAK_SHARPNESS = 0.2, 0.5


@dataclass(frozen=True)
class Settings:
    """Chosen on other writers than those reported: python -m benchmarks.scanning candidates --tune"""

    switch: float = 9.0
    """What a change of hand costs where a break is as likely as not, in natural log odds."""
    standing: float = 0.09
    """How far a stretch's score must be above that of other candidates' held-out text, to be named."""
    lead: float = 0.01
    """And how far above the next candidate's."""


class Part(NamedTuple):
    start: int
    end: int
    """In blocks."""
    author: int


@dataclass
class Course:
    """A document's blocks among the candidates."""

    standing: Callable[[Sequence[tuple[int, int]]], Array]
    """Each candidate's standing with each span of blocks, taken as one text."""
    breaks: Array
    """Log odds for a break before each block, and at the end."""
    given: Array
    """The candidate whose sample each block is, or NO_ONE."""

    def __post_init__(self) -> None:
        blocks = self.standing(list(pairwise(range(len(self.breaks)))))
        blocks = blocks - blocks.mean(axis=1, keepdims=True)
        noise = np.diff(blocks, axis=0).std() / np.sqrt(2)
        self.evidence = _SLOPE * (blocks / (noise or np.inf)).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        self.evidence[self.given != NO_ONE, self.given[self.given != NO_ONE]] += _SURE

    def divide(self, settings: Settings) -> list[Part]:
        """A stretch goes to no one if it fits no candidate well, or two about as well."""
        labels = np.full(len(self.given), NO_ONE)
        for start, end in pairwise(self._cuts(settings.switch)):
            bounds = np.linspace(start, end, 1 - (start - end) // _LONGEST).astype(int).tolist()
            standing = self.standing(list(pairwise(bounds))).mean(axis=0)
            second, first = np.sort(standing)[-2:]
            if first >= settings.standing and first - second >= settings.lead:
                labels[start:end] = standing.argmax()
        return runs_of(np.where(self.given == NO_ONE, labels, self.given))

    def joins(self, parts: Sequence[Part], offsets: Sequence[int]) -> list[tuple[int, float, tuple[int, int]]]:
        """Each join's offset, the log odds by which it beats giving both sides to one of the two, and its range."""
        joins = []
        for first, second in pairwise(parts):
            one, other = (
                self.evidence[start:end].sum(axis=0).argmax() if author == NO_ONE else author
                for start, end, author in (first, second)
            )
            blocks = self.evidence[first.start : second.end]
            odds = np.append(0, np.cumsum(blocks[:, one] - blocks[:, other]))
            breaks = np.pad(self.breaks[first.start + 1 : second.end], 1, constant_values=-np.inf)
            span = likely_range(offsets[first.start : second.end + 1], _SHARPNESS * odds + _BREAK_SHARPNESS * breaks)
            joins.append((offsets[first.end], float(odds[first.end - first.start] - max(0, odds[-1])), span))
        return joins

    def _cuts(self, switch: float) -> list[int]:
        costs = np.maximum(switch - np.maximum(self.breaks, _LEAST_BREAK_ODDS), _LEAST_SWITCH)
        cuts = [0, *(part.end for part in runs_of(best_path(self.evidence, costs)))]
        for at in np.argsort(-self.breaks, kind="stable")[: (self.breaks > 0).sum()]:
            if np.abs(np.array(cuts) - at).min() >= _SHORTEST:
                cuts.append(int(at))
        return sorted(cuts)


def best_path(evidence: Array, costs: Array) -> Array:
    """Each block's column, for the greatest sum less the cost of each block that changes it. Viterbi (1967)."""
    totals, columns = np.zeros(evidence.shape[1]), np.arange(evidence.shape[1])
    came_from = np.zeros(evidence.shape, int)
    for at, row in enumerate(evidence):
        came_from[at] = np.where(totals >= totals.max() - costs[at], columns, totals.argmax())
        totals = np.maximum(totals, totals.max() - costs[at]) + row
    path = [int(totals.argmax())]
    for row in came_from[:0:-1]:
        path.append(int(row[path[-1]]))
    return np.array(path[::-1])


def runs_of(labels: Array) -> list[Part]:
    bounds = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]
    return [Part(start, end, int(labels[start])) for start, end in pairwise(bounds)]
