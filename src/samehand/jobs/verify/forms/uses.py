"""Where some texts use a form. Phrases and regular expressions are read as the concordance reads them."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
import regex

from samehand.core.arrays import Array
from samehand.jobs.verify.forms.catalogue import Form
from samehand.text.ngrams import code_of
from samehand.text.tokens import Kind, tokenise

_WRAP = re.compile(r"(?<=\S)[ \t]*(?:\r\n?+|\n)[ \t]*(?=\S)")
# What follows a word in running prose, as opposed to an address, a file's name or a program.
_AFTER_A_WORD = re.compile(r"""[.,;:!?)"]*(?:\s|$)|\.\.|[!?]""")
_BEFORE_A_WORD = re.compile(r"""(?:\s[("¿¡]?|\.\.|\w')$""")
_HYPHEN = code_of("-")
# These are not names, so they count in capitals too, unless they are short enough to be initials.
_IN_ANY_CASE = {"abbreviation or text-speak", "missing apostrophe"}
_LONGEST_INITIALS = 2

Use = tuple[int, int, int]
"""The text, and a span: of the text as written for a regular expression, and of its line of tokens for a phrase."""


class Texts:
    """Several texts, searched as one. ``wholes`` are the same texts before copied passages were blanked out."""

    def __init__(self, texts: Sequence[str], language: str, wholes: Sequence[str] = ()) -> None:
        self.texts, self.language, self._wholes = texts, language, wholes or texts
        tokens = [tokenise(text, language) for text in texts]
        self._lines = [each.text for each in tokens]
        self._text_at = np.repeat(np.arange(len(texts)), [len(each.codes) for each in tokens])
        self._codes = np.concatenate([each.codes for each in tokens])
        self._kinds = np.concatenate([each.kinds for each in tokens])
        self._ends = np.concatenate([each.ends for each in tokens])
        self._starts = np.concatenate([each.starts for each in tokens])
        self._order = np.argsort(self._codes, kind="stable")
        self._sorted = self._codes[self._order]

    def _written(self, first: int, last: int) -> str:
        return self._lines[int(self._text_at[first])][self._starts[first] : self._ends[last]]

    @cached_property
    def words(self) -> set[str]:
        """Those that are written in lower case somewhere."""
        return self.repeated(1)

    def repeated(self, times: int) -> set[str]:
        """The words that are written in lower case at least so often."""
        lower = self._order[self._kinds[self._order] == Kind.LOWER]
        _, first, counts = np.unique(self._codes[lower], return_index=True, return_counts=True)
        return {self._written(at, at).lower() for at in lower[first[counts >= times]].tolist()}

    @cached_property
    def hyphenated(self) -> set[str]:
        """Two words in lower case, joined by a hyphen."""
        at = np.flatnonzero(self._codes[1:-1] == _HYPHEN) + 1
        at = at[(self._kinds[at - 1] == Kind.LOWER) & (self._kinds[at + 1] == Kind.LOWER)]
        at = at[(self._ends[at - 1] + 1 == self._starts[at + 1]) & (self._text_at[at - 1] == self._text_at[at + 1])]
        return {self._written(place - 1, place + 1).lower() for place in at.tolist()}

    def uses(self, form: Form) -> list[Use]:
        if form.regex:
            return self._matches(form.regex, form.cue)
        first, last = self._places(form.name)
        spans = self._text_at[first].tolist(), self._starts[first].tolist(), self._ends[last].tolist()
        return list(zip(*spans, strict=True))

    def has(self, form: Form) -> bool:
        return bool(self.uses(form) if form.regex else len(self._places(form.name)[0]))

    def example(self, form: Form, uses: list[Use]) -> Use | None:
        """The first of the uses that is no name, and no part of an address or a program."""
        for at, start, end in uses:
            if form.regex:
                return at, start, end
            line = self._lines[at]
            written = line[start:end]
            any_case = form.kind in _IN_ANY_CASE and len(written) > _LONGEST_INITIALS
            apart = _BEFORE_A_WORD.search(f" {line[max(0, start - 3) : start]}") and _AFTER_A_WORD.match(line, end)
            if apart and " -" not in written and (any_case or written.replace("I'", "i'").islower()):
                return at, start, end
        return None

    def _places(self, phrase: str) -> tuple[Array, Array]:
        """The first and the last token of each use."""
        wanted = _codes_of(phrase, self.language)
        places = self._order[self._sorted.searchsorted(wanted[0]) : self._sorted.searchsorted(wanted[0], "right")]
        for step, code in enumerate(wanted[1:], 1):
            places = places[places + step < len(self._codes)]
            same_text = self._text_at[places + step] == self._text_at[places]
            places = places[(self._codes[places + step] == code) & same_text]
        return places, places + len(wanted) - 1

    @cached_property
    def _flowing(self) -> list[tuple[str, str]]:
        """Each text with its wrapped lines joined, and the same in lower case."""
        joined = [_WRAP.sub(" ", text) if "\n" in text or "\r" in text else text for text in self._wholes]
        return [(text.replace("’", "'"), text.lower()) for text in joined]

    def _matches(self, pattern: str, cue: str) -> list[Use]:
        uses: list[Use] = []
        for at, (flowing, lower) in enumerate(self._flowing):
            if cue in lower and (spans := [found.span() for found in _compiled(pattern).finditer(flowing)]):
                uses += [(at, start, end) for start, end in self._as_written(at, spans) if self._kept(at, start, end)]
        return uses

    @cached_property
    def _wraps(self) -> list[Array]:
        """For each text, where each wrap ends, and how many characters joining it took out."""
        return [
            np.array([(0, 0), *((found.end(), len(found[0]) - 1) for found in _WRAP.finditer(text))])
            for text in self._wholes
        ]

    def _as_written(self, at: int, spans: list[tuple[int, int]]) -> list[list[int]]:
        if len(self._flowing[at][0]) == len(self._wholes[at]):
            return [list(span) for span in spans]
        ends, shifts = self._wraps[at][:, 0], np.cumsum(self._wraps[at][:, 1])
        return list((spans + shifts[np.searchsorted(ends - shifts, spans, side="right") - 1]).tolist())

    def _kept(self, at: int, start: int, end: int) -> bool:
        around = slice(max(0, start - 1), end + 1)
        return self.texts[at][around] == self._wholes[at][around]


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.MULTILINE)


def _codes_of(phrase: str, language: str) -> Array:
    return (
        np.array([code_of(phrase)], np.uint64)
        if phrase.isascii() and phrase.isalpha()
        else tokenise(phrase, language).codes
    )
