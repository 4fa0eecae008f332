"""Finds texts that repeat each other.

Two texts are the same when more than half the word 8-grams of the shorter are in the longer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from samehand.core.arrays import Array, spans
from samehand.text.cache import CACHE
from samehand.text.ngrams import MULTIPLIER, code_of, ngrams_by_order
from samehand.text.tokens import tokenise

SHINGLE_WORDS = 8
# A model file keeps one 8-gram in 8, so no chain of guesses can walk along a text.
_FINGERPRINT_BITS = 3


def shingles_in_order(text: str, language: str) -> Array:
    """The code of the word 8-gram that starts at each word."""
    tokens = tokenise(text, language)
    return ngrams_by_order(tokens.codes[tokens.is_word], SHINGLE_WORDS, SHINGLE_WORDS)[0]


def shingles(text: str, language: str) -> Array:
    """The distinct word 8-grams. A text too short for any is the same only as its exact copies."""

    def compute() -> Array:
        codes = np.sort(shingles_in_order(text, language))
        if not len(codes):
            return np.array([code_of(tokenise(text, language).text)], np.uint64)
        return np.asarray(codes[np.append(True, codes[1:] != codes[:-1])])

    return CACHE.get((text, language, "shingles"), compute, lambda codes: codes.nbytes + len(text))


def fingerprint(text: str, language: str) -> Array:
    """A one-way sample of the text's 8-grams: the same sample wherever a passage occurs."""
    mixed = shingles(text, language) * MULTIPLIER
    return np.asarray(mixed[mixed >> np.uint64(64 - _FINGERPRINT_BITS) == 0] >> np.uint64(24)).astype(np.uint32)


@dataclass
class RepeatIndex:
    """The shingles or fingerprints of many texts, sorted for look-up."""

    codes: Array
    owners: Array
    sizes: Array

    @classmethod
    def build(cls, sets: Sequence[Array]) -> Self:
        sizes = np.array([len(codes) for codes in sets], np.int32)
        codes = np.concatenate(sets) if sets else np.zeros(0, np.uint32)
        order = np.argsort(codes, kind="stable")
        return cls(codes[order], np.repeat(np.arange(len(sets), dtype=np.int32), sizes)[order], sizes)

    @classmethod
    def of_fingerprints(cls, texts: Sequence[str], language: str) -> Self:
        return cls.build([fingerprint(text, language) for text in texts])

    def joined(self, other: "RepeatIndex") -> "RepeatIndex":
        codes = np.concatenate([self.codes, other.codes])
        owners = np.concatenate([self.owners, other.owners + len(self.sizes)])
        order = np.argsort(codes, kind="stable")
        return RepeatIndex(codes[order], owners[order], np.concatenate([self.sizes, other.sizes]))

    def same_as(self, codes: Array) -> Array:
        """The numbers of the indexed texts that are the same as the text with these codes."""
        # Searches in order are twice as fast.
        codes = np.sort(codes)
        first = np.searchsorted(self.codes, codes)
        hits = self.owners[spans(first, np.searchsorted(self.codes, codes, side="right") - first)]
        owners, shared = np.unique(hits, return_counts=True)
        return np.asarray(owners[2 * shared > np.minimum(self.sizes[owners], len(codes))])

    def has_any(self, texts: Sequence[str], language: str) -> bool:
        """For an index of fingerprints."""
        return any(len(self.same_as(fingerprint(text, language))) for text in texts)


def repeated_pairs(texts: Sequence[str], language: str) -> Iterator[tuple[int, int]]:
    """Each pair of positions, lower first, whose texts are the same."""
    sets = [shingles(text, language) for text in texts]
    index = RepeatIndex.build(sets)
    for position, codes in enumerate(sets):
        yield from ((int(other), position) for other in index.same_as(codes) if other < position)


def without_repeats(texts: Sequence[str], language: str) -> list[int]:
    """The positions that remain when only the longest of each set of repeats is kept."""
    if len(texts) < 2:
        return list(range(len(texts)))
    longest_first = sorted(range(len(texts)), key=lambda at: (-len(texts[at]), texts[at]))
    repeats = {later for _, later in repeated_pairs([texts[at] for at in longest_first], language)}
    return sorted(at for rank, at in enumerate(longest_first) if rank not in repeats)
