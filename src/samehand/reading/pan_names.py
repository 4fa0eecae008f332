"""Which files in a folder are PAN's pairs and truth, by the names that PAN publishes them under."""

import re
from pathlib import Path

from samehand.core.errors import InputError
from samehand.reading.folders import entries

_PAIRS_FILE = "pairs.jsonl"
_TRUTH_FILES = ("truth.txt", "truth.jsonl", "pairs-truth.jsonl", "truth.json")
_TRUTH_ENDING = "-truth.jsonl"
_PUBLISHED = re.compile(r"pan\d\d-authorship-verification-(training(-small|-large)?|test)")


def is_named_as_pairs(path: Path) -> bool:
    name = path.name.lower()
    return name == _PAIRS_FILE or (name.endswith(".jsonl") and bool(_PUBLISHED.fullmatch(path.stem.lower())))


def find_pairs(folder: Path) -> Path | None:
    present = _with_unpacked(folder)
    own = [path for path in present if path.name.lower() == _PAIRS_FILE and path.parent == folder]
    return _only(own or [path for path in present if is_named_as_pairs(path)], folder, "sets of pairs")


def find_truth(path: Path) -> Path | None:
    """The truth of a corpus folder, or of a file of pairs."""
    is_folder = path.is_dir()
    present = entries(path if is_folder else path.parent)
    names = _TRUTH_FILES if is_folder or path.name.lower() == _PAIRS_FILE else (truth_name(path).lower(), *_TRUTH_FILES)
    found = next((present[name] for name in names if name in present), None)
    if found or not is_folder:
        return found
    if pairs := find_pairs(path):
        return find_truth(pairs)
    return _only([each for each in _with_unpacked(path) if is_published_truth(each)], path, "truth files")


def truth_name(pairs: Path) -> str:
    return pairs.stem + _TRUTH_ENDING


def is_published_truth(path: Path) -> bool:
    name = path.name.lower()
    return name.endswith(_TRUTH_ENDING) and bool(_PUBLISHED.fullmatch(name.removesuffix(_TRUTH_ENDING)))


def _with_unpacked(folder: Path) -> list[Path]:
    """A folder's content, and that of the folders which PAN's zips unpack to."""
    present = entries(folder)
    unpacked = [path for name, path in present.items() if _PUBLISHED.fullmatch(name) and path.is_dir()]
    return [*present.values(), *(path for inner in unpacked for path in entries(inner).values())]


def _only(found: list[Path], folder: Path, what: str) -> Path | None:
    if len(found) > 1:
        choice = " or ".join(str(path.relative_to(folder)) for path in found)
        raise InputError(f"{folder}: holds {len(found)} {what}. Give the file that you mean: {choice}.")
    return next(iter(found), None)
