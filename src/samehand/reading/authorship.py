"""Works out who wrote each file of a corpus, from folders and file names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from samehand.core.names import name_words
from samehand.core.problems import Document

# Moodle: "Ada Lovelace_1234_assignsubmission_file_", as a folder or before the file's own name.
_MOODLE = re.compile(r"(?:\d{4,}_)?(.+?)_(\d+)_assignsubmission_")
# Canvas: "lovelaceada_LATE_1234_567890_essay.docx", or "..._1234_text.html" for text typed in.
_CANVAS = re.compile(r"([^\d_][^_]*?(?:_[^\d_]+?)??)(?:_late)?_(\d{2,})_(?:\d{3,}_|text\b|link\b)", re.IGNORECASE)
_ANONYMOUS = {"participant", "anon", "anonymous", "deelnemer", "teilnehmer", "participante"}
UNLABELLED = "unlabelled texts"

Parts = tuple[str, ...]


class Claim(NamedTuple):
    author: str
    number: str = ""
    """A learning platform's number for the person. It may change from one assignment to the next."""
    assignment: Parts = ()


def _by_pattern(pattern: re.Pattern[str]) -> Callable[[Parts], Claim | None]:
    def claim(parts: Parts) -> Claim | None:
        found = ((at, match) for at, part in enumerate(parts) if (match := pattern.match(part)))
        return next((Claim(match[1].replace("_", " "), match[2], parts[:at]) for at, match in found), None)

    return claim


def _by_prefix(parts: Parts) -> Claim | None:
    author, mark, _ = parts[-1].partition("_")
    return Claim(author) if mark and author and len(parts) == 1 else None


FORMS: dict[str, Callable[[Parts], Claim | None]] = {
    "Moodle download": _by_pattern(_MOODLE),
    "Canvas download": _by_pattern(_CANVAS),
    "one folder an author": lambda parts: Claim(parts[0]) if len(parts) > 1 else None,
    "Author_Title files": _by_prefix,
}


def form_of(names: Sequence[str], root: Path) -> str:
    """The first form that names two or more authors and fits most of the files."""
    places = [PurePath(name).relative_to(root).parts for name in dict.fromkeys(names)]
    for form, claim in FORMS.items():
        claims = list(filter(None, map(claim, places)))
        platform = form.endswith("download")
        if (
            2 * len(claims) >= len(places)
            and claims
            and (platform or form == "one folder an author" or len(set(claims)) > 1)
        ):
            return form
    return UNLABELLED


def author_of(name: str, root: Path, form: str) -> Claim | None:
    inside = form in FORMS and PurePath(name).is_relative_to(root) and PurePath(name) != root
    return FORMS[form](PurePath(name).relative_to(root).parts) if inside else None


def assign(documents: Sequence[Document], root: Path, form: str) -> list[Document]:
    """Authors that a chat or a table gave are kept."""
    claims = [Claim(d.author) if d.author is not None else author_of(d.name, root, form) for d in documents]
    numbers: dict[tuple[str, Parts], set[str]] = defaultdict(set)
    for made in filter(None, claims):
        numbers[made.author, made.assignment].add(made.number)
    shared = {author for (author, _), found in numbers.items() if len(found) > 1 or author.lower() in _ANONYMOUS}
    labelled = []
    for document, claim in zip(documents, claims, strict=True):
        if claim and claim.number and claim.author in shared:
            doubt = "the name is shared or hidden, so its number was added; numbers can change between assignments"
            labelled.append(replace(document, author=f"{claim.author} {claim.number}", doubt=doubt))
        else:
            labelled.append(replace(document, author=claim.author if claim else None))
    return reconcile(labelled)


def reconcile(documents: Sequence[Document]) -> list[Document]:
    """Join names that differ only in letter case, and mark those that differ by a slip or in word order."""
    spellings: dict[str, str] = {}
    for name in sorted({document.author for document in documents if document.author}):
        spellings.setdefault(_folded(name), name)
    alike: dict[str, set[str]] = defaultdict(set)
    keys = {name: _slips(name) for name in spellings.values()}
    for name, slips in keys.items():
        for slip in slips:
            alike[slip].add(name)
    doubts = {name: sorted(set().union(*(alike[slip] for slip in slips)) - {name}) for name, slips in keys.items()}

    def settled(document: Document) -> Document:
        if not document.author:
            return document
        name = spellings[_folded(document.author)]
        doubt = f"may be the same person as {', '.join(doubts[name][:3])}" if doubts[name] else ""
        return replace(document, author=name, doubt=document.doubt or doubt)

    return list(map(settled, documents))


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _slips(name: str) -> set[str]:
    """The name without order, accents or spaces, and that with each letter dropped in turn."""
    key = "".join(sorted(name_words(name)))[:60]
    return {key, *(key[:at] + key[at + 1 :] for at in range(len(key)) if len(key) > 6 and key.isalpha())}
