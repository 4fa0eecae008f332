"""A page's geometry: rows, what stands in the margins, and columns in reading order.

Lengths are in points. The thresholds are guesses from common page layouts.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from samehand.reading.formats.fragments import OWN, lengths

LINE_NUMBERS = "line numbers"
MARGIN_NOTES = "notes in the margin"
_MOST_SPLITS = 5
_EDGES_TRIED = 8
_NARROWEST_GUTTER = 5
_COLUMN_CHARACTERS = 15


@dataclass(slots=True)
class Line:
    """A line, or a piece of one that a wide gap sets apart."""

    text: str
    left: float
    right: float
    height: float
    """Of its baseline, counted upwards."""
    size: float
    kind: str = OWN

    @property
    def width(self) -> float:
        return self.right - self.left


class Page(NamedTuple):
    pieces: list[Line]
    foot: float
    head: float


Row = list[Line]


def unmarked(lines: list[Line]) -> list[Line]:
    return [line for line in lines if not line.kind]


def rows_of(pieces: list[Line]) -> list[Row]:
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: -piece.height):
        if rows and rows[-1][0].height - piece.height < 0.5 * max(piece.size, rows[-1][0].size):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def joined(row: Row) -> Line:
    longest = max(row, key=lambda piece: len(piece.text))
    if unicodedata.bidirectional(longest.text[0]) in ("R", "AL"):
        text = " ".join(piece.text for piece in reversed(row))
    else:
        text = row[0].text + "".join(" " * (abs(b.left - a.right) > 0.08 * b.size) + b.text for a, b in pairwise(row))
    right = max(piece.right for piece in row)
    return replace(longest, text=text, left=row[0].left, right=right, size=round(longest.size, 1))


def mark_line_numbers(pieces: list[Line]) -> None:
    """Numbers in an upright strip that the text keeps out of. A title or a head may cross one that counts evenly."""
    words = [piece for piece in pieces if not piece.text.isdecimal()]
    lefts, rights = sorted(word.left for word in words), sorted(word.right for word in words)
    rows = len(rows_of(words))
    strips: list[list[Line]] = []
    for number in sorted((piece for piece in pieces if piece.text.isdecimal()), key=lambda piece: piece.left):
        if strips and number.left < strips[-1][-1].right:
            strips[-1].append(number)
        else:
            strips.append([number])
    heights = [word.height for word in words] or [0]
    lowest, highest = min(heights), max(heights)
    for strip in strips:
        if len(strip) == 1 and rows > 1 and not lowest - 3 < strip[0].height < highest - 3:
            continue  # A page number.
        middle = median((number.left + number.right) / 2 for number in strip)
        crossing = bisect_left(lefts, middle) - bisect_right(rights, middle)
        values = [int(number.text[-6:]) for number in sorted(strip, key=lambda number: -number.height)]
        steps = Counter(b - a for a, b in pairwise(values) if b > a)
        counts_evenly = max(steps.values(), default=0) >= len(values) / 2
        if crossing <= rows / (4 if counts_evenly else 10):
            for number in strip:
                number.kind = LINE_NUMBERS


def mark_margin_notes(pieces: list[Line]) -> None:
    """A little text that stands wholly to one side of all the long lines."""
    widest = max((piece.width for piece in pieces), default=0)
    if len(long := [piece for piece in pieces if piece.width >= widest / 4]) < 3:
        return
    left, right = min(piece.left for piece in long), max(piece.right for piece in long)
    aside = [piece for piece in pieces if piece.right < left or piece.left > right + _NARROWEST_GUTTER]
    if _characters(aside) <= _characters(long) / 10:
        for piece in aside:
            piece.kind = MARGIN_NOTES


def columns(pieces: list[Line], splits: int = _MOST_SPLITS) -> list[list[Line]]:
    """Blocks of whole lines in reading order. Lines that span columns are blocks of their own."""
    rows = rows_of(pieces)
    starts = lengths((round(piece.left), piece.text) for row in rows for piece in row)
    for edge in sorted(edge for edge, _ in starts.most_common(_EDGES_TRIED if splits else 0)):
        if len(parts := _split(rows, edge)) > 1:
            return [block for part in parts for block in columns(part, splits - 1)]
    return [[joined(row) for row in rows]] if rows else []


def _split(rows: list[Row], edge: int) -> list[list[Line]]:
    """Cut the rows in two wherever a column starts at ``edge``."""
    gutter = edge - _NARROWEST_GUTTER
    parts: list[list[Line]] = [[]]
    for spans, group in groupby(rows, key=lambda row: any(p.left < edge - 3 and p.right > gutter for p in row)):
        run = [piece for row in group for piece in row]
        left, right = [p for p in run if p.left < edge - 3], [p for p in run if p.left >= edge - 3]
        if spans or not _side_by_side(left, right, edge):
            parts[-1] += run
            continue
        # A short title or a date above the columns does not belong to the one that it stands over.
        top = max(p.height + 1.5 * p.size for p in run if p.left < edge + 1)
        parts[-1] += [piece for piece in right if piece.height > top]
        parts += [left, [piece for piece in right if piece.height <= top], []]
    return [part for part in parts if part]


def _side_by_side(left: list[Line], right: list[Line], edge: int) -> bool:
    """Two columns of prose, and not a list, a table of short cells, or gaps in justified lines that happen to meet."""
    sides = rows_of(left), rows_of(right)
    if not all(side and median(map(_characters, side)) >= _COLUMN_CHARACTERS for side in sides):
        return False
    if sides[1][0][0].height < sides[0][-1][0].height - 1 or sides[0][0][0].height < sides[1][-1][0].height - 1:
        return False
    aligned = [row[0] for row in sides[1] if abs(row[0].left - edge) <= 1]
    long = sum(len(piece.text) >= _COLUMN_CHARACTERS for piece in aligned)
    return len(aligned) >= 5 or long >= 3 or (long >= 1 and len(sides[0]) >= 6 and len(sides[1]) <= 3)


def _characters(pieces: list[Line]) -> int:
    return sum(len(piece.text) for piece in pieces)
