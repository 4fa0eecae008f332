"""Puts the commands together."""

from collections.abc import Container
from typing import Annotated

import typer

from samehand.cli import cases, classes, corpora, inspection, server, vectors
from samehand.cli.console import command
from samehand.core.version import __version__

COMMANDS = (
    *cases.COMMANDS,
    *classes.COMMANDS,
    *vectors.COMMANDS,
    *corpora.COMMANDS,
    *inspection.COMMANDS,
    *server.COMMANDS,
)


def overview(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """Did the person who wrote these known texts also write this questioned one?

    samehand weighs the evidence of style. It does not detect plagiarism or machine-written text.
    """
    if version:
        print(f"samehand {__version__}")
        raise typer.Exit


def make_app(wanted: Container[str] = ()) -> typer.Typer:
    """With only the ``wanted`` commands, since each takes time to build, or with all if it names none."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(overview)
    for function in [function for function in COMMANDS if function.__name__ in wanted] or COMMANDS:
        app.command()(command(function))
    return app
