"""A raw score split into parts that add up to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.text.views import Vocabulary


@dataclass
class Explanation:
    parts: dict[str, float]
    """What each view or member adds."""
    baseline: float = 0.0
    terms: Array | None = None
    """What each of the features adds, through the parts that are sums over features."""
    vocabulary: Vocabulary | None = None
    usual: Array | None = None
    """Other writers' counts of each feature, in any amount of text."""
    unsplit: dict[str, float] = field(default_factory=dict)
    """Where there are terms, what each member that has none adds."""

    @classmethod
    def mean(cls, pieces: Sequence[Self]) -> Self:
        first = pieces[0]
        parts = {name: float(np.mean([piece.parts[name] for piece in pieces])) for name in first.parts}
        terms = [piece.terms for piece in pieces if piece.terms is not None]
        baseline = float(np.mean([piece.baseline for piece in pieces]))
        unsplit = {name: float(np.mean([piece.unsplit[name] for piece in pieces])) for name in first.unsplit}
        return cls(parts, baseline, np.mean(terms, axis=0) if terms else None, first.vocabulary, first.usual, unsplit)

    def by_view(self) -> Self:
        """Each view's part is the sum of its terms, and an equal share of what normalising adds."""
        if self.terms is None or (vocabulary := self.vocabulary) is None:
            return self
        constant = (sum(self.parts.values()) - self.terms.sum()) / len(vocabulary.views)
        views = zip(vocabulary.views, vocabulary.slices, strict=True)
        return replace(self, parts={view.name: float(self.terms[place].sum() + constant) for view, place in views})
