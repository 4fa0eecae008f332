"""What a method learns from, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.notices import Notice
from samehand.core.problems import Problem
from samehand.evaluation.folds import DEFAULT_FOLDS, Folds, deal_folds, truth_of, with_truth
from samehand.evaluation.groups import AuthorGroups, author_groups
from samehand.evaluation.measures import require_both_classes
from samehand.scoring.cohort import CohortTexts
from samehand.text.language import language_of


class Judgement(NamedTuple):
    """For each problem, the unbounded score that ranks it and its PAN answer, 0.5 for none."""

    scores: Array
    answers: Array
    signs: dict[str, Array]
    """What else the method saw that a calibration may use, by name."""

    @classmethod
    def of(cls, scores: Array, answers: Array) -> Self:
        return cls(scores, answers, {})

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        scores = np.concatenate([np.zeros(0), *(part.scores for part in parts)])
        answers = np.concatenate([np.zeros(0), *(part.answers for part in parts)])
        return cls(scores, answers, joined([part.signs for part in parts]))


def joined(parts: Sequence[dict[str, Array]]) -> dict[str, Array]:
    return {name: np.concatenate([part[name] for part in parts]) for name in (parts[0] if parts else ())}


@dataclass
class HeldOut:
    """Judgements of the training problems at ``positions``, each made without that problem."""

    positions: Array
    scores: Array
    answers: Array
    notices: list[Notice] = field(default_factory=list)

    @classmethod
    def gather(cls, folds: Folds, judgements: Sequence[Judgement]) -> Self:
        positions = np.concatenate([test for _, test in folds.splits])
        order = np.argsort(positions)
        scores, answers, _ = Judgement.join(judgements)
        return cls(positions[order], scores[order], answers[order], folds.notices)


@dataclass
class Training:
    """Labelled problems in one language, in an order that depends only on their texts."""

    problems: list[Problem]
    language: str

    @classmethod
    def of(cls, problems: Sequence[Problem], y: object = None) -> Self:
        labelled = with_truth(problems, y)
        require_both_classes(truth_of(labelled))
        language = language_of(labelled)
        ordered = sorted(labelled, key=lambda problem: (problem.known, problem.questioned, problem.same))
        return cls([replace(problem, language=language) for problem in ordered], language)

    @cached_property
    def truth(self) -> Array:
        return truth_of(self.problems)

    @cached_property
    def groups(self) -> AuthorGroups:
        return author_groups(self.problems, self.language)

    @cached_property
    def writers(self) -> float:
        """How many writers the same-author problems are worth, if some have more than others. Kish (1965)."""
        problems = self.same_by_writer
        return float(problems.sum() ** 2 / max(1, (problems**2).sum()))

    @cached_property
    def same_by_writer(self) -> Array:
        """The number of same-author problems of each author group that has any."""
        return np.asarray(np.unique(self.groups.of_problem[self.truth, 1], return_counts=True)[1])

    def cohort(self) -> CohortTexts:
        return CohortTexts.choose(self.groups.texts, self.groups.of_text, self.groups.names, self.language)

    def folds(self, seed: int, count: int = DEFAULT_FOLDS) -> Folds:
        return deal_folds(self.groups.of_problem, self.truth, count, seed)

    def subset(self, positions: Array) -> "Training":
        return Training([self.problems[at] for at in positions], self.language)
