"""How a result that was run again compares with the saved one."""

from dataclasses import asdict, dataclass
from typing import Any

from samehand.core.outcome import Result
from samehand.report import plain
from samehand.report.blocks import Blocks, Items, Paragraph

_MOST_LISTED = 10
_SHOWN_CHARACTERS = 120


@dataclass
class Difference:
    key: str
    saved: Any
    now: Any


@dataclass
class Repetition(Result):
    same: bool
    """Whether the files and the result are both as they were."""
    command: str
    files_checked: int
    changed_files: dict[str, str]
    """Each is "changed", "missing" or "new"."""
    differences: list[Difference]
    notes: list[str]


def json_of(again: Repetition) -> dict[str, Any]:
    return asdict(again) | {"finding": _finding(again)}


def _finding(again: Repetition) -> str:
    if again.same:
        return f"The result is the same: {again.command} was run again, and all {again.files_checked:,} hashes match."
    if not again.files_checked:
        return "The result could not be repeated, since some of its files are missing."
    if not again.changed_files:
        return "The result differs, although its files are unchanged."
    return "The files have changed, " + ("and the result differs." if again.differences else "though no figure moved.")


def text(again: Repetition) -> str:
    return plain.draw(describe(again))


def describe(again: Repetition) -> Blocks:
    def shown(value: object) -> str:
        return plain.cell_text(value)[:_SHOWN_CHARACTERS]

    def some(lines: list[str]) -> list[str]:
        return lines[:_MOST_LISTED] + ["and more, which --json lists"] * (len(lines) > _MOST_LISTED)

    files = [f"{name}: {state}" for name, state in again.changed_files.items()]
    moved = [f"{each.key}: was {shown(each.saved)}, is now {shown(each.now)}" for each in again.differences]
    lists = Items("Files", some(files)), Items("What differs", some(moved))
    return [Paragraph(_finding(again), "finding"), *lists, *map(Paragraph, again.notes)]
