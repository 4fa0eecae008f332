"""A document in blocks, and the changes that they show by themselves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array
from samehand.core.problems import Problem
from samehand.jobs.scan.changes import BLOCK_WORDS, REACH, find_changes, ranges_of
from samehand.jobs.scan.ranges import ChangePoint, change_points
from samehand.models.trained import Trained
from samehand.text.language import scaled
from samehand.text.tokens import Tokens


def block_offsets(tokens: Tokens, words: int) -> list[int]:
    return list(map(int, np.linspace(0, tokens.words, tokens.words // scaled(words, tokens.language) + 1)))


@dataclass
class Blocks:
    """A document cut into blocks, as a model sees it."""

    model: Trained
    tokens: Tokens

    @cached_property
    def offsets(self) -> list[int]:
        return block_offsets(self.tokens, BLOCK_WORDS)

    @cached_property
    def affinity(self) -> Array:
        return self.model.method.affinities([self._text(at, at + 1) for at in range(len(self.offsets) - 1)], 2 * REACH)

    def weigh_sides(self, start: int, point: int, end: int) -> float:
        return float(self.model.weigh([Problem(self._text(start, point), self._text(point, end))]).unbounded[0])

    def changes(self, base: float) -> list[ChangePoint]:
        found = find_changes(self.affinity, self.weigh_sides, base)
        spans = zip(found, ranges_of(self.affinity, self.offsets, found), strict=True)
        return change_points(self.tokens, [(self.offsets[block], contrast, span) for (block, contrast), span in spans])

    def _text(self, start: int, end: int) -> str:
        return self.tokens.excerpt(self.offsets[start], self.offsets[end])
