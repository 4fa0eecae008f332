"""CSV that Excel opens correctly, and in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence

Sheet = tuple[list[str], list[list[object]]]
"""A header and rows."""


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """With a byte-order mark, without which Excel misreads accents."""
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows([header, *(map(_cell, row) for row in rows)])
    return "\ufeff" + file.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r")):
        return f"'{value}"
    return round(value, 4) if isinstance(value, float) else value
