"""The quick method: cosines over four views, normalised against a cohort."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Problem
from samehand.methods.fused import Fused, Panel
from samehand.scoring.cohort import Cohort, Reference
from samehand.scoring.cosines import s_norm, unit_rows
from samehand.scoring.fusion import Member, Scores
from samehand.scoring.training import Training
from samehand.text.views import View

VIEWS = [
    View("common words", "tokens", 1, 1, 300),
    View("word patterns", "masked", 1, 3, 5000),
    View("character sequences", "characters", 4, 4, 5000),
    View("punctuation and capitals", "shape", 1, 5, 1000),
]


@dataclass
class CosineSpace(Member):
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

    def score(self, problems: Sequence[Problem]) -> Scores:
        """Each view's normalised cosine."""
        return {name: terms.sum(axis=1) * scale + offset for name, terms, scale, offset in self._cosines(problems)}

    def explain(self, problem: Problem) -> dict[str, Array]:
        spread = self.cohort.vocabulary.spread
        return {name: spread(name, terms[0] * scale[0]) for name, terms, scale, _ in self._cosines([problem])}

    def revised(self, reference: Reference) -> "CosineSpace":
        return CosineSpace(self.cohort.revised(reference))

    def _cosines(self, problems: Sequence[Problem]) -> Iterator[tuple[str, Array, Array, Array]]:
        """For each view, the terms of the cosine, and the scale and offset that normalise it."""
        usable, vocabulary = self.cohort.usable(problems), self.cohort.vocabulary
        embedded = self.embed(np.vstack(vocabulary.sides(problems)))
        for view, both, others in zip(vocabulary.views, embedded, self._others, strict=True):
            (questioned, known), against = np.split(both, 2), np.split(both @ others.T, 2)
            yield view.name, questioned * known, *s_norm(against[0], against[1], usable)


@dataclass
class FittedSimilarity(Panel):
    space: CosineSpace

    @property
    def cohort(self) -> Cohort:
        return self.space.cohort


@dataclass(eq=False, kw_only=True)
class Similarity(Fused[FittedSimilarity]):
    """Cosines over four views, normalised against a cohort. Quick, and needs no tagger."""

    name = "similarity"
    fitted_type = FittedSimilarity

    def _fit(self, training: Training) -> FittedSimilarity:
        space = CosineSpace(Cohort.on_own_features(training.cohort(), VIEWS, training.language))
        return self._fused(FittedSimilarity(space), [view.name for view in VIEWS], training)
