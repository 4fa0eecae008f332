"""The texts of a class, made fit to screen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from samehand.core.notices import skipped_notices
from samehand.core.problems import Corpus, Document
from samehand.jobs.screen.copies import find_copies
from samehand.jobs.screen.roll import call_roll
from samehand.jobs.screen.shared_passages import without_shared
from samehand.jobs.shared.case import LEAST_WORDS, require_authors, texts_of
from samehand.reading.documents import STORES
from samehand.reading.folders import CLUTTER, OWN_OUTPUT
from samehand.reading.formats.fragments import RECEIPT
from samehand.reading.remarks import corpus_notices, flaws_by_file, reading_notices
from samehand.text.language import get_language, length_unit, other_language, scaled
from samehand.text.repeats import repeated_pairs
from samehand.text.tokens import count_words

NOTHING_TO_COMPARE = "its author has no other text to compare it with."


@dataclass
class NotChecked:
    author: str | None
    path: str
    reason: str


class Classroom:
    """The usable texts without their shared passages, what to compare each with, and what could not be used."""

    def __init__(self, corpus: Corpus, known: Corpus | None, language: str, others: Sequence[Document] = ()) -> None:
        """``others`` are no one's known writing, and yet can have been copied."""
        self.language = language
        self.not_checked = [
            NotChecked(corpus.skipped_authors.get(path), path, why)
            for path, why in corpus.skipped.items()
            if why not in (CLUTTER, OWN_OUTPUT, RECEIPT, *STORES.values())
        ]
        self.notices = [*corpus.notices, *reading_notices(corpus.documents, limits=False)]
        self.notices += corpus_notices(known) if known else []
        self.flaws = flaws_by_file(corpus.documents)
        works = require_authors(corpus)
        current = sorted((document for documents in works.values() for document in documents), key=_by_content)
        earlier = sorted((d for own in known.by_author().values() for d in own), key=_by_content) if known else []
        self.roll = call_roll(corpus, current, earlier if known else None)
        cleaned, self.shared_passages = without_shared([*current, *earlier, *others], language)
        self.copies = find_copies([*current, *earlier, *others], cleaned, len(current), language)
        self.current: list[Document] = []
        self.earlier: list[Document] = []
        for at, document in enumerate(cleaned[: len(current) + len(earlier)]):
            if not (fault := _fault(document, language)):
                (self.current if at < len(current) else self.earlier).append(document)
            elif at < len(current):
                self.not_checked.append(NotChecked(document.author, document.place, fault))
            else:
                self.notices += skipped_notices({document.place: fault})
        self.twins = _twins(self.current + self.earlier, language)
        self.works: dict[str, list[Document]] = {}
        for document in sorted(self.earlier if known else self.current, key=lambda d: (not d.trusted, d.text)):
            self.works.setdefault(document.author or "", []).append(document)

    def known_for(self, document: Document, author: str, most_words: int) -> list[str]:
        """Whole texts by ``author``, none of which repeats the document or another of them."""
        taken: list[str] = []
        barred, words = {document.text, *texts_of(self.twins[document.text])}, 0
        for other in self.works.get(author, []):
            size = count_words([other.text], self.language)
            if other.text not in barred and (not taken or words + size <= most_words):
                taken.append(other.text)
                barred.update([other.text, *texts_of(self.twins[other.text])])
                words += size
        return taken


def _by_content(document: Document) -> tuple[str, str]:
    return document.text, document.assignment or ""


def _twins(documents: list[Document], language: str) -> dict[str, list[Document]]:
    """For each text, the documents that repeat it."""
    twins = defaultdict(list)
    for first, second in repeated_pairs(texts_of(documents), language):
        twins[documents[first].text].append(documents[second])
        twins[documents[second].text].append(documents[first])
    return twins


def _fault(document: Document, language: str) -> str:
    if (words := count_words([document.text], language)) < (least := scaled(LEAST_WORDS, language)):
        return f"it has {words} {length_unit(language)} of its own, and {least} are needed."
    found = other_language([document.text], language)
    return f"it is in {get_language(found).name}." if found else ""
