"""Weighs texts of any length, in pieces of the lengths that were validated."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from samehand.core.arrays import Array
from samehand.core.problems import Problem
from samehand.evaluation.calibration import Context
from samehand.models.trained import Trained
from samehand.text.passages import even_pieces

# Up to this many pairs of pieces, every pair is scored. Past it, each piece is still scored at least once.
_ALL_PAIRS = 24
# Pieces half as long as the longest validated are worse than a text a little longer than it.
_OVERRUN = 1.25


@dataclass
class Pieces:
    problems: list[Problem]
    scores: Array
    log10_lrs: Array
    unbounded: Array
    context: Context

    @property
    def score(self) -> float:
        return float(self.scores.mean())

    @property
    def log10_lr(self) -> float:
        """The mean, not the sum: pieces of one text are not independent evidence."""
        return float(self.log10_lrs.mean())


def longest_pieces(model: Trained) -> tuple[int, int]:
    """The most questioned and known words to score at once."""
    questioned, known = model.calibrated.longest or model.calibrated.record.longest
    return int(questioned * _OVERRUN), int(known * _OVERRUN)


def in_pieces(model: Trained, questioned: Sequence[str], known: Sequence[str]) -> list[Problem]:
    first, second = (
        even_pieces(side, longest, model.language)
        for side, longest in zip((questioned, known), longest_pieces(model), strict=True)
    )
    if len(first) * len(second) <= _ALL_PAIRS:
        return [Problem(one, other) for one in first for other in second]
    return [Problem(first[at % len(first)], second[at % len(second)]) for at in range(max(len(first), len(second)))]


def weigh_cases(model: Trained, cases: Sequence[list[Problem]]) -> list[Pieces]:
    """Each case is a list of pieces. All are scored in one pass."""
    judged, context = model.judge([problem for case in cases for problem in case])
    scores, _, log10_lrs, unbounded = model.weighed(judged, context)
    places = iter(range(len(scores)))
    rows = [np.fromiter(islice(places, len(case)), int) for case in cases]
    return [
        Pieces(case, scores[at], log10_lrs[at], unbounded[at], context.at(at))
        for case, at in zip(cases, rows, strict=True)
    ]
