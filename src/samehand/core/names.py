"""Compares people's names as they are really typed."""

import re
import unicodedata
from functools import lru_cache


def folded(name: str) -> str:
    """The same whatever its letter case, spacing or way of encoding accents."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def natural_order(name: str) -> str:
    """A key that puts chapter-2 before chapter-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


@lru_cache(maxsize=8192)
def name_words(name: str) -> frozenset[str]:
    """The words of a name, without order, letter case or accents."""
    return frozenset(_unmarked_words(unicodedata.normalize("NFKD", name.casefold())))


def _unmarked_words(spelling: str) -> list[str]:
    return re.findall(r"[^\W_]+", "".join(c for c in spelling if not unicodedata.combining(c)))


def same_person(first: str, second: str) -> bool:
    """Whether one name is the other, or part of it: "Dickens" and "charles-dickens"."""
    shorter, longer = sorted((name_words(first), name_words(second)), key=len)
    return bool(shorter) and shorter <= longer


def may_be_one_person(first: str, second: str) -> bool:
    """As platforms write one name: "Ada Lovelace", "Lovelace, Ada", Canvas's "lovelaceada" or a login, "alovelace"."""
    (whole, short), (other_whole, other_short) = _run_together(first), _run_together(second)
    return not (whole.isdisjoint(other_whole | other_short) and short.isdisjoint(other_whole))


@lru_cache(maxsize=8192)
def _run_together(name: str) -> tuple[frozenset[str], frozenset[str]]:
    """The name's words joined, from each word on, and its shorter forms. Accented letters are plain or dropped."""
    whole, short = set(), set()
    for spelling in (unicodedata.normalize("NFKD", folded(name)), re.sub(r"[^\W\x00-\x7f]", "", folded(name))):
        if words := _unmarked_words(spelling):
            whole |= {"".join(words[at:] + words[:at]) for at in range(len(words))}
            for given, family in [(words[0], words[-1]), (words[-1], words[0])] * (len(words) > 1):
                short |= {given + family, given[0] + family} if (given + family).isalpha() else set()
    return frozenset(whole), frozenset(short)
