"""PAN's answer and truth files."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from samehand.core.errors import InputError
from samehand.reading.files import parse_json, read_text
from samehand.reading.folders import entries
from samehand.reading.pan_names import find_truth, is_named_as_pairs, truth_name

T = TypeVar("T")

_TRUTH_VALUES = {"y": True, "yes": True, "true": True, "1": True}
_TRUTH_VALUES |= {"n": False, "no": False, "false": False, "0": False}
_PLAIN_LINE = re.compile(r'"?([^\s"]+?)"?[\s,;]+"?([^\s";]+?)"?[\s,;]*')
_LONGEST_PLAIN_LINE = 500


def read_truth(path: Path) -> dict[str, bool]:
    """The truth in a file, or that of a corpus folder or a file of pairs."""
    of_pairs = is_named_as_pairs(path) and path.is_file()
    file = find_truth(path) if of_pairs or path.is_dir() else path
    if file is None:
        lacking = f"{truth_name(path)} or truth.jsonl beside it" if of_pairs else "truth.txt or truth.jsonl"
        raise InputError(f"{path}: has no {lacking}. Give a corpus with its answers.")
    return _read_values(file, "same", _truth_value, "'EN001 Y' or 'EN001 N'")


def read_authors(path: Path) -> dict[str, tuple[str, str]]:
    """The two authors of each pair, in the truth files that name them."""
    records = (record for _, record in _records(path, "same") if isinstance(record, dict))
    named = ((str(record["id"]), record.get("authors")) for record in records)
    return {id: (str(two[0]), str(two[1])) for id, two in named if isinstance(two, list) and len(two) == 2}


def read_answers(path: Path) -> dict[str, float]:
    """The answers in a file, or in the folder that `predict` wrote."""
    if path.is_dir():
        path = entries(path).get("answers.jsonl", path / "answers.txt")
    return _read_values(path, "value", _answer_value, "'EN001 0.73', with an answer from 0 to 1")


def answer_line(id: str, answer: float, *, as_json: bool) -> str:
    return (json.dumps({"id": id, "value": answer}) if as_json else f"{id} {answer!r}") + "\n"


def _truth_value(value: object) -> bool:
    return _TRUTH_VALUES[str(value).lower()]


def _answer_value(value: object) -> float:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    answer = float(str(value).replace(",", "."))
    if not 0 <= answer <= 1:
        raise ValueError(value)
    return answer


def _read_values(path: Path, key: str, convert: Callable[[object], T], example: str) -> dict[str, T]:
    values: dict[str, T] = {}
    for place, record in _records(path, key):
        try:
            id, value = str(record["id"]), convert(record[key])
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"{path}, {place}: malformed: {str(record)[:60]!r}. Write it like {example}, "
                f'or as JSON with "id" and "{key}".'
            ) from error
        if values.setdefault(id, value) != value:
            raise InputError(f"{path}, {place}: {id!r} is given twice, with different values. Keep one.")
    if not values:
        raise InputError(f"{path}: is empty. It needs lines like {example}.")
    return values


def _records(path: Path, key: str) -> Iterator[tuple[str, Any]]:
    """Each entry's place and its fields, or its raw text if it has none."""
    text = read_text(path)
    whole = parse_json(text) if path.suffix.lower() == ".json" else None
    if isinstance(whole, dict) and isinstance(whole.get("problems"), list):
        for number, entry in enumerate(whole["problems"], 1):
            named = isinstance(entry, dict) and "name" in entry
            yield f"entry {number}", {"id": entry["name"], key: entry.get("answer")} if named else str(entry)
        return
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith("{"):
            yield f"line {number}", parse_json(line) or line
        elif line.strip(',;" \t'):
            fields = _PLAIN_LINE.fullmatch(line) if len(line) < _LONGEST_PLAIN_LINE else None
            yield f"line {number}", {"id": fields[1], key: fields[2]} if fields else line
