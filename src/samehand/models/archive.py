"""The model file: a zip archive of one JSON manifest and plain numeric arrays."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.core.output import replacing
from samehand.reading.files import reading_from

FORMAT = "samehand"
FORMAT_VERSION = 4
MAX_UNPACKED_BYTES = 2**30
_MANIFEST = "manifest.json"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)


class UnsupportedModelError(InputError):
    """A model file that may be whole, but that this samehand will not open."""


def write_archive(path: Path, manifest: dict[str, Any], arrays: list[Array]) -> None:
    """The same model always gives the same bytes."""
    header = {"format": FORMAT, "format_version": FORMAT_VERSION, "arrays": len(arrays)}
    members = {_MANIFEST: json.dumps(header | manifest, indent=1, allow_nan=False).encode()}
    for number, array in enumerate(arrays):
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        members[f"arrays/{number}.npy"] = buffer.getvalue()
    with replacing(path) as (draft,), zipfile.ZipFile(draft, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except UnsupportedModelError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"{path}: is damaged, or is not a samehand model ({error}). Copy it again, or train it again."
        ) from error


def read_archive(path: Path) -> tuple[dict[str, Any], list[Array]]:
    with (
        reading_from(path),
        path.open("rb") as file,
        reporting_damage(path),
        zipfile.ZipFile(file) as archive,
    ):
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UnsupportedModelError(
                f"{path}: unpacks to more than a model's limit of {MAX_UNPACKED_BYTES >> 30} GB."
            )
        manifest = json.loads(archive.read(_MANIFEST))
        if manifest["format"] != FORMAT:
            raise ValueError("another format")
        require_known_version(path, "file format", manifest["format_version"], FORMAT_VERSION)
        members = [archive.getinfo(f"arrays/{number}.npy") for number in range(manifest["arrays"])]
        # One array is most of the work, and the rest are unpacked beside it.
        with ThreadPoolExecutor(2) as threads:
            largest_first = sorted(members, key=lambda member: -member.file_size)
            contents = dict(zip(largest_first, threads.map(archive.read, largest_first), strict=True))
        return manifest, [_array(contents[member]) for member in members]


def require_known_version(path: Path, what: str, version: int, newest: int) -> None:
    if version > newest:
        raise UnsupportedModelError(
            f"{path}: was saved by a newer samehand ({what} version {version}, and this one reads up to "
            f"{newest}). Upgrade samehand to open it."
        )
    if version < 1:
        raise ValueError(f"{what} version {version}")


def _array(content: bytes) -> Array:
    """A view of the stored bytes, so that a header cannot ask for memory that the file does not fill."""
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, fortran, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype.kind not in "biuf":
        raise ValueError("an array is not numeric")
    array = np.frombuffer(content, dtype, math.prod(shape), stream.tell())
    return array.reshape(shape, order="F" if fortran else "C")
