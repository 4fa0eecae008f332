"""Draws blocks as plain text for a terminal, in which users' text stays text."""

import math
import re
import shutil
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from functools import partial

import regex

from samehand.core.notices import Notice
from samehand.report.blocks import Block, Blocks, Facts, Items, Paragraph, Section, Table, Warnings, chosen

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST, _LONGEST_BAR = 80, 10
_RTL = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
# A quotation with its punctuation, or else words up to whatever separates names, folders or another script.
_RIGHT_TO_LEFT = (
    rf'(?<=["“])[^"“”\n\p{{L}}]*+{_RTL}[^"“”\n\p{{Latin}}]*+(?=["”])'
    rf'|{_RTL}(?:[^"“”\n\p{{L}},/\\]*?{_RTL})*\p{{M}}*'
)
_NUMBER = re.compile(r"(under |over )?[-+]?[\d.,/]+%?( \(.*\))?")
MORE = Paragraph("Add --details for the rest: all the reasons, figures and warnings.")


def draw(blocks: Blocks, columns: int | None = None) -> str:
    """As wide as the terminal, unless ``columns`` are given."""
    return sections(*(_block(block, columns) for block in chosen(blocks, on_page=False)))


def height(blocks: Blocks) -> int:
    """In rows of a terminal of the usual width, which folds any line that is too long."""
    return sum(math.ceil(width(line) / _WIDEST) or 1 for line in draw(blocks, _WIDEST).splitlines())


def _block(block: Block, columns: int | None) -> str:
    wrapped = partial(paragraph, columns=columns)
    match block:
        case Paragraph(text, style):
            # A program may read a "line", so that is never wrapped.
            return harmless("".join(text)) if "line" in style.split() else wrapped("".join(text))
        case Items(title, items, aligned):
            said = ["".join(item) for item in items]
            lines = (isolated(f"  {cell_text(item)}") if aligned else wrapped(item, "  - ") for item in said)
            return _titled(title, *lines)
        case Warnings(notices):
            said = [notice.message + f" [{notice.code}]" * bool(notice.code) for notice in notices]
            return _block(Items("Warnings", said), columns)
        case Facts(pairs):
            room = max(map(len, pairs)) + 2
            return "\n".join(wrapped("".join(value), name.ljust(room)) for name, value in pairs.items())
        case Table(title, header, rows, bars=bars, most=most):
            if bars:
                header = [*header, f"{bars.low:>{_LONGEST_BAR + 1}} | {bars.high}"]
                rows = [[*row, _bar(size)] for row, size in zip(rows, bars.sizes, strict=True)]
            more = len(rows) - len(rows[:most])
            rest = f"... and {more:,} more. --json and --report give them all." if more else ""
            return _titled(title, table(header, rows[:most]), rest)
        case Section(title, blocks):
            return _titled("".join(title), draw(blocks, columns))
    raise TypeError(f"A terminal cannot show a {type(block).__name__}.")


def _titled(title: str, *lines: str) -> str:
    return "\n".join(filter(None, [isolated(cell_text(title)), *lines]))


def _bar(size: float) -> str:
    bar = "#" * round(abs(size) * _LONGEST_BAR)
    return f"{bar * (size < 0):>{_LONGEST_BAR + 2}}|{bar * (size > 0)}"


def harmless(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def isolated(text: str) -> str:
    """Fence off right-to-left stretches, which would otherwise reorder the figures and words around them."""
    return text if text.isascii() else regex.sub(_RIGHT_TO_LEFT, "\u2067\\g<0>\u2069", text)


def width(text: str) -> int:
    """In a terminal's columns."""
    shown = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf"))
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in shown)


def paragraph(text: str, indent: str = "", columns: int | None = None) -> str:
    width = columns or min(_WIDEST, max(40, shutil.get_terminal_size((_WIDEST, 24)).columns))
    lines = textwrap.fill(
        harmless(text),
        width,
        initial_indent=indent,
        subsequent_indent=" " * len(indent),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return isolated(lines)


def warnings(notices: Iterable[Notice]) -> str:
    return draw([Warnings(list(notices))])


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [[isolated(cell_text(value)) for value in row] for row in (header, *rows)]
    columns = list(zip(*cells, strict=True))
    widths = [max(map(width, column)) for column in columns]
    right_aligned = numeric_columns(cells[1:])
    numeric = [at in right_aligned for at in range(len(columns))]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "  ".join(
            (cell.rjust if right else cell.ljust)(room + len(cell) - width(cell))
            for cell, room, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in cells
    )


def numeric_columns(rows: Sequence[Sequence[object]]) -> set[int]:
    columns = enumerate(zip(*rows, strict=True))
    return {
        at
        for at, column in columns
        if any(value != "" for value in column) and all(_NUMBER.fullmatch(cell_text(v) or "0") for v in column)
    }


def sections(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def cell_text(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(cell_text, value))
    return f"{value:.3f}" if isinstance(value, float) else harmless(str(value)).replace("\n", "\\n")
