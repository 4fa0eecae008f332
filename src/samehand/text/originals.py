"""Finds the way back from a text as it is analysed to the text as it was written."""

import unicodedata
from collections.abc import Callable

import numpy as np

from samehand.core.arrays import Array
from samehand.text.normalise import normalise


def _by_character(text: str, value: Callable[[str], int]) -> Array:
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    table = np.zeros(int(points.max(initial=0)) + 1, np.int8)
    for character in set(text):
        table[ord(character)] = value(character)
    return np.asarray(table[points])


def _ink(text: str) -> int:
    return len("".join(unicodedata.normalize("NFKD", text).split()))


class Alignment:
    """Reading respells characters and respaces them but keeps their order, so counting all but spaces aligns them."""

    def __init__(self, written: str, line: str, read: Callable[[str], str] = str) -> None:
        ink = _by_character(written, lambda character: _ink(normalise(read(character))))
        visible = np.flatnonzero(_by_character(written, lambda each: each.isspace() or bool(normalise(each))))
        dashes = _by_character(written, lambda character: normalise(character) == "-")[visible] > 0
        # A run of dashes is read as one.
        repeated = visible[1:][dashes[1:] & dashes[:-1]]
        self._trailing = (_by_character(written, lambda each: unicodedata.category(each) == "Mn") > 0) & (ink == 0)
        self._trailing[repeated] = ink[repeated] > 0
        ink[repeated] = 0
        self._written = np.cumsum(ink, dtype=np.int32)
        self._line = np.cumsum(_by_character(f" {line}", _ink), dtype=np.int32)

    def written_span(self, start: int, end: int) -> tuple[int, int]:
        first = int(np.searchsorted(self._written, self._line[start], side="right"))
        last = int(np.searchsorted(self._written, self._line[end])) + 1
        while last < len(self._trailing) and self._trailing[last]:
            last += 1
        return first, max(first, last)

    def place_in_line(self, offset: int) -> int:
        return int(np.searchsorted(self._line, self._written[offset - 1] if offset else 0, side="right")) - 1
