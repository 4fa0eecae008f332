"""Languages as data, and which one a text is in."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pycld2
import regex

from samehand.core.errors import InputError
from samehand.core.problems import Problem
from samehand.text.normalise import normalise

UNDETERMINED = "und"
_FOLDER = Path(__file__).parent / "languages"
# Enough for the detector, and it keeps detection quick on a novel.
_SAMPLE_CHARACTERS = 6000
_NOT_PROSE = regex.compile(r"[^\p{L}\p{M}'.,]+")
# The detector still uses some withdrawn ISO codes.
_CURRENT_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "un": UNDETERMINED}


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    elides: bool = False
    """Whether an apostrophe ends a word, as in "l'homme", or sits inside one, as in "don't"."""
    sentence_ends: str = ""
    abbreviations: str = ""
    function_words: str = ""
    """Words outside the closed classes that say little about topic."""


@cache
def _names() -> dict[str, str]:
    return {_CURRENT_CODES.get(code, code): name.title() for name, code in reversed(pycld2.LANGUAGES)}


@cache
def get_language(code: str) -> Language:
    file = _FOLDER / f"{code}.toml"
    if code.isalpha() and file.is_file():
        return Language(code, **tomllib.loads(file.read_text(encoding="utf-8")))
    return Language(code, "an undetermined language" if code == UNDETERMINED else _names().get(code, code))


def language_code(given: str) -> str:
    """The ISO 639 code for a code, locale or English name in any letter case."""
    for code, name in _names().items():
        if given.strip().title() == name:
            return code
    code = regex.split("[-_]", given.strip().lower())[0]
    if code not in _names() and not regex.fullmatch("[a-z]{3}", code):
        raise InputError(f"Unknown language {given!r}. Give an ISO 639 code, such as en, nl, es or el.")
    return code


def detect_language(texts: Iterable[str]) -> str:
    texts = sorted(texts)
    share = max(200, _SAMPLE_CHARACTERS // max(1, len(texts)))
    middles = (text[max(0, (len(text) - share) // 2) :][:share] for text in texts)
    sample = _NOT_PROSE.sub(" ", normalise(" ".join(middles)[: 2 * _SAMPLE_CHARACTERS]))
    code: str = pycld2.detect(sample, isPlainText=True, bestEffort=True)[2][0][1]
    return _CURRENT_CODES.get(code, code)


def language_of(problems: Sequence[Problem]) -> str:
    """The language that the problems state, or else the one detected in them."""
    stated = sorted({problem.language for problem in problems if problem.language})
    if len(stated) > 1:
        raise InputError(f"mixes languages ({', '.join(stated)}). Train one model for each.")
    return stated[0] if stated else detect_language(text for problem in problems for text in problem.known)
