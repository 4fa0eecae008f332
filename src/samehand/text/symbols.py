"""The ways of reading a text as a sequence of integer symbols."""

from functools import cache
from typing import Literal

import numpy as np

from samehand.core.arrays import Array, look_up
from samehand.text.language import get_language
from samehand.text.ngrams import MULTIPLIER, code_of, code_points, codes_of
from samehand.text.tagger import TAGS, tag
from samehand.text.tokens import Kind, Tokens, tokenise

Source = Literal["tokens", "masked", "characters", "shape", "tags", "grammar"]

MASK = np.uint64(code_of("<masked>"))
TAG_CODES = codes_of(f"<{name}>" for name in TAGS)
_KIND_CODES = codes_of(f"<kind {kind}>" for kind in range(5))
_CLOSED_CLASS = np.isin(TAGS, ["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"])
_TABLE_BITS, _MOST_IN_TABLE = 14, 1000


def symbols(text: str, language: str, source: Source, kept: Array) -> Array:
    """One symbol a token, or a character for ``characters``. ``masked`` hides words outside ``kept``."""
    tokens = tokenise(text, language)
    match source:
        case "tokens":
            return tokens.codes
        case "masked":
            return np.where(is_among(tokens.codes, kept) | ~tokens.is_word, tokens.codes, MASK)
        case "characters":
            return code_points(tokens.text)
        case "shape":
            return _shape(tokens)
        case "tags":
            return np.asarray(TAG_CODES[tag(text, language)])
        case "grammar":
            tags = tag(text, language)
            shown = _CLOSED_CLASS[tags] | ~tokens.is_word | is_among(tokens.codes, _function_words(language))
            return np.where(shown, tokens.codes, TAG_CODES[tags])


def is_among(codes: Array, sorted_codes: Array) -> Array:
    if not 0 < len(sorted_codes) <= _MOST_IN_TABLE:
        return look_up(sorted_codes, np.ones(len(sorted_codes), bool), codes)
    # Quicker than searching: codes are hashes, so their top bits pick out nearly every one of a few hundred.
    shift = np.uint64(64 - _TABLE_BITS)
    table, places = np.zeros(2**_TABLE_BITS, np.uint64), (sorted_codes >> shift).view(np.int64)
    table[0], table[places] = sorted_codes[0], sorted_codes
    found: Array = table.take((codes >> shift).view(np.int64)) == codes
    for displaced in sorted_codes[table[places] != sorted_codes]:
        found |= codes == displaced
    return found


def _shape(tokens: Tokens) -> Array:
    """Marks as they are and words by their letter case, each with whether a space comes before."""
    shapes = np.where(tokens.is_word, _KIND_CODES[tokens.kinds], tokens.codes)
    return np.where(tokens.records["spaced"], shapes, shapes * MULTIPLIER)


def word_shapes() -> Array:
    """The symbols that words get in the shape view."""
    words = _KIND_CODES[: Kind.MARK]
    return np.concatenate([words, words * MULTIPLIER])


@cache
def _function_words(language: str) -> Array:
    return np.sort(codes_of(get_language(language).function_words.split()))
