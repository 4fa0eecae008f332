"""Zip archives, unpacked into a temporary folder and nowhere else."""

import lzma
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from samehand.core.errors import InputError
from samehand.core.problems import Corpus, Document
from samehand.reading.files import reading_from
from samehand.reading.folders import MAX_FOLDER_DEPTH

MAX_UNPACKED_BYTES = 2**30
MAX_MEMBERS = 100_000
_UTF8_NAME = 0x800
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, LookupError, OSError, RuntimeError, ValueError)


@dataclass
class Allowance:
    """What an archive and the archives inside it may still unpack, together."""

    size: int = MAX_UNPACKED_BYTES
    members: int = MAX_MEMBERS


@dataclass
class Unpacked:
    """The folder is removed when this object goes."""

    archive: Path
    temporary: TemporaryDirectory[str]

    @property
    def folder(self) -> Path:
        return Path(self.temporary.name)

    def shown(self, text: str) -> str:
        return text.replace(self.temporary.name, str(self.archive))

    def renamed(self, documents: list[Document]) -> list[Document]:
        return [replace(document, name=self.shown(document.name)) for document in documents]

    def renamed_corpus(self, corpus: Corpus) -> Corpus:
        return replace(
            corpus,
            source=self.shown(corpus.source),
            documents=self.renamed(list(corpus.documents)),
            skipped={self.shown(name): self.shown(reason) for name, reason in corpus.skipped.items()},
            skipped_authors={self.shown(name): author for name, author in corpus.skipped_authors.items()},
        )

    @contextmanager
    def naming(self, skipped: dict[str, str]) -> Iterator[None]:
        """Name files by their place in the archive, in errors and in ``skipped``."""
        try:
            yield
        except InputError as error:
            raise InputError(self.shown(str(error))) from error
        finally:
            for name in [name for name in skipped if self.temporary.name in name]:
                skipped[self.shown(name)] = self.shown(skipped.pop(name))


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not path.is_dir()


def unpack(path: Path, allowance: Allowance) -> Unpacked:
    with reading_from(path), path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                _check(archive.infolist(), allowance, path)
                unpacked = Unpacked(path, TemporaryDirectory(prefix="samehand-"))
                archive.extractall(unpacked.folder, archive.infolist())
                return unpacked
        except InputError:
            raise
        except ZIP_DAMAGE as error:
            raise InputError(f"{path}: cannot be unpacked ({error}). Download it again, or unpack it first.") from error


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 without saying so, and with its accents apart.
        with suppress(UnicodeError):
            name = unicodedata.normalize("NFC", name.encode("cp437").decode())
    # Some Windows programs write backslashes between folders.
    return name.replace("\\", "/")


def _check(members: list[zipfile.ZipInfo], allowance: Allowance, path: Path) -> None:
    size = sum(member.file_size for member in members)
    if size > allowance.size or len(members) > allowance.members:
        raise InputError(
            f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GB or {MAX_MEMBERS:,} files. "
            "Unpack it yourself, and give the folder."
        )
    allowance.size, allowance.members = allowance.size - size, allowance.members - len(members)
    names = set()
    for member in members:
        member.filename = _name_of(member)
        place = PureWindowsPath(member.filename)
        if member.flag_bits & 1:
            raise InputError(f"{path}: is encrypted. Unpack it with its password, and give the folder.")
        if place.anchor or ".." in place.parts or len(place.parts) > MAX_FOLDER_DEPTH:
            raise InputError(f"{path}: has a file that lies outside it or too deep in it ({place}). Pack it again.")
        if member.filename in names and not member.is_dir():
            raise InputError(f"{path}: has two files called {member.filename}. Pack it again.")
        names.add(member.filename)
