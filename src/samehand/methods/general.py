"""The built-in models' method, for texts of any kind.

It joins the ensemble's strongest member, likeness in the style space, with steadiness, which needs no cohort
and so holds up in a genre that the cohort lacks. `training/builtin.py` fits it on several genres at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Problem
from samehand.methods.fused import Fused, Panel
from samehand.scoring.cohort import Cohort, CohortTexts, Reference
from samehand.scoring.explanation import Explanation
from samehand.scoring.feature_weights import learn_weights
from samehand.scoring.fusion import Fusion, Member, Scores
from samehand.scoring.steadiness import Steadiness, distance_from
from samehand.scoring.style_space import VIEWS, Embedding, Placed, StyleSpace
from samehand.scoring.training import Judgement, Training
from samehand.text.views import Vocabulary

# With no reference to show what the topic is, lean on grammar, which says least about it.
EMPHASIS = {"grammar": 3.0, "character sequences": 0.5, "letters": 0.5}
LIKENESS = ("likeness", "likeness against the cohort")
STEADY_VIEWS = {f"steadiness of {view}": view for view in ("word patterns", "grammar", "punctuation and capitals")}
NOVELTY = ("distance from neighbours", "likeness of halves")
_NEIGHBOURS = 20
# Rarer habits help to tell candidates apart. Four times the features did no better on held-out works.
_WIDE_VIEWS = [view if view.name == "common words" else replace(view, size=2 * view.size) for view in VIEWS]


@dataclass
class Likeness(Member):
    """Likeness in the style space, plain and normalised, and the signs that the cohort lacks the case's kind."""

    space: StyleSpace
    referenced: bool = False
    """Whether the cohort is a user's own, of the case's kind."""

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
        if reference.language or (reference.replaces and reference.chooses_features):
            language = reference.language or self.space.cohort.language
            chosen = CohortTexts.of_reference(reference, language)
            vocabulary = Vocabulary.choose(_WIDE_VIEWS if reference.chooses_features else VIEWS, chosen.texts, language)
            return Likeness(StyleSpace.fit(Cohort.count(chosen, vocabulary)), referenced=True)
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


@dataclass
class FittedGeneral(Panel):
    likeness: Likeness
    steadiness: Steadiness | None
    reference_fusion: Fusion = field(default_factory=Fusion)
    """Of likeness alone, which needs nothing learned for the reference's features or language."""

    @classmethod
    def learn(cls, texts: Cohort, genres: Array, kept: Array) -> Self:
        """Features are weighed on all the texts, each genre counting equally. Those ``kept`` become the cohort."""
        vocabulary, counts, authors = texts.vocabulary, texts.counts, texts.roster.groups
        shares = 1 / np.bincount(genres)[genres] / len(np.unique(genres))
        embedding = replace(Embedding.fit(counts, vocabulary, shares), emphasis=EMPHASIS)
        embedding.weights, steady = learn_weights(counts, vocabulary, embedding.rates, authors, genres, shares)
        cohort = Cohort(vocabulary, counts[kept], replace(texts.roster, groups=authors[kept]))
        return cls(
            Likeness(StyleSpace.fit(cohort, embedding)), Steadiness(vocabulary, STEADY_VIEWS, steady, halved=True)
        )

    @property
    def cohort(self) -> Cohort:
        return self.likeness.space.cohort

    def revised(self, reference: Reference) -> Self:
        revised = super().revised(reference)
        return (
            replace(revised, steadiness=None, fusion=self.reference_fusion) if revised.likeness.referenced else revised
        )


@dataclass(eq=False, kw_only=True)
class General(Fused[FittedGeneral]):
    """The built-in models' method: likeness and steadiness, with a learned weight for each feature."""

    name = "general"
    fitted_type = FittedGeneral

    def _fit(self, training: Training) -> FittedGeneral:
        chosen = CohortTexts.of_training(training.groups, training.language)
        texts = Cohort.count(chosen, Vocabulary.choose(VIEWS, chosen.texts, training.language))
        panel = FittedGeneral.learn(texts, np.zeros(len(texts.counts), int), np.arange(len(texts.counts)))
        scores = panel.score_all(training.problems)
        panel.fusion, panel.reference_fusion = (
            Fusion.fit(dict.fromkeys(names, 1), scores, training.truth)
            for names in ([*LIKENESS, *STEADY_VIEWS], LIKENESS)
        )
        return panel

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        scores = self.fitted_.score(problems)
        return self.fitted_.fusion.judge(scores)._replace(novelty=np.column_stack([scores[name] for name in NOVELTY]))

    def affinities(self, texts: Sequence[str], reach: int) -> Array:
        return self.fitted_.likeness.even_space.affinities(texts)

    def explain(self, problem: Problem) -> Explanation:
        return super().explain(problem).by_view()
