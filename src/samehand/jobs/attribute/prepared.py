"""A corpus that was read and placed once, and its file: NumPy's plain arrays, of which one is a JSON manifest."""

import json
import os
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError, refusing
from samehand.core.notices import Notice, StoredNotice
from samehand.core.output import replacing
from samehand.core.packing import pack, unpack
from samehand.core.problems import Corpus, Document
from samehand.jobs.attribute.index import Index
from samehand.reading.files import reading_from
from samehand.reading.stamps import Stamps

FORMAT_VERSION = 1
SUFFIX = ".samehand-corpus"
MOST_WRITERS, MOST_BYTES = 50_000, 2**31
_MANIFEST = "samehand_corpus"
_DAMAGE = (zipfile.BadZipFile, EOFError, MemoryError, LookupError, TypeError, ValueError, AttributeError)


@dataclass
class _Text:
    """A document, with the place of its words among all the texts' bytes."""

    name: str
    start: int
    end: int
    left_out: dict[str, int]
    flaws: list[StoredNotice]
    sha256: str
    line: int | None
    sent: str | None
    assignment: str | None
    trusted: bool | None


@dataclass(repr=False)
class PreparedCorpus:
    """Candidates that `attribute` can search at once. It holds their texts. Its fields' names are the file's format."""

    source: str
    form: str
    language: str
    sha256: str
    notices: list[Notice]
    skipped: dict[str, str]
    index: Index
    writers: Any
    """Each writer's texts, which are unpacked only when they are wanted."""
    content: Array
    stamps: Stamps = field(default_factory=Stamps)

    @classmethod
    def of(cls, corpus: Corpus, language: str, index: Index, stamps: Stamps) -> Self:
        content, writers = bytearray(), {}
        for name, documents in corpus.by_author().items():
            writers[name] = own = list[Any]()
            for d in documents:
                start = len(content)
                content += d.text.encode(errors="surrogatepass")
                about = d.sha256, d.line, d.sent.isoformat() if d.sent else None, d.assignment, d.trusted
                flaws = list(map(StoredNotice.of, d.flaws))
                own.append(pack(_Text(d.name, start, len(content), d.left_out, flaws, *about), []))
        parts = corpus.notices, corpus.skipped, index, writers, np.frombuffer(content, np.uint8), stamps
        return cls(corpus.source, corpus.form, language, corpus.digest(), *parts)

    def __repr__(self) -> str:
        return f"<samehand.PreparedCorpus: {self.source!r}, {len(self.writers):,} writers>"

    def digest(self) -> str:
        return self.sha256

    def corpus(self, names: Iterable[str] | None = None) -> Corpus:
        """Of these writers, or of all."""
        with refusing(_damaged(self.source), *_DAMAGE):
            documents = [
                self._document(n, text) for n in (self.writers if names is None else names) for text in self.writers[n]
            ]
        return Corpus(self.source, self.form, documents=documents, notices=list(self.notices), skipped=self.skipped)

    def _document(self, author: str, stored: Any) -> Document:
        text: _Text = unpack(_Text, stored, [])
        return Document(
            self.content[text.start : text.end].tobytes().decode(errors="surrogatepass"),
            text.name,
            author,
            text.sha256,
            text.left_out,
            line=text.line,
            sent=date.fromisoformat(text.sent) if text.sent else None,
            flaws=tuple(flaw.notice() for flaw in text.flaws),
            assignment=text.assignment,
            trusted=text.trusted,
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write it to one file, atomically."""
        arrays: list[Array] = []
        self.stamps.saved_in = os.path.abspath(Path(path).parent) if self.stamps.root else ""  # noqa: PTH100
        manifest = json.dumps({"format_version": FORMAT_VERSION, "corpus": pack(self, arrays)}).encode()
        if len(manifest) + sum(array.nbytes for array in arrays) > MOST_BYTES:
            raise InputError(f"{path}: would be over the limit of {MOST_BYTES >> 30} GB. Prepare a part of the corpus.")
        members: dict[str, Any] = {_MANIFEST: np.frombuffer(manifest, np.uint8)}
        members |= {str(at): array for at, array in enumerate(arrays)}
        with replacing(Path(path)) as (draft,), draft.open("wb") as file:
            np.savez(file, **members)

    @classmethod
    def load(cls, path: Path) -> Self:
        with reading_from(path), refusing(_damaged(path), *_DAMAGE), path.open("rb") as file, np.load(file) as stored:
            if sum(member.file_size for member in stored.zip.infolist()) > 1.01 * MOST_BYTES:
                raise InputError(f"{path}: is over a prepared corpus's limit of {MOST_BYTES >> 30} GB.")
            manifest = json.loads(stored[_MANIFEST].tobytes())
            if (version := manifest["format_version"]) > FORMAT_VERSION:
                raise InputError(f"{path}: was saved by a newer samehand (corpus format {version}). Upgrade samehand.")
            prepared: Self = unpack(cls, manifest["corpus"], [stored[str(at)] for at in range(len(stored) - 1)])
        prepared.stamps.follow(path.parent)
        return prepared


def _damaged(source: object) -> str:
    return f"{source}: is damaged, or is not a prepared corpus. Prepare it again."
