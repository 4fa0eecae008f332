"""Says in a reader's words what an n-gram is, from a place where it occurs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from samehand.core.arrays import Array
from samehand.text.symbols import TAG_CODES, symbols
from samehand.text.tagger import TAGS
from samehand.text.tokens import UNSPACED_SCRIPTS, Kind, Tokens, tokenise
from samehand.text.views import View

_MARKS = {",": "commas", ".": "full stops", ";": "semicolons", ":": "colons", "!": "exclamation marks"}
_MARKS |= {"?": "question marks", '"': "quotation marks", "'": "single quotes", "-": "dashes and hyphens"}
_MARKS |= {"(": "opening brackets", ")": "closing brackets", "...": "ellipses", "/": "slashes", "&": "ampersands"}
_TAGS = {"ADJ": "adjective", "ADP": "preposition", "ADV": "adverb", "INTJ": "interjection", "NOUN": "noun"}
_TAGS |= {"NUM": "number", "PROPN": "name", "VERB": "verb"}
_SHAPES = {Kind.LOWER: "word", Kind.CAPITALISED: "Word", Kind.UPPER: "WORD", Kind.NUMBER: "123"}
_PLAIN_SHAPES = {
    "word": "words in lower case",
    "Word": "capitalised words",
    "WORD": "words in capitals",
    "123": "numbers",
}
UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}ー]")


@dataclass
class Occurrence:
    view: View
    text: str
    language: str
    kept: Array
    start: int
    length: int

    @property
    def tokens(self) -> Tokens:
        return tokenise(self.text, self.language)

    @cached_property
    def span(self) -> tuple[int, int]:
        """In the characters of the normalised text."""
        if self.view.source == "characters":
            return self.start, self.start + self.length
        records = self.tokens.records[: self.start + self.length]
        end = int(records["length"].sum()) + np.count_nonzero(records["spaced"])
        own = records[self.start :]
        return int(end - int(own["length"].sum()) - np.count_nonzero(own["spaced"][1:])), int(end)

    @property
    def written(self) -> str:
        return self.tokens.text[slice(*self.span)]

    def name(self) -> str:
        written = self.written
        if written in _MARKS:
            return _MARKS[written]
        if self.view.source == "characters":
            return _letters_name(written)
        pattern, unspaced = self._pattern(), bool(UNSPACED.search(written))
        if self.view.source == "shape":
            spaced = self.tokens.records["spaced"][self.start]
            spacing = " after a space" if spaced else " with no space before"
            if pattern in _PLAIN_SHAPES:
                return _PLAIN_SHAPES[pattern] + spacing
            usual = spaced == (written[0].isalnum() and not UNSPACED.match(written))
            return f'the layout "{pattern}"' + ("" if usual else spacing)
        if pattern in ("[word]", "[character]"):
            return f"less common {pattern[1:-1]}s"
        if self.length == 1 and pattern[0] == "[" and pattern[-1] == "]":
            return f"{pattern[1:-1]}s"
        if self.length == 1:
            return f'the {"character" if unspaced else "word" if pattern[0].isalnum() else "mark"} "{pattern}"'
        return f'the {"pattern" if "[" in pattern else "sequence"} "{pattern}"'

    def _pattern(self) -> str:
        tokens, place = self.tokens, self.span[0]
        parts: list[str] = []
        window = slice(self.start, self.start + self.length)
        found = tokens.codes[window]
        if self.view.source == "masked":
            # Without reading the whole text again for each name.
            found = np.where(np.isin(found, self.kept) | ~tokens.is_word[window], found, 0)
        elif self.view.needs_tags:
            found = symbols(self.text, self.language, self.view.source, self.kept)[window]
        for record, symbol in zip(tokens.records[window], found, strict=True):
            spaced = bool(parts) and bool(record["spaced"])
            form = tokens.text[place + spaced : (place := place + spaced + int(record["length"]))].lower()
            unit = "character" if UNSPACED.match(form) else "word"
            if self.view.source == "shape":
                form = "[character]" if unit == "character" else _SHAPES.get(record["kind"], form)
            elif symbol != record["code"]:
                tag = np.flatnonzero(symbol == TAG_CODES)
                form = f"[{_TAGS.get(TAGS[tag[0]], f'other {unit}') if len(tag) else unit}]"
            parts.append(" " * spaced + ("I" if form == "i" and self.language == "en" else form))
        return "".join(parts)


def _letters_name(written: str) -> str:
    letters = written.strip()
    if not letters.isalpha() or UNSPACED.search(letters):
        return f'the characters "{written}"'
    if written == f" {letters}":
        return f'the beginning "{letters}" after a space'
    return f'the ending "{letters}" before a space' if written == f"{letters} " else f'the letters "{written}"'
