"""The member that compares texts in the style space of a cohort."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Problem
from samehand.scoring.cohort import Cohort, CohortTexts, Reference
from samehand.scoring.fusion import Member, Scores
from samehand.scoring.steadiness import distance_from
from samehand.scoring.style_space import VIEWS, Placed, StyleSpace
from samehand.text.views import Vocabulary

LIKENESS = ("likeness", "likeness against the cohort")
NOVELTY = ("distance from neighbours", "likeness of halves")
_NEIGHBOURS = 20


@dataclass
class Likeness(Member):
    """Likeness in the style space, plain and normalised, and the signs that the cohort lacks the case's kind."""

    space: StyleSpace
    referenced: bool = False
    """Whether the cohort is a user's own, of the case's kind. Only the built-in models of format 1 have another."""

    @classmethod
    def on_own_features(cls, reference: Reference) -> "Likeness":
        chosen = CohortTexts.of_reference(reference, reference.language)
        vocabulary = Vocabulary.choose(VIEWS, chosen.texts, reference.language, reference.form)
        return cls(StyleSpace.fit(Cohort.count(chosen, vocabulary)), referenced=True)

    def score(self, problems: Sequence[Problem]) -> Scores:
        usable = self.space.cohort.usable(problems)
        questioned, known = (self._count([getattr(p, side) for p in problems]) for side in ("questioned", "known"))
        totals = [parts.sum(axis=0) for parts in (questioned, known)]
        placed = self.space.place_each(*totals, *(() if self.referenced else (*questioned, *known)))
        comparison = self.space.compare(placed[0], placed[1], usable)
        sides = zip(totals, placed[:2], (placed[2:4], placed[4:]), strict=True)
        novelty = (
            np.zeros((2, len(problems))) if self.referenced else np.minimum(*(self._novelty(*s, usable) for s in sides))
        )
        return dict(zip(LIKENESS + NOVELTY, (comparison.likeness, comparison.normalised, *novelty), strict=True))

    def explain(self, problem: Problem) -> dict[str, Array]:
        counts = [self._count([side]).sum(axis=0) for side in (problem.questioned, problem.known)]
        questioned, known = self.space.place_each(*counts)
        comparison = self.space.compare(questioned, known, self.space.cohort.usable([problem]))
        terms = self.space.likeness_by_feature(questioned, known, comparison)[0]
        return dict(zip(LIKENESS, (terms, terms * comparison.scale[0]), strict=True))

    def revised(self, reference: Reference) -> "Likeness":
        """A cohort of the case's own kind says more about the features than weights from other genres do."""
        if reference.replaces:
            return Likeness(StyleSpace.fit(self.space.cohort.revised(reference)), referenced=True)
        return replace(self, space=StyleSpace.fit(self.space.cohort.revised(reference), self.space.embedding))

    def _count(self, sides: Sequence[Sequence[str]]) -> Array:
        """Shape (parts, sides, features): each side's two halves, or the whole where novelty is not needed."""
        vocabulary = self.space.cohort.vocabulary
        return (
            np.array([[vocabulary.count(side) for side in sides]])
            if self.referenced
            else vocabulary.count_halves(sides)
        )

    def _novelty(self, counts: Array, placed: Placed, halved: Sequence[Placed], usable: Array) -> Array:
        """Two texts of a kind that the cohort lacks look alike, whoever wrote them. Two signs show it.

        The text's words are far from its nearest neighbours', and its own halves look unusually alike.
        """
        words = self.space.cohort.vocabulary.slice_of("vocabulary")
        closeness = np.where(usable, placed.cohort_cosines, -np.inf)
        nearest = np.argsort(-closeness, axis=1, kind="stable")[:, :_NEIGHBOURS]
        neighbours = self.space.cohort.counts[:, words][nearest].astype(np.float32)
        rates = ratio(neighbours, neighbours.sum(axis=2, keepdims=True)).mean(axis=1)
        with_itself = self.space.compare(halved[0], halved[1], usable)
        return np.array([distance_from(counts[:, words], rates), with_itself.likeness])

    @cached_property
    def even_space(self) -> StyleSpace:
        """With every view counting alike. Within one text, grammar swings between dialogue and narration."""
        return StyleSpace.fit(self.space.cohort, replace(self.space.embedding, emphasis={}))
