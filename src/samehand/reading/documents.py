"""Files, folders and archives to documents."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path

from samehand.core.errors import InputError, about
from samehand.core.output import product_kind
from samehand.core.parallel import Workers, batches, count_jobs
from samehand.core.problems import Document
from samehand.core.progress import track
from samehand.reading.archives import Allowance, Unpacked, is_archive, unpack
from samehand.reading.chats import read_chat, read_telegram, read_transcript
from samehand.reading.checks import checked
from samehand.reading.files import MOST_CHARACTERS, decode, parse_json, read_bytes
from samehand.reading.folders import OWN_OUTPUT, walk
from samehand.reading.formats import DOCUMENT_SUFFIXES, TEXT_SUFFIXES, UNREAD_SUFFIXES, read_decoded, read_document
from samehand.reading.formats.plain import read_post
from samehand.reading.formats.trimming import EMPTY, holds_only, own_words, trimmed
from samehand.reading.mailboxes import MAIL_SUFFIXES, is_mail, read_mail_file
from samehand.reading.messages import Message, noting
from samehand.reading.remarks import left_out_of
from samehand.reading.tables import TABLE_SUFFIXES, Row, read_table

MAX_NESTING = 2
_FILES_AT_ONCE, _WORTH_WORKERS = 16, 800
_READABLE = TEXT_SUFFIXES | DOCUMENT_SUFFIXES | TABLE_SUFFIXES | MAIL_SUFFIXES | {".zip", ".json"}
STORES = {
    "class": "is a class file, and not a text. Give it to the screen command, or open it as the page's class.",
    "prepared": "is a prepared corpus, and not a text. Give it to the attribute command, as the candidates.",
}


@dataclass(frozen=True)
class Reader:
    """Documents get an author only where their file names one: in a chat, a mailbox or a table."""

    encoding: str | None = None
    keep_all: bool = False
    within: Path | None = None
    """For files that came from someone else, the folder outside which a table's paths may not point."""
    skipped: dict[str, str] = field(default_factory=dict)
    allowance: Allowance | None = None
    depth: int = 0
    """How many archives are open around what is being read."""
    transcripts: bool = False
    """Whether "Name:" starts a turn. Not in a corpus, where a play is its author's."""
    speaker: str | None = None
    in_utf8: frozenset[str] = frozenset()
    """The digests of files that were made from text, whose encoding is therefore known."""
    jobs: int | None = 1
    _archives: dict[Path, list[Document]] = field(default_factory=dict)

    def path(self, path: Path) -> list[Document]:
        if path.is_dir():
            return self.folder(path)
        if is_archive(path):
            with self.opened(path) as (unpacked, inside), unpacked.temporary:
                return unpacked.renamed(inside.folder(unpacked.folder))
        _refuse_stores(path)
        return self.content(read_bytes(path), str(path))

    @contextmanager
    def opened(self, archive: Path) -> Iterator[tuple[Unpacked, "Reader"]]:
        """The unpacked archive, and a reader that keeps inside it."""
        if self.depth >= MAX_NESTING:
            raise InputError(f"{archive}: archives may be nested only {MAX_NESTING} deep. Unpack it first.")
        unpacked = unpack(archive, allowance := self.allowance or Allowance())
        with unpacked.naming(self.skipped):
            yield unpacked, replace(self, within=unpacked.folder, allowance=allowance, depth=self.depth + 1)

    def folder(self, folder: Path) -> list[Document]:
        """Every readable file below ``folder``. The others go into ``skipped`` with their reasons."""
        documents, paths, failures = [], walk(folder, self.skipped), []
        read = self._read_together(paths)
        for path in track(paths, "Reading", len(paths)):
            try:
                if path.suffix.lower() not in _READABLE and path.suffix.lower() not in UNREAD_SUFFIXES:
                    _refuse_stores(path)
                    raise InputError(f"{path}: is not a kind of file that samehand reads.")
                documents += read.get(path) or self.path(path)
            except InputError as error:
                reason = str(error).removeprefix(f"{path}: ")
                self.skipped[str(path)] = OWN_OUTPUT if is_output(path) and reason not in STORES.values() else reason
                failures.append(f" {error}")
        if not documents:
            advice = failures[0] if failures else " The folder is empty: put the texts in it."
            raise InputError(f"{folder}: holds no readable text.{advice}")
        return documents

    def _read_together(self, paths: list[Path]) -> dict[Path, list[Document]]:
        """Of many files, those that can be read in other processes with nothing to remark on."""
        simple = [path for path in paths if path.suffix.lower() in TEXT_SUFFIXES | DOCUMENT_SUFFIXES]
        if count_jobs(self.jobs) == 1 or len(simple) < _WORTH_WORKERS:
            return {}
        some = list(batches(simple, _FILES_AT_ONCE))
        with Workers(replace(self, skipped={}, _archives={}), self.jobs, slow_items=True, joins_in=True) as workers:
            parts = track(workers.map(_read_files, some), "Reading", len(some))
            return {path: documents for part in parts for path, documents in part.items()}

    def content(self, data: bytes, name: str, *, tables: bool = True) -> list[Document]:
        source, suffix = Document("", name, sha256=sha256(data).hexdigest()), Path(name).suffix.lower()
        encoding = "utf-8" if source.sha256 in self.in_utf8 else self.encoding
        with about(name):
            if not data:
                raise InputError(EMPTY)
            if suffix == ".json" or (data.lstrip()[:1] == b"{" and b'"from_id"' in data and suffix != ".jsonl"):
                return checked(read_telegram(parse_json(data), source))
            if suffix in TABLE_SUFFIXES:
                if not tables:
                    raise InputError("is a table, and one table cannot list another. List the texts themselves.")
                return self._table(read_table(data, name, encoding), source)
            if is_mail(data, suffix):
                return checked(read_mail_file(data, source, self.keep_all, self.skipped))
            if (fragments := read_document(data, suffix)) is not None:
                document = trimmed(fragments, source, self.keep_all)
                return checked(self._chat(document) or self._turns(document))
            return self.text(decode(data, name, encoding), source, suffix)

    def text(self, text: str, source: Document, suffix: str = "") -> list[Document]:
        with about(source.name):
            text = text if "\n" in text else text.replace("\r", "\n")
            if chat := self._chat(replace(source, text=text)):
                return checked(chat)
            if len(text) > MOST_CHARACTERS:
                raise InputError(f"is over the limit of {MOST_CHARACTERS:,} characters. Use a part.")
            return checked(self._turns(trimmed(read_decoded(text, suffix, source.name), source, self.keep_all)))

    def _chat(self, document: Document) -> list[Document] | None:
        return read_chat(document.text, document, copied=bool(self.speaker) or not self.keep_all)

    def _turns(self, document: Document) -> list[Document]:
        wanted = self.transcripts and (self.speaker or not self.keep_all)
        return (read_transcript(document, self.speaker) if wanted else None) or [document]

    def _table(self, rows: list[Row], table: Document) -> list[Document]:
        if not (documents := list(self._rows(rows, table))):
            raise InputError("has no row with a readable text. {}: {}".format(*list(self.skipped.items())[-1]))
        left_out = left_out_of([document for document in documents if not document.text])
        if not (written := [document for document in documents if document.text]):
            raise InputError(holds_only(left_out))
        return noting(written, left_out)

    def _rows(self, rows: list[Row], table: Document) -> Iterator[Document]:
        for row in track(rows, "Reading", len(rows)):
            try:
                if row.author == "" or not (row.text.strip() or row.path):
                    raise InputError("has no author." if row.author == "" else "has no text.")
                if row.text.strip():
                    text, left_out = own_words(read_post(row.text), self.keep_all)
                    found = checked([replace(table, text=text * bool(text.strip()), left_out=left_out, line=row.line)])
                else:
                    found = self._listed(row, Path(table.name).parent)
                yield from map(row.describing, found)
            except InputError as error:
                self.skipped[f"{table.name}, line {row.line}"] = str(error)

    def _listed(self, row: Row, folder: Path) -> list[Document]:
        path = folder / row.path.replace("\\", "/").replace("\x00", "")
        if self.within and not path.resolve().is_relative_to(self.within.resolve()):
            raise InputError(f"{row.path}: lies outside the files that came with the table.")
        # `samehand corpus --write` lists files inside archives as archive.zip/file.
        archive = next((parent for parent in reversed(path.parents) if is_archive(parent) and parent.is_file()), None)
        if archive is None:
            found = self.content(read_bytes(path), str(path), tables=False)
        else:
            if archive not in self._archives:
                self._archives[archive] = []
                self._archives[archive] = replace(self, skipped={}).path(archive)
            found = [document for document in self._archives[archive] if document.name == str(path)]
        spoken = [document for document in found if document.author in (None, row.author)]
        if not spoken:
            raise InputError(f"{path}: has no text by {row.author}.")
        # The table's word on who wrote a mail outranks its sender.
        return [replace(each, sender="", address="") if isinstance(each, Message) else each for each in spoken]


def _refuse_stores(path: Path) -> None:
    """They hold many people's writing, which would be read as one person's."""
    if reason := STORES.get(product_kind(path) or ""):
        raise InputError(f"{path}: {reason}")


def _read_files(reader: Reader, paths: list[Path]) -> dict[Path, list[Document]]:
    read = {}
    for path in paths:
        with suppress(InputError):
            documents = (own := replace(reader, skipped={})).path(path)
            read[path] = [] if own.skipped else documents
    return read


def count_texts(folder: Path) -> int:
    """By their names, without reading them."""
    return sum(path.suffix.lower() in TEXT_SUFFIXES | DOCUMENT_SUFFIXES for path in walk(folder, {}))


def is_output(path: Path) -> bool:
    """A shell makes the file for a result before the result is there."""
    if path.suffix.lower() == ".json":
        with suppress(InputError):
            return not (data := read_bytes(path)) or b'"samehand_version"' in data
    return product_kind(path) is not None
