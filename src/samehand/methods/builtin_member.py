"""The ensemble's member that brings what a built-in model learned from other corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Problem
from samehand.methods.general.scorer import PAIRS, Scorer
from samehand.methods.view_likeness import ViewLikeness
from samehand.scorer.vectors import VectorStage, blocks
from samehand.scoring.cohort import Cohort, CohortTexts, Reference
from samehand.scoring.cosines import unit_rows
from samehand.scoring.fusion import Member, Scores
from samehand.scoring.style_space import Embedding, StyleSpace
from samehand.scoring.training import Training
from samehand.text.repeats import RepeatIndex
from samehand.text.views import Vocabulary

LENT = LENT_VECTORS, LENT_PAIRS = "built-in vector stage", "built-in pair stage"
# With this many writers, the pair stage is expected to count as much as likeness, and with more, less. Chosen
# by folds on the ten PAN training sets, and by `python -m benchmarks.novels`.
_WRITERS_FOR_A_FULL_SHARE = 4
_LARGEST_SHARE = 2


@dataclass
class Lent:
    """What is taken from a built-in model. A saved ensemble keeps it, so later releases cannot move its scores."""

    scorer: Scorer
    seen: RepeatIndex
    """Fingerprints of the texts that it learned from."""

    def has_seen(self, problem: Problem) -> bool:
        return self.seen.has_any(problem.texts, self.scorer.space.vocabulary.language)


@dataclass(kw_only=True)
class _StageEmbedding(Embedding):
    """The vector stage's vectors, with ``rates`` as one more genre of its background."""

    stage: VectorStage

    def apply(self, counts: Array, vocabulary: Vocabulary) -> Array:
        return np.concatenate([self._vectors(counts[rows].astype(np.float32)) for rows in blocks(len(counts))])

    def _vectors(self, counts: Array) -> Array:
        sides = self.stage.background.place(counts, reference=np.broadcast_to(self.rates, counts.shape))
        return unit_rows(self.stage.shrink(self.stage.located(self.stage.vectors_of(sides))))


@dataclass
class BuiltinMember(Member):
    """The vector stage is compared within the cohort, as likeness is. The pair stage needs no cohort."""

    lent: Lent
    cohort: Cohort

    @classmethod
    def of(cls, lent: Lent, chosen: CohortTexts) -> Self:
        vocabulary = lent.scorer.space.vocabulary
        for text in chosen.texts:
            vocabulary.count_split([text])
        return cls(lent, Cohort.count(chosen, vocabulary))

    @cached_property
    def _likeness(self) -> ViewLikeness:
        stage, nothing = self.lent.scorer.space, np.zeros(self.cohort.vocabulary.size)
        rates = replace(self.lent.scorer, cohort=self.cohort).reference_rates(nothing)
        assert rates is not None
        embedding = _StageEmbedding(rates, stage.scales, stage.weights, stage=stage)
        return ViewLikeness(StyleSpace.fit(self.cohort, embedding), tempered=True)

    def score(self, problems: Sequence[Problem]) -> Scores:
        by_view = list(self._likeness.score(problems).values())
        return {LENT_VECTORS: np.sum(by_view, axis=0), LENT_PAIRS: self.lent.scorer.score(problems)[PAIRS]}

    def revised(self, reference: Reference) -> Self:
        return replace(self, cohort=self.cohort.revised(reference))


def expected_shares(training: Training) -> dict[str, float]:
    """Beside 1 for likeness. The fewer the writers, the less a corpus can teach by itself."""
    return {LENT_VECTORS: 1.0, LENT_PAIRS: min(_LARGEST_SHARE, _WRITERS_FOR_A_FULL_SHARE / training.writers)}


class StandIn(NamedTuple):
    """The member's scores are too good on problems that it has seen, so likeness on their scale takes their place.

    No answer is used to set that scale. The member's weight then follows likeness's, in the expected shares.
    """

    lent: Lent
    lines: dict[str, tuple[float, float]]
    """For each score, the slope and the intercept that take likeness to its mean and spread."""

    @classmethod
    def fit(cls, lent: Lent, scores: Scores, likeness: Array) -> "StandIn":
        slopes = {name: float(ratio(scores[name].std(), likeness.std())) for name in LENT}
        return cls(lent, {name: (s, scores[name].mean() - s * likeness.mean()) for name, s in slopes.items()})

    def held_out(self, problems: Sequence[Problem], scores: Scores, likeness: Array) -> Scores:
        seen = list(map(self.lent.has_seen, problems))
        return scores | {
            name: np.where(seen, slope * likeness + intercept, scores[name])
            for name, (slope, intercept) in self.lines.items()
        }
