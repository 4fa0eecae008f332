"""One side of a case, from whatever a caller gives: text, bytes, files or folders."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from samehand.core.errors import InputError
from samehand.core.problems import Corpus, Document
from samehand.core.progress import checkpoint
from samehand.core.spelling import option
from samehand.reading.documents import Reader
from samehand.reading.memory import are_rows, documents_in, is_frame, is_series, listed, refuse_file_names
from samehand.reading.messages import Message, Period, by_sender, by_speaker, days_of, is_mailed


class Content(NamedTuple):
    """A file that is not on disk, such as standard input."""

    name: str
    data: bytes


Text = str | PathLike[str] | Document | Content
Side = Text | Iterable[Any]
"""Also a mapping from author to texts, a Series or a DataFrame."""


def items_of(side: Any, role: str) -> list[Any]:
    if isinstance(side, str | PathLike | Document | Content | Mapping | Corpus) or is_frame(side):
        return [side]
    items = listed(side, f"{role} text")
    if is_series(side):
        return [text for text, missing in zip(items, side.isna(), strict=True) if not missing]
    return [items] if are_rows(items) else items


def read_side(side: Side, role: str, reader: Reader, speaker: str | None = None) -> list[Document]:
    """A str is text, and a path is a file or a folder. ``speaker`` chooses whose messages to take."""
    if not (items := items_of(side, role)):
        raise InputError(f"No {role} text was given.")
    refuse_file_names(items, f"{role} text")
    reader = replace(reader, transcripts=True, speaker=speaker)
    names = (f"{role} text {number}" if len(items) > 1 else f"{role} text" for number in range(1, len(items) + 1))
    return one_writers((_read_item(item, name, reader) for item, name in zip(items, names, strict=True)), role, speaker)


def one_writers(read: Iterable[list[Document]], role: str, speaker: str | None) -> list[Document]:
    """From each file's or folder's documents, the speaker's and those that name no one."""
    documents: list[Document] = []
    mails: list[Message] = []
    for found in read:
        checkpoint()
        mails += [document for document in found if isinstance(document, Message) and is_mailed(document)]
        found = [document for document in found if not is_mailed(document)]
        documents += [document for document in found if document.author is None]
        if spoken := [document for document in found if document.author is not None]:
            documents += by_speaker(spoken, speaker, spoken[0].name)
    if mails:
        files = len({mail.name for mail in mails})
        documents += by_sender(mails, speaker, mails[0].name if files == 1 else f"The {role} mail ({files} files)")
    return documents


@dataclass
class Choice:
    """Whose messages a job takes, and of which dates. A side of essays has neither, so all sides are checked as one."""

    author: str | None = None
    known_author: str | None = None
    period: Period = field(default_factory=Period)
    _used: set[str] = field(default_factory=set)
    _first: str = ""

    def side(self, side: Side, role: str, reader: Reader) -> list[Document]:
        own = role == "known" and self.known_author
        documents = read_side(side, role, reader, (self.known_author if own else self.author) or None)
        if any(document.author is not None or is_mailed(document) for document in documents):
            self._used.add("--known-author" if own else "--author")
        self._first = self._first or documents[0].name
        return self.dated(documents)

    def only(self, side: Side, reader: Reader) -> list[Document]:
        """For a job that reads nothing else."""
        documents = self.side(side, "given", reader)
        self.check()
        return documents

    def dated(self, documents: list[Document]) -> list[Document]:
        if any(map(days_of, documents)):
            self._used.add("dates")
        return self.period.chosen(documents)

    def check(self) -> None:
        """Refuses an option that had nothing to choose from."""
        for flag, name in (("--author", self.author), ("--known-author", self.known_author)):
            if name and flag not in self._used:
                place = f"{self._first}: " if self._first and flag == "--author" else ""
                raise InputError(
                    f"{place}{option(flag)} {name!r} selects no one: it applies to no chat, mail or table that names "
                    f"its writers. {option(flag, 'Drop')}, or, if this is a chat, write each message as 'Name: text'."
                )
        if self.period != Period() and "dates" not in self._used:
            raise InputError(
                f"{option('--since')} and {option('--until')} choose among dated mail and chats, and none was given. "
                "Drop them."
            )


def read_held(texts: object, what: str, reader: Reader) -> list[Document]:
    """Several texts in memory. Their table says who wrote them, so none is taken for a transcript."""
    reader = replace(reader, transcripts=False)
    return documents_in(texts, what, lambda text, name: _read(text, name, reader), reader.skipped)


def _read_item(item: Any, name: str, reader: Reader) -> list[Document]:
    if isinstance(item, Corpus) and item.documents:
        return list(item.documents)
    if are_rows(item) or is_frame(item) or isinstance(item, Mapping):
        return read_held(item, name, reader)
    return _read(item, name, reader)


def _read(item: object, name: str, reader: Reader) -> list[Document]:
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
