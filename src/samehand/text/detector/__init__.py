"""Naive Bayes over byte n-grams, as in langid.py (Lui and Baldwin 2012).

The weights are py3langid's (see NOTICE), laid out so that they are mapped and not unpacked, which takes that library
over a second. `python -m training.detector` builds them.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from samehand.text.finder import Finder

FOLDER = Path(__file__).parent
LONGEST_NGRAM = 6
NATS_A_STEP = 0.5
_LAST_BYTES = np.array([256**length - 1 for length in range(1, LONGEST_NGRAM + 1)], np.uint64)


@cache
def _table(name: str) -> np.ndarray:
    return np.asarray(np.load(FOLDER / f"{name}.npy", mmap_mode="r"))


@cache
def _ngrams() -> Finder:
    return Finder(_table("ngrams"))


def _rows(data: bytes, ngrams: Finder) -> np.ndarray:
    """For each byte, the row of `ngrams` (sorted big-endian numbers) that is the longest to end there, or -1."""
    endings = np.ndarray(len(data), ">u8", bytes(7) + data, strides=(1,)).astype(np.uint64)
    found = ngrams.numbers((_LAST_BYTES[:, None] & endings).ravel()).reshape(LONGEST_NGRAM, -1)
    # A longer n-gram is a larger number, and so has a later row.
    return np.asarray(found.max(axis=0) - 1, np.int32)


def count_ngrams(data: bytes, ngrams: Finder) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and how often each is found."""
    rows = _rows(data, ngrams)
    return np.unique(rows[rows >= 0], return_counts=True)


def likeliest(passages: Sequence[str]) -> list[str]:
    """Each passage's best language. One pass over them all takes little longer than one over each."""
    data = [passage.encode() for passage in passages]
    rows, costs = _rows(b"".join(data), _ngrams()), _table("costs")
    parts = np.split(rows, np.cumsum(list(map(len, data)))[:-1])
    return [
        str(_table("codes")[costs.take(own[own >= 0], axis=0).sum(axis=0, dtype=np.uint32).argmin()]) for own in parts
    ]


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
