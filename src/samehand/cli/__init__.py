"""The command line. Each command reads its arguments, calls the API and prints."""

import io
import sys
from typing import Annotated

import typer

from samehand.cli import cases, corpora, inspection, server
from samehand.cli.console import command
from samehand.core.version import __version__

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

for function in (*cases.COMMANDS, *corpora.COMMANDS, *inspection.COMMANDS, *server.COMMANDS):
    app.command()(command(function))


@app.callback(invoke_without_command=True)
def overview(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """Did the person who wrote these known texts also write this questioned one?

    samehand weighs the evidence of style. It does not detect plagiarism or machine-written text.
    """
    if version:
        print(f"samehand {__version__}")
        raise typer.Exit


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    app(prog_name="samehand")
