"""Lists the files in a folder, as users' folders really are."""

from pathlib import Path

from samehand.core.errors import InputError
from samehand.core.names import natural_order
from samehand.reading.files import reading_from

MAX_FOLDER_DEPTH = 32
CLUTTER = "a hidden or temporary file"
OWN_OUTPUT = "is one of samehand's own reports or results, and nobody's writing."
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}


def is_clutter(name: str) -> bool:
    """Hidden files, lock files and backups, which systems and editors leave behind."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _CLUTTER


def entries(folder: Path) -> dict[str, Path]:
    """A folder's content by lower-case name, without clutter."""
    with reading_from(folder):
        return {path.name.lower(): path for path in sorted(folder.iterdir()) if not is_clutter(path.name)}


def walk(folder: Path, skipped: dict[str, str]) -> list[Path]:
    """Every file below ``folder``, once. What is passed over goes into ``skipped`` with its reason."""
    files: list[Path] = []
    seen = {folder.resolve()}

    def enter(parent: Path, depth: int) -> None:
        if depth > MAX_FOLDER_DEPTH:
            raise InputError(f"{folder}: has folders nested over {MAX_FOLDER_DEPTH} deep. Flatten it.")
        with reading_from(parent):
            children = sorted(parent.iterdir(), key=lambda path: (natural_order(path.name), path.name))
        for path in children:
            if is_clutter(path.name):
                skipped[str(path)] = CLUTTER
            elif path.is_file():
                files.append(path)
            elif not path.is_dir():
                skipped[str(path)] = "a broken link, or not a regular file"
            elif (real := path.resolve()) in seen or (path.is_symlink() and _overlaps(real, folder.resolve())):
                skipped[str(path)] = "a link to a folder that is already being read"
            else:
                seen.add(real)
                enter(path, depth + 1)

    enter(folder, 1)
    return files


def _overlaps(first: Path, second: Path) -> bool:
    return first.is_relative_to(second) or second.is_relative_to(first)
