"""Views: fixed lists of frequent n-grams, which turn any text into a vector of counts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import accumulate, pairwise
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.problems import Problem
from samehand.core.progress import track
from samehand.text.cache import CACHE
from samehand.text.finder import Finder
from samehand.text.forms import Edition, Form, in_form
from samehand.text.ngrams import Counts, code_of, commonest, ngrams_by_order, pool, tally
from samehand.text.passages import halves
from samehand.text.symbols import Source, symbols
from samehand.text.tagger import has_tagger
from samehand.text.tokens import tokenise

COMMON_TOKENS = 300
# A phrase from one or two texts is content, not habit, and has no place in a model file.
LEAST_TEXTS = 3
_SHORT_CHARACTERS = 300


def common_tokens(texts: Sequence[str], language: str, how_many: int) -> Array:
    return commonest(pool(tally(tokenise(text, language).codes) for text in texts), how_many)


@dataclass(frozen=True)
class View:
    name: str
    source: Source
    shortest: int
    longest: int
    size: int

    @property
    def needs_tags(self) -> bool:
        return self.source in ("tags", "grammar")

    def ngrams(self, text: str, language: str, kept: Array) -> list[Array]:
        """For each order, the code of the n-gram that starts at each position."""
        return ngrams_by_order(symbols(text, language, self.source, kept), self.shortest, self.longest)


@dataclass
class Vocabulary:
    """The features of several views, side by side in one vector."""

    language: str
    views: list[View]
    kept: Array
    """The common tokens that masking leaves."""
    codes: list[Array]
    form: Form = "written"
    edition: Edition | None = None

    @classmethod
    def choose(
        cls,
        views: Iterable[View],
        texts: Sequence[str],
        language: str,
        form: Form = "written",
        edition: Edition | None = None,
    ) -> Self:
        """Each view's commonest features. Views that need a missing tagger are left out."""
        usable = [view for view in views if has_tagger(language) or not view.needs_tags]
        texts = list(map(cls(language, [], np.zeros(0), [], form, edition).as_read, texts))
        kept = common_tokens(texts, language, COMMON_TOKENS)
        codes = []
        for view in track(usable, "Choosing features", len(usable)):
            found = [tally(np.concatenate(view.ngrams(text, language, kept))) for text in texts]
            # Square roots, so that a word from one text's subject counts for less than a common habit.
            total = pool(Counts(each.codes, np.sqrt(each.counts)) for each in found)
            shared = tally(np.concatenate([each.codes for each in found])).counts >= LEAST_TEXTS
            codes.append(commonest(Counts(total.codes[shared], total.counts[shared]), view.size))
        return cls(language, usable, kept, codes, form, edition)

    @cached_property
    def slices(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise(accumulate(map(len, self.codes), initial=0))]

    def slice_of(self, name: str) -> slice:
        """Where a view lies in the vector. Empty if it was left out."""
        return dict(zip((view.name for view in self.views), self.slices, strict=True)).get(name, slice(0, 0))

    def spread(self, name: str, values: Array) -> Array:
        """One view's values, in a vector of all the features."""
        vector = np.zeros(self.size)
        vector[self.slice_of(name)] = values
        return vector

    @property
    def size(self) -> int:
        return sum(map(len, self.codes))

    @cached_property
    def _identity(self) -> bytes:
        return blake2b(
            np.concatenate([self.kept, *self.codes]).tobytes() + repr((self.form, self.edition)).encode()
        ).digest()

    @cached_property
    def finders(self) -> list[Finder]:
        return [Finder(codes) for codes in self.codes]

    def as_read(self, text: str) -> str:
        formed = in_form(text, self.form, self.language)
        return self.edition.removed_from(formed) if self.edition else formed

    def count(self, texts: Iterable[str]) -> Array:
        """The pooled counts of one side. No n-gram spans two texts."""
        total = np.zeros(self.size, np.float32)
        for together in _together(texts):
            whole = CACHE.find((together, self.language, self._identity, 2))
            total += (self._count_together(together, 1) if whole is None else whole).sum(axis=0)
        return total

    def count_split(self, texts: Iterable[str]) -> Array:
        """The same counts, in the texts' first and second halves. Shape (2, features)."""
        total = np.zeros((2, self.size), np.float32)
        for together in _together(texts):
            total += self._count_together(together, 2)
        return total

    def sides(self, problems: Sequence[Problem]) -> tuple[Array, Array]:
        """The questioned and the known counts, each of shape (problems, features)."""
        return np.array([self.count(p.questioned) for p in problems]), np.array([self.count(p.known) for p in problems])

    def count_halves(self, sides: Sequence[Sequence[str]]) -> Array:
        """Each side cut in two, and each half analysed by itself. Shape (2, sides, features)."""
        return np.array([[self.count(half) for half in halves(side, self.language)] for side in sides]).swapaxes(0, 1)

    def _count_together(self, texts: tuple[str, ...], parts: int) -> Array:
        def compute() -> Array:
            read, counts = [self.as_read(text) for text in texts], np.zeros((parts, self.size), np.float32)
            # Messages are split in an order that says nothing of their content.
            read.sort(key=lambda text: code_of(text.strip()) if len(texts) > 1 else 0)
            for view, place, finder in zip(self.views, self.slices, self.finders, strict=True):
                by_text = (view.ngrams(text, self.language, self.kept) for text in read)
                orders = [np.concatenate(order) if len(order) > 1 else order[0] for order in zip(*by_text, strict=True)]
                for part in range(parts):
                    grams = [each[len(each) * part // parts : len(each) * (part + 1) // parts] for each in orders]
                    counts[part, place] = finder.counts(np.concatenate(grams))
            return counts

        key = (texts, self.language, self._identity, parts)
        return CACHE.get(key, compute, lambda counts: counts.nbytes + sum(map(len, texts)))


def _together(texts: Iterable[str]) -> list[tuple[str, ...]]:
    """A vector for each of a chat's thousands of messages would cost far more than counting them together."""
    texts = list(texts)
    short = tuple(text for text in texts if len(text) < _SHORT_CHARACTERS)
    return [*filter(None, [short]), *((text,) for text in texts if len(text) >= _SHORT_CHARACTERS)]
