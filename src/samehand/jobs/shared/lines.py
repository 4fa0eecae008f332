"""Uses of something in a case's texts, as lines in their original spelling."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.problems import Document
from samehand.jobs.shared.case import whole_of
from samehand.text.originals import Alignment
from samehand.text.tokens import tokenise

_CONTEXT_CHARACTERS = 36
_LONGEST_MATCH = 300
_BREAK = re.compile(r"\s*[\r\n\t]\s*")


@dataclass
class Line:
    """Positions are in the text that was read from the file, or from its row or message."""

    side: str
    file: str
    row: int | None
    message: int | None
    line: int
    word: int
    """From 0, as is ``offset``, which counts characters."""
    offset: int
    before: str
    match: str
    after: str


class Sources:
    """One side's documents. Those that were cut from one of the ``originals`` are shown as part of it."""

    def __init__(
        self,
        side: str,
        documents: Sequence[Document],
        language: str,
        read: Callable[[str], str] = str,
        originals: Sequence[Document] = (),
    ) -> None:
        self.side, self.documents, self.language, self.read = side, documents, language, read
        self._files: dict[str, list[Document]] = {}
        for document in originals or documents:
            self._files.setdefault(document.name, []).append(document)
        self._numbers = {id(each): at for parts in self._files.values() for at, each in enumerate(parts)}
        self._alignments: dict[str, Alignment] = {}
        self._breaks: dict[str, list[int]] = {}

    def _line_of(self, document: Document) -> str:
        return tokenise(self.read(document.text), self.language).text

    def _source(self, at: int) -> tuple[Document, int | None]:
        """The whole document, and its number if it is one of a file's messages."""
        whole = whole_of(self.documents[at])
        is_message = len(self._files[whole.name]) > 1 and whole.line is None and id(whole) in self._numbers
        return whole, self._numbers[id(whole)] + 1 if is_message else None

    def _alignment(self, document: Document) -> Alignment:
        if document.text not in self._alignments:
            self._alignments[document.text] = Alignment(document.text, self._line_of(document), self.read)
        return self._alignments[document.text]

    def from_analysed(self, at: int, start: int, end: int) -> Line:
        """For a span of a document's line of tokens."""
        return self.from_written(at, *self._alignment(self.documents[at]).written_span(start, end))

    def from_written(self, at: int, start: int, end: int) -> Line:
        source, message = self._source(at)
        text = source.text
        if text not in self._breaks:
            self._breaks[text] = [found.start() for found in re.finditer(r"\r\n?|\n", text)]
        word_starts = tokenise(self.read(text), self.language).word_starts[:-1]
        word = int(np.searchsorted(word_starts, self._alignment(source).place_in_line(start), side="right")) - 1
        before, after = text[max(0, start - _CONTEXT_CHARACTERS) : start], text[end : end + _CONTEXT_CHARACTERS]
        match = text[start:end] if end - start <= _LONGEST_MATCH else f"{text[start : start + _LONGEST_MATCH]}…"
        before, match, after = (_BREAK.sub(" ", part) for part in (before, match, after))
        if start > _CONTEXT_CHARACTERS:
            before = before.partition(" ")[2] or before
        if end + _CONTEXT_CHARACTERS < len(text):
            after = after.rpartition(" ")[0] or after
        line = bisect_left(self._breaks[text], start) + 1
        place = source.name, source.line, message, line, max(word, 0), start
        return Line(self.side, *place, before.lstrip(), match, after.rstrip())
