"""PAN 2020+ corpora: one JSON line for each pair, read only when it is needed."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import overload

from samehand.core.errors import InputError
from samehand.core.problems import Problem
from samehand.reading.answers import read_authors, read_truth
from samehand.reading.files import MAX_FILE_BYTES, parse_json, reading_from
from samehand.reading.pan_names import find_truth, is_named_as_pairs, is_published_truth


@dataclass(frozen=True)
class PairLine:
    path: Path
    number: int
    offset: int
    content: bytes

    def parse(self) -> Problem:
        """The first text is taken as known and the second as questioned, unless an export lists the sides."""
        match parse_json(self.content):
            case {"id": str() as id, "known": [str(), *_] as several, "questioned": [str(), *_] as asked} if all(
                isinstance(text, str) for text in (*several, *asked)
            ):
                return Problem(asked, several, id=id)
            case {"id": str() | int() as id, "pair": [str() as known, str() as questioned]}:
                if known.strip() and questioned.strip():
                    return Problem(questioned, known, id=str(id))
                cause = "one of its texts is empty"
            case list() | None if self.content.lstrip().startswith(b"["):
                cause = "it starts a JSON array, but each pair must be an object on a line of its own"
            case None:
                cause = "it is not one whole JSON object in UTF-8"
            case _:
                cause = 'it lacks an "id" or a "pair" of two texts'
        raise InputError(f"{self.path}, line {self.number}: {cause}. Repair or remove the line.")

    def salvaged_id(self) -> str:
        found = re.search(rb'"id"\s*:\s*"?([^",}]{1,200})', self.content)
        return found[1].decode(errors="replace") if found else f"line-{self.number}"


class PairsFile(Sequence[Problem]):
    """The problems of a file of pairs, with the truth that lies beside it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.keep: object = None
        """Whatever must live as long as the file is read, such as an unpacked archive."""

    def lines(self, offset: int = 0, number: int = 1) -> Iterator[PairLine]:
        # In Latin-1 each byte is a character, so any kind of line end is found and the offsets stay true.
        with reading_from(self.path), self.path.open(encoding="latin-1", newline="") as file:
            file.seek(offset)
            while content := file.readline(MAX_FILE_BYTES).encode("latin-1"):
                if len(content) == MAX_FILE_BYTES:
                    raise InputError(f"{self.path}, line {number}: is over {MAX_FILE_BYTES >> 20} MB long.")
                if content.strip():
                    yield PairLine(self.path, number, offset, content)
                offset, number = offset + len(content), number + 1

    def count_lines(self) -> int:
        return sum(1 for _ in self.lines())

    @cached_property
    def _places(self) -> "array[int]":
        """Each line's offset, then its number."""
        return array("q", (value for line in self.lines() for value in (line.offset, line.number)))

    @cached_property
    def _truth(self) -> tuple[dict[str, bool], dict[str, tuple[str, str]]]:
        file = find_truth(self.path)
        return (read_truth(file), read_authors(file)) if file else ({}, {})

    def __len__(self) -> int:
        return len(self._places) // 2

    @overload
    def __getitem__(self, index: int) -> Problem: ...
    @overload
    def __getitem__(self, index: slice) -> list[Problem]: ...
    def __getitem__(self, index: int | slice) -> Problem | list[Problem]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        problem = next(self.lines(self._places[2 * index], self._places[2 * index + 1])).parse()
        truth, authors = self._truth
        two = authors.get(problem.id)
        return replace(problem, same=truth.get(problem.id), authors=(two[1], two[0]) if two else None)


def holds_pairs(path: Path) -> bool:
    """Tells PAN's pairs from a JSON Lines table of texts."""
    if path.suffix.lower() != ".jsonl":
        return False
    first = next(PairsFile(path).lines(), None)
    if is_published_truth(path):
        raise InputError(f"{path}: holds only the answers. Give the file of pairs, whose name lacks -truth.")
    record = parse_json(first.content) if first else None
    return is_named_as_pairs(path) or (isinstance(record, dict) and "pair" in record)
