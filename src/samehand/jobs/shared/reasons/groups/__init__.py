"""The groups of habits that a linguist would name. Each language's are data, and all end with those in any.toml."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.text.language import get_language
from samehand.text.ngrams import MULTIPLIER, codes_of
from samehand.text.symbols import is_among, word_shapes
from samehand.text.tokens import Kind, Tokens
from samehand.text.views import Vocabulary

_FOLDER = Path(__file__).parent
# A guess: past these, a language's commonest words start to be about something.
_SMALL_WORDS = 120
_STOPS = ". ! ? 。"


class Run:
    """The tokens of several texts, end to end."""

    def __init__(self, texts: Sequence[Tokens]) -> None:
        self.records = np.concatenate([each.records for each in texts])
        self.codes = np.ascontiguousarray(self.records["code"])
        self.firsts = np.cumsum([0, *(len(each.records) for each in texts)])

    def beside(self, flags: Array, step: int, at_edge: bool = False) -> Array:
        """Whether the next token is flagged or, with a step of -1, the one before. No text sees into another."""
        found = np.roll(flags, -step)
        edges = self.firsts[1:] - 1 if step > 0 else self.firsts[:-1]
        found[edges[np.diff(self.firsts) > 0]] = at_edge
        return found


@dataclass(frozen=True)
class Group:
    """Its uses are the tokens that pass every test that it has."""

    name: str
    tokens: str = ""
    kind: str = ""
    """In place of ``tokens``: "capitalised", "upper" or "number"."""
    after: str = ""
    before: str = ""
    opens: bool = False
    """Only at the start of a sentence."""
    by_word: bool = False
    """Whether each of its words is counted by itself."""
    follows_subject: bool = False
    small_words: bool = False
    """In place of ``tokens``: the language's listed function words, and its commonest."""
    chosen: tuple[int, ...] = field(default=(), repr=False)
    """In place of ``tokens``: their codes."""

    @cached_property
    def codes(self) -> Array:
        return np.unique(np.array(self.chosen, np.uint64)) if self.chosen else _codes(self.tokens)

    def only(self, code: int) -> Self:
        return replace(self, chosen=(code,))

    def uses(self, run: Run) -> Array:
        """A flag for each token."""
        found = run.records["kind"] == Kind[self.kind.upper()] if self.kind else is_among(run.codes, self.codes)
        for words, step in ((self.after, -1), (self.before, 1)):
            if words:
                found &= run.beside(is_among(run.codes, _codes(words)), step)
        return found & run.beside(run.records["stop"], -1, at_edge=True) if self.opens else found

    def features(self) -> Array:
        """The codes of the n-grams that a model counts these uses under."""
        if self.kind:
            return np.asarray(word_shapes().reshape(2, -1)[:, Kind[self.kind.upper()]] + MULTIPLIER)
        if self.before:
            return _pairs(self.codes, _codes(self.before))
        if self.after or self.opens:
            return _pairs(_codes(self.after or _STOPS), self.codes)
        return np.asarray(self.codes + MULTIPLIER)


def groups_for(vocabulary: Vocabulary, usual: Array) -> list[Group]:
    """A token belongs to the first that it fits. ``usual`` has other writers' counts of the features."""
    language, grams = get_language(vocabulary.language), np.concatenate(vocabulary.codes)
    single = np.flatnonzero(np.isin(grams, vocabulary.kept + MULTIPLIER))
    single = single[np.unique(grams[single], return_index=True)[1]]
    commonest = grams[single[np.argsort(-usual[single].astype(float), kind="stable")[:_SMALL_WORDS]]] - MULTIPLIER
    groups = [*_read(language.code), *_read("any")]
    listed = _codes(f"{language.function_words} {language.closed_words}")
    small = tuple(np.union1d(commonest, listed).tolist())
    return [replace(group, chosen=small) if group.small_words else group for group in groups]


@cache
def _read(name: str) -> list[Group]:
    file = _FOLDER / f"{name}.toml"
    entries = tomllib.loads(file.read_text("utf-8")) if name.isalpha() and file.is_file() else {}
    return [Group(name, **entry) for name, entry in entries.items()]


@cache
def _codes(words: str) -> Array:
    return np.unique(codes_of(words.split()))


def _pairs(first: Array, second: Array) -> Array:
    return np.asarray(((first + MULTIPLIER)[:, None] * MULTIPLIER + second).ravel())
