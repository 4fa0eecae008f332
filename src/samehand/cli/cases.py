"""Commands that weigh real texts."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from samehand import api
from samehand.cli import options as o
from samehand.cli.console import Command, Output, write_report
from samehand.report.html.verification import verification_html
from samehand.report.verification import verification_json, verification_text

Questioned = Annotated[
    Path, Argument(metavar="QUESTIONED", help="A file, - for standard input, or a folder pooled as one writer's.")
]


def verify(
    questioned: Questioned,
    known: Annotated[list[Path], Argument(metavar="KNOWN...", help="Files or folders by one person.")],
    model: o.ModelFile = None,
    reference: o.Reference = None,
    exclude_author: o.Excluded = None,
    prior: o.Prior = 0.5,
    author: o.Speaker = None,
    known_author: o.KnownSpeaker = None,
    keep_all: o.KeepAll = False,
    language: o.Language = None,
    encoding: o.Encoding = None,
    jobs: o.Jobs = None,
    json: o.Json = False,
    report: o.Report = None,
) -> Output:
    """Weigh the evidence that the author of KNOWN wrote QUESTIONED."""
    result = api.verify(
        o.file_or_input(questioned),
        map(o.file_or_input, known),
        prior=prior,
        model=model,
        reference=reference,
        exclude_authors=exclude_author or (),
        author=author,
        known_author=known_author,
        keep_all=keep_all,
        language=language,
        encoding=encoding,
        jobs=jobs,
    )
    write_report(report, lambda: verification_html(result))
    return verification_json(result) if json else verification_text(result)


COMMANDS: list[Command] = [verify]
