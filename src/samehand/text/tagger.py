"""Part-of-speech tags from a linear-chain CRF whose weights ship as plain arrays."""

import struct
import zlib
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Self

import numpy as np

from samehand.core.arrays import Array, look_up
from samehand.text.cache import CACHE, by_word
from samehand.text.ngrams import MULTIPLIER
from samehand.text.tokens import Kind, Tokens, tokenise

# Retraining changes tags, and so the scores of saved models. See ANALYSIS_VERSION.
TAGGER_VERSION = 1
TAGGER_FOLDER = Path(__file__).parent / "taggers"
TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)

_SPELLING = ("word", "form", "stem", "shape", "length", "s1", "s2", "s3", "s4", "s5", "p1", "p2", "p3", "p4")
# The tags that the lexicon has for the word in any letter case, exactly as written, and without its ending.
_TRAITS = (*_SPELLING, "word tags", "form tags", "stem tags")
_TEMPLATES = [
    *([(trait, 0)] for trait in _TRAITS if trait not in ("stem", "stem tags")),
    *([(trait, side)] for trait in ("word", "shape", "s2", "word tags") for side in (-1, 1)),
    *([(trait, side)] for trait in ("word", "word tags") for side in (-2, 2)),
    *([("word", 0), (trait, side)] for trait in ("word", "word tags") for side in (-1, 1)),
    *([("word tags", 0), (trait, side)] for trait in ("word", "word tags") for side in (-1, 1)),
    *([(trait, 0), ("word", -1)] for trait in ("shape", "s2")),
    [("shape", -1), ("shape", 0), ("shape", 1)],
    [("word tags", 0), ("shape", 0)],
    [("word tags", 1), ("word tags", 2)],
    [("stem tags", 0), ("s1", 0)],
]
_ENDINGS = ("ing", "ed", "ly", "en", "er", "s", "e", "t")
_BUCKET_BITS = 22
_LONGEST_CHAIN = 48
_BLOCK_TOKENS = 20_000


@by_word
def _traits(form: str) -> bytes:
    word = form.lower()
    classes = ("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in form)
    shape = "".join(key for key, _ in groupby(classes)) + ("+" if len(form) > 1 else "")
    suffixes, prefixes = [word[-n:] for n in range(1, 6)], [word[:n] for n in range(1, 5)]
    stem = next((word[: -len(end)] for end in _ENDINGS if word.endswith(end)), word)
    traits = [word, f"={form}", stem, shape, str(min(len(form), 12)), *suffixes, *prefixes]
    return struct.pack(f"<{len(traits)}I", *(zlib.crc32(trait.encode()) for trait in traits))


def spellings(forms: list[str]) -> Array:
    """The code of each spelling trait at each token, shape (traits, tokens)."""
    return np.frombuffer(b"".join(map(_traits, forms)), "<u4").reshape(-1, len(_SPELLING)).T


def attributes(forms: list[str], lexicon: Array) -> Array:
    """The bucket of each template at each token, shape (templates, tokens).

    ``lexicon`` has the sorted codes of words and forms in one row, and a bit for each of their tags below.
    """
    spelt = spellings([".", ".", *forms, ".", "."])
    known_tags = look_up(lexicon[0], lexicon[1], spelt[:3])
    traits = np.vstack([spelt, known_tags]).astype(np.uint64)
    # All unknown words look alike, so that the tagger learns what to do with one.
    traits[:2] *= known_tags[:2] > 0
    codes = np.empty((len(_TEMPLATES), len(forms)), np.uint64)
    for number, template in enumerate(_TEMPLATES):
        codes[number] = (number + 1) << 32
        for trait, offset in template:
            codes[number] += traits[_TRAITS.index(trait), 2 + offset : 2 + offset + len(forms)]
            codes[number] *= MULTIPLIER
    return (codes >> np.uint64(64 - _BUCKET_BITS)).astype(np.intp)


@dataclass
class Tagger:
    rows: Array
    """Each bucket's row in ``weights``. Row 0 is all zeros."""
    weights: Array
    transitions: Array
    lexicon: Array

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            buckets, weights = stored["buckets"], stored["weights"]
            transitions, lexicon = stored["transitions"], stored["lexicon"]
        rows = np.zeros(2**_BUCKET_BITS, np.int32)
        rows[buckets] = np.arange(1, len(buckets) + 1)
        return cls(rows, np.pad(weights.astype(np.float32), ((1, 0), (0, 0))), transitions, lexicon)

    def tag(self, tokens: Tokens) -> Array:
        """Each token's position in TAGS."""
        forms, is_mark = tokens.forms(), tokens.kinds == Kind.MARK
        blocks = [slice(start, start + _BLOCK_TOKENS) for start in range(0, len(forms), _BLOCK_TOKENS)]
        return np.concatenate([np.zeros(0, np.uint8), *(self._tag(forms[at], is_mark[at]) for at in blocks)])

    def _tag(self, forms: list[str], is_mark: Array) -> Array:
        scores = np.zeros((len(forms), len(TAGS)), np.float32)
        for rows in self.rows[attributes(forms, self.lexicon)]:
            scores += self.weights.take(rows, axis=0)
        # Punctuation's tag is all but certain, so the chain breaks after it and all pieces decode at once.
        breaks = np.append(0, np.flatnonzero(is_mark[:-1]) + 1)
        since_break = np.arange(len(forms)) - np.repeat(breaks, np.diff(breaks, append=len(forms)))
        starts = np.flatnonzero(since_break % _LONGEST_CHAIN == 0)
        lengths = np.diff(starts, append=len(forms))
        scores[starts[1:]] += self.transitions[scores[starts[1:] - 1].argmax(axis=1)]
        steps = [starts[lengths > step] + step for step in range(1, lengths.max())]
        for at in steps:
            scores[at] += (scores[at - 1].T[:, :, None] + self.transitions[:, None, :]).max(axis=0)
        tags = scores.argmax(axis=1)
        for at in reversed(steps):
            tags[at - 1] = (scores[at - 1] + self.transitions.T[tags[at]]).argmax(axis=1)
        return np.asarray(tags, np.uint8)


def has_tagger(language: str) -> bool:
    return language.isalpha() and (TAGGER_FOLDER / f"{language}.npz").is_file()


@cache
def _shipped(language: str) -> Tagger:
    return Tagger.load(TAGGER_FOLDER / f"{language}.npz")


def is_known_word(word: str, language: str) -> bool:
    """Whether the tagger's training text had this word. False if there is no tagger."""
    return has_tagger(language) and bool(spellings([word])[0, 0] in _shipped(language).lexicon[0])


def tag(text: str, language: str) -> Array:
    """The position in TAGS of each of the text's tokens."""
    return CACHE.get(
        (text, language, "tags"),
        lambda: _shipped(language).tag(tokenise(text, language)),
        lambda tags: tags.nbytes + len(text),
    )
