"""Writing files so that no input is replaced, and a failed run leaves the earlier output whole."""

import os
import re
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from samehand.core.errors import InputError

# Every table of results has one of these columns. It is never read as texts, even when a spreadsheet saved it again.
MATRIX_CORNER = "explored_text"
RESULT_COLUMNS = ("log10_lr", "lies_with", "preferred_by", "listed_habit", "character_offset", MATRIX_CORNER)
# How each kind of file that samehand writes begins. Having been read does not save one from a newer of its kind.
_PRODUCTS = {
    "report": rb'\s*<!doctype html>\s*<html lang="[\w-]+">\s*<head>\s*(<meta [^>]*>\s*)*'
    rb"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
    "results": rb'(\xef\xbb\xbf)?("\w+",)*"(%b)"' % "|".join(RESULT_COLUMNS).encode(),
    "tree": rb"\({512}|\(+('[^'\n]*'|[^\s(),:;']+)(:[\d.e+-]+)?,\S",
    "figure": rb'<svg xmlns="[^"]*" [^>]*role="img" font-family="[^"]*"><title>',
    "model": rb"(?s)PK\x03\x04.{26}manifest\.json",
    "search": rb'\{"signature": ',
    "answers": rb'\S+ \d[.e][\de-]+\r?\n|\{"id": "[^\n]*", "value": ',
}
_HEAD_BYTES = 1024
STATEMENT_MARK = "samehand statement"
# For the whole process, since in Python one call reads a corpus and a later one saves its model.
_inputs: set[tuple[int, ...]] = set()


def _identity(file: Path | int) -> tuple[int, ...]:
    """The same through every link and spelling. Size and time tell it from a later file with the same number."""
    status = os.stat(file)  # noqa: PTH116
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def note_input(file: Path | int) -> None:
    """From now on, no output may replace the file with this path or descriptor."""
    with suppress(OSError, ValueError):
        _inputs.add(_identity(file))


def forget_inputs() -> None:
    _inputs.clear()


def product_kind(path: Path) -> str | None:
    """Which of samehand's own kinds of file this is, if any."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(_HEAD_BYTES)
            return next((kind for kind, start in _PRODUCTS.items() if re.match(start, head)), None)
    return None


def spare_word_file(path: Path) -> None:
    """A statement replaces only one that no one has edited. Word and LibreOffice add app.xml when they save."""
    import zipfile

    if not path.is_file():
        return
    with suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as package:
        if "docProps/app.xml" not in package.namelist():
            with package.open("docProps/core.xml") as properties:
                if STATEMENT_MARK.encode() in properties.read(8 * _HEAD_BYTES):
                    _inputs.discard(_identity(path))
                    return
    raise InputError(f"{path}: is another document, or a statement that was edited. Choose another name, or delete it.")


def _spare_input(path: Path, draft: Path | None = None) -> None:
    if path.is_file() and _identity(path) in _inputs:
        kind = product_kind(path)
        if kind is None or (draft and product_kind(draft) != kind):
            raise InputError(f"{path}: is one of the inputs, which the output would overwrite. Choose another name.")


def put_in_place(draft: Path, path: Path) -> None:
    """Every output gets its name here."""
    _spare_input(path, draft)
    draft.replace(path)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Make the folder for ``path``, and turn the system's refusals into one clear message."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}). Choose another place.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft file that takes the place of ``path`` only if the block succeeds."""
    draft = path.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        with writing_to(path):
            yield draft
            put_in_place(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding=encoding, errors="backslashreplace", newline="")


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def require_writable(path: Path) -> None:
    """Fail before long work, not after it."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Give the name of a file.")
    with writing_to(path), tempfile.TemporaryFile(dir=path.parent):
        _spare_input(path)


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
