"""Forms of a text: as written, without letter case, or without punctuation too."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import regex

from samehand.text.cache import CACHE
from samehand.text.language import get_language
from samehand.text.ngrams import codes_of
from samehand.text.normalise import normalise
from samehand.text.tokens import Kind, tokenise

Form = Literal["written", "caseless", "bare"]
FORMS: tuple[Form, ...] = ("written", "caseless", "bare")

# Edited prose has 30 times as many. A stray capital or full stop does not undo a form.
_STRAY_SHARE = 0.004
_NEARLY_ALL = 0.9
# One text of a side can decide, if it is this long and this much of the side.
_DECIDING_WORDS, _DECIDING_SHARE = 100, 0.25
_PAUSES = codes_of(",;:、،؛·")
_APOSTROPHE = regex.compile(r"(?<=\p{L})'(?=\p{L})")
_COMBINING = regex.compile(r"\p{Mn}+")
_MARKS = regex.compile(r"[\p{P}\p{S}]+")
_GAP_WITHOUT_SPACE = regex.compile(r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}ー])\s+(?=[\p{Han}\p{Hiragana}\p{Katakana}])")


@dataclass(frozen=True)
class Edition:
    """What to remove of an edition's spelling. A model keeps its own copy, so that it reads as it was built to."""

    strips_marks: bool
    spellings: dict[str, str]

    @classmethod
    def of(cls, language: str) -> "Edition | None":
        known = get_language(language)
        return cls(known.strips_marks, known.spellings) if known.strips_marks or known.spellings else None

    def removed_from(self, text: str) -> str:
        def plain() -> str:
            letters = _COMBINING.sub("", unicodedata.normalize("NFD", text)) if self.strips_marks else text
            capitals = {written.upper(): read.capitalize() for written, read in self.spellings.items()}
            table = {ord(written): read for written, read in (capitals | self.spellings).items() if len(written) == 1}
            return unicodedata.normalize("NFC", letters).translate(table)

        return CACHE.get((text, repr(self)), plain, lambda found: 4 * len(found))


def least_form(language: str) -> Form:
    return next(form for form in FORMS if form == get_language(language).least_form)


def in_form(text: str, form: Form, language: str) -> str:
    def reduced() -> str:
        lowered = normalise(text).lower()
        if form == "caseless":
            return lowered
        # Some transcripts keep "don't" and some write "dont", so both are read alike.
        joined = _APOSTROPHE.sub(" " * get_language(language).elides, lowered)
        return _GAP_WITHOUT_SPACE.sub("", _MARKS.sub(" ", joined))

    return text if form == "written" else CACHE.get((text, language, form), reduced, lambda found: 2 * len(found))


def lacks(side: Sequence[str], language: str) -> set[str]:
    """Which of "capitals", "lower case" and "punctuation" a side is without."""
    tallies = np.array([_tally(text, language) for text in side]).reshape(-1, 4)
    deciding = tallies[tallies[:, 0] >= max(_DECIDING_WORDS, _DECIDING_SHARE * tallies[:, 0].sum())]
    found = set()
    for words, cased, capitalised, pauses in (tallies.sum(axis=0), *deciding):
        if 4 * cased > words and not _STRAY_SHARE * cased < capitalised < _NEARLY_ALL * cased:
            found.add("capitals" if 2 * capitalised < cased else "lower case")
        if words and pauses <= _STRAY_SHARE * words:
            found.add("punctuation")
    return found


def form_without(lacking: set[str]) -> Form:
    return "bare" if "punctuation" in lacking else "caseless" if lacking else "written"


def _tally(text: str, language: str) -> tuple[int, int, int, int]:
    """Words, those that could show case, those that start with a capital, and marks that end or break a sentence."""
    tokens = tokenise(text, language)
    # "I" keeps its capital in texts that have no other.
    lettered = (tokens.kinds < Kind.NUMBER) & (tokens.records["length"] > 1)
    start = tokens.text[:400]
    letters = sum(map(str.isalpha, start))
    has_case = 2 * (letters if start.isascii() else sum(char.lower() != char.upper() for char in start)) > letters
    pauses = int((tokens.records["stop"] | (tokens.codes == _PAUSES[:, None]).any(axis=0)).sum())
    return tokens.words, int(lettered.sum()) * has_case, int((lettered & (tokens.kinds != Kind.LOWER)).sum()), pauses
