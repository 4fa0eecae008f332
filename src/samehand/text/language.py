"""Languages as data, and which one a text is in."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import regex

from samehand.core.errors import InputError
from samehand.core.problems import Problem
from samehand.core.progress import checkpoint
from samehand.text import detector
from samehand.text.cache import CACHE
from samehand.text.normalise import normalise

UNDETERMINED = "und"
_FOLDER = Path(__file__).parent / "languages"
# Enough for the detector, and it keeps detection quick on a novel.
_SAMPLE_CHARACTERS = 2400
# Enough to confirm a language that is expected, at a third of the cost.
_GLANCE_CHARACTERS = 450
_MOST_TEXTS = 60
_OF_PROSE = regex.compile(r"[\p{L}\p{M}'.,]")
_MARK_AFTER_NO_LETTER = re.compile("['.,](?<![^ '.,].)")
_SPACES = re.compile("  +")
_LETTER = regex.compile(r"\p{L}")
# A language this near the best stays plausible. Its effect is measured with: python -m benchmarks.language
_PLAUSIBLE_SHORTFALL = 1.0
# Among these, a text's period and genre can outweigh its language, so it takes more to rule one out.
# Modern Serbian in Latin letters often scores as Bosnian or Croatian, hence their wide margin.
_CLOSE_RELATIVES = {("da", "no"): 3.0, ("id", "ms"): 3.0, ("bs", "hr", "sr"): 6.0}
# Of 50 Danish samples all led Norwegian by this much, and so did 3 of 35 from older Norwegian novels.
_DANISH_LEAD = 1.6
# A guess: with more candidates than this, the text is too short or is no language.
_MOST_PLAUSIBLE = 6
# Other spellings of a code or name.
_ALIASES = {"nb": "no", "slovene": "sl", "modern greek": "el", "laothian": "lo", "farsi": "fa"}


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
    closed_words: str = ""
    """Rarer words of the closed classes. They serve only to tell a habit from the subject, in the reasons."""
    word_size: int = 1
    """How many tokens say about as much as a word, in a script where each character is one."""
    least_form: str = "written"
    """It is "bare" where case and punctuation are the editor's. This and the next two serve built-in models."""
    strips_marks: bool = False
    spellings: dict[str, str] = field(default_factory=dict)
    """Lower-case letters that editions spell in several ways, and the one way in which they are read."""


@cache
def _names() -> dict[str, str]:
    return tomllib.loads((detector.FOLDER / "names.toml").read_text(encoding="utf-8"))


@cache
def get_language(code: str) -> Language:
    file = _FOLDER / f"{code}.toml"
    if code.isalpha() and file.is_file():
        return Language(code, **tomllib.loads(file.read_text(encoding="utf-8")))
    return Language(code, "an undetermined language" if code == UNDETERMINED else _names().get(code, code))


def language_code(given: str) -> str:
    """The ISO 639 code for a code, locale or English name in any letter case."""
    spellings = {name.lower(): code for code, name in _names().items()} | _ALIASES
    typed = given.strip().lower().replace("_", " ")
    code = regex.split("[- ]", typed)[0]
    code = spellings.get(typed) or _ALIASES.get(code, code)
    if code not in _names() and not regex.fullmatch("[a-z]{3}", code):
        raise InputError(f"Unknown language {given!r}. Give an ISO 639 code, such as en, nl, es or el.")
    return code


class _ProseOrSpace(dict[int, int]):
    """A table for `str.translate`, filled as characters are met. It is five times as quick as a pattern."""

    def __missing__(self, point: int) -> int:
        return self.setdefault(point, point if _OF_PROSE.match(chr(point)) else ord(" "))


_PROSE_OR_SPACE = _ProseOrSpace()


def only_prose(text: str) -> str:
    """Letters, and an apostrophe, stop or comma that follows one. Each stretch of anything else becomes a space."""
    return _SPACES.sub(" ", _MARK_AFTER_NO_LETTER.sub(" ", text.translate(_PROSE_OR_SPACE)))


def _middle(text: str, size: int) -> str:
    """Up to `size` characters of prose from the middle, looking further out past white space and figures."""
    width = size
    while True:
        prose = only_prose(normalise(text[max(0, (len(text) - width) // 2) :][:width]))
        if 2 * len(prose) >= size or width >= len(text):
            return prose[:size]
        width *= 4


def prose_sample(texts: Iterable[str], size: int = _SAMPLE_CHARACTERS) -> str:
    """What the detector reads. It does not depend on the order of the texts."""
    texts = sorted(text for text in texts if _LETTER.search(text))
    share = max(200, size // max(1, len(texts)))
    # Thirds, so that one quotation in the middle of a text does not decide.
    parts = []
    for text in texts[:: 1 + len(texts) // _MOST_TEXTS]:
        count = 3 if len(text) > share else 1
        cuts = [len(text) * part // count for part in range(count + 1)]
        parts += [_middle(text[start:end], share // count) for start, end in pairwise(cuts)]
    sample = " ".join(parts)
    # The detector knows few n-grams in capitals.
    return sample.lower() if 2 * sum(map(str.isupper, sample[::8])) > len(sample[::8]) else sample


@lru_cache(maxsize=256)
def _shortfalls(sample: str) -> dict[str, float]:
    checkpoint()
    return detector.shortfalls(sample)


def plausible_languages(texts: Iterable[str], size: int = _SAMPLE_CHARACTERS) -> list[str]:
    """The languages that the texts may be in, likeliest first. Given several, a caller should ask which is meant."""
    texts = list(texts)
    if len(texts) != 1:
        return _plausible(texts, size)
    return list(CACHE.get((texts[0], size, "languages"), lambda: _plausible(texts, size), lambda _: len(texts[0])))


def _plausible(texts: Sequence[str], size: int) -> list[str]:
    ranked = _shortfalls(prose_sample(texts, size))
    best = next(iter(ranked), UNDETERMINED)
    margins = {code: margin for group, margin in _CLOSE_RELATIVES.items() if best in group for code in group}
    plausible = [
        code
        for code, shortfall in ranked.items()
        if code != UNDETERMINED and shortfall <= margins.get(code, _PLAUSIBLE_SHORTFALL)
    ]
    return plausible if best != UNDETERMINED and len(plausible) <= _MOST_PLAUSIBLE else []


def languages_if_not(expected: str, texts: Sequence[str]) -> list[str]:
    """The plausible languages, unless a glance shows that only ``expected`` is."""
    # Often the whole sample was read already, to choose the job's language.
    if len(texts) == 1 and CACHE.find((texts[0], _SAMPLE_CHARACTERS, "languages")) == [expected]:
        return [expected]
    return [expected] if plausible_languages(texts, _GLANCE_CHARACTERS) == [expected] else plausible_languages(texts)


def may_agree(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether two sets of plausible languages allow one language. An undetermined one allows any."""
    ours, theirs = ({*codes} - {UNDETERMINED} for codes in (first, second))
    return not ours or not theirs or bool(ours & theirs)


def other_language(texts: Sequence[str], language: str) -> str | None:
    """The language that the texts are in, if it cannot be ``language``."""
    found = languages_if_not(language, texts)
    return found[0] if found and language not in found else None


def close_relatives(plausible: Sequence[str]) -> list[str]:
    """The likeliest language and those of the others that are hard to tell from it."""
    groups = [group for group in (*_CLOSE_RELATIVES, ("el", "grc")) if plausible and plausible[0] in group]
    return [code for code in plausible if code == plausible[0] or any(code in group for group in groups)]


def is_ordinary_danish(texts: Iterable[str]) -> bool:
    """Norwegian often stays plausible for it, and yet is no reason to ask."""
    ranked = _shortfalls(prose_sample(texts))
    return ranked.get("da") == 0 and ranked.get("no", _DANISH_LEAD) >= _DANISH_LEAD


def length_unit(language: str) -> str:
    """What lengths are counted in."""
    return "words" if get_language(language).word_size == 1 else "characters"


def scaled(words: int, language: str) -> int:
    """The length in this language's unit that says about as much as so many words."""
    return words * get_language(language).word_size


def detect_language(texts: Iterable[str]) -> str:
    return next(iter(plausible_languages(texts)), UNDETERMINED)


def language_of(problems: Sequence[Problem]) -> str:
    """The language that the problems state, or else the one detected in them."""
    stated = sorted({problem.language for problem in problems if problem.language})
    if len(stated) > 1:
        raise InputError(f"mixes languages ({', '.join(stated)}). Train one model for each.")
    return stated[0] if stated else detect_language(text for problem in problems for text in problem.known)
