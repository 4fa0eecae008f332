"""Commands that turn texts into vectors."""

import io
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from typer import Argument, Option

from samehand import api
from samehand.api.inputs import as_corpus
from samehand.api.vectors import model_for
from samehand.cli import options as o
from samehand.cli.console import Command, Output
from samehand.core.errors import InputError
from samehand.core.notices import Notice
from samehand.core.output import VECTOR_CORNER, require_writable, write_files
from samehand.core.version import __version__
from samehand.jobs import embedding
from samehand.reading.corpus import OpenReader
from samehand.reading.remarks import corpus_notices
from samehand.report import plain
from samehand.report.spreadsheet import csv_text
from samehand.report.wording import count

Texts = Annotated[Path, Argument(metavar="CORPUS", help="A folder, zip or table of texts.")]


def embed(
    corpus: Texts,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE.npz|FILE.csv", help="Where to write them.")],
    size: Annotated[int, Option(metavar="N", min=1, help="The length of a vector.")] = embedding.SIZE,
    model: o.ModelFile = None,
    language: o.Language = None,
    encoding: o.Encoding = None,
    keep_all: o.KeepAll = False,
    jobs: o.Jobs = None,
    json: o.Json = False,
) -> Output:
    """Write a style vector for each text of CORPUS, with its name and author."""
    if output.suffix.lower() not in (".npz", ".csv"):
        raise InputError(f"{output}: must end in .npz or .csv.")
    require_writable(output)
    read = as_corpus(corpus, OpenReader(encoding, keep_all, jobs=jobs))
    if not read.documents:
        raise InputError(f"{corpus}: holds problems, and not single texts. Give a folder, zip or table of texts.")
    worded = [document for document in read.documents if embedding.has_words([document.text])]
    read.skipped |= {d.place: "has no words." for d in read.documents if not embedding.has_words([d.text])}
    names, authors = [document.place for document in worded], [document.author or "" for document in worded]
    trained = model_for({document.place: [document.text] for document in worded}, model, language)
    vectors = embedding.embed([[document.text] for document in worded], embedding.space_of(trained), size, jobs)
    if output.suffix.lower() == ".csv":
        rows = ([name, author, *row.tolist()] for name, author, row in zip(names, authors, vectors, strict=True))
        write_files({output: csv_text([VECTOR_CORNER, "author", *(f"style{at}" for at in range(size))], rows)})
    else:
        arrays: dict[str, Any] = {"samehand_version": __version__, "vectors": vectors, "names": names}
        np.savez(
            content := io.BytesIO(), **arrays, authors=authors, language=trained.language, model=str(trained.sha256)
        )
        write_files({output: content.getvalue()})
    found = {"path": str(output), "n": len(names), "size": size, "language": trained.language}
    return _said(
        found, f"Wrote {count(len(names), 'vector')} of size {size:,} to {output}.", corpus_notices(read), json
    )


def prepare(
    corpus: o.CorpusPath,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="Such as writers.samehand-corpus.")],
    model: o.ModelFile = None,
    language: o.Language = None,
    encoding: o.Encoding = None,
    keep_all: o.KeepAll = False,
    jobs: o.Jobs = None,
    json: o.Json = False,
) -> Output:
    """Prepare many candidates once, so that `attribute QUESTIONED FILE` answers at once."""
    require_writable(output)
    prepared = api.prepare(corpus, model=model, language=language, encoding=encoding, keep_all=keep_all, jobs=jobs)
    prepared.save(output)
    found = {"path": str(output), "writers": len(prepared.writers), "language": prepared.language}
    said = f"Wrote {output}, which holds the texts of {count(len(prepared.writers), 'writer')}."
    return _said(found, said, corpus_notices(prepared.corpus(())), json)


def _said(found: dict[str, Any], sentence: str, notices: list[Notice], json: bool) -> Output:
    if json:
        return found | {"warnings": list(map(asdict, notices))}
    if notices:
        print(plain.warnings(notices), file=sys.stderr)
    return plain.harmless(sentence)


COMMANDS: list[Command] = [embed, prepare]
