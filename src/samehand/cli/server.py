"""The command that starts the local web page."""

from importlib.util import find_spec
from typing import Annotated

from typer import Option

from samehand import api
from samehand.cli import options as o
from samehand.cli.console import Command, Output
from samehand.core.errors import missing_extra


def serve(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8765,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    model: o.ModelFile = None,
) -> Output:
    """Open a web page on this computer, for those who would rather not use a terminal."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise missing_extra("The web page", "web")
    from samehand.web import app

    app.serve(port, api.load(model) if model else None, browser)
    return "Stopped."


COMMANDS: list[Command] = [serve]
