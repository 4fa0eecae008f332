"""What will be read from each file, before any job is run."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from samehand.api import Model
from samehand.core.errors import InputError
from samehand.core.problems import Document
from samehand.core.progress import track
from samehand.reading.corpus import named_by_file
from samehand.reading.documents import Reader
from samehand.reading.folders import CLUTTER, is_clutter
from samehand.reading.messages import Message, Period, is_mailed, senders
from samehand.reading.remarks import flaws_by_file, left_out_of
from samehand.reading.sides import one_writers
from samehand.report.listing import TEXT_BOUNDARY
from samehand.text.language import detect_language
from samehand.text.normalise import normalise
from samehand.text.tokens import count_words
from samehand.web.jobs import JOBS
from samehand.web.orders import Order
from samehand.web.uploads import Received, Uploads, corrected, received, text_names, within_upload

MOST_CHARACTERS_A_TEXT, MOST_CHARACTERS = 20_000, 2_000_000
_ROLE = "files"


@dataclass
class _Found:
    documents: list[Document] = field(default_factory=list)
    """Those that a job would analyse."""
    everyones: list[Document] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    stopping: list[str] = field(default_factory=list)
    """The uploads at which a job would stop, where it only skips a bad file among a folder's or a corpus's others."""
    first_authors: dict[str, str | None] = field(default_factory=dict)
    """By text, before any correction."""


class Preview(Order):
    files: Uploads
    read_as: Literal["side", "corpus"] = Field("side", alias="as")
    job: str = ""
    """Explore and contrast read plays and rows without an author, which the other jobs do not."""
    box: str = ""
    """The job's field. Candidates may be named by their files, and dates choose nothing from a reference."""

    def run(self, model: Model | None) -> dict[str, Any]:
        reader = (JOBS[self.job].reading if self.job in JOBS else Reader)(self.encoding, self.keep_all)
        refused: dict[str, str] = {}
        with received(self.files, _ROLE, reader, refused) as files:
            found = self._corpus(files) if self.read_as == "corpus" else self._side(files)
            sent_as = {within_upload(files.folder.shown(str(path))): name for path, name in files.sent_as.items()}

        def say(message: str) -> str:
            return message.replace(f"{_ROLE}{os.sep}", "", 1)

        skipped = refused | {within_upload(name): reason for name, reason in reader.skipped.items()}
        texts = self._texts(found.documents)
        for text in texts:
            text["upload"], text["warnings"] = _upload_of(text["name"], sent_as), list(map(say, text["warnings"]))
            text["first_author"] = found.first_authors.get(text["name"])
        return {
            "texts": texts,
            "skipped": [
                {
                    "upload": _upload_of(name, sent_as),
                    "name": name,
                    "reason": say(reason),
                    "stops": name in refused or (name.partition("/")[0] in found.stopping and reason != CLUTTER),
                }
                for name, reason in skipped.items()
            ],
            "speakers": _speakers(found.everyones),
            "doubts": list(map(say, found.doubts)),
        }

    def _side(self, files: Received) -> _Found:
        read, unread = _each(files, replace(files.reader, transcripts=True, speaker=self.author or None))
        found = _Found(everyones=[document for documents in read for document in documents], stopping=unread)
        try:
            found.documents = Period.of(self.since, self.until).chosen(one_writers(read, "given", self.author or None))
        except InputError as error:
            found.doubts.append(str(error))
            # Until the choice is made, nothing of these files would be analysed.
            found.documents = [
                Document("", d.name) if d.author is not None or isinstance(d, Message) else d for d in found.everyones
            ]
        return found

    def _corpus(self, files: Received) -> _Found:
        try:
            corpus = files.corpus()
        except InputError as error:
            read, unread = _each(files, files.reader)
            return _Found(doubts=[files.folder.shown(str(error))] * bool(read), stopping=unread)
        files.reader.skipped.update(corpus.skipped)
        if self.box == "candidates":
            corpus = replace(corpus, documents=named_by_file(corpus).documents)
        # A correction must not change the names by which the next one is made.
        names = text_names(corpus.documents)
        first_authors = {name: d.author for d, name in zip(corpus.documents, names, strict=True)}
        corpus = corrected(corpus, self.authors.get(_ROLE, {}))
        documents = [replace(d, name=str(Path(_ROLE, name))) for d, name in zip(corpus.documents, names, strict=True)]
        found = _Found(documents, first_authors=first_authors)
        found.doubts += [n.message for n in corpus.notices if n.code not in ("doubtful_authors", "authors_corrected")]
        found.doubts += sorted({f"{d.author}: {d.doubt}." for d in documents if d.doubt})
        found.everyones = [d for d in documents if d.line or isinstance(d, Message)]
        if self.box == "reference":
            if documents and not corpus.by_author():
                found.doubts.append("Nothing says who wrote these, so the report counts each text as one writer.")
            return found
        try:
            found.documents = Period.of(self.since, self.until).chosen(documents)
        except InputError as error:
            found.doubts.append(str(error))
        return found

    def _texts(self, documents: Sequence[Document]) -> list[dict[str, Any]]:
        texts = defaultdict(list)
        for document in documents:
            texts[within_upload(document.name)].append(document)
        most = min(MOST_CHARACTERS_A_TEXT, MOST_CHARACTERS // max(1, len(texts)))
        return [_described(name, parts, most) for name, parts in track(texts.items(), "Counting", len(texts))]


def _each(files: Received, reader: Reader) -> tuple[list[list[Document]], list[str]]:
    """The documents of each file or folder that was picked, and the names of those that gave none."""
    read, unread = [], []
    for path in files.chosen():
        try:
            read.append(files.folder.renamed(reader.path(path)))
        except InputError as error:
            unread.append(path.name)
            if not path.is_dir() or all(is_clutter(child.name) for child in path.iterdir()):
                reader.skipped[str(path)] = str(error).removeprefix(f"{path}: ")
    return read, unread


def _described(name: str, parts: list[Document], most: int) -> dict[str, Any]:
    texts = [part.text for part in parts if part.text]
    language, text = detect_language(texts), TEXT_BOUNDARY.join(map(normalise, texts))
    flaws = {flaw.code: flaw.message for each in flaws_by_file(parts).values() for flaw in each}
    return {
        "name": name,
        "words": count_words(texts, language),
        "language": language,
        "author": parts[0].author or (parts[0].sender if isinstance(parts[0], Message) else None) or None,
        "text": text[:most],
        "cut": len(text) > most,
        "left_out": left_out_of(parts),
        "warnings": list(flaws.values()),
    }


def _upload_of(name: str, sent_as: dict[str, str]) -> str:
    """A name may go on into a zip, or end in a table's line or a speaker."""
    ends = [at for at, character in enumerate(name) if character in "/, "]
    return next((sent_as[name[:end]] for end in [len(name), *reversed(ends)] if name[:end] in sent_as), name)


def _speakers(documents: Sequence[Document]) -> list[dict[str, Any]]:
    mails = [document for document in documents if isinstance(document, Message) and is_mailed(document)]
    spoken = [(d, d.author) for d in documents if d.author and not is_mailed(d)]
    texts = defaultdict(list)
    for document, name in [*spoken, *zip(mails, senders(mails), strict=True)]:
        texts[name].append(document.text)
    words = Counter({name: count_words(each) for name, each in texts.items()})
    return [{"name": name, "words": count} for name, count in words.most_common()]
