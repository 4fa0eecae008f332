"""Bytes and plain text from files, within stated limits."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from samehand.core.errors import InputError
from samehand.core.spelling import option

MAX_FILE_BYTES = 100 * 2**20
MOST_CHARACTERS = 20_000_000
"""Of one text, and of one side of a case."""
_CODE_PAGES = {1200: "utf-16-le", 10000: "macintosh", 10007: "x-mac-cyrillic", 20127: "ascii", 20866: "koi8-r"}
_CODE_PAGES |= {21866: "koi8-u", 50220: "iso-2022-jp", 51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030"}


@contextmanager
def reading_from(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file or folder. Check the name and the path.") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path and its rights.") from error


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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
    """Without an ``encoding``, the one that a byte-order mark or HTML declares, or else the likeliest."""
    try:
        text = decode_as(data, encoding) if encoding else _likeliest_text(data)
    except UnicodeError as error:
        raise InputError(f"{name}: is not valid {encoding}. Give another {option('--encoding')}, or none.") from error
    except (LookupError, ValueError) as error:
        raise InputError(f"{name}: unknown encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from error
    if text is None or "\x00" in text:
        raise InputError(
            f"{name}: is a binary file, or text in an unusual encoding. Save it as UTF-8 text, or "
            f"{option('--encoding', 'give')}."
        )
    return text.removeprefix("\ufeff")


def decode_as(data: bytes, label: str, errors: str = "strict") -> str:
    """A label means what it does to a browser (WHATWG), so iso-8859-1 is Windows-1252. Python's names serve too."""
    import webencodings

    known = webencodings.lookup(label)
    if known is None or known.name == "replacement":
        return data.decode(label, errors)
    return str(webencodings.decode(data, known, errors)[0])


def code_page(number: int) -> str:
    """The label of a Windows code page, as RTF and Outlook give them."""
    return _CODE_PAGES.get(number, f"iso-8859-{number - 28590}" if 28590 < number < 28606 else f"cp{number}")


def _likeliest_text(data: bytes) -> str | None:
    import chardet

    # Among DOS and mainframe code pages too, a lone É can be taken for Arabic. Mac Latin 2 takes ’ for í.
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO | chardet.EncodingEra.LEGACY_MAC
    # All of it is examined, since the first accent may come late.
    found = chardet.detect(
        data,
        encoding_era=eras,
        exclude_encodings=["mac-latin2"],
        max_bytes=len(data) + 1,
        prefer_superset=True,
        compat_names=False,
    )
    return data.decode(found["encoding"], errors="replace") if found["encoding"] else None


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), path, encoding)


def parse_json(text: str | bytes) -> Any:
    """The value, or None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
