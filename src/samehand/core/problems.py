"""Texts, the problems made of them, and corpora."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from hashlib import sha256
from typing import TypeVar

from samehand.core.notices import Notice

Item = TypeVar("Item")
Key = TypeVar("Key")


@dataclass(frozen=True, init=False)
class Problem:
    """Did the author of ``known`` write ``questioned``?

    Parameters
    ----------
    questioned, known : str or iterable of str
        One text or several, with hard boundaries between them. Their order is not kept.
    same : bool, optional
        The truth, where there is one.
    id : str, optional
        Its name in answer files.
    language : str, optional
        A language code. Default: detected.
    authors : (str, str), optional
        The questioned and the known writer, which keeps folds honest.

    Examples
    --------
    >>> samehand.Problem("Who wrote this?", ["I did.", "And this."], same=True).known
    ('And this.', 'I did.')
    """

    questioned: tuple[str, ...]
    known: tuple[str, ...]
    same: bool | None
    id: str
    language: str | None
    authors: tuple[str, str] | None

    def __init__(
        self,
        questioned: str | Iterable[str],
        known: str | Iterable[str],
        same: bool | None = None,
        id: str = "",
        language: str | None = None,
        authors: tuple[str, str] | None = None,
    ) -> None:
        # Sorted, so that nothing downstream can depend on the order of files.
        sides = [(side,) if isinstance(side, str) else tuple(sorted(side)) for side in (questioned, known)]
        vars(self).update(questioned=sides[0], known=sides[1], same=same, id=id, language=language, authors=authors)

    @property
    def texts(self) -> tuple[str, ...]:
        return self.questioned + self.known

    def blind(self) -> "Problem":
        """This problem without anything that gives its answer away."""
        return replace(self, same=None, id="", authors=None)


@dataclass(frozen=True)
class Document:
    """One text, with where it came from.

    Parameters
    ----------
    text : str
        The words to analyse.
    name : str
        Its file, or another name for messages.
    author : str, optional
        Its writer.
    sha256 : str, optional
        The digest that reports give for it.
    left_out : dict of str to int, optional
        Words that reading removed, by kind.
    doubt : str, optional
        Why the author may be wrong, when it was worked out from a file's name.
    line : int, optional
        Its row, if it came from a table.
    sent : date, optional
        For a message or a table's row that says so.
    flaws : tuple of Notice
        Why its words may not be the author's.
    assignment : str, optional
        The task that it answers, where its zip, folder, name or row says.
    trusted : bool, optional
        Whether it is surely its author's, as work done under supervision is.

    Examples
    --------
    >>> samehand.Document("See you at six.", "messages.csv", author="ann", line=4).place
    'messages.csv, line 4'
    """

    text: str
    name: str
    author: str | None = None
    sha256: str = ""
    left_out: dict[str, int] = field(default_factory=dict)
    doubt: str = ""
    line: int | None = None
    sent: date | None = None
    flaws: tuple[Notice, ...] = ()
    assignment: str | None = None
    trusted: bool | None = None

    @property
    def place(self) -> str:
        return self.name if self.line is None else f"{self.name}, line {self.line}"


@dataclass
class Corpus:
    """Either ready-made ``problems`` or ``documents``, with or without authors.

    Parameters
    ----------
    source : str
        Where it came from.
    form : str
        The layout it was found in.
    problems : sequence of Problem, optional
        Of a PAN corpus.
    documents : sequence of Document, optional
        Of any other.
    notices : list of Notice, optional
        Warnings from reading it.
    skipped : dict of str to str, optional
        Why each file that is not among the documents was passed over.
    skipped_authors : dict of str to str, optional
        Whose each skipped file is, where its name or folder says.

    Examples
    --------
    >>> note = samehand.Document("See you at six.", "note", author="ann")
    >>> list(samehand.Corpus("my notes", "list", documents=[note]).by_author())
    ['ann']
    """

    source: str
    form: str
    problems: Sequence[Problem] = ()
    documents: Sequence[Document] = ()
    notices: list[Notice] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    skipped_authors: dict[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        texts = f"{len(self.documents):,} texts by {len(self.by_author()):,} named authors"
        return f"<samehand.Corpus: {self.source!r} ({self.form}), {texts if self.documents else 'problems'}>"

    def digest(self) -> str:
        """Of the texts and their authors, whatever the files' names and order."""
        entries = sorted(ascii((d.author, d.text)) for d in self.documents) or (ascii(p.texts) for p in self.problems)
        found = sha256()
        for entry in entries:
            found.update(entry.encode())
        return found.hexdigest()

    def by_author(self) -> dict[str, list[Document]]:
        named = (document for document in self.documents if document.author is not None)
        return dict(sorted(grouped(named, lambda document: document.author or "").items()))


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """The items under each key, in the order in which they come."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
