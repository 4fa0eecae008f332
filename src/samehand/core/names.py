"""Compares people's names as they are really typed."""

import re
import unicodedata


def folded(name: str) -> str:
    """The same whatever its letter case, spacing or way of encoding accents."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def natural_order(name: str) -> str:
    """A key that puts chapter-2 before chapter-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


def name_words(name: str) -> frozenset[str]:
    """The words of a name, without order, letter case or accents."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return frozenset(re.findall(r"[^\W_]+", letters))


def same_person(first: str, second: str) -> bool:
    """Whether one name is the other, or part of it: "Dickens" and "charles-dickens"."""
    shorter, longer = sorted((name_words(first), name_words(second)), key=len)
    return bool(shorter) and shorter <= longer
