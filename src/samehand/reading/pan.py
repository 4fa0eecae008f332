"""PAN 2013-15 corpora: a folder for each problem."""

from pathlib import Path

from samehand.core.errors import InputError, about
from samehand.core.problems import Corpus, Problem
from samehand.core.progress import track
from samehand.reading.answers import read_truth
from samehand.reading.files import parse_json, read_text
from samehand.reading.folders import entries
from samehand.reading.pan_names import find_truth
from samehand.text.language import language_code

_QUESTIONED = "unknown.txt"


def is_pan_folder(folder: Path) -> bool:
    return any(_QUESTIONED in entries(path) for path in entries(folder).values() if path.is_dir())


def read_pan(folder: Path, encoding: str | None) -> Corpus:
    truth_file, language = find_truth(folder), _stated_language(folder)
    truth = read_truth(truth_file) if truth_file else {}
    corpus = Corpus(str(folder), "PAN folder")
    problems = []
    folders = [path for path in entries(folder).values() if path.is_dir()]
    for path in track(folders, "Reading", len(folders)):
        files = entries(path)
        known = [file for name, file in files.items() if name.startswith("known")]
        if not known and _QUESTIONED not in files:
            corpus.skipped[str(path)] = "a folder that holds no problem"
            continue
        if not known or _QUESTIONED not in files:
            raise InputError(f"{path}: a problem needs both unknown.txt and known01.txt. Add the missing one.")
        texts = [_read(file, encoding) for file in (files[_QUESTIONED], *known)]
        problems.append(Problem(texts[0], texts[1:], truth.get(path.name), path.name, language))
    corpus.problems = problems
    return corpus


def _read(path: Path, encoding: str | None) -> str:
    text = read_text(path, encoding)
    if not text.strip():
        raise InputError(f"{path}: is empty. Restore its text, or remove the problem.")
    return text


def _stated_language(folder: Path) -> str | None:
    if (path := entries(folder).get("contents.json")) is None:
        return None
    contents = parse_json(read_text(path))
    if not isinstance(contents, dict):
        raise InputError(f"{path}: is not a JSON object. Repair it, or remove it to have the language detected.")
    with about(path):
        return language_code(str(contents["language"])) if contents.get("language") else None
