"""What was read: the text of a file, and the authors of a corpus."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from samehand.core.errors import InputError
from samehand.core.notices import Notice, skipped_notices
from samehand.core.output import checksum, write_files
from samehand.core.problems import Corpus, Document
from samehand.reading.remarks import NOTES, flaw_codes, left_out_of, reading_notices
from samehand.report import plain
from samehand.report.blocks import Items, Paragraph, Table, Warnings
from samehand.report.spreadsheet import csv_text
from samehand.report.wording import left_out_lines, left_out_text
from samehand.text.normalise import normalise
from samehand.text.tokens import count_words

TEXT_BOUNDARY = "\n\n\n"


def texts_json(documents: Sequence[Document], skipped: dict[str, str]) -> dict[str, Any]:
    return {
        "texts": [normalise(document.text) for document in documents],
        "words": count_words(document.text for document in documents),
        "left_out": left_out_of(documents),
        "warnings": list(map(asdict, [*reading_notices(documents, limits=False), *skipped_notices(skipped)])),
    }


def text_remarks(found: dict[str, Any]) -> list[str]:
    left_out = [f"Left out: {left_out_text(found['left_out'])}"] if found["left_out"] else []
    return [plain.harmless(remark) for remark in (*left_out, *(warning["message"] for warning in found["warnings"]))]


def corpus_json(corpus: Corpus) -> dict[str, Any]:
    parts: dict[tuple[str, str | None], list[Document]] = {}
    for document in corpus.documents:
        parts.setdefault((document.name, document.author), []).append(document)
    files: list[dict[str, Any]] = [
        {
            "author": author,
            "path": path,
            "texts": len(found),
            "words": count_words(document.text for document in found),
            "doubt": found[0].doubt,
            "left_out": left_out_of(found),
            "flaws": flaw_codes(found),
        }
        for (path, author), found in parts.items()
    ]
    return {
        "form": corpus.form,
        "problems": len(corpus.problems),
        "authors": len(corpus.by_author()),
        "files": sorted(files, key=lambda file: (file["author"] or "", file["path"])),
        "skipped": [{"path": path, "reason": reason} for path, reason in corpus.skipped.items()],
        "warnings": list(map(asdict, reading_notices(corpus.documents, limits=False))),
    }


def corpus_text(listing: dict[str, Any]) -> str:
    files = listing["files"]
    size = f"{listing['authors']:,} authors, {sum(file['texts'] for file in files):,} texts"
    rows = [[f["author"] or "?", f["path"], f["texts"], f["words"], _doubts(f)] for f in files]
    return plain.draw(
        [
            Paragraph(
                f"{listing['form']}: {size if files else format(listing['problems'], ',') + ' problems'}", "line"
            ),
            Table("", ["author", "path", "texts", "words", "doubt"], rows),
            Items("Skipped", [f"{file['path']}: {file['reason']}" for file in listing["skipped"]]),
            Items("Left out", left_out_lines([file | {"name": file["path"]} for file in files])),
            Warnings([Notice(**warning) for warning in listing["warnings"]]),
        ]
    )


def _doubts(file: dict[str, Any]) -> str:
    return "; ".join(filter(None, [file["doubt"], *(NOTES.get(code, code) for code in file["flaws"])]))


def write_corpus_table(corpus: Corpus, target: Path) -> None:
    """Paths are relative to the table. Rows and messages have no file of their own, so their text is written."""
    if not corpus.documents:
        raise InputError(f"{corpus.source}: holds PAN problems, which have no authors to list. Leave out --write.")
    uses = Counter(document.name for document in corpus.documents)

    def row(document: Document) -> list[object]:
        whole_file = document.line is None and uses[document.name] == 1
        path = Path(os.path.relpath(Path(document.name).absolute(), target.absolute().parent)).as_posix()
        return [document.author or "", path if whole_file else "", "" if whole_file else document.text, document.doubt]

    rows = list(map(row, corpus.documents))
    mark = checksum(csv_text([], rows).partition("\r\n")[2].encode(errors="backslashreplace"))
    write_files({target: csv_text(["author", "path", "text", "doubt", mark], rows)})
