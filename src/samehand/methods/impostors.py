"""The impostors method (Koppel and Winter 2014), in the rank-based form of Potha and Stamatatos (2017)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, ratio, sigmoid
from samehand.core.errors import InputError
from samehand.core.problems import Problem
from samehand.methods.fused import Fused, Panel
from samehand.scoring.cohort import Cohort, CohortTexts, Reference, Roster
from samehand.scoring.cosines import unit_rows
from samehand.scoring.fusion import Member, Scores
from samehand.scoring.training import Training
from samehand.text.views import View

VIEWS = [View("word patterns", "masked", 1, 3, 3000), View("vocabulary", "tokens", 1, 1, 2000)]
# Whole numbers that sum to this are added exactly in float32, in any order.
_TOTAL = 2**20
_MOST_DRAWS = 1_000_000


@dataclass
class LineUp(Member):
    cohort: Cohort
    iterations: int
    nearest: int
    impostors: int
    seed: int
    # The defaults are for model files that lack these fields.
    both_ways: bool = False
    softness: float = 0.0

    def __post_init__(self) -> None:
        if min(self.iterations, self.nearest, self.impostors) < 1 or self.iterations * self.nearest > _MOST_DRAWS:
            raise InputError(f"impostors needs iterations x nearest to be from 1 to {_MOST_DRAWS:,}.")

    @cached_property
    def _scales(self) -> Array:
        counts = self.cohort.counts.astype(np.float32)
        return ratio(np.ones(1, np.float32), ratio(counts, counts.sum(axis=1, keepdims=True)).std(axis=0))

    def _profiles(self, counts: Array) -> Array:
        scaled = counts * self._scales
        return np.asarray(np.rint(ratio(scaled * _TOTAL, scaled.sum(axis=1, keepdims=True))), np.float32)

    @cached_property
    def _tables(self) -> tuple[Array, Array, Array, Array, Array]:
        """Every problem gets the same halves of the features, so the cohort's sums are taken once."""
        rng, profiles = np.random.default_rng(self.seed), self._profiles(self.cohort.counts)
        halves = (rng.random((profiles.shape[1], self.iterations)) < 0.5).astype(np.float32)
        turns = rng.random((self.nearest, self.iterations))
        return profiles, unit_rows(np.sqrt(profiles)), halves, profiles @ halves, turns

    def score(self, problems: Sequence[Problem]) -> Scores:
        return {"impostors": np.log(self.scores(problems))}

    def revised(self, reference: Reference) -> "LineUp":
        return replace(self, cohort=self.cohort.revised(reference))

    def scores(self, problems: Sequence[Problem]) -> Array:
        """The mean reciprocal rank of the known texts as the questioned text's match.

        Both ways, it is the geometric mean of that and the reverse.
        """
        questioned, known = map(self._profiles, self.cohort.vocabulary.sides(problems))
        usable = self.cohort.usable(problems)
        scores = self._reciprocal_ranks(questioned, known, usable)
        if self.both_ways:
            scores = np.sqrt(scores * self._reciprocal_ranks(known, questioned, usable))
        return scores

    def _reciprocal_ranks(self, targets: Array, suspects: Array, usable: Array) -> Array:
        profiles, directions, halves, sums, turns = self._tables
        closeness, suspect_sums = unit_rows(np.sqrt(targets)) @ directions.T, suspects @ halves
        scores = np.zeros(len(targets))
        for at, (target, suspect) in enumerate(zip(targets, suspects, strict=True)):
            others, present = np.flatnonzero(usable[at]), np.flatnonzero(target)
            nearest = others[np.argsort(-closeness[at, others], kind="stable")[: self.nearest]]
            line_up = np.vstack([target[present], suspect[present], profiles[nearest].take(present, axis=1)])
            minima = np.minimum(line_up, target[present], out=line_up) @ halves.take(present, axis=0)
            # Min-max similarity, where a sum of maxima is both sums less the sum of minima.
            similarity = ratio(minima[1:], minima[0] + np.vstack([suspect_sums[at], sums[nearest]]) - minima[1:])
            draws = turns[: len(nearest)]
            drawn = draws <= np.sort(draws, axis=0)[: self.impostors][-1]
            scores[at] = np.mean(1 / (1 + (self._ahead(similarity[1:], similarity[0]) * drawn).sum(axis=0)))
        return scores

    def _ahead(self, impostors: Array, suspect: Array) -> Array:
        """How far each impostor counts as ahead, from 0 to 1. Whole ranks cannot tell a clear win from a near tie."""
        lead = impostors.astype(float) - suspect
        spread = self.softness * lead.std(axis=0)
        return np.where(spread > 0, sigmoid(ratio(lead, spread)), lead >= 0)


@dataclass
class FittedImpostors(Panel):
    line_up: LineUp


@dataclass(eq=False, kw_only=True)
class Impostors(Fused[FittedImpostors]):
    """Koppel and Winter (2014): how the known texts rank among similar texts by others, on random features."""

    name = "impostors"
    fitted_type = FittedImpostors

    iterations: int = 100
    nearest: int = 30
    """The cohort texts nearest to the questioned one, from which impostors are drawn."""
    impostors: int = 15
    both_ways: bool = True
    """Whether the questioned text is also ranked, as the known texts' match."""
    softness: float = 1.0
    """An impostor within about this many deviations of the known texts counts as partly ahead. 0 gives whole ranks."""

    def line_up(self, chosen: CohortTexts, language: str) -> LineUp:
        cohort = Cohort.on_own_features(chosen, VIEWS, language)
        return LineUp(cohort, self.iterations, self.nearest, self.impostors, self.seed, self.both_ways, self.softness)

    def _fit(self, training: Training) -> FittedImpostors:
        return self._fused(FittedImpostors(self.line_up(training.cohort(), training.language)), ["impostors"], training)

    @property
    def roster(self) -> Roster:
        return self.fitted_.line_up.cohort.roster
