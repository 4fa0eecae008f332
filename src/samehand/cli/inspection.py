"""Commands that show what samehand sees."""

from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand import api
from samehand.cli import options as o
from samehand.cli.console import Command, Output
from samehand.core.errors import about
from samehand.core.output import write_text
from samehand.models.builtin import builtin_languages
from samehand.report.models import card_json, card_text, overview_json, overview_text


def info(
    model: Annotated[Path | None, Argument(metavar="[MODEL]", help="A model file, or a language's code.")] = None,
    export_config: Annotated[
        Path | None, Option(metavar="FILE", help="Write the searched configuration, for --set config=FILE.")
    ] = None,
    language: o.Language = None,
    json: o.Json = False,
) -> Output:
    """Show a model's card or, with no argument, the built-in models and the methods."""
    if model is None and language is None:
        return overview_json() if json else overview_text(overview_json())
    if model is None or (str(model) in builtin_languages() and not model.is_file()):
        loaded = api.builtin(str(model or language))
    else:
        loaded = api.load(model)
    if export_config:
        with about(model):
            configuration = loaded.method.configuration()
        write_text(export_config, dumps(configuration, indent=2) + "\n")
    return card_json(loaded.trained) if json else card_text(loaded.trained)


COMMANDS: list[Command] = [info]
