"""Writing files so that only samehand's own are replaced, and a failed run leaves the earlier output whole."""

import os
import re
import shutil
import uuid
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from samehand.core.errors import InputError

# Every table of results has one of these columns. It is never read as texts, even when a spreadsheet saved it again.
MATRIX_CORNER, VECTOR_CORNER = "explored_text", "embedded_text"
RESULT_COLUMNS = (
    "log10_lr",
    "lies_with",
    "preferred_by",
    "listed_habit",
    "character_offset",
    MATRIX_CORNER,
    VECTOR_CORNER,
)
STATEMENT_MARK = "samehand statement"
# How each kind of file that samehand writes begins. A table that a spreadsheet saved again no longer does.
_PRODUCTS = {
    "report": rb'\s*<!doctype html>\s*<html lang="[\w-]+">\s*<head>\s*(<meta [^>]*>\s*)*'
    rb"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
    "results": rb'\xef\xbb\xbf("\w+",)*"(%b)"' % "|".join(RESULT_COLUMNS).encode(),
    "matrix": rb'"%b"' % MATRIX_CORNER.encode(),
    "authors": rb'\xef\xbb\xbf"author","path","text","doubt","checksum ',
    "figure": rb'<svg xmlns="[^"]*" [^>]*role="img" font-family="[^"]*"><title>',
    "model": rb"(?s)PK\x03\x04.{26}manifest\.json",
    "vectors": rb"(?s)PK\x03\x04.{26}samehand_version\.npy",
    "prepared": rb"(?s)PK\x03\x04.{26}samehand_corpus\.npy",
    "class": rb'(\xef\xbb\xbf)?\{\s*"format": "samehand class"',
    "search": rb'\{"signature": ',
    "configuration": rb'\{\n  "token 1-grams": ',
    "signature": rb"[0-9a-f]{64}\Z",
    "folds": rb'\{"fold": 0, "train": ',
    "answers": rb'\S+ \d[.e][\de-]+\r?\n|\{"id": "[^\n]*", "value": ',
}
# Other programs write files just like these, so they count as samehand's only beside the rest of their export.
_EXPORTED_WITH = dict.fromkeys(["pairs.jsonl", "truth.jsonl"], "folds.jsonl")
_EXPORTED_WITH |= dict.fromkeys(["dendrogram.nwk", "consensus.nwk"], "distances.csv")
_HEAD_BYTES = 1024


def product_kind(path: Path) -> str | None:
    """Which of samehand's own kinds of file this is, if any."""
    if path.name in _EXPORTED_WITH:
        return product_kind(path.with_name(_EXPORTED_WITH[path.name]))
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(_HEAD_BYTES)
            kind = next((kind for kind, start in _PRODUCTS.items() if re.match(start, head)), None)
            if kind == "authors":
                header, _, rows = path.read_bytes().partition(b"\r\n")
                return kind if header.endswith(f'{checksum(rows)}"'.encode()) else None
            return kind or ("statement" if head.startswith(b"PK") and _is_unedited_statement(path) else None)
    return None


def checksum(rows: bytes) -> str:
    """A list of authors is there to be corrected, so its header shows whether it has been."""
    return f"checksum {zlib.crc32(rows):08x}"


def _is_unedited_statement(path: Path) -> bool:
    """Word and LibreOffice add app.xml when they save."""
    import zipfile

    with suppress(KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as package:
        if "docProps/app.xml" not in package.namelist():
            with package.open("docProps/core.xml") as properties:
                return STATEMENT_MARK.encode() in properties.read(8 * _HEAD_BYTES)
    return False


def _spare(path: Path, draft: Path | None = None) -> None:
    """A file gives way only to a newer one of its own kind."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    kind = product_kind(path)
    if kind is None or (draft and path.name not in _EXPORTED_WITH and product_kind(draft) != kind):
        raise InputError(
            f"{path}: is another document, or was edited since samehand wrote it, and this would overwrite it. "
            "Choose another name, or delete it."
        )


def require_writable(*paths: Path) -> None:
    """Fail before long work, not after it. Nothing is made."""
    taken = set()
    for path in paths:
        place = Path(os.path.realpath(path))
        # Windows and macOS ignore letter case in names.
        if (name := str(place).casefold()) in taken:
            raise InputError(f"{path}: is given for two outputs. Give each a file of its own.")
        taken.add(name)
        with _refusals(path):
            if place.is_dir():
                raise InputError(f"{path}: is a folder. Give the name of a file.")
            folder = next(folder for folder in place.parents if folder.exists())
            if not folder.is_dir():
                raise InputError(f"{path}: cannot be written, since {folder.name} is a file. Choose another place.")
            if not all(os.access(each, os.W_OK) for each in (folder, place) if each.exists()):
                raise InputError(f"{path}: cannot be written (Permission denied). Choose another place.")
            _spare(path if path.exists() else place)


@contextmanager
def _refusals(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}). Choose another place.") from error


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Make the folder for ``path``, and turn the system's refusals into one clear message."""
    with _refusals(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        yield


@contextmanager
def _draft_for(path: Path) -> Iterator[Path]:
    """Beside the file that a link leads to, and as private as that file from the start."""
    place = Path(os.path.realpath(path))
    draft = place.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with writing_to(path):
            draft.touch()
            if place.exists():
                shutil.copymode(place, draft)
            yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def replacing(*paths: Path) -> Iterator[Sequence[Path]]:
    """Drafts that take the places of ``paths`` only if the block succeeds: all of them, or none."""
    require_writable(*paths)
    with ExitStack() as stack:
        drafts = [stack.enter_context(_draft_for(path)) for path in paths]
        yield drafts
        for draft, path in zip(drafts, paths, strict=True):
            _spare(path, draft)
        for draft, path in zip(drafts, paths, strict=True):
            draft.replace(os.path.realpath(path))


def write_files(contents: Mapping[Path, str | bytes | Iterable[str]]) -> None:
    """Text, bytes or lines for each file."""
    with replacing(*contents) as drafts:
        for draft, content in zip(drafts, contents.values(), strict=True):
            if isinstance(content, bytes):
                draft.write_bytes(content)
            else:
                with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
                    file.writelines([content] if isinstance(content, str) else content)


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Refuse a second run into ``folder``. The system frees the lock when a run is killed."""
    from filelock import FileLock, Timeout

    path = folder / ".samehand.lock"
    lock = FileLock(path, blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(f"{folder}: another run is writing here. Wait for it, or choose another folder.") from error
    try:
        yield
    finally:
        # Before the release, or it could be the next run's lock. Windows refuses, and there the release removes it.
        with suppress(OSError):
            path.unlink()
        lock.release()
