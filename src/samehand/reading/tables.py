"""CSV, TSV and JSON Lines tables, as spreadsheets really save them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from samehand.core.errors import InputError
from samehand.reading.files import MAX_FILE_BYTES, decode, parse_json

TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson"}
# In order of preference.
COLUMNS = {
    "author": ("author", "writer", "speaker", "sender", "student", "from", "author name", "user", "username", "name"),
    "text": ("text", "message", "content", "body", "essay"),
    "path": ("path", "file", "filename", "file name", "file path", "filepath"),
}
_HEADER_WITHIN = 25
_GUARDED = re.compile(r"^'(?= *[=+\-@\t\r])")


class Row(NamedTuple):
    line: int
    author: str | None
    """None if the table has no author column."""
    text: str
    path: str


def read_table(data: bytes, name: str, encoding: str | None) -> list[Row]:
    content, suffix = decode(data, name, encoding), Path(name).suffix.lower()
    rows = list(_json_rows(content) if suffix in (".jsonl", ".ndjson") else _delimited_rows(content))
    if not rows:
        raise InputError("has no rows below its header. Add a row for each text.")
    return rows


def _columns(header: list[str]) -> dict[str, int] | None:
    """The position of each column that is there, or None if this is not the header."""
    names = [re.sub(r"[\s_]+", " ", cell).strip().casefold() for cell in header]
    found = {role: next((n for n in options if n in names), None) for role, options in COLUMNS.items()}
    if twice := [name for name in found.values() if name and names.count(name) > 1]:
        raise InputError(f"has two columns called {twice[0]!r}. Rename one.")
    return {role: names.index(name) for role, name in found.items() if name} if found["text"] or found["path"] else None


def _row(line: int, cells: list[str], columns: dict[str, int]) -> Row:
    author, text, path = (cells[at] if (at := columns.get(role, len(cells))) < len(cells) else "" for role in COLUMNS)
    author, path, text = (_GUARDED.sub("", cell) for cell in (author.strip(), path.strip(), text))
    return Row(line, " ".join(author.split()) if "author" in columns else None, text, path)


def _json_rows(content: str) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(content, newline=None), 1):
        if line.strip():
            record = parse_json(line)
            if not isinstance(record, dict) or (columns := _columns(list(record))) is None:
                raise InputError(f'line {number} is not a JSON object with "text" or "path". Repair or remove it.')
            cells = [str(value) if isinstance(value, str | int) else "" for value in record.values()]
            yield _row(number, cells, columns)


def _delimited_rows(content: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    top = list(islice(io.StringIO(content, newline=""), _HEADER_WITHIN))
    headers = [
        (len(columns), -at, delimiter, columns, cells)
        for at, line in enumerate(top)
        for delimiter in ",;\t|"
        if (
            columns := _columns(
                cells := next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            )
        )
    ]
    if not headers:
        raise InputError("has no header with a text or path column. Name the columns author, and text or path.")
    _, before, delimiter, columns, header = max(headers, key=lambda found: (*found[:2], len(found[4])))
    lines = islice(io.StringIO(content, newline=""), 1 - before, None)
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 2 - before
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(header) :])):
                raise csv.Error("it has more cells than the header")
            if any(map(str.strip, cells)) and cells != header:
                yield _row(line, cells, columns)
            line = reader.line_num + 2 - before
    except csv.Error as error:
        raise InputError(
            f"line {line} is malformed ({error}). Put each text in quotes, and double those inside."
        ) from error
