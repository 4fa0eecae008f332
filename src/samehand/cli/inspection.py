"""Commands that show what samehand sees."""

import sys
from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand import api
from samehand.cli import options as o
from samehand.cli.console import Command, Output
from samehand.core.errors import about
from samehand.core.output import write_files
from samehand.models.builtin import model_at
from samehand.models.trained import read_model
from samehand.reading.documents import Reader
from samehand.reading.messages import Period
from samehand.reading.sides import Choice
from samehand.report.listing import (
    TEXT_BOUNDARY,
    corpus_json,
    corpus_text,
    text_remarks,
    texts_json,
    write_corpus_table,
)
from samehand.report.models import card_json, info_text, overview_json, overview_text
from samehand.report.plain import harmless


def info(
    model: Annotated[Path | None, Argument(metavar="[MODEL]", help="A model file, or a language's code.")] = None,
    export_config: Annotated[
        Path | None, Option(metavar="FILE", help="Write the searched configuration, for --set config=FILE.")
    ] = None,
    language: o.Language = None,
    details: o.Details = False,
    json: o.Json = False,
) -> Output:
    """Show a model's card or, with no argument, the built-in models and the methods."""
    if model is None and language is None:
        return overview_json() if json else overview_text(overview_json(), details=details)
    loaded = api.builtin(str(language)) if model is None else api.Model(model_at(model, read_model))
    if export_config:
        with about(model):
            configuration = loaded.method.configuration()
        write_files({export_config: dumps(configuration, indent=2) + "\n"})
    return card_json(loaded.trained) if json else info_text(loaded.trained, details=details)


def text(
    file: Annotated[Path, Argument(metavar="FILE", help="A file, a folder, or - for standard input.")],
    author: o.Speaker = None,
    since: o.Since = None,
    until: o.Until = None,
    keep_all: o.KeepAll = False,
    encoding: o.Encoding = None,
    json: o.Json = False,
) -> Output:
    """Print exactly what would be analysed. What was left out goes to stderr."""
    reader = Reader(encoding, keep_all)
    found = texts_json(
        Choice(author, period=Period.of(since, until)).only(o.file_or_input(file), reader), reader.skipped
    )
    if json:
        return found
    for remark in text_remarks(found):
        print(remark, file=sys.stderr)
    return harmless(TEXT_BOUNDARY.join(found["texts"]))


def corpus(
    path: o.CorpusPath,
    write: Annotated[Path | None, Option(metavar="FILE.csv", help="Write the list as a table to edit and use.")] = None,
    keep_all: o.KeepAll = False,
    encoding: o.Encoding = None,
    json: o.Json = False,
) -> Output:
    """List which file goes with which author."""
    read = api.read_corpus(path, encoding=encoding, keep_all=keep_all)
    if write:
        write_corpus_table(read, write)
    return corpus_json(read) if json else corpus_text(corpus_json(read))


COMMANDS: list[Command] = [text, corpus, info]
