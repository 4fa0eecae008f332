"""One side of a case, from whatever a caller gives: text, files or folders."""

from collections.abc import Iterable
from hashlib import sha256
from os import PathLike
from pathlib import Path

from samehand.core.errors import InputError
from samehand.core.problems import Document
from samehand.reading.documents import ReadOptions, read_file, read_folder

Text = str | PathLike[str] | Document
Side = Text | Iterable[Text]


def read_side(side: Side, role: str, options: ReadOptions, skipped: dict[str, str]) -> list[Document]:
    """A str is text, and a path is a file or a folder."""
    items = [side] if isinstance(side, str | PathLike | Document) else list(side)
    if not items:
        raise InputError(f"No {role} text was given.")
    documents = []
    for number, item in enumerate(items, 1):
        if isinstance(item, Document):
            documents.append(item)
        elif isinstance(item, str):
            name = f"{role} text {number}" if len(items) > 1 else f"{role} text"
            documents.append(Document(item, name, sha256=sha256(item.encode(errors="replace")).hexdigest()))
        elif not isinstance(item, PathLike):
            raise InputError(f"A {role} text must be a str or a Path, not {type(item).__name__}.")
        elif Path(item).is_dir():
            documents += read_folder(Path(item), options, skipped)
        else:
            documents += read_file(Path(item), options)
    return documents
