"""Naive Bayes over byte n-grams, as in langid.py (Lui and Baldwin 2012).

The weights are py3langid's (see NOTICE), laid out so that they are mapped and not unpacked, which takes that library
over a second. `python -m training.detector` builds them.
"""

from functools import cache
from pathlib import Path

import numpy as np

from samehand.text.finder import Finder

FOLDER = Path(__file__).parent
LONGEST_NGRAM = 6
NATS_A_STEP = 0.5


@cache
def _table(name: str) -> np.ndarray:
    return np.asarray(np.load(FOLDER / f"{name}.npy", mmap_mode="r"))


@cache
def _ngrams() -> Finder:
    return Finder(_table("ngrams"))


def count_ngrams(data: bytes, ngrams: Finder) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `ngrams` (sorted big-endian numbers) that are the longest to end at some byte, and how often."""
    endings = np.ndarray(len(data), ">u8", bytes(7) + data, strides=(1,)).astype(np.uint64)
    found = []
    for length in range(LONGEST_NGRAM, 0, -1):
        found.append(ngrams.numbers(endings & np.uint64(256**length - 1)))
        endings = endings.compress(found[-1] == 0)
    numbers = np.concatenate(found, dtype=np.int32)
    rows, counts = np.unique(numbers.compress(numbers > 0) - 1, return_counts=True)
    return rows, counts


def shortfalls(prose: str) -> dict[str, float]:
    """How far each language's log likelihood falls short of the best, in nats a root byte; the best comes first."""
    data = prose.encode()
    rows, counts = count_ngrams(data, _ngrams())
    if not len(rows):
        return {}
    costs = np.log1p(counts) @ _table("costs").take(rows, axis=0).astype(float)
    costs = (costs - costs.min()) * NATS_A_STEP / len(data) ** 0.5
    order = np.argsort(costs, kind="stable")
    ranked: dict[str, float] = {}
    # A language has a column for each of its scripts and registers.
    for code, cost in zip(_table("codes")[order].tolist(), costs[order].tolist(), strict=True):
        ranked.setdefault(code, cost)
    return ranked
