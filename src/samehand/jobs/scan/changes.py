"""Finds where the hand seems to change, from how alike a document's blocks are."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array
from samehand.jobs.scan.ranges import likely_range

BLOCK_WORDS = 200
# A point is judged by up to 3,000 words on each side, and needs 800.
REACH = 15
LEAST_BLOCKS = 4
# About one novel excerpt in twenty that has a single author and USUAL_POINTS possible points gets a change.
# That share about halves for each 1.25 added, so GROWTH (1.25 / ln 2) keeps it level as the points double.
# Set on writers who were taken out of the models: python -m benchmarks.scanning changes --tune
THRESHOLD = 5.0
# A document that is its own cohort always has parts that stand apart: python -m benchmarks.scanning unmodelled --tune
OWN_COHORT_THRESHOLD = 8.0
GROWTH = 1.8
USUAL_POINTS = 20
# A new scene also stands apart from the last, but the model still finds one hand more likely on its two sides.
_RATIO_WEIGHT = 2.0
_LARGEST_RATIO = 1.5
# Turns a contrast into log odds for the place of a join. Chosen for ranges under 600 words that hold nine in ten.
SHARPNESS = 1.2


WeighSides = Callable[[int, int, int], float]
"""The log10 ratio for one hand in the blocks from the first number to the second, and from there to the third."""


class Change(NamedTuple):
    block: int
    contrast: float


def contrasts(affinity: Array) -> Array:
    """For the point before each block: how much more alike its sides are within than across, for their noise.

    A point near either end counts for less, since a short side is often just one scene.
    """
    count = len(affinity)
    found = np.zeros(count)
    for point in range(LEAST_BLOCKS, count - LEAST_BLOCKS + 1):
        blocks = np.arange(max(0, point - REACH), min(count, point + REACH))
        values, before = affinity[np.ix_(blocks, blocks)], blocks < point
        pairs = blocks[:, None] < blocks
        left, right, across = (
            values[pairs & a[:, None] & b] for a, b in ((before, before), (~before, ~before), (before, ~before))
        )
        spread = np.concatenate([part - part.mean() for part in (left, right, across)]).std()
        size = before.sum() * (~before).sum() / len(blocks)
        weight = size * np.sqrt(size / (min(count, 2 * REACH) / 4))
        found[point] = ((left.mean() + right.mean()) / 2 - across.mean()) / (spread or np.inf) * weight
    return found


def threshold(blocks: int, base: float = THRESHOLD) -> float:
    return base + GROWTH * float(np.log(max(1, (blocks - 2 * LEAST_BLOCKS + 1) / USUAL_POINTS)))


def strongest(affinity: Array, weigh: WeighSides, start: int, end: int) -> Change:
    """The stretch's point of greatest contrast, which is then corrected by the model's ratio for its two sides."""
    found = contrasts(affinity[start:end, start:end])
    if not found.max(initial=0):
        return Change(start, 0.0)
    point = start + int(found.argmax())
    log10_lr = weigh(max(start, point - REACH), point, min(end, point + REACH))
    return Change(point, float(found.max() - _RATIO_WEIGHT * np.clip(log10_lr, -_LARGEST_RATIO, _LARGEST_RATIO)))


def find_changes(affinity: Array, weigh: WeighSides, base: float = THRESHOLD) -> list[Change]:
    """The strongest point, and then the same on each side of it. Each further search raises the threshold."""
    needed, stretches = threshold(len(affinity), base), [(0, len(affinity))]
    changes: list[Change] = []
    while stretches:
        start, end = stretches.pop()
        change = strongest(affinity, weigh, start, end)
        if change.contrast > needed + GROWTH * np.log(1 + 2 * len(changes)):
            changes.append(change)
            stretches += [(start, change.block), (change.block, end)]
    return sorted(changes)


def ranges_of(
    affinity: Array, offsets: Sequence[int], changes: Sequence[Change], sharpness: float = SHARPNESS
) -> list[tuple[int, int]]:
    """Each change is placed between its neighbours, by the contrast at the points within reach of it."""
    bounds, ranges = [0, *(change.block for change in changes), len(affinity)], []
    for before, block, after in zip(bounds, bounds[1:], bounds[2:], strict=False):
        start, end = max(before, block - REACH), min(after, block + REACH)
        found = contrasts(affinity[start:end, start:end])
        ranges.append(likely_range(offsets[start:end], sharpness * found))
    return ranges
