"""Reading, for callers."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

from samehand.core.errors import InputError
from samehand.core.notices import Notice
from samehand.core.output import product_kind
from samehand.core.problems import Corpus, Document, Problem
from samehand.core.spelling import first_few, option
from samehand.jobs.attribute.prepared import SUFFIX, PreparedCorpus
from samehand.methods.own_code import CodeLike
from samehand.models.builtin import model_at
from samehand.models.trained import Trained, load_model
from samehand.reading import corpus as corpora
from samehand.reading.authorship import UNLABELLED, reconcile
from samehand.reading.documents import Reader
from samehand.reading.memory import is_frame, is_series, listed, problems_in
from samehand.reading.messages import Period
from samehand.reading.pairs import PairsFile
from samehand.reading.sides import Choice, Side, read_held
from samehand.text.language import language_code

Location = str | PathLike[str]
CorpusLike = Corpus | PreparedCorpus | Location | Iterable[Any]
"""Problems or texts in a list, a mapping from author to texts, a Series or a DataFrame."""


class ModelLike(Protocol):
    """A ``Model``, for the modules that it imports."""

    @property
    def trained(self) -> Trained: ...


def read_corpus(path: CorpusLike, *, encoding: str | None = None, keep_all: bool = False) -> Corpus:
    """Read a corpus, whose form is recognised by its content.

    Parameters
    ----------
    path : path, DataFrame, Series, mapping or list
        A PAN corpus, a folder, zip or table of texts by author, or such texts in memory.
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
    return as_corpus(path, Reader(encoding, keep_all))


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


def as_corpus(corpus: CorpusLike, reader: Reader | None = None, what: str = "corpus") -> Corpus:
    if isinstance(corpus, Corpus):
        return corpus
    if prepared := as_prepared(corpus):
        return prepared.corpus()
    assert not isinstance(corpus, PreparedCorpus)
    if isinstance(corpus, str | PathLike):
        return corpora.read_corpus(Path(corpus), reader or Reader())
    if is_frame(corpus):
        if (problems := problems_in(corpus)) is not None:
            return Corpus("the given problems", "list", problems=problems)
    elif not isinstance(corpus, Mapping):
        # A file of pairs may be too large to list.
        items = corpus if isinstance(corpus, PairsFile) else listed(corpus, what)
        if isinstance(items, PairsFile) or all(isinstance(item, Problem) for item in items):
            return Corpus("the given problems", "list", problems=items)
        corpus = corpus if is_series(corpus) else items
    reader = replace(reader or Reader(), skipped={})
    documents = reconcile(read_held(corpus, what, reader))
    form = "table" if any(document.author for document in documents) else UNLABELLED
    return Corpus(f"the given {what}", form, documents=documents, skipped=reader.skipped)


def as_prepared(corpus: CorpusLike) -> PreparedCorpus | None:
    """None for any other corpus. One whose files have changed is refused."""
    name = corpus
    if isinstance(corpus, str | PathLike):
        path = Path(corpus)
        corpus = PreparedCorpus.load(path) if path.suffix.lower() == SUFFIX or product_kind(path) == "prepared" else ()
    if not isinstance(corpus, PreparedCorpus):
        return None
    name = name if isinstance(name, str | PathLike) else "The prepared corpus"
    if changes := [f"{path} is {change}" for path, change in corpus.stamps.changes().items()]:
        raise InputError(f"{name}: its files are no longer as they were ({first_few(changes)}). Prepare it again.")
    if not corpus.stamps.is_gone:
        return corpus
    message = (
        f"{name}: its files are no longer at {corpus.stamps.root}, so the texts that it holds were used unchecked."
    )
    return replace(corpus, notices=[*corpus.notices, Notice("prepared_files_gone", message)])


def as_language(language: str | None) -> str | None:
    return language_code(language) if language else None


def as_trained(model: ModelLike | Location | None, language: str | None, code: CodeLike = None) -> Trained | None:
    if model is None:
        if code:
            raise InputError("Code is named, but no model file that needs it. Give the model as well.")
        return None
    if not isinstance(model, str | PathLike) and not hasattr(model, "trained"):
        raise InputError(f"The model cannot be a {type(model).__name__}. Give a Model, a path, or a code such as en.")
    trained = model_at(model, partial(load_model, code=code)) if isinstance(model, str | PathLike) else model.trained
    if as_language(language) not in (None, trained.language):
        fix = option("--language", "Drop")
        raise InputError(f"{trained.card.name}: is a model for {trained.language}, not {language}. {fix}.")
    return trained
