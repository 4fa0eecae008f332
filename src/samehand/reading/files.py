"""Bytes and plain text from files, within stated limits."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import charset_normalizer

from samehand.core.errors import InputError

MAX_FILE_BYTES = 100 * 2**20
# Without this short list the detector misreads Spanish and Dutch.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1253", "cp1251"]


@contextmanager
def reading_from(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file or folder. Check the name and the path.") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path and its rights.") from error


def read_bytes(path: Path) -> bytes:
    with reading_from(path), path.open("rb") as file:
        size = path.stat().st_size
        # A pipe or a device has no size, so it is read up to the limit.
        return within_limit(b"" if size > MAX_FILE_BYTES else file.read(size or MAX_FILE_BYTES + 1), path, size)


def within_limit(data: bytes, name: object, size: int = 0) -> bytes:
    if max(size, len(data)) > MAX_FILE_BYTES:
        raise InputError(f"{name}: is larger than the limit of {MAX_FILE_BYTES >> 20} MB. Split it up.")
    return data


def decode(data: bytes, name: object, encoding: str | None = None) -> str:
    try:
        text = data.decode(encoding) if encoding else _likeliest_text(data)
    except LookupError as error:
        raise InputError(f"{name}: unknown encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from error
    except UnicodeError as error:
        raise InputError(f"{name}: is not valid {encoding}. Give another --encoding, or none.") from error
    if text is None or "\x00" in text:
        raise InputError(
            f"{name}: is a binary file, or text in an unusual encoding. Save it as UTF-8 text, or give --encoding."
        )
    return text.removeprefix("\ufeff")


def _likeliest_text(data: bytes) -> str | None:
    # The library finds emoji messy, and would rather read them as Cyrillic, so its UTF-8 reading ranks first.
    matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    best = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    return None if best is None else str(best)


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), path, encoding)


def parse_json(text: str | bytes) -> Any:
    """The value, or None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
