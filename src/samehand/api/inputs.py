"""Reading, for callers."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from samehand.core.problems import Corpus, Document, Problem
from samehand.reading import corpus as corpora
from samehand.reading.documents import Reader
from samehand.reading.sides import Side, read_side
from samehand.text.language import language_code

Location = str | PathLike[str]
CorpusLike = Corpus | Location | Sequence[Problem]


def read_corpus(path: Location, *, encoding: str | None = None, keep_all: bool = False) -> Corpus:
    """Read a corpus in any of the forms that samehand recognises."""
    return corpora.read_corpus(Path(path), Reader(encoding, keep_all))


def read_texts(
    side: Side, *, encoding: str | None = None, keep_all: bool = False, author: str | None = None
) -> list[Document]:
    """The author's own words in a text, file or folder. ``author`` chooses a speaker in a chat or table."""
    return read_side(side, "given", Reader(encoding, keep_all), author)


def as_corpus(corpus: CorpusLike, reader: Reader | None = None) -> Corpus:
    if isinstance(corpus, str | PathLike):
        return corpora.read_corpus(Path(corpus), reader or Reader())
    return corpus if isinstance(corpus, Corpus) else Corpus("the given problems", "list", problems=corpus)


def as_language(language: str | None) -> str | None:
    return language_code(language) if language else None
