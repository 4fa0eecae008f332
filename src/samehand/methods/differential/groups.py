"""The nine feature groups of Bartoli et al. (2015), as counts in one text."""

import numpy as np
import regex

from samehand.core.arrays import Array
from samehand.text.cache import CACHE, by_word
from samehand.text.ngrams import Counts, code_of, code_points, count_ngrams, tally
from samehand.text.symbols import TAG_CODES
from samehand.text.tagger import tag
from samehand.text.tokens import tokenise

GROUPS = {
    "WG": "word n-grams",
    "CG": "character n-grams",
    "PG": "part-of-speech n-grams",
    "WL": "word lengths",
    "SL": "sentence lengths",
    "SG": "sentence-length n-grams",
    "WR": "word richness",
    "MG": "punctuation n-grams",
    "TG": "text-shape n-grams",
}
LONGEST_WORD = 16
LONGEST_SENTENCE = 40
SENTENCE_PERCENTILES = (10, 25, 75, 90)

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_NOT_LETTERS = regex.compile(r"[\p{P}\p{S}\p{N} ]+")
_SENTENCE_END = regex.compile(r"[.;:!?]")
_NOT_MARK = regex.compile(r'[^,.;:!?"]+')
_WORD_OR_DIGITS = regex.compile(r"[\p{L}\p{M}]+|\d+")
_word_code = by_word(code_of)


def count_group(group: str, text: str, language: str, cuts: Array) -> Counts:
    """``cuts`` are the four sentence lengths that separate SG's five labels."""
    if group == "SG":
        return count_ngrams(np.searchsorted(cuts, sentence_lengths(text, language)).astype(np.uint64), 1, 2)
    return CACHE.get(
        (text, language, group), lambda: _count(group, text, language), lambda c: 12 * len(c.codes) + len(text)
    )


def sentence_lengths(text: str, language: str) -> Array:
    def compute() -> Array:
        lengths = np.array([len(part.split()) for part in _SENTENCE_END.split(tokenise(text, language).text)])
        return np.asarray(lengths[lengths > 0])

    return CACHE.get((text, language, "sentence lengths"), compute, lambda lengths: lengths.nbytes + len(text))


def shape_of(line: str) -> str:
    return _WORD_OR_DIGITS.sub(lambda match: _shape_letter(match[0]), line)


@by_word
def _shape_letter(run: str) -> str:
    if run[0].isdecimal():
        return "n"
    return "w" if sum(map(str.isupper, run)) > 1 else "u" if run[0].isupper() else "l"


def _count(group: str, text: str, language: str) -> Counts:
    line = tokenise(text, language).text
    match group:
        case "CG":
            return count_ngrams(code_points(_NOT_LETTERS.sub(" ", line)), 1, 3)
        case "PG":
            return count_ngrams(TAG_CODES[tag(text, language)], 1, 3)
        case "SL":
            return _up_to(sentence_lengths(text, language), LONGEST_SENTENCE)
        case "MG":
            return count_ngrams(code_points(_NOT_MARK.sub("", line)), 1, 3)
        case "TG":
            return count_ngrams(code_points(shape_of(line)), 1, 3)
    words = _WORD.findall(line.lower())
    match group:
        case "WG":
            return count_ngrams(np.fromiter(map(_word_code, words), np.uint64), 1, 3)
        case "WL":
            return _up_to(np.fromiter(map(len, words), int), LONGEST_WORD)
        case "WR":
            return Counts(np.zeros(1, np.uint64), np.array([len(set(words)) / max(1, len(words))], np.float32))
    raise KeyError(group)


def _up_to(lengths: Array, longest: int) -> Counts:
    return tally(lengths[lengths <= longest].astype(np.uint64))
