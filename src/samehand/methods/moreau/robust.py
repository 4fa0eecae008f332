"""The robust strategy: overlap of character 4-grams, and a small grid over the scoring stage."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from samehand.core.arrays import Array
from samehand.core.problems import Problem
from samehand.core.progress import track
from samehand.methods.base import Method
from samehand.methods.moreau.scoring import SELECTED_ON_THESE, Scorer, fitness, five_by_two, score_in_folds
from samehand.methods.moreau.space import SCORING, Configuration, scoring_in_words
from samehand.scoring.training import HeldOut, Judgement, Training
from samehand.text.ngrams import code_points, count_ngrams, pool
from samehand.text.tokens import tokenise

FEATURES = (
    *("J1", "J2", "questioned distinctiveness", "known distinctiveness"),
    *("summed difference", "summed absolute difference", "mean relative difference"),
)
_PLAIN = {gene: alleles[0] for gene, alleles in SCORING.items()}
GRID = [
    *(_PLAIN | {"polynomial degree": degree, "SVM cost": cost} for degree, cost in product((1, 2), (0.1, 1.0, 3.0))),
    *(_PLAIN | {"regressor": "RBF SVM", "RBF gamma": gamma, "SVM cost": 1.0} for gamma in (0.3, 1.0)),
    *(_PLAIN | {"regressor": "regression tree", "tree leaf size": size, "tree pruning": 0.01} for size in (10, 20)),
]
_DOUBT = {gene: alleles for gene, alleles in SCORING.items() if gene.startswith("confidence")}
CONFIDENCE_MODELS = [dict(zip(_DOUBT, each, strict=True)) for each in product(*_DOUBT.values()) if "none" not in each]


def robust_features(problem: Problem, language: str) -> list[float]:
    """With p 4-grams on both sides, q only known and r only questioned: J1 = (p + q) / (p + q + r), and J2 likewise."""
    questioned, known = (
        pool(count_ngrams(code_points(tokenise(text, language).text), 4, 4) for text in side)
        for side in (problem.questioned, problem.known)
    )
    ours, theirs = (side.counts / max(1, side.counts.sum()) for side in (questioned, known))
    _, in_ours, in_theirs = np.intersect1d(questioned.codes, known.codes, assume_unique=True, return_indices=True)
    union = max(1, len(ours) + len(theirs) - len(in_ours))
    j1, j2 = len(theirs) / union, len(ours) / union
    first, second = ours[in_ours], theirs[in_theirs]
    gaps = np.abs(first - second)
    distinctiveness = j1 * (ours.sum() - first.sum()), j2 * (theirs.sum() - second.sum())
    relative_gap = (gaps / (first + second)).sum() / max(1, len(gaps))
    return [j1, j2, *distinctiveness, (first - second).sum(), gaps.sum(), relative_gap]


def robust_inputs(problems: Sequence[Problem], language: str) -> Array:
    return np.array([robust_features(problem, language) for problem in problems])


@dataclass
class FittedRobust:
    language: str
    configuration: Configuration
    scorer: Scorer

    def judge(self, problems: Sequence[Problem]) -> Judgement:
        return self.scorer.judge(robust_inputs(problems, self.language))

    def describe(self) -> list[str]:
        return [f"features of character 4-grams: {', '.join(FEATURES)}", *scoring_in_words(self.configuration)]


def fit_robust(training: Training, seed: int) -> tuple[FittedRobust, HeldOut]:
    inputs, dealings = robust_inputs(training.problems, training.language), five_by_two(training, seed)

    def fittest(grid: list[Configuration], task: str) -> Configuration:
        return max(track(grid, task, len(grid)), key=lambda genes: fitness(genes, inputs, training.truth, dealings))

    plain = fittest(GRID, "Trying regressors")
    genes = fittest([plain, *(plain | model for model in CONFIDENCE_MODELS)], "Trying confidence models")
    held_out = score_in_folds(genes, inputs, training.truth, training.folds(seed))
    held_out.notices = [*held_out.notices, SELECTED_ON_THESE]
    return FittedRobust(training.language, genes, Scorer.fit(genes, inputs, training.truth)), held_out


@dataclass(eq=False, kw_only=True)
class Robust(Method[FittedRobust]):
    """Moreau et al. (2014): the overlap of character 4-grams, with little to tune."""

    name = "robust"
    fitted_type = FittedRobust

    def _fit(self, training: Training) -> FittedRobust:
        fitted, self.held_out_ = fit_robust(training, self.seed)
        return fitted

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        return self.fitted_.judge(problems)

    def describe(self) -> list[str]:
        return self.fitted_.describe()
