"""Plain text for a terminal: paragraphs and tables in which users' text stays text."""

import re
import shutil
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence

import regex

from samehand.core.notices import Notice

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
Table = tuple[list[str], list[list[object]]]
"""A header and rows."""

_WIDEST = 96
_RTL = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
# A quotation with its punctuation, or else words up to whatever separates names, folders or another script.
_RIGHT_TO_LEFT = (
    rf'(?<=["“])[^"“”\n\p{{L}}]*+{_RTL}[^"“”\n\p{{Latin}}]*+(?=["”])'
    rf'|{_RTL}(?:[^"“”\n\p{{L}},/\\]*?{_RTL})*\p{{M}}*'
)
_NUMBER = re.compile(r"[-+]?[\d.,/]+%?( \(.*\))?")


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


def paragraph(text: str, indent: str = "") -> str:
    width = min(_WIDEST, max(40, shutil.get_terminal_size((_WIDEST, 24)).columns))
    lines = textwrap.fill(
        harmless(text),
        width,
        initial_indent=indent,
        subsequent_indent=" " * len(indent),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return isolated(lines)


def bullets(title: str, items: Iterable[str]) -> str:
    lines = [paragraph(item, "  - ") for item in items]
    return "\n".join([title, *lines]) if lines else ""


def warnings(notices: Iterable[Notice]) -> str:
    return bullets("Warnings", (f"{notice.message} [{notice.code}]" for notice in notices))


def facts(pairs: dict[str, str]) -> str:
    width = max(map(len, pairs)) + 2
    return "\n".join(paragraph(value, name.ljust(width)) for name, value in pairs.items())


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
    return f"{value:.3f}" if isinstance(value, float) else harmless(str(value)).replace("\n", "\\n")
