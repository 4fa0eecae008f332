"""What a class file holds: each student's history, and what waits for the teacher."""

from collections.abc import Sequence
from typing import Any

from samehand.core.spelling import in_terminal
from samehand.jobs.screen.class_file import HOLDS
from samehand.report.answer import Answer
from samehand.report.blocks import Blocks, Items, Section, Table
from samehand.report.jobs.base import Report
from samehand.report.wording import brief, count, ratio_text

Overview = dict[str, Any]


def report(overview: Overview, done: Sequence[str] = ()) -> Report:
    offers = [f"{brief(new)} and {brief(old)}" for new, old in overview["offers"]]
    waiting = _waiting(overview)
    answer = Answer(
        f"{size(overview)} {HOLDS}",
        reasons=[
            Items("Done", done),
            Items("Flagged or copied, and not known writing until you accept them", waiting),
            Items("Names that may be one student's", offers),
        ],
        advice=in_terminal(
            "Decide on a text with --accept or --set-aside. " * bool(waiting)
            + "Say whether two names are one student's with --same, --same-as-offered or --different. " * bool(offers)
            + "Add work with `samehand screen CORPUS --class FILE`."
        ),
    )
    json = with_words(overview) | {"done": list(done)}
    return Report("Class", json, lambda: [*answer.opening(), *describe(overview)])


def size(overview: Overview) -> str:
    texts = sum(len(student["texts"]) for student in overview["students"])
    return (
        f"{brief(overview['name'])} has {count(texts, 'text')} by {count(len(overview['students']), 'student')}, "
        f"for {count(len(overview['assignments']), 'assignment')}."
    )


def _waiting(overview: Overview) -> list[str]:
    texts = ((student["name"], text) for student in overview["students"] for text in student["texts"])
    return [f"{brief(name)}: {brief(text['path'])}" for name, text in texts if text["waiting"]]


def with_words(overview: Overview) -> Overview:
    """With each text's ``result`` and ``standing`` in words."""
    students = [
        student
        | {"texts": [text | {"result": _result(text), "standing": _standing(text)} for text in student["texts"]]}
        for student in overview["students"]
    ]
    return overview | {"students": students}


def _result(text: dict[str, Any]) -> str:
    check = text["check"]
    if check["log10_lr"] is None:
        found = f"not checked: {check['reason'].rstrip('.')}"
    else:
        found = f"{'flagged' if check['flagged'] else 'not flagged'}, ratio {ratio_text(check['log10_lr'])}"
    return found + "; repeats another text" * bool(check["copied"])


def _standing(text: dict[str, Any]) -> str:
    if text["waiting"]:
        return "not known writing until accepted"
    decided = f" ({text['decision']} on {text['decided']})" * bool(text["decision"])
    return ("known writing" if text["known"] else "not known writing") + decided


def history(student: dict[str, Any]) -> Table:
    rows = [[text["assignment"], text["file"], _result(text), _standing(text)] for text in student["texts"]]
    return Table("", ["assignment", "text", "result", "standing"], rows)


def describe(overview: Overview) -> Blocks:
    corrections = [f"{name} is taken as {student}." for name, student in overview["same"].items()]
    corrections += [f"{first} and {second} are two students." for first, second in overview["different"]]
    yield Items("Your corrections", corrections)
    students = [Section(student["name"], [history(student)], fold="closed") for student in overview["students"]]
    yield Section("Each student's history", students)
