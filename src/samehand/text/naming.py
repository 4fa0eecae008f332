"""Says in a reader's words what an n-gram is, from a place where it occurs."""

from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Array
from samehand.text.symbols import TAG_CODES, symbols
from samehand.text.tagger import TAGS
from samehand.text.tokens import Kind, Tokens, tokenise
from samehand.text.views import View

_MARKS = {",": "commas", ".": "full stops", ";": "semicolons", ":": "colons", "!": "exclamation marks"}
_MARKS |= {"?": "question marks", '"': "quotation marks", "'": "single quotes", "-": "dashes and hyphens"}
_MARKS |= {"(": "brackets", ")": "brackets", "...": "ellipses", "/": "slashes", "&": "ampersands"}
_TAGS = {"ADJ": "adjective", "ADP": "preposition", "ADV": "adverb", "INTJ": "interjection", "NOUN": "noun"}
_TAGS |= {"NUM": "number", "PROPN": "name", "VERB": "verb"}
_SHAPES = {Kind.LOWER: "word", Kind.CAPITALISED: "Word", Kind.UPPER: "WORD", Kind.NUMBER: "123"}
_PLAIN_SHAPES = {
    "word": "words in lower case",
    "Word": "capitalised words",
    "WORD": "words in capitals",
    "123": "numbers",
}
_CONTEXT_CHARACTERS = 28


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

    def span(self) -> tuple[int, int]:
        """In the characters of the normalised text."""
        if self.view.source == "characters":
            return self.start, self.start + self.length
        return int(self.tokens.starts[self.start]), int(self.tokens.ends[self.start + self.length - 1])

    def example(self) -> dict[str, str]:
        (start, end), line = self.span(), self.tokens.text
        before, after = line[max(0, start - _CONTEXT_CHARACTERS) : start], line[end : end + _CONTEXT_CHARACTERS]
        whole = before.partition(" ")[2] if start > _CONTEXT_CHARACTERS else before, after.rpartition(" ")[0]
        return {"before": whole[0] or before, "match": line[start:end], "after": whole[1] or after}

    def name(self) -> str:
        written = self.tokens.text[slice(*self.span())]
        if written in _MARKS:
            return _MARKS[written]
        if self.view.source == "characters":
            return f'the {"letters" if written.strip().isalpha() else "characters"} "{written}"'
        pattern = self._pattern()
        if self.view.source == "shape":
            return _PLAIN_SHAPES.get(pattern, f'the layout "{pattern}"')
        if pattern == "[word]":
            return "less common words"
        if self.length == 1 and pattern[0] == "[" and pattern[-1] == "]":
            return f"{pattern[1:-1]}s"
        is_word = self.length == 1 and pattern[0].isalnum()
        return f'the {"word" if is_word else "pattern" if "[" in pattern else "sequence"} "{pattern}"'

    def _pattern(self) -> str:
        tokens, found = self.tokens, symbols(self.text, self.language, self.view.source, self.kept)
        starts, ends, parts = tokens.starts, tokens.ends, []
        for at in range(self.start, self.start + self.length):
            form = tokens.text[starts[at] : ends[at]].lower()
            if self.view.source == "shape":
                form = _SHAPES.get(tokens.kinds[at], form)
            elif found[at] != tokens.codes[at]:
                tag = np.flatnonzero(found[at] == TAG_CODES)
                form = f"[{_TAGS.get(TAGS[tag[0]], 'other word') if len(tag) else 'word'}]"
            parts.append(
                " " * bool(tokens.records["spaced"][at]) + ("I" if form == "i" and self.language == "en" else form)
            )
        return "".join(parts).strip()
