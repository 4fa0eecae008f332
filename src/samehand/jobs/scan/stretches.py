"""Cuts a document where its words break off or its likeliest candidate changes, and names each stretch as a whole."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array
from samehand.evaluation.scale import posterior
from samehand.jobs.attribute.odds import PRIOR_NONE
from samehand.jobs.scan.ranges import likely_range

# `python -m benchmarks.scanning candidates --tune` writes it.
NAMING_FILE = Path(__file__).with_name("naming.json")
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
    named_from: float = 0.7
    """The probability from which a stretch is given to its closest candidate."""
    lead: float = 0.01
    """How far a stretch's score must be above the next candidate's, to be named."""


@dataclass(frozen=True)
class Naming:
    """From a stretch's standing to the ratio for its closest candidate against a writer who is no candidate."""

    slope: float
    intercept: float
    most: float

    @classmethod
    def fitted(cls) -> "Naming":
        return cls(**json.loads(NAMING_FILE.read_text("utf-8")))

    def log10_lr(self, standing: float) -> float:
        return float(np.clip(self.slope * standing + self.intercept, -self.most, self.most))


def probability_of(log10_lr: float) -> float:
    """From the same odds against a stranger as `attribute` starts with."""
    return posterior(log10_lr, 1 - PRIOR_NONE)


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
        self._strengths = np.zeros(len(self.given))

    def divide(self, settings: Settings) -> list[Part]:
        """A stretch goes to no one if it fits no candidate well, or two about as well."""
        labels, naming = np.full(len(self.given), NO_ONE), Naming.fitted()
        for start, end in pairwise(self._cuts(settings.switch)):
            standing = self.standing_of(start, end)
            second, first = np.sort(standing)[-2:]
            if probability_of(naming.log10_lr(first)) >= settings.named_from and first - second >= settings.lead:
                labels[start:end], self._strengths[start:end] = standing.argmax(), naming.log10_lr(first)
        return runs_of(np.where(self.given == NO_ONE, labels, self.given))

    def standing_of(self, start: int, end: int) -> Array:
        bounds = np.linspace(start, end, 1 - (start - end) // _LONGEST).astype(int).tolist()
        return np.asarray(self.standing(list(pairwise(bounds))).mean(axis=0))

    def closest(self, part: Part) -> int:
        return int(self.standing_of(part.start, part.end).argmax()) if part.author == NO_ONE else part.author

    def probability(self, part: Part) -> float | None:
        """For a part that was named: the mean over its blocks, apart from samples."""
        judged = self._strengths[part.start : part.end][self.given[part.start : part.end] == NO_ONE]
        return probability_of(float(judged.mean())) if part.author != NO_ONE and len(judged) else None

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
