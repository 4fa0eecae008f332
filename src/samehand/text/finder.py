"""Finds many codes among fixed ones by hashing, which is several times as quick as searching."""

import numpy as np

from samehand.core.arrays import Array
from samehand.core.progress import checkpoint
from samehand.text.ngrams import MULTIPLIER

# With 16 to 32 slots a key, about one key in twenty shares its slot and must be searched for.
_SPARE_BITS = 4
_MOST_BITS = 20


class Finder:
    """Numbers sorted, distinct 64-bit ``keys`` from 1, and gives any other code 0."""

    def __init__(self, keys: Array) -> None:
        bits = min(len(keys).bit_length() + _SPARE_BITS, _MOST_BITS)
        self._shift = np.uint64(64 - bits)
        # The last entry stands for a slot that several keys share.
        self._keys = np.concatenate([[0], keys, [0]], dtype=np.uint64, casting="unsafe")
        self._shared = len(keys) + 1
        self._table = np.zeros(2**bits, np.min_scalar_type(self._shared))
        slots, numbers = self._slots(self._keys[1:-1]), np.arange(1, self._shared)
        self._table[slots] = numbers
        self._table[slots[self._table[slots] != numbers]] = self._shared
        self._crowded = numbers[self._table[slots] == self._shared]
        self._crowded_keys = self._keys[self._crowded]

    def _slots(self, codes: Array) -> Array:
        return np.asarray(codes * MULTIPLIER >> self._shift).view(np.int64)

    def numbers(self, codes: Array) -> Array:
        checkpoint()
        found = self._table.take(self._slots(codes)).astype(np.intp)
        (unsure,) = (found == self._shared).nonzero()
        found[unsure] = self._crowded.take(self._crowded_keys.searchsorted(codes[unsure]), mode="clip")
        found *= self._keys.take(found) == codes
        return found

    def counts(self, codes: Array) -> Array:
        """How often each key is among ``codes``."""
        return np.bincount(self.numbers(codes), minlength=self._shared)[1:]
