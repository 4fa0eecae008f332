"""The built-in models' method, for texts of any kind.

It joins the ensemble's strongest member, likeness in the style space, with drift, which needs no cohort
and so holds up in a genre that the cohort lacks. `training/builtin.py` fits it on several genres at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, ratio, sigmoid
from samehand.core.errors import InputError
from samehand.core.problems import Problem
from samehand.methods.base import Method
from samehand.scoring.cohort import Cohort, CohortTexts, Reference, Roster
from samehand.scoring.explanation import Explanation
from samehand.scoring.steadiness import distance_from, excess_by_feature
from samehand.scoring.style_space import VIEWS, Placed, StyleSpace
from samehand.scoring.training import Judgement, Training
from samehand.text.passages import halves
from samehand.text.views import Vocabulary

# With no reference to show what the topic is, lean on grammar, which says least about it.
EMPHASIS = {"grammar": 3.0, "character sequences": 0.5, "letters": 0.5}
DRIFT_VIEWS = ("word patterns", "grammar", "punctuation and capitals")
MEMBERS = ("likeness", "likeness against the cohort", *(f"steadiness of {name}" for name in DRIFT_VIEWS))
_NEIGHBOURS = 20
# Rarer habits help to tell candidates apart. Four times the features did no better on held-out works.
_WIDE_VIEWS = [view if view.name == "common words" else replace(view, size=2 * view.size) for view in VIEWS]


@dataclass
class FittedGeneral:
    space: StyleSpace
    drift_weights: Array
    weights: Array
    """One for each of MEMBERS, then the bias."""
    reference_weights: Array
    referenced: bool = False
    """Whether the cohort is a user's own, of the case's kind."""

    def members(self, problems: Sequence[Problem]) -> tuple[Array, Array]:
        """Each problem's score for each of MEMBERS, and its novelty."""
        usable = self.space.cohort.usable(problems)
        questioned, known = (self.count([getattr(p, side) for p in problems]) for side in ("questioned", "known"))
        totals = [parts.sum(axis=0) for parts in (questioned, known)]
        placed = self.space.place_each(*totals, *(() if self.referenced else (*questioned, *known)))
        comparison = self.space.compare(placed[0], placed[1], usable)
        drift = [terms.sum(axis=1, dtype=float) for terms in self.steadiness_by_feature(*totals).values()]
        members = np.column_stack([comparison.likeness, comparison.normalised, *drift])
        if self.referenced:
            return members, np.zeros((len(problems), 2))
        sides = zip(totals, placed[:2], (placed[2:4], placed[4:]), strict=True)
        return members, np.minimum(*(self._novelty(*side, usable) for side in sides))

    def count(self, sides: Sequence[Sequence[str]]) -> Array:
        """Shape (parts, sides, features): each side's two halves, or the whole where novelty is not needed."""
        vocabulary = self.space.cohort.vocabulary
        parts = [[side] if self.referenced else halves(side, vocabulary.language) for side in sides]
        return np.array([[vocabulary.count(part) for part in side] for side in parts]).swapaxes(0, 1)

    def steadiness_by_feature(self, questioned: Array, known: Array) -> dict[str, Array]:
        views = {name: self.space.cohort.vocabulary.slice_of(name) for name in DRIFT_VIEWS}
        return {
            name: -excess_by_feature(questioned[:, view], known[:, view], self.drift_weights[view])
            for name, view in views.items()
        }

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
        return np.column_stack([distance_from(counts[:, words], rates), with_itself.likeness])

    @cached_property
    def even_space(self) -> StyleSpace:
        """With every view counting alike. Within one text, grammar swings between dialogue and narration."""
        return StyleSpace.fit(self.space.cohort, replace(self.space.embedding, emphasis={}))

    def on_cohort(self, cohort: Cohort) -> "FittedGeneral":
        """A cohort of the case's own kind says more about the features than weights from other genres do."""
        return replace(self, space=StyleSpace.fit(cohort), weights=self.reference_weights, referenced=True)

    def with_features_of(self, reference: Reference, language: str) -> "FittedGeneral":
        """Features from the reference, and only the members' weights kept. It also serves a new language."""
        members = CohortTexts.of_reference(reference, language)
        vocabulary = Vocabulary.choose(_WIDE_VIEWS if reference.chooses_features else VIEWS, members.texts, language)
        fresh = replace(self, drift_weights=np.ones(vocabulary.size, np.float32))
        return fresh.on_cohort(Cohort.count(members, vocabulary))


@dataclass(eq=False, kw_only=True)
class General(Method[FittedGeneral]):
    """Likeness and drift, with weights learned beforehand on many genres."""

    name = "general"
    fitted_type = FittedGeneral

    def _fit(self, training: Training) -> FittedGeneral:
        raise InputError("The built-in method is built by `python -m training.builtin`. Train `ensemble` instead.")

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        members, novelty = self.fitted_.members(problems)
        scores = (members * self.fitted_.weights[:-1]).sum(axis=1) + self.fitted_.weights[-1]
        return Judgement(scores, sigmoid(scores), novelty)

    def affinities(self, texts: Sequence[str], reach: int) -> Array:
        return self.fitted_.even_space.affinities(texts)

    def explain(self, problem: Problem) -> Explanation:
        fitted, cohort = self.fitted_, self.fitted_.space.cohort
        plain, normalised, *steady, bias = fitted.weights
        counts = [fitted.count([side]).sum(axis=0) for side in (problem.questioned, problem.known)]
        questioned, known = fitted.space.place_each(*counts)
        comparison = fitted.space.compare(questioned, known, cohort.usable([problem]))
        terms = fitted.space.likeness_by_feature(questioned, known, comparison)[0]
        terms *= plain + normalised * comparison.scale[0]
        for weight, (name, own) in zip(steady, fitted.steadiness_by_feature(*counts).items(), strict=True):
            terms[cohort.vocabulary.slice_of(name)] += weight * own[0]
        constants = np.full(
            len(cohort.vocabulary.views), normalised * comparison.offset[0] / len(cohort.vocabulary.views)
        )
        return Explanation.by_view(terms, constants, float(bias), cohort)

    def _with_reference(self, reference: Reference) -> FittedGeneral:
        space = self.fitted_.space
        if reference.replaces and reference.chooses_features:
            return self.fitted_.with_features_of(reference, space.cohort.language)
        cohort = space.cohort.revised(reference)
        if reference.replaces:
            return self.fitted_.on_cohort(cohort)
        return replace(self.fitted_, space=StyleSpace.fit(cohort, space.embedding))

    @property
    def roster(self) -> Roster:
        return self.fitted_.space.cohort.roster

    def describe(self) -> list[str]:
        return [f"{name}: weight {weight:.3g}" for name, weight in zip(MEMBERS, self.fitted_.weights, strict=False)]
