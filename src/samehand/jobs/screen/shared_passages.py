"""Passages that many authors share, such as an assignment's wording."""

from collections.abc import Sequence
from dataclasses import dataclass

from samehand.core.problems import Document
from samehand.jobs.shared.case import LEAST_SHARERS, shared_by_many, without
from samehand.text.repeats import shingles
from samehand.text.tokens import count_words

_MOST_LISTED = 20


@dataclass
class SharedPassage:
    text: str
    words: int
    authors: int


def without_shared(documents: Sequence[Document], language: str) -> tuple[list[Document], list[SharedPassage]]:
    """The documents, in order, without what several authors have in common, and the commonest such passages."""
    shared, cleaned = shared_by_many(documents, language), []
    sharers: dict[str, set[str | None]] = {}
    # A passage can begin or end a word apart in two texts, so writers are counted by its parts.
    by_part: dict[int, set[str | None]] = {}
    for document in documents:
        own, passages = without(shared, [document], language)
        cleaned += own
        for passage in passages:
            parts = [by_part.setdefault(code, set()) for code in shingles(passage, language).tolist()]
            for part in parts:
                part.add(document.author)
            sharers[passage] = max(parts, key=len)
    listed: list[SharedPassage] = []
    covered: set[int] = set()
    for passage in sorted(sharers, key=lambda text: (-len(sharers[text]), -len(text), text)):
        codes, words = set(shingles(passage, language).tolist()), count_words([passage], language)
        if words and len(listed) < _MOST_LISTED and 2 * len(codes & covered) <= len(codes):
            listed.append(SharedPassage(passage, words, max(LEAST_SHARERS, len(sharers[passage]))))
            covered |= codes
    return cleaned, listed
