"""Divides a document among candidates, from where each of its blocks stands with each of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array
from samehand.jobs.scan.ranges import likely_range

NO_ONE = -1
# Real text never separates this well, and beyond it single blocks would become stretches.
_MOST_SEPARATION = 2.5
_SURE = 1000.0


@dataclass(frozen=True)
class Settings:
    """Chosen on other writers than those reported: python -m benchmarks.scanning candidates --tune"""

    switch: float = 9.0
    """What a change of hand costs, in natural log odds."""
    stranger: float = 0.45
    """The standing at which a block is as likely to be a stranger's as the candidate's."""
    lead: float = 6.0
    """The log odds by which a stretch's candidate must lead the next, to be named."""
    sharpness: float = 0.35
    """Neighbouring blocks are not independent, so their evidence for the place of a join is scaled down."""


class Part(NamedTuple):
    start: int
    end: int
    """In blocks."""
    author: int


def evidence_of(standing: Array, separation: float, settings: Settings, given: Array | None = None) -> Array:
    """Log odds against a stranger, who is the last column, for two normal curves ``separation`` apart.

    ``given`` is the candidate whose sample each block is, or NO_ONE.
    """
    slope = min(separation, _MOST_SEPARATION) ** 2
    evidence = np.column_stack([slope * (standing.clip(-1, 2) - settings.stranger), np.zeros(len(standing))])
    if given is not None:
        evidence[given != NO_ONE, given[given != NO_ONE]] += _SURE
    return evidence


def best_path(evidence: Array, switch: float) -> Array:
    """Each block's column, for the greatest sum less ``switch`` for each change. Viterbi (1967)."""
    totals, columns = np.zeros(evidence.shape[1]), np.arange(evidence.shape[1])
    came_from = np.zeros(evidence.shape, int)
    for at, row in enumerate(evidence):
        came_from[at] = np.where(totals >= totals.max() - switch, columns, totals.argmax())
        totals = np.maximum(totals, totals.max() - switch) + row
    path = [int(totals.argmax())]
    for row in came_from[:0:-1]:
        path.append(int(row[path[-1]]))
    return np.array(path[::-1])


def runs_of(labels: Array) -> list[Part]:
    bounds = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]
    return [Part(start, end, int(labels[start])) for start, end in pairwise(bounds)]


def divide(evidence: Array, settings: Settings) -> list[Part]:
    """A stretch goes to no one if a stranger fits it best, or if two candidates fit it about as well."""
    labels = best_path(evidence, settings.switch)
    for start, end, column in runs_of(labels):
        totals = evidence[start:end, :-1].sum(axis=0)
        if column == len(totals) or totals[column] - np.delete(totals, column).max() < settings.lead:
            labels[start:end] = NO_ONE
    return runs_of(labels)


def joins_of(
    evidence: Array, parts: Sequence[Part], offsets: Sequence[int], settings: Settings
) -> list[tuple[int, float, tuple[int, int]]]:
    """Each join's offset, the log odds by which it beats giving both sides to one of the two, and its range."""
    joins = []
    for first, second in pairwise(parts):
        pulls = evidence[first.start : second.end, first.author] - evidence[first.start : second.end, second.author]
        odds = np.append(0, np.cumsum(pulls))
        span = likely_range(offsets[first.start : second.end + 1], settings.sharpness * odds)
        joins.append((offsets[first.end], float(odds[first.end - first.start] - max(0, odds[-1])), span))
    return joins
