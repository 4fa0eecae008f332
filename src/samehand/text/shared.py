"""Words that several texts have in common, because they came with a form or a task, or were copied."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.text.cache import CACHE
from samehand.text.language import scaled
from samehand.text.ngrams import tally
from samehand.text.originals import Alignment
from samehand.text.repeats import SHINGLE_WORDS, shingles, shingles_in_order
from samehand.text.symbols import is_among
from samehand.text.tokens import count_words, tokenise

# Shorter runs are often set phrases, which are style. A guess.
LEAST_COPIED_WORDS = 12
# Below this share of a text, recurring lines are chance or chapter headings, and change nothing.
_LEAST_LINE_SHARE = 0.005
_LONGEST_LINE = 400
# With the lines that wrapping broke off it. Dialogue is left alone: any two novels share "I don't know."
_LINE = re.compile(r"""(?<![^\r\n])[ \t]*+(?![a-z"'“‘„«—–])(\S[^\r\n]*+(?:(?:\r\n?|\n)[ \t]*+[a-z][^\r\n]*+)*)""")
_BREAK = re.compile(r"[?:\r\n]")
_LETTERS = re.compile(r"[^\W\d_]+")

Span = tuple[int, int]


@dataclass
class Shared:
    lines: set[str] = field(default_factory=set)
    shingles: Array = field(default_factory=lambda: np.zeros(0, np.uint64))
    """Sorted codes of word 8-grams."""

    @classmethod
    def among(cls, writers: Sequence[Sequence[str]], least: int, language: str) -> Self:
        """What the texts of at least so many writers have."""
        if len(writers) < least:
            return cls()
        codes = ([shingles(text, language) for text in texts] for texts in writers)
        spread = tally(np.concatenate([own[0] if len(own) == 1 else _distinct(own) for own in codes]))
        return cls(recurring_lines(writers, least), spread.codes[spread.counts >= least])

    def __or__(self, other: "Shared") -> "Shared":
        return Shared(self.lines | other.lines, _distinct([self.shingles, other.shingles]))

    def cut_from(self, text: str, language: str) -> tuple[str, list[str]]:
        """The text with spaces for what it shares, so that its own words keep their places, and what that was."""
        own, passages, done = [], [], 0
        for start, end in _merged([*self._line_spans(text, language), *self._passage_spans(text, language)]):
            own += [text[done:start], re.sub(r"\S", " ", text[start:end])]
            passages.append(" ".join(text[start:end].split()))
            done = end
        return "".join(own) + text[done:], passages

    def _line_spans(self, text: str, language: str) -> list[Span]:
        spans = _merged([span for key, span in _lines(text) if key in self.lines]) if self.lines else []
        least = max(scaled(LEAST_COPIED_WORDS, language), _LEAST_LINE_SHARE * count_words([text], language))
        return spans if spans and count_words([" ".join(text[slice(*s)] for s in spans)], language) >= least else []

    def _passage_spans(self, text: str, language: str) -> list[Span]:
        if not len(self.shingles):
            return []
        shared, tokens = is_among(shingles_in_order(text, language), self.shingles), tokenise(text, language)
        runs = np.flatnonzero(np.diff(shared, prepend=False, append=False)).reshape(-1, 2)
        runs[:, 1] += SHINGLE_WORDS - 1
        runs = runs[runs[:, 1] - runs[:, 0] >= scaled(LEAST_COPIED_WORDS, language)]
        alignment = Alignment(text, tokens.text) if len(runs) else None
        return [alignment.written_span(*run) for run in tokens.word_starts[runs].tolist() if alignment]


def _distinct(sets: list[Array]) -> Array:
    """Several times as quick as `np.unique`, which hashes unless it is asked to count."""
    return tally(np.concatenate(sets)).codes


def recurring_lines(writers: Sequence[Sequence[str]], least: int) -> set[str]:
    counts = Counter(key for texts in writers for key in {key for text in texts for key, _ in _lines(text)})
    return {key for key, count in counts.items() if count >= least}


def _lines(text: str) -> list[tuple[str, Span]]:
    return CACHE.get(
        (text, None, "lines"), lambda: list(_find_lines(text)), lambda found: 2 * len(text) + 250 * len(found)
    )


def _find_lines(text: str) -> Iterator[tuple[str, Span]]:
    """Each line's letters, and those of its openings. A message of one line is its sender's, however often it comes."""
    for line in _LINE.finditer(text) if any(end in text.strip() for end in "\r\n") else ():
        start = line.start(1)
        for end in _ends(line[1][: _LONGEST_LINE + 1] + "\n"):
            if end <= _LONGEST_LINE:
                opening = line[1][:end]
                yield "".join(_LETTERS.findall(opening.casefold())) or opening[0], (start, start + end)


def _ends(line: str) -> list[int]:
    """An answer may follow on its question's line. A line that ends in a comma greets or signs off, as a habit."""
    found = []
    for mark in _BREAK.finditer(line):
        if mark[0] in "?:":
            if line[mark.end()].isspace():
                found.append(mark.end())
        elif (before := line[: mark.start()].rstrip(" \t"))[-1] not in ",?:" and not before[-1].isspace():
            found.append(len(before))
    return found


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged
