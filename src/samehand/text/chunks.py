"""Remembers the tokens of each *chunk*, a stretch between spaces, so that most of a text is tokenised by look-up."""

import re
import threading
from collections.abc import Callable

import numpy as np

from samehand.core.arrays import Array, spans
from samehand.text.cache import on_forgetting
from samehand.text.ngrams import MULTIPLIER

_SLOT_BITS = 17
_MOST_BYTES = 8 * 2**20
# A chunk's key is its own bytes, in two halves, so no chunk is mistaken for another. Longer ones are not remembered.
_KEY_BYTES = 16
_FIRST_BYTES = np.array([256 ** min(count, 8) - 1 for count in range(_KEY_BYTES + 2)], np.uint64)
_LATER_BYTES = np.array([256 ** min(max(count - 8, 0), 8) - 1 for count in range(_KEY_BYTES + 2)], np.uint64)
_FIRST_BYTES[-1] = _LATER_BYTES[-1] = 0
# Below this, setting up the arrays costs more than it saves.
_LEAST_CHARACTERS = 1000
# A book is taken in parts, which bounds memory and lets each part use the chunks of those before it.
_PARTS = re.compile(r"(.{1,100000}[^ ]*) ?", re.DOTALL)


class ChunkTable:
    """Gives what ``split`` would: a line's token records, with ``spaced`` set on those that follow a space.

    A line must be normalised, and so have single spaces and no null characters.
    """

    def __init__(self, split: Callable[[str], Array]) -> None:
        self._split = split
        self._lock = threading.RLock()
        self._reset()
        on_forgetting(self._reset)

    def _reset(self) -> None:
        with self._lock:
            # A slot is a key, where the chunk's records start, and how many they are. A new chunk displaces the old.
            self._slots = np.zeros((2**_SLOT_BITS, 4), np.uint64)
            self._records = bytearray()

    def records(self, line: str) -> Array:
        if len(line) < _LEAST_CHARACTERS:
            return self._split(line)
        parts = []
        for part in _PARTS.findall(line):
            with self._lock:
                found = self._look_up(part)
                if len(self._records) > _MOST_BYTES:
                    self._reset()
            if found is None:
                return self._split(line)
            parts.append(found)
        records = np.concatenate(parts, dtype=parts[0].dtype)
        records["spaced"][0] = False
        return records

    def _look_up(self, line: str) -> Array | None:
        """None where a token spans a space, as one that starts with an Arabic number sign does."""
        encoded = f" {line} ".encode() + bytes(_KEY_BYTES)
        characters = np.frombuffer(encoded, np.uint8)
        spaces = np.flatnonzero(characters == ord(" "))
        starts, lengths = spaces[:-1] + 1, np.diff(spaces) - 1
        first, later = _keys(encoded, starts, lengths)
        places = ((first * MULTIPLIER + later) * MULTIPLIER >> np.uint64(64 - _SLOT_BITS)).astype(np.intp)
        slots = self._slots.take(places, axis=0)
        new = np.flatnonzero((slots[:, 0] != first) | (slots[:, 1] != later) | (first == 0))
        # The closing full stop marks where the last new chunk ends.
        records = self._split(f" {characters[spans(starts[new], lengths[new] + 1)].tobytes().decode()}.")
        bounds = np.flatnonzero(records["spaced"])
        if len(bounds) != len(new) + 1:
            return None
        slots[new, 0], slots[new, 1] = first[new], later[new]
        slots[new, 2], slots[new, 3] = bounds[:-1] + len(self._records) // records.itemsize, np.diff(bounds)
        self._slots[places[new]] = slots[new]
        self._records += records[:-1].tobytes()
        return np.frombuffer(self._records, records.dtype).take(spans(*slots.view(np.int64).T[2:]))


def _keys(encoded: bytes, starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Each chunk's first eight bytes and its next eight, padded with zeros. Both are 0 for one that is too long."""
    from_each_byte: Array = np.ndarray(len(encoded) - 7, "<u8", encoded, strides=(1,))
    return (
        from_each_byte[starts] & _FIRST_BYTES.take(lengths, mode="clip"),
        from_each_byte[starts + 8] & _LATER_BYTES.take(lengths, mode="clip"),
    )
