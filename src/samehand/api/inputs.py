"""Reading, for callers."""

from collections.abc import Sequence
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Protocol

from samehand.core.errors import InputError
from samehand.core.problems import Corpus, Document, Problem
from samehand.models.builtin import model_at
from samehand.models.trained import Trained
from samehand.reading import corpus as corpora
from samehand.reading.documents import Reader
from samehand.reading.messages import Period
from samehand.reading.sides import Choice, Side
from samehand.text.language import language_code

Location = str | PathLike[str]
CorpusLike = Corpus | Location | Sequence[Problem]


class ModelLike(Protocol):
    """A ``Model``, for the modules that it imports."""

    @property
    def trained(self) -> Trained: ...


def read_corpus(path: Location, *, encoding: str | None = None, keep_all: bool = False) -> Corpus:
    """Read a corpus, whose form is recognised by its content.

    Parameters
    ----------
    path : path
        A PAN corpus, or a folder, zip or table of texts by author.
    encoding : str, optional
        The encoding of text files. Default: detected.
    keep_all : bool, default False
        Keep quotations, references, page headers and the like.

    Returns
    -------
    Corpus
        With ``problems`` or ``documents``, according to the form.

    Examples
    --------
    >>> sorted(samehand.read_corpus("authors").by_author())
    ['ann', 'bob']
    """
    return corpora.read_corpus(Path(path), Reader(encoding, keep_all))


def read_texts(
    side: Side,
    *,
    encoding: str | None = None,
    keep_all: bool = False,
    author: str | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
) -> list[Document]:
    """The author's own words in a text, file or folder.

    Parameters
    ----------
    side : str, Path, Document or a list of these
        A str is text, and a Path is a file or folder.
    encoding : str, optional
        The encoding of text files. Default: detected.
    keep_all : bool, default False
        Keep quotations, references, page headers and the like.
    author : str, optional
        The speaker to take from a chat, mail or a table of messages.
    since, until : date or str, optional
        The first and last day of the mail and chat messages to take, as in "2024-03-31".

    Returns
    -------
    list of Document
        The texts as they would be analysed.

    Examples
    --------
    >>> len(samehand.read_texts(Path("known")))
    3
    """
    return Choice(author, period=Period.of(since, until)).only(side, Reader(encoding, keep_all))


def as_corpus(corpus: CorpusLike, reader: Reader | None = None) -> Corpus:
    if isinstance(corpus, str | PathLike):
        return corpora.read_corpus(Path(corpus), reader or Reader())
    return corpus if isinstance(corpus, Corpus) else Corpus("the given problems", "list", problems=corpus)


def as_language(language: str | None) -> str | None:
    return language_code(language) if language else None


def as_trained(model: ModelLike | Location | None, language: str | None) -> Trained | None:
    if model is None:
        return None
    trained = model_at(model) if isinstance(model, str | PathLike) else model.trained
    if as_language(language) not in (None, trained.language):
        raise InputError(f"{trained.card.name}: is a model for {trained.language}, not {language}. Drop --language.")
    return trained
