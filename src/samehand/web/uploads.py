"""What a request may send, and reading it."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from pydantic import BaseModel, ConfigDict

from samehand.core.errors import InputError
from samehand.core.problems import Corpus, Document
from samehand.reading.archives import Unpacked, is_archive
from samehand.reading.corpus import read_corpus
from samehand.reading.documents import Reader
from samehand.reading.folders import MAX_FOLDER_DEPTH
from samehand.reading.sides import read_side
from samehand.reading.tables import TABLE_SUFFIXES

MAX_FILES = 5000


class Upload(BaseModel):
    """A file, given as ``text`` or as ``base64``. Its name may include folders."""

    model_config = ConfigDict(extra="forbid")

    name: str
    text: str | None = None
    base64: str = ""


Uploads = str | Upload | list[str | Upload]


def read_uploaded_side(items: Uploads, role: str, reader: Reader, speaker: str | None) -> list[Document]:
    with _on_disk(items, role, reader) as (folder, paths, confined):
        return folder.renamed(read_side(paths, role, confined, speaker))


def read_uploaded_corpus(items: Uploads, role: str, reader: Reader) -> Corpus:
    """One zip or table is the corpus. Otherwise the files together are."""
    with _on_disk(items, role, reader) as (folder, paths, confined):
        if not paths:
            raise InputError(f"No {role} texts were given.")
        whole = len(paths) == 1 and (is_archive(paths[0]) or paths[0].suffix.lower() in TABLE_SUFFIXES)
        corpus = read_corpus(paths[0] if whole else folder.folder, confined)
        return folder.renamed_corpus(replace(corpus, problems=list(corpus.problems)))


@contextmanager
def _on_disk(items: Uploads, role: str, reader: Reader) -> Iterator[tuple[Unpacked, list[Path], Reader]]:
    """The files in a private folder that lasts only while they are read."""
    listed = items if isinstance(items, list) else [items]
    if len(listed) > MAX_FILES:
        raise InputError(f"More than {MAX_FILES:,} {role} files were sent. Use the command line for so many.")
    folder = Unpacked(Path(role), TemporaryDirectory(prefix="samehand-"))
    with folder.temporary, folder.naming(reader.skipped):
        files = [
            Upload(name=f"pasted text {at}.txt", text=x) if isinstance(x, str) else x for at, x in enumerate(listed, 1)
        ]
        yield folder, [_write(file, folder.folder) for file in files], replace(reader, within=folder.folder)


def _write(upload: Upload, folder: Path) -> Path:
    place = PureWindowsPath(upload.name)
    parts = [part for part in place.parts if part not in ("..", place.anchor)][-MAX_FOLDER_DEPTH:]
    path = wanted = folder.joinpath(*parts or ["unnamed"])
    try:
        data = (
            base64.b64decode(upload.base64, validate=True)
            if upload.text is None
            else upload.text.encode("utf-8-sig", "replace")
        )
        copy = 1
        while path.exists():
            path = wanted.with_stem(f"{wanted.stem} ({(copy := copy + 1)})")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except (OSError, ValueError) as error:
        raise InputError(
            f"{upload.name[:200]}: has a name that cannot be used, or is not valid base64. Rename it."
        ) from error
    return path
