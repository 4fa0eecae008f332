"""Texts that a program holds: lists, mappings from author to texts, and pandas's Series and DataFrames."""

import math
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from samehand.core.errors import InputError, about
from samehand.core.problems import Document, Problem
from samehand.reading.tables import COLUMNS, Row, columns_of, row_of, with_days

_NAME_COLUMNS = ("title", "id")
_LONGEST_PATH = 4096
_ONE_TEXT = (str, PathLike, Document)
# The known and the questioned column, without case, spaces or underscores. As in PAN's pairs, the first text is known.
_SIDE_COLUMNS = [
    *(
        (f"known{noun}", f"{asked}{other}")
        for asked in ("questioned", "unknown", "disputed")
        for noun in ("", "text", "texts")
        for other in ("", "text", "texts")
    ),
    *(
        (noun + first, noun + second)
        for noun in ("text", "document", "doc", "sentence", "")
        for first, second in ("12", "ab", ("left", "right"))
        if noun or first != "1"
    ),
    ("pair", "pair"),
]


class Entry(NamedTuple):
    text: object
    name: str
    row: Row


class Pair(NamedTuple):
    """A row of a table of pairs, whose cells may hold anything."""

    id: str
    questioned: Sequence[Any]
    known: Sequence[Any]
    same: object = None
    language: str | None = None
    fault: str = ""

    @classmethod
    def of(cls, problem: Problem) -> "Pair":
        return _pair(problem.id, problem.questioned, problem.known)._replace(language=problem.language)

    def problem(self) -> Problem:
        texts = [*self.questioned, *self.known]
        if self.fault or not all(isinstance(text, str) for text in texts):
            raise InputError(f"Row {self.id}: {self.fault or 'needs a str or a list of them on each side.'}")
        refuse_file_names(texts, f"problem in row {self.id}")
        return Problem(self.questioned, self.known, id=self.id)


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "shape")


def is_series(value: object) -> bool:
    return hasattr(value, "items") and hasattr(value, "dtype")


def listed(value: Any, what: str) -> list[Any]:
    if isinstance(value, bytes | bytearray) or hasattr(value, "read") or not isinstance(value, Iterable):
        raise InputError(
            f"The {what} cannot be a {type(value).__name__}. Give text, a Path, a list of them, a mapping from "
            "author to texts, a Series or a DataFrame."
        )
    return list(value) if getattr(value, "ndim", 1) else [value.item()]  # type: ignore[attr-defined]


def refuse_file_names(texts: Iterable[object], what: str) -> None:
    """Weighing the names of files would give a ratio that looks like any other."""
    strings = [text for text in texts if isinstance(text, str)]
    if strings and all(map(_names_a_file, strings)):
        raise InputError(
            f"The {what} was given as the name of a file or folder, {strings[0]!r}, but a str is taken as the text "
            f"itself. Use a Path, as in Path({strings[0]!r})."
        )


def _names_a_file(text: str) -> bool:
    # Unlike Path.exists, this raises for no name, and does not take "" for the current folder.
    return len(text) <= _LONGEST_PATH and "\n" not in text.strip() and os.path.exists(text.strip())  # noqa: PTH110


def are_rows(items: object) -> bool:
    """A list of dictionaries, each a row of a table."""
    return (
        isinstance(items, list)
        and bool(items)
        and all(isinstance(row, Mapping) and columns_of(list(map(str, row))) for row in items)
        and not any(all(map(_is_several, row.values())) for row in items)
    )


def _are_columns(value: object) -> bool:
    """Both are needed, since an author may be called "essay" or "user"."""
    return isinstance(value, Mapping) and {"author", "text"} <= (columns_of(list(map(str, value))) or {}).keys()


def documents_in(
    value: Any, what: str, read: Callable[[object, str], list[Document]], skipped: dict[str, str]
) -> list[Document]:
    """``read`` takes one text and its name. What it refuses goes into ``skipped``, as a folder's bad files do."""
    with about(f"The {what}"):
        entries, failure = list(_entries(value, what)), "Nothing is in it."
    documents: list[Document] = []
    refuse_file_names((entry.text for entry in entries if not _is_missing(entry.text)), what)
    for (text, name, _), row in zip(entries, with_days([entry.row for entry in entries]), strict=True):
        if not isinstance(text, _ONE_TEXT) and not _is_missing(text):
            raise InputError(f"The {what}: {name} is a {type(text).__name__}. A text must be a str or a Path.")
        try:
            if _is_missing(text) or row.author == "":
                raise InputError("has no text." if _is_missing(text) else "has no author.")
            documents += map(row.describing, read(text, name))
        except InputError as error:
            name = str(text) if isinstance(text, PathLike) else name
            skipped[name] = str(error).removeprefix(f"{name}: ")
            failure = f"{name}: {skipped[name]}"
    if not documents:
        raise InputError(f"The {what} holds no readable text. {failure}")
    return documents


def pairs_in(table: Any) -> list[Pair] | None:
    """From a DataFrame or a list of dictionaries, with a column for each side, and perhaps same and id."""
    if is_frame(table):
        header = list(table.columns)
    elif isinstance(table, list) and table and all(isinstance(row, Mapping) for row in table):
        header = list(dict.fromkeys(key for row in table for key in row))
    else:
        return None
    names = list(map(_plain_name, header))
    # Beside a column of texts, a column such as "pair" only describes them.
    has_texts = any(_plain_name(name) in names for name in (*COLUMNS["text"], *COLUMNS["path"]))
    if not (sides := next((two for two in _SIDE_COLUMNS[: 1 if has_texts else None] if set(two) <= set(names)), None)):
        return None

    def column(name: str, otherwise: Iterable[object] = ()) -> list[Any]:
        if names.count(name) > 1:
            raise InputError(f"The table has two columns called {header[names.index(name)]!r}. Rename one.")
        if name not in names:
            return list(otherwise)
        key = header[names.index(name)]
        return list(table[key]) if is_frame(table) else [row.get(key) for row in table]

    labels = range(len(table)) if index_of(table) is None else index_of(table)
    ids, truths = column("id", labels), column("same", [None] * len(table))
    pairs = []
    for label, known, questioned, same in zip(ids, *map(column, sides), truths, strict=True):
        if sides[0] != "pair":
            pair = _pair(_cell(label), questioned, known)
        elif len(both := _texts(known)) == 2:
            pair = _pair(_cell(label), both[1], both[0])
        else:
            pair = Pair(_cell(label), (), (), fault="The pair must be a list of two texts.")
        pairs.append(pair._replace(same=None if _is_missing(same) else same))
    return pairs


def index_of(table: Any) -> Any:
    """pandas's row labels. None for anything else."""
    return getattr(table, "index", None) if is_frame(table) else None


def problems_in(frame: Any) -> list[Problem] | None:
    """For training and testing, where no row may be at fault."""
    if (pairs := pairs_in(frame)) is None:
        return None
    if wrong := [pair.id for pair in pairs if pair.same not in (None, 0, 1)]:
        raise InputError(f"Row {wrong[0]}: needs True or False for same.")
    return [replace(pair.problem(), same=None if pair.same is None else bool(pair.same)) for pair in pairs]


def _plain_name(column: object) -> str:
    return re.sub(r"[\W_]", "", str(column)).lower()


def _pair(id: str, questioned: object, known: object) -> Pair:
    sides = {
        role: [
            text for text in _texts(cell) if not _is_missing(text) and not (isinstance(text, str) and not text.strip())
        ]
        for role, cell in (("questioned", questioned), ("known", known))
    }
    for role, side in sides.items():
        if not side:
            return Pair(id, (), (), fault=f"The {role} text is missing.")
        if others := [type(text).__name__ for text in side if not isinstance(text, _ONE_TEXT)]:
            return Pair(id, (), (), fault=f"The {role} text must be a str or a Path, not {others[0]}.")
    return Pair(id, sides["questioned"], sides["known"])


def _entries(value: Any, what: str) -> Iterator[Entry]:
    if is_frame(value):
        names = [name for name in getattr(getattr(value, "index", None), "names", ()) if name is not None]
        table = value.reset_index() if names and not set(names) & set(value.columns) else value
        header = list(map(str, table.columns))
        columns_of(header)
        cells = zip(*(table[name] for name in table.columns), strict=True)
        yield from _rows(header, cells, getattr(table, "index", range(len(table))))
    elif _are_columns(value):
        if len({len(columns := _texts(column)) for column in value.values()}) > 1 or not columns:
            raise InputError("its columns must have one length, with a place for each text.")
        yield from _rows(list(map(str, value)), zip(*map(_texts, value.values()), strict=True), range(len(columns)))
    elif isinstance(value, Mapping) or (is_series(value) and (value.index.name or value.index.dtype.kind == "O")):
        yield from _by_author(value.items())
    elif are_rows(items := listed(value, what)):
        keys = list(dict.fromkeys(key for item in items for key in item))
        yield from _rows(list(map(str, keys)), ([item.get(key) for key in keys] for item in items), range(len(items)))
    elif items and all(isinstance(item, tuple | list) and len(item) == 2 for item in items):
        yield from _by_author(items)
    else:
        yield from (Entry(item, f"text {at}", Row(at, None, "", "")) for at, item in enumerate(items, 1))


def _by_author(pairs: Iterable[Sequence[object]]) -> Iterator[Entry]:
    counts: Counter[str] = Counter()
    for key, texts in pairs:
        author = " ".join(_cell(key).split())
        for text in _texts(texts):
            counts[author] += 1
            yield Entry(text, f"{author} text {counts[author]}".strip(), Row(0, author, "", ""))


def _rows(header: list[str], rows: Iterable[Sequence[object]], labels: Iterable[object]) -> Iterator[Entry]:
    if (columns := columns_of(header)) is None:
        raise InputError(f"has no column called text or path, only: {', '.join(header[:10])}. Rename one.")
    lowered, names = [name.strip().lower() for name in header], set()
    title = next((lowered.index(name) for name in _NAME_COLUMNS if name in lowered), columns.get("path"))
    for number, (cells, label) in enumerate(zip(rows, labels, strict=True), 1):
        row = row_of(number, list(map(_cell, cells)), columns)
        name = ("" if title is None else _cell(cells[title])) or f"row {label}"
        names.add(name := f"{name} ({number})" if name in names else name)
        text = cells[columns["text"]] if "text" in columns else None
        if row.text.strip() or row.path or row.author:
            yield Entry(Path(row.path) if _is_missing(text) and row.path else text, name, row)


def _is_several(value: object) -> bool:
    return (
        isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping) and getattr(value, "ndim", 1) > 0
    )


def _texts(value: Any) -> list[Any]:
    return list(value) if _is_several(value) else [value]


def _is_missing(value: object) -> bool:
    is_nan = isinstance(value, float | np.floating) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def _cell(value: object) -> str:
    """pandas turns a column of whole numbers with a gap into floats."""
    return "" if _is_missing(value) else str(int(value) if isinstance(value, float) and value.is_integer() else value)
