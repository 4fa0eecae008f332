"""Recognises a corpus by its content."""

from dataclasses import replace
from pathlib import Path

from samehand.core.errors import InputError
from samehand.core.problems import Corpus
from samehand.reading.documents import ReadOptions, read_folder
from samehand.reading.folders import entries
from samehand.reading.pairs import PAIRS_FILE, PairsFile
from samehand.reading.pan import is_pan_folder, read_pan


def read_corpus(path: Path, options: ReadOptions) -> Corpus:
    pairs = path if path.is_file() and path.suffix == ".jsonl" else entries(path).get(PAIRS_FILE)
    if pairs:
        return Corpus(str(path), "PAN pairs", problems=PairsFile(pairs))
    if is_pan_folder(path):
        return read_pan(path, options.encoding)
    corpus = Corpus(str(path), "one folder an author")
    documents = []
    for document in read_folder(path, options, corpus.skipped):
        author, *rest = Path(document.name).relative_to(path).parts
        if rest:
            documents.append(replace(document, author=author))
        else:
            corpus.skipped[document.name] = "lies outside the authors' folders"
    if not documents:
        raise InputError(f"{path}: is not a corpus. Give a PAN folder, or one folder for each author.")
    corpus.documents = documents
    return corpus
