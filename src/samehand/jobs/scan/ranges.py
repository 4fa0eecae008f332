"""Where a change may lie, as a range of words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Array
from samehand.text.language import scaled
from samehand.text.tokens import Tokens

COVERAGE = 0.9
_QUOTED_WORDS = 14
# Half of the shortest block, so that changes keep their order.
_SENTENCE_REACH = 50


@dataclass
class ChangePoint:
    offset: int
    contrast: float
    before: str
    after: str
    earliest: int
    latest: int
    """With ``earliest``, the range that is meant to hold the join nine times in ten."""


def likely_range(offsets: Sequence[int], log_odds: Array) -> tuple[int, int]:
    """The central range, where each of the evenly spaced offsets stands for the words that are nearest to it."""
    chances = np.exp(log_odds - log_odds.max()) + 1e-12
    half = (offsets[-1] - offsets[0]) / max(1, len(offsets) - 1) / 2
    edges = np.linspace(offsets[0] - half, offsets[-1] + half, len(offsets) + 1)
    below = np.append(0, np.cumsum(chances)) / chances.sum()
    earliest, latest = np.interp([(1 - COVERAGE) / 2, (1 + COVERAGE) / 2], below, edges)
    return round(earliest), round(latest)


def change_points(tokens: Tokens, found: Sequence[tuple[int, float, tuple[int, int]]]) -> list[ChangePoint]:
    """Each offset, with its contrast and range, moves to the start of a sentence if one is near."""
    starts = np.cumsum(tokens.is_word)[tokens.sentence_ends() - 1]
    quoted, reach = (scaled(words, tokens.language) for words in (_QUOTED_WORDS, _SENTENCE_REACH))
    points: list[ChangePoint] = []
    for offset, contrast, (earliest, latest) in found:
        nearest = int(starts[np.abs(starts - offset).argmin()])
        at = nearest if abs(nearest - offset) < reach else offset
        sides = tokens.excerpt(max(0, at - quoted), at), tokens.excerpt(at, at + quoted)
        points.append(ChangePoint(at, contrast, *sides, max(0, min(earliest, at)), min(tokens.words, max(latest, at))))
    return points
