"""Naive Bayes over byte n-grams, as in langid.py (Lui and Baldwin 2012).

The weights are py3langid's (see NOTICE), laid out so that they are mapped and not unpacked, which takes that library
over a second. `python -m training.detector` builds them.
"""

from functools import cache
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent
LONGEST_NGRAM = 6
NATS_A_STEP = 0.5


@cache
def _table(name: str) -> np.ndarray:
    return np.asarray(np.load(FOLDER / f"{name}.npy", mmap_mode="r"))


def count_ngrams(data: bytes, ngrams: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `ngrams` (sorted big-endian numbers) that are the longest to end at some byte, and how often."""
    padded = np.frombuffer(bytes(LONGEST_NGRAM) + data, np.uint8).astype(np.uint64)
    endings = np.zeros(len(data), np.uint64)
    for start in range(1, LONGEST_NGRAM + 1):
        endings = endings << np.uint64(8) | padded[start : start + len(data)]
    found = []
    for length in range(LONGEST_NGRAM, 0, -1):
        # Sorted keys are found several times quicker.
        endings = np.sort(endings & np.uint64(256**length - 1))
        rows = np.minimum(np.searchsorted(ngrams, endings), len(ngrams) - 1)
        known = ngrams[rows] == endings
        found.append(rows[known])
        endings = endings[~known]
    rows, counts = np.unique(np.concatenate(found), return_counts=True)
    return rows, counts


def shortfalls(prose: str) -> dict[str, float]:
    """How far each language's log likelihood falls short of the best, in nats a root byte; the best comes first."""
    data = prose.encode()
    rows, counts = count_ngrams(data, _table("ngrams"))
    if not len(rows):
        return {}
    costs = np.log1p(counts) @ _table("costs")[rows]
    costs = (costs - costs.min()) * NATS_A_STEP / len(data) ** 0.5
    order = np.argsort(costs, kind="stable")
    ranked: dict[str, float] = {}
    # A language has a column for each of its scripts and registers.
    for code, cost in zip(_table("codes")[order].tolist(), costs[order].tolist(), strict=True):
        ranked.setdefault(code, cost)
    return ranked
