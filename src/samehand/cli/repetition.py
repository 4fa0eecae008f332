"""The command that runs a saved result again."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand import repetition
from samehand.cli import options as o
from samehand.cli.console import Command, Failure, Output
from samehand.report.repetition import json_of, text


def repeat(
    result: Annotated[Path, Argument(metavar="RESULT.json", help="What a command printed with --json.")],
    folder: Annotated[Path | None, Option(metavar="DIR", help="Where its relative paths start, if it moved.")] = None,
    code: o.Code = None,
    jobs: o.Jobs = None,
    json: o.Json = False,
) -> Output:
    """Run a saved result again, check its files, and say what differs. Exits with 0 only if nothing does."""
    again = repetition.repeat(result, folder=folder, jobs=jobs, code=code)
    output = json_of(again) if json else text(again)
    if not again.same:
        raise Failure(output)
    return output


COMMANDS: list[Command] = [repeat]
