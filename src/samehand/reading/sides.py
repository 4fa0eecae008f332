"""One side of a case, from whatever a caller gives: text, bytes, files or folders."""

from collections.abc import Iterable
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from samehand.core.errors import InputError
from samehand.core.problems import Document
from samehand.reading.documents import Reader
from samehand.reading.messages import by_speaker


class Content(NamedTuple):
    """A file that is not on disk, such as standard input."""

    name: str
    data: bytes


Text = str | PathLike[str] | Document | Content
Side = Text | Iterable[Text]


def read_side(side: Side, role: str, reader: Reader, speaker: str | None = None) -> list[Document]:
    """A str is text, and a path is a file or a folder. ``speaker`` chooses whose messages to take."""
    items = [side] if isinstance(side, str | PathLike | Document | Content) else list(side)
    if not items:
        raise InputError(f"No {role} text was given.")
    documents = []
    for number, item in enumerate(items, 1):
        found = _read(item, f"{role} text {number}" if len(items) > 1 else f"{role} text", reader)
        documents += [document for document in found if document.author is None]
        if spoken := [document for document in found if document.author is not None]:
            documents += by_speaker(spoken, speaker, spoken[0].name)
    return documents


def _read(item: Text, name: str, reader: Reader) -> list[Document]:
    match item:
        case Document():
            return [item]
        case Content():
            return reader.content(item.data, item.name)
        case str():
            return reader.text(item, Document("", name, sha256=sha256(item.encode(errors="replace")).hexdigest()))
        case PathLike():
            return reader.path(Path(item))
    raise InputError(f"The {name} must be a str or a Path, not {type(item).__name__}.")
