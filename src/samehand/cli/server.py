"""The commands that start the local web page."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from samehand.cli import options as o
from samehand.cli.console import Command, Output
from samehand.core.errors import missing_extra
from samehand.report.plain import harmless

USUAL_PORT = 8765


def serve(
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="If it is busy, a free one. 0 always starts a new server.")
    ] = USUAL_PORT,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    model: o.ModelFile = None,
    code: o.Code = None,
) -> Output:
    """Open a web page on this computer, for those who would rather not use a terminal."""
    _require_extra()
    from samehand.web import launch

    started = launch.serve(port, o.model_with(model, code), browser, any_port=port == USUAL_PORT)
    return "Stopped." if started else "Quit on the page stops it."


def shortcut(remove: Annotated[bool, Option("--remove", help="Remove the shortcuts.")] = False) -> Output:
    """Make menu and desktop shortcuts that open the web page."""
    _require_extra()
    from samehand.web import shortcut

    if remove:
        lines = [f"Removed {path}" for path in shortcut.remove()] or ["There is no shortcut that samehand made."]
    else:
        lines = [f"Made {path}" for path in shortcut.make(Path(sys.executable))]
        lines.append("From now on, open samehand like any other program.")
    return "\n".join(map(harmless, lines))


def _require_extra() -> None:
    if not all(map(find_spec, ("fastapi", "platformdirs", "uvicorn"))):
        raise missing_extra("The web page", "web")


COMMANDS: list[Command] = [serve, shortcut]
