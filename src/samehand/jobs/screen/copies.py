"""Hand-ins that repeat another text, which needs no evidence of style."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from samehand.core.problems import Document
from samehand.jobs.shared.case import LEAST_WORDS, is_nearly_gone
from samehand.text.language import scaled
from samehand.text.repeats import repeated_pairs
from samehand.text.tokens import count_words

Kind = Literal["same_hand_in", "classmates_earlier", "own_earlier"]


@dataclass
class Copy:
    kind: Kind
    authors: list[str]
    paths: list[str]
    earlier_authors: list[str]
    earlier_paths: list[str]


def find_copies(documents: Sequence[Document], cleaned: Sequence[Document], current: int, language: str) -> list[Copy]:
    """The first ``current`` documents are this term's. ``cleaned`` are the same without shared passages."""
    least, texts = scaled(LEAST_WORDS, language), {}
    for at, (whole, own) in enumerate(zip(documents, cleaned, strict=True)):
        # Quoting the task is no copy, but an essay from three students is all shared passage.
        if count_words([own.text], language) >= least:
            texts[at] = own.text
        elif is_nearly_gone(own, language) and count_words([whole.text], language) >= least:
            texts[at] = whole.text
    places = list(texts)
    groups = {at: [at] for at in places}
    for first, second in repeated_pairs(list(texts.values()), language):
        if (kept := groups[places[first]]) is not (joined := groups[places[second]]):
            kept += joined
            groups.update(dict.fromkeys(joined, kept))
    copies = []
    for group in (group for at, group in groups.items() if at == group[0] and len(group) > 1):
        now = [documents[at] for at in group if at < current]
        paths = {document.place for document in now}
        copies += _copies(now, [documents[at] for at in group if documents[at].place not in paths])
    return sorted(copies, key=lambda copy: (copy.kind != "same_hand_in", copy.kind, copy.paths))


def _copies(now: list[Document], before: list[Document]) -> list[Copy]:
    copies = [_copy("same_hand_in", now, [])] if len(_authors(now)) > 1 else []
    for author in _authors(now):
        own, old = ([document for document in side if document.author == author] for side in (now, before))
        if before:
            copies.append(_copy("own_earlier", own, old) if old else _copy("classmates_earlier", own, before))
        elif len({document.assignment for document in own} - {None}) > 1:
            copies.append(_copy("own_earlier", own, []))
    return copies


def _copy(kind: Kind, now: list[Document], before: list[Document]) -> Copy:
    return Copy(kind, _authors(now), sorted(d.place for d in now), _authors(before), sorted(d.place for d in before))


def _authors(documents: list[Document]) -> list[str]:
    return sorted({document.author or "" for document in documents})
