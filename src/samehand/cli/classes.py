"""The command that shows and changes a class file."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from samehand.api.classes import Change, StoredClass, change_class
from samehand.api.job import Job
from samehand.cli import options as o
from samehand.cli.console import Command, Output
from samehand.core.output import require_writable
from samehand.jobs.screen import FLAG_RATE, require_rate
from samehand.jobs.screen.class_file import clear_offers
from samehand.report.jobs.class_file import report

Texts = list[str] | None
Two = tuple[str, str] | None


def class_(
    file: Annotated[Path, Argument(metavar="FILE", help="A class file, from `samehand screen --class`.")],
    accept: Annotated[Texts, Option(metavar="TEXT", help="Count it as known. Give its file or student.")] = None,
    set_aside: Annotated[Texts, Option(metavar="TEXT", help="Keep it, but never as known writing.")] = None,
    move: Annotated[Two, Option(metavar="TEXT STUDENT", help="Give a text to another student.")] = None,
    remove: Annotated[Texts, Option(metavar="TEXT", help="Delete a text from the file.")] = None,
    remove_student: Annotated[Texts, Option(metavar="NAME", help="Delete a student and all their texts.")] = None,
    same: Annotated[Two, Option(metavar="NAME STUDENT", help="NAME means STUDENT, now and in later work.")] = None,
    same_as_offered: Annotated[bool, Option("--same-as-offered", help="Take every clear match on offer.")] = False,
    different: Annotated[Two, Option(metavar="NAME NAME", help="They are two students. It undoes --same.")] = None,
    again: Annotated[str | None, Option(metavar="ASSIGNMENT", help="Drop its results, and check it again.")] = None,
    assignment: Annotated[str | None, Option(metavar="NAME", help="The assignment that a TEXT belongs to.")] = None,
    flag_rate: Annotated[float, Option(metavar="SHARE", help="For --again, as in screen.")] = FLAG_RATE,
    model: o.ModelFile = None,
    details: o.Details = False,
    json: o.Json = False,
) -> Output:
    """Show a class file with each student's history, or record your decisions in it."""
    require_rate(flag_rate)
    pairs: dict[Change, Two] = {"different": different, "same": same, "move": move}
    lists: dict[Change, Texts] = {"accept": accept, "set_aside": set_aside, "remove": remove}
    lists |= {"remove_student": remove_student, "again": None if again is None else [again]}
    changes = [(change, *pair) for change, pair in pairs.items() if pair]
    changes += [(change, name, "") for change, names in lists.items() for name in names or ()]
    stored, done = StoredClass.open(file), []
    if same_as_offered:
        changes[:0] = [("same", *pair) for pair in clear_offers(stored.kept.offers())]
    if changes:
        require_writable(file)
        options: Any = {"model": model}
        done = change_class(stored.kept, Job("screen", options), changes, assignment, flag_rate)
        stored.save()
    views = report(stored.kept.overview(), done)
    return views.json if json else views.text(details=details)


class_.__name__ = "class"
COMMANDS: list[Command] = [class_]
