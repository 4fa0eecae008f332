"""The quick method: cosines over four views, normalised against a cohort."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Problem
from samehand.methods.base import Method
from samehand.scoring.cohort import Cohort, CohortTexts, Reference, Roster
from samehand.scoring.cosines import s_norm, unit_rows
from samehand.scoring.explanation import Explanation
from samehand.scoring.fusion import Fusion
from samehand.scoring.training import Judgement, Training
from samehand.text.views import View, Vocabulary

VIEWS = [
    View("common words", "tokens", 1, 1, 300),
    View("word patterns", "masked", 1, 3, 5000),
    View("character sequences", "characters", 4, 4, 5000),
    View("punctuation and capitals", "shape", 1, 5, 1000),
]


@dataclass
class CosineSpace:
    """Square roots of relative frequencies, standardised on the cohort, one unit vector a view."""

    cohort: Cohort

    @cached_property
    def _standard(self) -> tuple[Array, Array]:
        roots = self._roots(self.cohort.counts)
        return roots.mean(axis=0), ratio(np.ones(1, np.float32), roots.std(axis=0))

    @cached_property
    def _others(self) -> list[Array]:
        return self.embed(self.cohort.counts)

    def _roots(self, counts: Array) -> Array:
        views = [counts[:, view].astype(np.float32) for view in self.cohort.vocabulary.slices]
        return np.hstack([np.sqrt(ratio(view, view.sum(axis=1, keepdims=True))) for view in views])

    def embed(self, counts: Array) -> list[Array]:
        mean, scale = self._standard
        standard = (self._roots(counts) - mean) * scale
        return [unit_rows(standard[:, view].copy()) for view in self.cohort.vocabulary.slices]

    def members(self, problems: Sequence[Problem]) -> Array:
        """Each view's normalised cosine, shape (problems, views)."""
        return np.column_stack([terms.sum(axis=1) * scale + offset for terms, scale, offset in self.cosines(problems)])

    def cosines(self, problems: Sequence[Problem]) -> Iterator[tuple[Array, Array, Array]]:
        """For each view, the terms of the cosine, and the scale and offset that normalise it."""
        usable = self.cohort.usable(problems)
        for both, others in zip(self.embed(np.vstack(self.cohort.sides(problems))), self._others, strict=True):
            (questioned, known), against = np.split(both, 2), np.split(both @ others.T, 2)
            yield questioned * known, *s_norm(against[0], against[1], usable)


@dataclass
class FittedSimilarity:
    space: CosineSpace
    fusion: Fusion


@dataclass(eq=False, kw_only=True)
class Similarity(Method[FittedSimilarity]):
    """Cosines over four views, normalised against a cohort. Quick, and needs no tagger."""

    name = "similarity"
    fitted_type = FittedSimilarity

    def _fit(self, training: Training) -> FittedSimilarity:
        chosen = CohortTexts.of_training(training.groups, training.language)
        space = CosineSpace(Cohort.count(chosen, Vocabulary.choose(VIEWS, chosen.texts, training.language)))
        members = self._in_batches(CosineSpace.members, space, training.problems)
        fusion, self.held_out_ = Fusion.fit_and_validate({view.name: 1 for view in VIEWS}, members, training, self.seed)
        return FittedSimilarity(space, fusion)

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        return self.fitted_.fusion.judge(self.fitted_.space.members(problems))

    def explain(self, problem: Problem) -> Explanation:
        space, fusion = self.fitted_.space, self.fitted_.fusion
        views = list(zip(fusion.weights, space.cosines([problem]), strict=True))
        terms = np.concatenate([weight * scale[0] * products[0] for weight, (products, scale, _) in views])
        constants = np.array([weight * offset[0] for weight, (_, _, offset) in views])
        return Explanation.by_view(terms, constants, fusion.bias, space.cohort)

    def _with_reference(self, reference: Reference) -> FittedSimilarity:
        return FittedSimilarity(CosineSpace(self.fitted_.space.cohort.revised(reference)), self.fitted_.fusion)

    @property
    def roster(self) -> Roster:
        return self.fitted_.space.cohort.roster

    def describe(self) -> list[str]:
        return self.fitted_.fusion.describe()
