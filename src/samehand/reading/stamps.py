"""Tells quickly whether the files of a corpus are still those that were read."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from samehand.reading.documents import is_output
from samehand.reading.files import file_digest, reading_from
from samehand.reading.folders import MAX_FOLDER_DEPTH, is_clutter


@dataclass
class Stamps:
    root: str = ""
    """The corpus's folder or file. Empty if it was given in memory."""
    files: Any = field(default_factory=dict)
    """The size, time and digest of each file, by its path from the root."""
    saved_in: str = ""

    @classmethod
    def of(cls, root: Path) -> Self:
        stamps = cls(os.path.abspath(root))  # noqa: PTH100
        stamps.add(stamps._place(name) for name in stamps._listed())
        return stamps

    def add(self, paths: Iterable[Path]) -> None:
        """Such as those that a table lists. A name that is no file, as inside a zip, is passed over."""
        for path in paths:
            with suppress(OSError, ValueError):
                if (name := os.path.relpath(path, self.root)) not in self.files and not is_output(path):
                    found = path.stat()
                    self.files[name] = [found.st_size, found.st_mtime_ns, file_digest(path)]

    def follow(self, folder: Path) -> None:
        """If the corpus was moved or copied together with the file in ``folder`` that describes it."""
        with suppress(ValueError):
            moved = os.path.abspath(folder / os.path.relpath(self.root, self.saved_in))  # noqa: PTH100
            self.root = moved if Path(moved).exists() else self.root

    @property
    def is_gone(self) -> bool:
        return bool(self.root) and not Path(self.root).exists()

    def changes(self) -> dict[str, str]:
        """Each file that is changed, missing or new."""
        if not self.root or self.is_gone:
            return {}
        with reading_from(Path(self.root)):
            found = {name: change for name, stamp in self.files.items() if (change := self._change(name, *stamp))}
            found |= {n: "new" for n in self._listed() if n not in self.files and not is_output(self._place(n))}
        return {str(self._place(name)): change for name, change in found.items()}

    def _change(self, name: str, size: int, time: int, digest: str) -> str:
        try:
            # Thousands of Path objects would take longer than the rest of a search.
            found = os.stat(os.path.normpath(f"{self.root}/{name}"))  # noqa: PTH116
        except FileNotFoundError:
            return "missing"
        same = found.st_size == size and (found.st_mtime_ns == time or file_digest(self._place(name)) == digest)
        return "" if same else "changed"

    def _place(self, name: str) -> Path:
        return Path(os.path.normpath(f"{self.root}/{name}"))

    def _listed(self) -> Iterator[str]:
        return _below(self.root, "", MAX_FOLDER_DEPTH, set()) if Path(self.root).is_dir() else iter(["."])


def _below(folder: str, prefix: str, depth: int, links: set[str]) -> Iterator[str]:
    with os.scandir(folder) as entries:
        found = [entry for entry in entries if not is_clutter(entry.name)]
    for entry in found:
        if entry.is_file():
            yield prefix + entry.name
        elif entry.is_dir() and depth:
            if entry.is_symlink():
                if (real := os.path.realpath(entry)) in links or os.path.realpath(folder).startswith(real):
                    continue
                links.add(real)
            yield from _below(entry.path, prefix + entry.name + os.sep, depth - 1, links)
