"""Tells an odd way to write a common word from a word that is merely rare, as names and subject words are."""

import re
import unicodedata
from collections.abc import Iterator

from samehand.jobs.verify.forms.catalogue import Form
from samehand.jobs.verify.forms.table import LEAST_WRITERS, Table

# These are guesses, checked by reading what `python -m benchmarks.forms --show` lists.
# Short words lie close together, so one slip often leads to another real word.
_LETTERS_TO_SLIP, _LETTERS_TO_SOUND_ALIKE, _MOST_LETTERS = 5, 8, 24
_TIMES_AS_COMMON = 5
_SOUND_ALIKE = [
    ("a", "e"),
    ("e", "i"),
    ("a", "i"),
    ("i", "y"),
    ("c", "s"),
    ("s", "z"),
    ("b", "v"),
    ("q", "c"),
    ("g", "j"),
]
_ACCENTED = {"a": "áàã", "e": "éèê", "i": "íì", "o": "óòõ", "u": "úù", "n": "ñ", "c": "ç"}
_ENDING = re.compile("(?:s|ed|ing)$")
_STRETCHED = re.compile(r"(\w)\1{2,}")


def odd_spelling(word: str, table: Table) -> Form | None:
    """The word as a misspelling, if edited prose never has it and a far commoner word is one likely slip away."""
    if table.is_standard(word) or not word.isalpha() or len(word) > _MOST_LETTERS:
        return None
    least = _TIMES_AS_COMMON * max(table.users(word), LEAST_WRITERS)
    meant = [(users, near, kind) for near, kind in _near(word) if (users := table.users(near)) >= least]
    # "Massages" is the plural of a word of its own, and no slip for "messages".
    stem = _ENDING.sub("", word)
    for _, near, kind in sorted(meant, reverse=True):
        if table.is_standard(near) and (near.startswith(stem) or not table.is_standard(stem)):
            return Form(word, kind, near)
    return None


def odd_hyphen(compound: str, table: Table) -> Form | None:
    """The compound, if most writers close it up."""
    closed = compound.replace("-", "")
    is_odd = table.is_standard(closed) and table.users(closed) > max(table.users(compound), LEAST_WRITERS)
    return Form(compound, "compound", closed) if is_odd and len(closed) >= _LETTERS_TO_SLIP else None


def _near(word: str) -> Iterator[tuple[str, str]]:
    if _STRETCHED.search(word) and len(set(word)) > 1:
        yield from ((_STRETCHED.sub(kept, word), "stretched word") for kept in (r"\1", r"\1\1"))
    if len(word) >= _LETTERS_TO_SLIP:
        yield from ((near, "accent") for near in _accents(word))
        yield from ((near, "misspelling") for near in _slips(word))


def _accents(word: str) -> Iterator[str]:
    """The last letter's accent is left alone, since it often marks a tense."""
    bare = "".join(unicodedata.normalize("NFD", letter)[0] for letter in word[:-1]) + word[-1]
    yield bare
    for at, letter in enumerate(bare[:-1]):
        yield from (bare[:at] + accented + bare[at + 1 :] for accented in _ACCENTED.get(letter, ""))


def _slips(word: str) -> Iterator[str]:
    """The first letter is seldom wrong, and a change near the end is usually grammar."""
    for at in range(1, len(word)):
        before, letter, after = word[:at], word[at], word[at + 1 :]
        if letter == before[-1] and (after or letter not in "aeiou"):
            yield (single := before + after)
            # The wrong letter was doubled, as in "dissapoint".
            yield from (single[: other + 1] + single[other:] for other in range(1, len(single) - 1))
        elif after:
            yield before + letter * 2 + after
        if len(word) >= _LETTERS_TO_SOUND_ALIKE and len(after) > 1:
            yield before + after[0] + letter + after[1:]
            yield from (before + other + after for pair in _SOUND_ALIKE if letter in pair for other in pair)
            yield from (before + dropped + letter + after for dropped in "aeih")
            if letter in "aeih":
                yield before + after
