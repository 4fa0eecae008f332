"""CSV, TSV, Excel and JSON Lines tables, as spreadsheets really save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

from samehand.core.errors import InputError
from samehand.core.output import RESULT_COLUMNS
from samehand.core.problems import Document
from samehand.reading.dates import Days, read_days
from samehand.reading.files import MAX_FILE_BYTES, decode, parse_json
from samehand.reading.messages import Message, days_of
from samehand.reading.workbooks import read_sheets

TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx"}
# In order of preference.
COLUMNS = {
    "author": ("author", "writer", "speaker", "sender", "student", "from", "author name", "user", "username", "name"),
    "text": ("text", "message", "content", "body", "essay", "full text", "tweet"),
    "path": ("path", "file", "filename", "file name", "file path", "filepath"),
    "assignment": ("assignment", "task"),
    "date": ("date", "created at"),
    "trusted": ("trusted", "supervised"),
}
_TRUTHS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_HEADER_WITHIN = 25
_NO_HEADER = "has no header with a text or path column. Name the columns author, and text or path."
_GUARDED = re.compile(r"^'(?= *[=+\-@\t\r])")


class Row(NamedTuple):
    line: int
    author: str | None
    """None if the table has no author column."""
    text: str
    path: str
    assignment: str | None = None
    trusted: bool | None = None
    stamp: str | None = None
    """None if the table has no date column."""
    days: Days = ()

    def describing(self, document: Document) -> Document:
        stated: dict[str, Any] = {"author": self.author, "assignment": self.assignment, "trusted": self.trusted}
        document = replace(document, **{key: value for key, value in stated.items() if value is not None})
        return (
            document if self.stamp is None or days_of(document) else Message.of(document, self.days, stamp=self.stamp)
        )


def read_table(data: bytes, name: str, encoding: str | None) -> list[Row]:
    suffix = Path(name).suffix.lower()
    if suffix == ".xlsx":
        rows = _workbook_rows(data)
    elif suffix in (".jsonl", ".ndjson"):
        rows = list(_json_rows(decode(data, name, encoding)))
    else:
        rows = list(_delimited_rows(decode(data, name, encoding), "\t,;|" if suffix == ".tsv" else ",;\t|"))
    if not rows:
        raise InputError("has no rows below its header. Add a row for each text.")
    return with_days(rows)


def columns_of(header: list[str]) -> dict[str, int] | None:
    """The position of each column that is there, or None if this is not the header."""
    names = [re.sub(r"[\s_]+", " ", cell).strip().casefold() for cell in header]
    if own := [column for column in RESULT_COLUMNS if column.replace("_", " ") in names]:
        raise InputError(f"is a table of samehand's results, with a column {own[0]}. Give the texts themselves.")
    found = {role: next((n for n in options if n in names), None) for role, options in COLUMNS.items()}
    if twice := [name for name in found.values() if name and names.count(name) > 1]:
        raise InputError(f"has two columns called {twice[0]!r}. Rename one.")
    return {role: names.index(name) for role, name in found.items() if name} if found["text"] or found["path"] else None


def row_of(line: int, cells: list[str], columns: dict[str, int]) -> Row:
    values = [cells[at] if (at := columns.get(role, len(cells))) < len(cells) else "" for role in COLUMNS]
    text = _GUARDED.sub("", values[1])
    author, _, path, task, day, trusted = (_GUARDED.sub("", cell.strip()) for cell in values)
    if trusted and trusted.casefold() not in _TRUTHS:
        raise InputError(f"line {line} has {trusted[:40]!r} for whether it is trusted. Write yes or no, or nothing.")
    name = " ".join(author.split()) if "author" in columns else None
    stamp = day if "date" in columns else None
    return Row(line, name, text, path, " ".join(task.split()) or None, _TRUTHS.get(trusted.casefold()), stamp)


def with_days(rows: Sequence[Row]) -> list[Row]:
    """The whole column of dates says whether the day or the month comes first."""
    if all(row.stamp is None for row in rows):
        return list(rows)
    return [row._replace(days=days) for row, days in zip(rows, read_days([r.stamp or "" for r in rows]), strict=True)]


def _json_rows(content: str) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(content, newline=None), 1):
        if line.strip():
            record = parse_json(line)
            if not isinstance(record, dict) or (columns := columns_of(list(record))) is None:
                raise InputError(f'line {number} is not a JSON object with "text" or "path". Repair or remove it.')
            cells = [str(value) if isinstance(value, str | int) else "" for value in record.values()]
            yield row_of(number, cells, columns)


def _workbook_rows(data: bytes) -> list[Row]:
    tables = {}
    for title, sheet in read_sheets(data).items():
        headers = [(at, found) for at, (_, cells) in enumerate(sheet[:_HEADER_WITHIN]) if (found := columns_of(cells))]
        if headers:
            at, columns = max(headers, key=lambda header: len(header[1]))
            tables[title] = [row_of(line, cells, columns) for line, cells in sheet[at:] if cells != sheet[at][1]]
    if not tables:
        raise InputError(_NO_HEADER)
    if len(filled := [title for title, rows in tables.items() if rows]) > 1:
        raise InputError(f"has texts on several sheets ({', '.join(filled[:5])}). Join them, or hide all but one.")
    return max(tables.values(), key=len)


def _quoted_tsv(body: str, width: int) -> str:
    """Spreadsheets put quotes around some TSV cells. Other programs never do, so there a mark is the writer's own."""
    lines = filter(str.strip, io.StringIO(body, newline=""))
    # Where every line is a whole row, a mark that is left open must not swallow the next rows.
    row_a_line = width > 1 and all(line.count("\t") == width - 1 and line[0] != "\t" for line in lines)
    inside = r'[^"\t\r\n]' if row_a_line else '[^"]'
    cell = rf'(?<![^\t\r\n]) *+(?:"(?:{inside}++|"")*+"(?![^\t\r\n])|("[^\t\r\n]*))'
    return re.sub(cell, lambda match: '"' + match[1].replace('"', '""') + '"' if match[1] else match[0], body)


def _delimited_rows(content: str, delimiters: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    top = list(islice(io.StringIO(content, newline=""), _HEADER_WITHIN))
    headers = []
    for (at, top_line), delimiter in product(enumerate(top), delimiters):
        cells = next(csv.reader([top_line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
        if found := columns_of(cells):
            headers.append((at + 1, delimiter, found, cells))
    if not headers:
        raise InputError(_NO_HEADER)
    # The line that names the most columns, then the earliest, then the delimiter that gives it the most cells.
    above, delimiter, columns, header = max(headers, key=lambda each: (len(each[2]), -each[0], len(each[3])))
    lines: Iterator[str] = islice(io.StringIO(content, newline=""), above, None)
    if delimiter == "\t":
        lines = io.StringIO(_quoted_tsv("".join(lines), len(header)), newline="")
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), above + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(header) :])):
                raise csv.Error("it has more cells than the header")
            if any(map(str.strip, cells)) and cells != header:
                yield row_of(line, cells, columns)
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {line} is malformed ({error}). Put each text in quotes, and double those inside."
        ) from error
