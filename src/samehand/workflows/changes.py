"""Finds where the hand seems to change, from how alike a document's blocks are."""

from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array

BLOCK_WORDS = 200
# A point is judged by up to 3,000 words on each side, and needs 800.
REACH = 15
LEAST_BLOCKS = 4
# About one novel in twenty that has a single author and USUAL_POINTS possible points gets a change. The largest
# of many contrasts grows with the log of their number, and the threshold follows it. Both are set on French,
# German and Spanish novels: python -m benchmarks.scanning --tune
THRESHOLD = 2.05
GROWTH = 0.45
USUAL_POINTS = 20


class Change(NamedTuple):
    block: int
    contrast: float


def contrasts(affinity: Array) -> Array:
    """For the point before each block: how much more alike its sides are within than across, in standard errors.

    Neighbouring blocks share their subject, so their affinity is left out.
    """
    count = len(affinity)
    found = np.zeros(count)
    for point in range(LEAST_BLOCKS, count - LEAST_BLOCKS + 1):
        blocks = np.arange(max(0, point - REACH), min(count, point + REACH))
        values, before = affinity[np.ix_(blocks, blocks)], blocks < point
        apart = blocks[:, None] + 1 < blocks
        left, right, across = (
            values[apart & a[:, None] & b] for a, b in ((before, before), (~before, ~before), (before, ~before))
        )
        spread = np.concatenate([part - part.mean() for part in (left, right, across)]).std()
        size = before.sum() * (~before).sum() / len(blocks)
        found[point] = ((left.mean() + right.mean()) / 2 - across.mean()) / (spread or np.inf) * np.sqrt(size)
    return found


def threshold(blocks: int) -> float:
    return THRESHOLD + GROWTH * float(np.log(max(1, (blocks - 2 * LEAST_BLOCKS + 1) / USUAL_POINTS)))


def find_changes(affinity: Array) -> list[Change]:
    """The strongest point, and then the same on each side of it. Each further search raises the threshold."""
    needed, stretches = threshold(len(affinity)), [(0, len(affinity))]
    changes: list[Change] = []
    while stretches:
        start, end = stretches.pop()
        found = contrasts(affinity[start:end, start:end])
        if len(found) and found.max() > needed + GROWTH * np.log(1 + 2 * len(changes)):
            point = start + int(found.argmax())
            changes.append(Change(point, float(found.max())))
            stretches += [(start, point), (point, end)]
    return sorted(changes)
