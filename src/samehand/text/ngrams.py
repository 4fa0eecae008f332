"""N-grams as 64-bit codes that are the same in every process, and their counts."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, look_up
from samehand.core.parallel import batches

# Odd, with well-mixed bits (2**64 over the golden ratio), so that products spread over all 64.
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Counts(NamedTuple):
    """Sorted distinct ``codes``, and how often each occurs."""

    codes: Array
    counts: Array

    def of(self, wanted: Array) -> Array:
        return look_up(self.codes, self.counts, wanted)


def code_of(symbol: str) -> int:
    return int.from_bytes(blake2b(symbol.encode(errors="replace"), digest_size=8).digest(), "little")


def codes_of(symbols: Iterable[str]) -> Array:
    return np.array([code_of(symbol) for symbol in symbols], np.uint64)


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.uint64)


def ngrams_by_order(symbols: Array, shortest: int, longest: int) -> list[Array]:
    """For each order, the code of the n-gram that starts at each position."""
    codes = symbols + MULTIPLIER
    orders = [codes] if shortest == 1 else []
    for order in range(2, longest + 1):
        codes = codes[:-1] * MULTIPLIER + symbols[order - 1 :]
        if order >= shortest:
            orders.append(codes)
    return orders


def count_ngrams(symbols: Array, shortest: int, longest: int) -> Counts:
    return tally(np.concatenate(ngrams_by_order(symbols, shortest, longest)))


def tally(codes: Array) -> Counts:
    distinct, counts = np.unique(codes, return_counts=True)
    return Counts(distinct, counts.astype(np.float32))


def pool(parts: Iterable[Counts]) -> Counts:
    """The sum of several counts."""
    total = Counts(np.zeros(0, np.uint64), np.zeros(0))
    for batch in batches(parts, 256):
        codes, places = np.unique(np.concatenate([c.codes for c in (total, *batch)]), return_inverse=True)
        total = Counts(codes, np.bincount(places, np.concatenate([c.counts for c in (total, *batch)])))
    return total


def commonest(total: Counts, how_many: int) -> Array:
    """The codes with the highest counts, sorted by code. Ties go to the lower code."""
    return np.sort(total.codes[np.argsort(-total.counts, kind="stable")[:how_many]])
