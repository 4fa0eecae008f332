"""Commands that weigh real texts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from samehand import api
from samehand.cli import options as o
from samehand.cli.console import Command, Output, write_report
from samehand.core.errors import InputError
from samehand.report.html.jobs import job_html
from samehand.report.html.verification import verification_html
from samehand.report.jobs import Result, job_json, job_text, summarise
from samehand.report.spreadsheet import write_csv
from samehand.report.verification import verification_json, verification_text

Questioned = Annotated[
    Path, Argument(metavar="QUESTIONED", help="A file, - for standard input, or a folder pooled as one writer's.")
]


@dataclass
class CaseOptions:
    model: o.ModelFile = None
    reference: o.Reference = None
    exclude_authors: o.Excluded = None
    author: o.Speaker = None
    known_author: o.KnownSpeaker = None
    keep_all: o.KeepAll = False
    language: o.Language = None
    encoding: o.Encoding = None
    jobs: o.Jobs = None


def verify(
    questioned: Questioned,
    known: Annotated[list[Path], Argument(metavar="KNOWN...", help="Files or folders by one person.")],
    prior: o.Prior = 0.5,
    json: o.Json = False,
    report: o.Report = None,
    **options: Any,
) -> Output:
    """Weigh the evidence that the author of KNOWN wrote QUESTIONED."""
    result = api.verify(o.file_or_input(questioned), map(o.file_or_input, known), prior=prior, **options)
    write_report(report, lambda: verification_html(result))
    return verification_json(result) if json else verification_text(result)


def attribute(
    questioned: Questioned,
    corpus: o.CorpusPath,
    json: o.Json = False,
    report: o.Report = None,
    csv: o.Csv = None,
    **options: Any,
) -> Output:
    """Rank the authors in CORPUS as the writer of QUESTIONED. The answer can be none of them."""
    return _delivered(api.attribute(o.file_or_input(questioned), corpus, **options), json, report, csv)


def scan(
    document: Annotated[Path, Argument(metavar="DOCUMENT")],
    known: Annotated[
        list[Path] | None, Argument(metavar="[KNOWN...]", help="Default: the document's own parts.")
    ] = None,
    json: o.Json = False,
    report: o.Report = None,
    csv: o.Csv = None,
    **options: Any,
) -> Output:
    """Follow the evidence along DOCUMENT, and find where the hand seems to change."""
    return _delivered(
        api.scan(o.file_or_input(document), list(map(o.file_or_input, known or ())), **options), json, report, csv
    )


def screen(
    corpus: o.CorpusPath,
    known: Annotated[
        Path | None, Option(metavar="CORPUS", help="Earlier work. Default: each author's other texts.")
    ] = None,
    name_matches: Annotated[bool, Option("--name-matches", help="Name a classmate who is a closer match.")] = False,
    json: o.Json = False,
    report: o.Report = None,
    csv: o.Csv = None,
    **options: Any,
) -> Output:
    """Check each text in CORPUS against its author's other texts, most doubtful first."""
    return _delivered(api.screen(corpus, known, name_matches=name_matches, **options), json, report, csv)


def _delivered(result: Result, json: bool, report: Path | None, csv: Path | None) -> Output:
    if csv:
        if any(csv.resolve() == Path(corpus.source).resolve() for corpus in result.case.corpora.values()):
            raise InputError(f"{csv}: is the corpus, and would be overwritten. Choose another name for --csv.")
        write_csv(csv, *summarise(result).csv)
    write_report(report, lambda: job_html(result))
    return job_json(result) if json else job_text(result)


COMMANDS: list[Command] = [o.with_options(CaseOptions, each) for each in (verify, attribute, scan, screen)]
