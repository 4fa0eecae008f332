"""Files and folders to documents."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from samehand.core.errors import InputError
from samehand.core.problems import Document
from samehand.core.progress import track
from samehand.reading.files import decode, read_bytes
from samehand.reading.folders import walk


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None


def read_file(path: Path, options: ReadOptions) -> list[Document]:
    data = read_bytes(path)
    text = decode(data, path, options.encoding)
    if not text.strip():
        raise InputError(f"{path}: is empty. Leave it out, or use the file that has the text.")
    return [Document(text, str(path), sha256=sha256(data).hexdigest())]


def read_folder(folder: Path, options: ReadOptions, skipped: dict[str, str]) -> list[Document]:
    """Every readable file below ``folder``. The others go into ``skipped`` with their reasons."""
    documents, paths, failures = [], walk(folder, skipped), []
    for path in track(paths, "Reading", len(paths)):
        try:
            documents += read_file(path, options)
        except InputError as error:
            skipped[str(path)] = str(error).removeprefix(f"{path}: ")
            failures.append(f" {error}")
    if not documents:
        advice = failures[0] if failures else " The folder is empty: put the texts in it."
        raise InputError(f"{folder}: holds no readable text.{advice}")
    return documents
