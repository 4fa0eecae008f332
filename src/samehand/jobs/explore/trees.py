"""The dendrogram, and the consensus of many trees."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from samehand.core.arrays import Array
from samehand.core.progress import track
from samehand.jobs.explore.measures import Measure
from samehand.jobs.explore.results import Branch, Join

LINKAGE = "ward"
TREES = 100
_BLOCKS = 20


def joins(distances: Array, method: str = LINKAGE) -> list[Join]:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    rows = linkage(squareform(distances, checks=False), method).tolist()
    return [Join(int(left), int(right), height, int(size)) for left, right, height, size in rows]


def subset_trees(measure: Measure, values: Array) -> Iterator[list[Join]]:
    """Each from a random half of the features, which are dealt into blocks so that each is measured once."""
    rng, scaled = np.random.default_rng(0), measure.scaled(values)
    blocks = np.array_split(rng.permutation(values.shape[1]), min(_BLOCKS, values.shape[1]))
    sums = [measure.sums(scaled.take(np.sort(block), axis=1)).astype(np.float32) for block in blocks]
    for _ in track(range(TREES), "Growing trees", TREES):
        half = rng.permutation(len(blocks))[: (len(blocks) + 1) // 2]
        total = np.zeros_like(sums[0])
        for at in half:
            total += sums[at]
        yield joins(measure.from_sums(total, sum(len(blocks[at]) for at in half)))


def consensus(trees: Sequence[Sequence[Join]]) -> list[Branch]:
    """The branches that more than half the trees have. No two of those can cross."""
    texts = len(trees[0]) + 1
    # A set of texts is the bits of a number.
    leaves = [1 << at for at in range(texts)]
    votes: Counter[int] = Counter()
    for tree in trees:
        nodes = leaves.copy()
        for join in tree:
            nodes.append(nodes[join.left] | nodes[join.right])
        votes.update(nodes[texts:])
    kept = sorted((members for members in votes if 2 * votes[members] > len(trees)), key=lambda m: (m.bit_count(), m))
    loose, branches = dict(enumerate(leaves)), []
    for node, members in enumerate(kept, texts):
        children = [child for child, own in loose.items() if own & members]
        loose = {other: own for other, own in loose.items() if not own & members} | {node: members}
        branches.append(Branch(children, votes[members] / len(trees)))
    return branches
