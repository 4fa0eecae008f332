"""The scoring stage that both strategies share: a regressor, and an optional confidence model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.notices import WEAK_AT_MOST, Notice
from samehand.evaluation.folds import Folds
from samehand.evaluation.measures import NO_ANSWER, final
from samehand.methods.moreau.space import Configuration
from samehand.scoring.regressors import Regressor, fit_svm, fit_tree
from samehand.scoring.training import HeldOut, Judgement, Training

SELECTED_ON_THESE = Notice(
    "optimistic_score",
    "The configuration was chosen on these same problems, so these held-out figures are optimistic, and ratios "
    "are limited to weak. `samehand validate` repeats the choice inside each fold.",
    WEAK_AT_MOST,
)
# As in answer files. Equal answers then tie, however the processor rounded their sums.
_FITNESS_DECIMALS = 6


@dataclass
class Scorer:
    regressor: Regressor
    doubter: Regressor | None
    """Estimates the chance that an answer is right."""
    doubter_sees_features: bool
    needed: float

    @classmethod
    def fit(cls, genes: Configuration, inputs: Array, truth: Array) -> Self:
        first = second = np.arange(len(truth))
        if genes["confidence model"] == "held-out cases":
            by_class = np.argsort(truth, kind="stable")
            first, second = np.delete(by_class, np.s_[1::3]), by_class[1::3]
        sees_features = genes["confidence model inputs"] == "score and features"
        scorer = cls(_learn(genes, inputs[first], truth[first]), None, sees_features, genes["confidence needed"])
        if genes["confidence model"] != "none":
            scores = scorer.regressor.predict(inputs[second])
            right, seen = (scores > NO_ANSWER) == truth[second], scorer._doubter_inputs(scores, inputs[second])
            is_svm = genes["confidence model learner"] == "RBF SVM"
            scorer.doubter = fit_svm(seen, right) if is_svm else fit_tree(seen, right, seed=0)
        return scorer

    def judge(self, inputs: Array) -> Judgement:
        scores = self.regressor.predict(inputs)
        answers = scores.clip(0, 1)
        if self.doubter:
            answers[self.doubter.predict(self._doubter_inputs(scores, inputs)) < self.needed] = NO_ANSWER
        return Judgement.of(scores, answers)

    def _doubter_inputs(self, scores: Array, inputs: Array) -> Array:
        return np.column_stack([np.abs(scores - NO_ANSWER), *([scores, inputs] if self.doubter_sees_features else [])])


def score_in_folds(genes: Configuration, inputs: Array, truth: Array, folds: Folds) -> HeldOut:
    parts = [Scorer.fit(genes, inputs[train], truth[train]).judge(inputs[test]) for train, test in folds.splits]
    return HeldOut.gather(folds, parts)


def says_something(inputs: Array) -> bool:
    return bool(inputs.size and np.ptp(inputs, axis=0).any())


def fitness(genes: Configuration, inputs: Array, truth: Array, dealings: Sequence[Folds]) -> float:
    """Cross-validated AUC x c@1. Features that say nothing about any problem lose with 0."""
    if not says_something(inputs):
        return 0.0
    results = (score_in_folds(genes, inputs, truth, folds) for folds in dealings)
    finals = [final(truth[result.positions], result.answers.round(_FITNESS_DECIMALS)) for result in results]
    return float(np.mean(finals))


def five_by_two(training: Training, seed: int) -> list[Folds]:
    return [training.folds(seed + 1_000_000 + repeat, 2) for repeat in range(5)]


def _learn(genes: Configuration, inputs: Array, truth: Array) -> Regressor:
    match genes["regressor"]:
        case "polynomial SVM":
            return fit_svm(inputs, truth, cost=genes["SVM cost"], degree=genes["polynomial degree"])
        case "RBF SVM":
            return fit_svm(inputs, truth, cost=genes["SVM cost"], gamma=genes["RBF gamma"])
    return fit_tree(inputs, truth, seed=0, least_leaf=genes["tree leaf size"], pruning=genes["tree pruning"])
