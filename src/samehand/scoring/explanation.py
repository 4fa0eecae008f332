"""A raw score split into parts that add up to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.scoring.cohort import Cohort


@dataclass
class Explanation:
    parts: dict[str, float]
    """What each view or member adds."""
    baseline: float = 0.0
    terms: Array | None = None
    """What each of the cohort's features adds, through the parts that are sums over features."""
    cohort: Cohort | None = None

    @classmethod
    def mean(cls, pieces: Sequence[Self]) -> Self:
        first = pieces[0]
        parts = {name: float(np.mean([piece.parts[name] for piece in pieces])) for name in first.parts}
        terms = [piece.terms for piece in pieces if piece.terms is not None]
        baseline = float(np.mean([piece.baseline for piece in pieces]))
        return cls(parts, baseline, np.mean(terms, axis=0) if terms else None, first.cohort)

    @classmethod
    def by_view(cls, terms: Array, constants: Array, baseline: float, cohort: Cohort) -> Self:
        """Each view's part is the sum of its terms and its constant, which is its share of the normalising."""
        views = zip(cohort.vocabulary.views, cohort.vocabulary.slices, constants, strict=True)
        parts = {view.name: float(terms[place].sum() + constant) for view, place, constant in views}
        return cls(parts, baseline, terms, cohort)
