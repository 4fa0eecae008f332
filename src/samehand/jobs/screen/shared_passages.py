"""Passages that many authors share, such as an assignment's wording."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samehand.core.problems import Document
from samehand.text.ngrams import tally
from samehand.text.passages import split_off
from samehand.text.repeats import shingles
from samehand.text.tokens import count_words

LEAST_SHARERS = 3
_MOST_LISTED = 20


@dataclass
class SharedPassage:
    text: str
    words: int
    authors: int


def without_shared(documents: Sequence[Document], language: str) -> tuple[list[Document], list[SharedPassage]]:
    """The documents, in order, without what several authors have in common, and the commonest such passages."""
    by_author = defaultdict(list)
    for document in documents:
        by_author[document.author].append(shingles(document.text, language))
    spread = tally(np.concatenate([np.unique(np.concatenate(own)) for own in by_author.values()]))
    shared = spread.codes[spread.counts >= LEAST_SHARERS]
    cleaned, passages = [], set()
    for document in documents:
        own, found = split_off(document.text, shared, language)
        cleaned.append(replace(document, text="\n\n".join(own)))
        passages.update(found)
    listed: list[SharedPassage] = []
    covered: set[int] = set()
    sharers = {passage: int(np.median(spread.of(shingles(passage, language)))) for passage in passages}
    for passage in sorted(passages, key=lambda text: (-sharers[text], -len(text), text)):
        codes = set(shingles(passage, language).tolist())
        if len(listed) < _MOST_LISTED and 2 * len(codes & covered) <= len(codes):
            listed.append(SharedPassage(passage, count_words([passage], language), sharers[passage]))
            covered |= codes
    return cleaned, listed
