"""The zip that holds a Word, OpenDocument or EPUB file."""

import io
import posixpath
import zipfile
from typing import Any
from urllib.parse import unquote

from samehand.core.errors import InputError
from samehand.reading.formats.markup import parse_xml
from samehand.reading.formats.unread import ENCRYPTED

# A parsed tree takes about ten times its file's size. A 500,000-word novel has 5 to 30 MB of markup.
MAX_MARKUP_BYTES = 100 * 2**20
MAX_EMBEDDING = 3


class Package:
    """Names ignore case. A package inside another draws on the outermost one's limit."""

    def __init__(self, data: bytes, outer: "Package | None" = None) -> None:
        self._outermost: Package = outer._outermost if outer else self
        self._depth: int = outer._depth + 1 if outer else 0
        if self._depth > MAX_EMBEDDING:
            raise InputError(f"has documents nested more than {MAX_EMBEDDING} levels deep. Save it as plain text.")
        self._unpacked = 0
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._members = {unquote(m.filename).replace("\\", "/").lower(): m for m in self._zip.infolist()}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def read(self, name: str) -> bytes:
        member = self._members[name.lower()]
        if member.flag_bits & 1:
            raise InputError(ENCRYPTED)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("These formats allow no other compression.")
        self._outermost._unpacked += member.file_size
        if self._outermost._unpacked > MAX_MARKUP_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_MARKUP_BYTES >> 20} MB. Save it as plain text.")
        with self._zip.open(member) as file:
            return file.read(member.file_size)

    def xml(self, name: str) -> Any:
        """A part's root, which is empty if the part is missing."""
        return parse_xml(self.read(name) if name in self else b"<missing/>")


def linked_name(source: str, target: str) -> str:
    """The part that a link in ``source`` points to."""
    path = unquote(target.partition("#")[0]).replace("\\", "/")
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), path)).lstrip("/").lower()


def attribute(element: Any, name: str, default: str = "") -> str:
    """In any namespace, since Strict Open XML has its own."""
    items = () if element is None else element.items()
    return next((str(value) for key, value in items if key.rpartition("}")[2] == name), default)
