"""Writing files so that a failed run leaves the earlier one whole."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from samehand.core.errors import InputError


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
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding=encoding, errors="backslashreplace", newline="")


def require_writable(path: Path) -> None:
    """Fail before long work, not after it."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Give the name of a file.")
    with writing_to(path), tempfile.TemporaryFile(dir=path.parent):
        pass
