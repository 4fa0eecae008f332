"""Tokens and sentences, in any script."""

import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property, partial

import numpy as np
import regex

from samehand.core.arrays import Array
from samehand.text.cache import CACHE, by_word
from samehand.text.chunks import ChunkTable
from samehand.text.language import UNDETERMINED, get_language
from samehand.text.ngrams import code_of, codes_of
from samehand.text.normalise import normalise


class Kind(IntEnum):
    LOWER = 0
    CAPITALISED = 1
    UPPER = 2
    NUMBER = 3
    MARK = 4


# In scripts without spaces each character is a token, and n-grams stand in for words.
UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\p{{L}}--[{UNSPACED_SCRIPTS}]]"
_WORD = rf"[a-zA-Z]++(?![^\x00-\x7f])|{_LETTER}[{_LETTER}\p{{M}}\u200c\u200d]*+"
_OTHER = r"\d+(?:[.,]\d+)*|\.{2,}|[=_*~#+]{2,}|\X"
_TOKEN = {
    False: regex.compile(rf" ?(?:(?:{_WORD})(?:'(?:{_WORD}))*|{_OTHER})", regex.V1),
    True: regex.compile(rf" ?(?:(?:{_WORD})(?:'(?={_LETTER}))?|{_OTHER})", regex.V1),
}
# The same tokens for plain ASCII, found twice as fast.
_ASCII_TOKEN = re.compile(rf" ?(?:[a-zA-Z]+(?:'[a-zA-Z]+)*|{_OTHER.removesuffix('X')}S)", re.ASCII)
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}+")
# Padded to 16 bytes, which NumPy copies four times as fast.
_RECORD = np.dtype([("code", "<u8"), ("length", "<u4"), ("kind", "u1"), ("spaced", "?"), ("stop", "?")], align=True)
_FULL_STOP = code_of(".")
_CLOSERS = codes_of("\"')]」』")


@dataclass(frozen=True)
class Tokens:
    """A normalised text on one line, and a record for each of its tokens."""

    text: str
    language: str
    records: Array

    @cached_property
    def codes(self) -> Array:
        """The code of each token in lower case."""
        return np.ascontiguousarray(self.records["code"])

    @property
    def kinds(self) -> Array:
        return self.records["kind"]

    @cached_property
    def is_word(self) -> Array:
        """Words and numbers, as opposed to punctuation and symbols."""
        return np.asarray(self.kinds != Kind.MARK)

    @cached_property
    def words(self) -> int:
        return int(self.is_word.sum())

    @property
    def ends(self) -> Array:
        return np.cumsum(self.records["length"] + self.records["spaced"], dtype=np.int64)

    @property
    def starts(self) -> Array:
        return np.asarray(self.ends - self.records["length"])

    def forms(self) -> list[str]:
        bounds = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.text[start:end] for start, end in bounds]

    def sentence_ends(self) -> Array:
        """For each sentence, the index after its last token."""
        records, codes = self.records, self.codes
        if not len(codes):
            return np.zeros(0, np.int64)
        attached = ~records["spaced"]
        initial = (records["length"] == 1) & (self.kinds == Kind.CAPITALISED)
        abbreviated = initial | np.isin(codes, _abbreviations(self.language))
        stop = records["stop"].copy()
        stop[1:] &= ~((codes[1:] == _FULL_STOP) & abbreviated[:-1])
        stop[:-1] &= ~((codes[:-1] == _FULL_STOP) & attached[1:] & (self.kinds[1:] == Kind.LOWER))
        # A sentence takes along the marks that trail its stop: closing quotes, and "!!!".
        trailing = stop | (attached & np.isin(codes, _CLOSERS))
        run = np.cumsum(~trailing)
        stopped_runs = np.unique(run[stop])
        return np.union1d(np.searchsorted(run, stopped_runs, side="right"), [len(codes)])

    @cached_property
    def word_starts(self) -> Array:
        """Where each word starts in ``text``, and last of all where the text ends."""
        return np.append(self.starts[self.is_word], len(self.text))

    def excerpt(self, first_word: int, end_word: int) -> str:
        """The text from one word up to another, counting words from 0."""
        start = self.word_starts[min(first_word, self.words)] if first_word else 0
        return self.text[start : self.word_starts[min(end_word, self.words)]].strip()


def tokenise(text: str, language: str = UNDETERMINED) -> Tokens:
    return CACHE.get(
        (text, language), lambda: _tokenise(text, language), lambda t: 4 * len(text) + 2 * t.records.nbytes
    )


def count_words(texts: Iterable[str], language: str = UNDETERMINED) -> int:
    return sum(tokenise(text, language).words for text in texts)


def _tokenise(text: str, language: str) -> Tokens:
    # PDFs and many corpora have lost their paragraph breaks, so no analysis may use them.
    line = normalise(text).replace("\n\n", " ")
    records = _CHUNKS[get_language(language).elides].records(line)
    for mark in get_language(language).sentence_ends:
        records["stop"] |= records["code"] == code_of(mark)
    return Tokens(line, language, records)


def _split(line: str, elides: bool) -> Array:
    pieces = (_ASCII_TOKEN if line.isascii() and not elides else _TOKEN[elides]).findall(line)
    return np.frombuffer(bytearray().join(map(_record, pieces)), _RECORD)


_CHUNKS = {elides: ChunkTable(partial(_split, elides=elides)) for elides in (False, True)}


@by_word
def _record(piece: str) -> bytes:
    token = piece.removeprefix(" ")
    stop = _SENTENCE_END.fullmatch(token) is not None
    return struct.pack("<QIB??x", code_of(token.lower()), len(token), _kind(token), token != piece, stop)


def _kind(token: str) -> Kind:
    if token[:1].isdecimal():
        return Kind.NUMBER
    if not token[:1].isalpha():
        return Kind.MARK
    if not token.islower() and sum(map(str.isupper, token)) > 1:
        return Kind.UPPER
    return Kind.CAPITALISED if token[0].isupper() else Kind.LOWER


@cache
def _abbreviations(language: str) -> Array:
    return codes_of(get_language(language).abbreviations.split())
