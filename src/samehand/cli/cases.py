"""Commands that weigh real texts."""

import sys
from functools import partial, wraps
from inspect import signature
from pathlib import Path
from typing import Annotated, Any, Unpack

from typer import Argument, Option

from samehand import api, repetition
from samehand.api.cases import screen_if
from samehand.api.classes import ClassChoice
from samehand.cli import options as o
from samehand.cli.console import Command, Failure, Output, write_outputs
from samehand.core.errors import InputError
from samehand.core.names import folded
from samehand.core.output import require_writable, write_files
from samehand.jobs.explore.measures import MEASURES
from samehand.jobs.screen import Screening
from samehand.jobs.screen.class_file import HOLDS
from samehand.report.jobs import report_on
from samehand.report.jobs.explore import EXPORTS, exports
from samehand.report.jobs.rows import require_in_class
from samehand.report.jobs.screen import report as class_report
from samehand.report.jobs.student import student_report
from samehand.report.jobs.verify import report as verification_report
from samehand.report.plain import harmless
from samehand.report.repetition import json_of as repetition_json
from samehand.report.repetition import text as repetition_text
from samehand.report.spreadsheet import csv_text
from samehand.report.statement import Particulars

Questioned = Annotated[
    Path, Argument(metavar="QUESTIONED", help="A file, - for standard input, or a folder pooled as one writer's.")
]
Known = Annotated[list[Path], Argument(metavar="KNOWN...", help="Files or folders by one person.")]


def verify(
    questioned: Questioned,
    known: Known,
    prior: o.Prior = 0.5,
    method: o.FittedMethod = None,
    mask_content: o.MaskContent = False,
    case: Annotated[str, Option(metavar="TEXT", help="The case's reference, for the statement.")] = "",
    examiner: Annotated[str, Option(metavar="NAME", help="Who will sign the statement.")] = "",
    suspect: Annotated[str, Option(metavar="NAME", help="The known texts' writer, to keep out of a reference.")] = "",
    population: Annotated[str, Option(metavar="TEXT", help="Who else could have written it, for the statement.")] = "",
    details: o.Details = False,
    json: o.Json = False,
    report: o.Statement = None,
    csv: o.Features = None,
    trials: o.Trials = None,
    **options: Any,
) -> Output:
    """Weigh the evidence that the author of KNOWN wrote QUESTIONED."""
    particulars = Particulars(case, examiner, suspect, population)
    in_word = report is not None and report.suffix.lower() == ".docx"
    if (case or examiner or population or (suspect and not options["reference"])) and not in_word:
        raise InputError("--case, --examiner, --suspect and --population go in a statement. Add --report FILE.docx.")
    sides = o.file_or_input(questioned), map(o.file_or_input, known)
    result = api.verify(*sides, prior=prior, suspect=suspect, method=method, mask_content=mask_content, **options)
    views = verification_report(result, particulars)
    outputs = [(report, views.files["statement.docx"] if in_word else views.html)]
    for path, name in ((csv, "features.csv"), (trials, "trials.csv")):
        if name in views.files:
            outputs.append((path, views.files[name]))
        elif path:
            print(f"Did not write {harmless(str(path))}, since nothing was compared.", file=sys.stderr)
    write_outputs(*outputs)
    return views.json if json else views.text(details=details)


def concordance(
    pattern: Annotated[str, Argument(metavar="PATTERN", help="A listed habit, a word or phrase, or a regex.")],
    questioned: Questioned,
    known: Known,
    read_as: Annotated[
        str | None, Option(metavar="habit|phrase|regex", help="How to read PATTERN. Default: the first that fits.")
    ] = None,
    **options: Any,
) -> object:
    """Show every use of PATTERN in context, with counts by side and by reference writer."""
    sides = o.file_or_input(questioned), map(o.file_or_input, known)
    return api.concordance(pattern, *sides, read_as=read_as, **options)


def attribute(
    questioned: Questioned,
    corpus: o.CorpusPath,
    prior_none: Annotated[float | None, Option(metavar="P", help="The probability of none of them beforehand.")] = None,
    **options: Any,
) -> object:
    """Rank the authors in CORPUS as the writer of QUESTIONED. The answer can be none of them."""
    return api.attribute(o.file_or_input(questioned), corpus, prior_none=prior_none, **options)


def scan(
    document: Annotated[Path, Argument(metavar="DOCUMENT")],
    known: Annotated[
        list[Path] | None, Argument(metavar="[KNOWN...]", help="Default: the document's own parts.")
    ] = None,
    candidates: Annotated[
        Path | None, Option(metavar="CORPUS", help="Say which of these authors wrote which part.")
    ] = None,
    **options: Any,
) -> object:
    """Follow the evidence along DOCUMENT, and find where the hand seems to change."""
    return api.scan(
        o.file_or_input(document), list(map(o.file_or_input, known or ())), candidates=candidates, **options
    )


def screen(
    corpus: o.CorpusPath,
    known: Annotated[
        list[Path] | None,
        Option(metavar="CORPUS", help="Earlier work; repeat it for each term. Default: each author's other texts."),
    ] = None,
    name_matches: Annotated[bool, Option("--name-matches", help="Name a classmate who is a closer match.")] = False,
    flag_rate: Annotated[float, Option(metavar="SHARE", help="The share of honest texts that may be flagged.")] = 0.05,
    opened: Annotated[
        list[str] | None,
        Option("--open", metavar="ROW", help="Give the reasons for a row, by its number, file or author."),
    ] = None,
    student: Annotated[
        str | None, Option(metavar="NAME", help="Report on one student, naming no classmate. It names a late text too.")
    ] = None,
    class_file: Annotated[
        Path | None, Option("--class", metavar="FILE", help="Check against this class file, and add the texts to it.")
    ] = None,
    assignment: Annotated[
        str | None, Option(metavar="NAME", help="The assignment of a class file to add to, or to show.")
    ] = None,
    **options: Unpack[api.CaseOptions],
) -> object:
    """Check each text against its author's other texts, most doubtful first. CORPUS may be a class file."""
    rows = opened or []
    if student is not None and not student.strip():
        raise InputError("--student is empty. Give a student's name, or leave it out to report on the whole class.")
    if not all(map(str.strip, rows)):
        raise InputError("--open is empty. Give a row's number, file or author.")
    if student and rows:
        raise InputError("--student already gives the reasons for each of that student's texts. Leave out --open.")
    check = partial(require_in_class, student=student, rows=rows)
    choice = ClassChoice(class_file, assignment, student)
    result = screen_if(check, corpus, known, name_matches, flag_rate, options, choice)
    if class_file:
        print(f"Saved {harmless(str(class_file))}. {HOLDS}", file=sys.stderr)
        if student and _is_new(result, student):
            # One student's report cannot list the names that it may be a slip for.
            fix = "If you meant another student, say so with `samehand class`, and --same."
            print(f"{harmless(student)} is new to this class. {fix}", file=sys.stderr)
    elif result.checked_now:
        print("The class file was left as it was. To add these texts to it, give it with --class.", file=sys.stderr)
    return student_report(result, student) if student else class_report(result, rows)


def _is_new(result: Screening, name: str) -> bool:
    own = [each["texts"] for each in (result.history or {})["students"] if folded(each["name"]) == folded(name)]
    return any(all(text["path"] in result.checked_now for text in texts) for texts in own)


def explore(
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="A folder, zip or table of texts. Authors are optional.")],
    measure: Annotated[str, Option(metavar="NAME", help=f"One of: {', '.join(MEASURES)}.")] = "likeness",
    words: Annotated[int | None, Option(metavar="N", help="How many of the commonest words to use.")] = None,
    culling: Annotated[
        float, Option(metavar="PERCENT", help="Use only the words that so many of the texts have.")
    ] = 0.0,
    sample: Annotated[int | None, Option(metavar="N", help="Compare samples of this many words.")] = None,
    export: Annotated[
        Path | None, Option(metavar="DIR", help="Write the tables, Newick trees and SVG figures.")
    ] = None,
    **options: Any,
) -> object:
    """Map the texts of CORPUS by style, and group them by probable author."""
    require_writable(*(export / name for name in EXPORTS if export))
    result = api.explore(corpus, measure=measure, words=words, culling=culling, sample=sample, **options)
    if export:
        write_files({export / name: content for name, content in exports(result).items()})
    return result


def contrast(
    first: Annotated[Path, Argument(metavar="A", help="A file or folder.")],
    second: Annotated[Path, Argument(metavar="B", help="Another, to set against it.")],
    **options: Any,
) -> object:
    """List the words and patterns that A prefers and avoids, against B."""
    return api.contrast(o.file_or_input(first), o.file_or_input(second), **options)


def repeat(
    result: Annotated[Path, Argument(metavar="RESULT.json", help="What a command printed with --json.")],
    folder: Annotated[Path | None, Option(metavar="DIR", help="Where its relative paths start, if it moved.")] = None,
    code: o.Code = None,
    jobs: o.Jobs = None,
    json: o.Json = False,
) -> Output:
    """Run a saved result again, check its files, and say what differs. Exits with 0 only if nothing does."""
    again = repetition.repeat(result, folder=folder, jobs=jobs, code=code)
    output = repetition_json(again) if json else repetition_text(again)
    if not again.same:
        raise Failure(output)
    return output


def _delivering(job: Any) -> Command:
    """The command that runs ``job`` with a case's options, and delivers the report on its result."""

    def run(
        details: o.Details = False, json: o.Json = False, report: o.Report = None, csv: o.Csv = None, **arguments: Any
    ) -> Output:
        views = report_on(job(**arguments))
        write_outputs((report, views.html), (views.csv and csv, lambda: csv_text(*views.csv or ())))
        return views.json if json else views.text(details=details)

    outputs = [signature(run).parameters[name] for name in ("details", "json", "report", "csv")]
    return o.with_options(outputs + o.case_options(), wraps(job)(run))


COMMANDS: list[Command] = [
    o.with_options(o.case_options(), verify),
    *map(_delivering, (attribute, scan, screen, explore, contrast, concordance)),
    repeat,
]
