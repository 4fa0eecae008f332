"""The command that runs a saved result again."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand import repetition
from samehand.cli import options as o
from samehand.cli.console import Command, Failure, Output
from samehand.report import plain

_MOST_LISTED = 10
_SHOWN_CHARACTERS = 120


def repeat(
    result: Annotated[Path, Argument(metavar="RESULT.json", help="What a command printed with --json.")],
    folder: Annotated[Path | None, Option(metavar="DIR", help="Where its relative paths start, if it moved.")] = None,
    jobs: o.Jobs = None,
    json: o.Json = False,
) -> Output:
    """Run a saved result again, check its files, and say what differs. Exits with 0 only if nothing does."""
    again = repetition.repeat(result, folder=folder, jobs=jobs)
    output = asdict(again) | {"finding": _finding(again)} if json else _text(again)
    if not again.same:
        raise Failure(output)
    return output


def _finding(again: repetition.Repetition) -> str:
    if again.same:
        return f"The result is the same: {again.command} was run again, and all {again.files_checked:,} hashes match."
    if not again.files_checked:
        return "The result could not be repeated, since some of its files are missing."
    if not again.changed_files:
        return "The result differs, although its files are unchanged."
    return "The files have changed, " + ("and the result differs." if again.differences else "though no figure moved.")


def _text(again: repetition.Repetition) -> str:
    def shown(value: object) -> str:
        return plain.cell_text(value)[:_SHOWN_CHARACTERS]

    def some(lines: list[str]) -> list[str]:
        return lines[:_MOST_LISTED] + ["and more, which --json lists"] * (len(lines) > _MOST_LISTED)

    files = [f"{name}: {state}" for name, state in again.changed_files.items()]
    moved = [f"{each.key}: was {shown(each.saved)}, is now {shown(each.now)}" for each in again.differences]
    return plain.sections(
        plain.paragraph(_finding(again)),
        plain.bullets("Files", some(files)),
        plain.bullets("What differs", some(moved)),
        *map(plain.paragraph, again.notes),
    )


COMMANDS: list[Command] = [repeat]
