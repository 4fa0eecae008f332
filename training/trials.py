"""Scores validation cases under each condition of use, and fits fusion and calibration to the results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.parallel import batches
from samehand.core.problems import Problem
from samehand.evaluation.calibration import Calibration, Context
from samehand.evaluation.folds import deal_folds, truth_of
from samehand.evaluation.logistic import balanced, fit_logistic
from samehand.evaluation.record import Record
from samehand.methods.general import FittedGeneral
from samehand.models.trained import word_counts
from samehand.scoring.cohort import Cohort, CohortTexts, Reference
from training.genres import AUTHOR_BLOCKS, Genre
from training.pool import Pool

LEFT_OUT, KNOWN, REFERENCE = "genre left out", "genre known", "reference"
REFERENCE_SIZES = (40, 100, 250)
_RIDGE = 10.0


@dataclass
class Trials:
    members: Array
    novelty: Array
    words: Array
    truth: Array
    authors: Array
    genres: Array
    conditions: Array

    @classmethod
    def run(cls, method: FittedGeneral, cases: Sequence[Problem], genre: str, condition: str) -> "Trials":
        members, novelty = map(np.vstack, zip(*map(method.members, batches(cases, 32)), strict=True))
        words = word_counts(cases, method.space.cohort.language)
        labels = [np.array([label] * len(cases)) for label in (genre, condition)]
        return cls(members, novelty, words, truth_of(cases), np.array([c.authors for c in cases]), *labels)

    @classmethod
    def join(cls, parts: Sequence["Trials"]) -> "Trials":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def at(self, rows: Array) -> "Trials":
        return Trials(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def context(self) -> Context:
        return Context(self.words, self.novelty)

    def scores(self, weights: Array) -> Array:
        return self.members @ weights[:-1] + weights[-1]

    def record(self, log10_lrs: Array) -> Record:
        return Record(log10_lrs, self.truth, self.words, len(np.unique(self.authors[:, 1])))

    def case_weights(self) -> Array:
        """Each condition counts equally, and within it each genre and each class."""
        weights = np.zeros(len(self.truth))
        for condition in np.unique(self.conditions):
            genres = np.unique(self.genres[self.conditions == condition])
            for genre in genres:
                rows = (self.conditions == condition) & (self.genres == genre)
                weights[rows] = balanced(self.truth[rows]) / rows.sum() / len(genres)
        return weights / weights.mean()


@dataclass
class Scoring:
    weights: Array
    calibration: Calibration

    @classmethod
    def fit(cls, trials: Trials, members: int, ceiling: float) -> "Scoring":
        """Fuse the first ``members`` members, allowing for the context, and then calibrate."""
        inputs = np.hstack([trials.members[:, :members], trials.context.columns()])
        mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
        design = np.column_stack([ratio(inputs - mean, spread), np.ones(len(inputs))])
        penalty = np.diag([*[_RIDGE] * inputs.shape[1], 0])
        rising, cases = np.arange(design.shape[1]) < members, trials.case_weights()
        fitted = fit_logistic(design, trials.truth, penalty, non_negative=rising, case_weights=cases)
        weights = np.zeros(trials.members.shape[1] + 1)
        weights[:members] = ratio(fitted[:members], spread[:members])
        weights[-1] = fitted[-1] - mean[:members] @ weights[:members]
        calibration = Calibration.fit(
            trials.scores(weights), trials.context, trials.truth, use_context=True, weights=cases
        )
        return cls(weights, replace(calibration, ceiling=ceiling))

    def unbounded(self, trials: Trials) -> Array:
        return self.calibration.unbounded(trials.scores(self.weights), trials.context)


def author_folds(cases: Sequence[Problem], seed: int) -> Iterator[tuple[list[Problem], set[str]]]:
    """Parts of the cases, each with the authors that must be absent when it is scored."""
    pairs = np.unique([case.authors for case in cases], return_inverse=True)[1].reshape(-1, 2)
    for _, test in deal_folds(pairs, truth_of(cases), AUTHOR_BLOCKS, seed).splits:
        yield [cases[at] for at in test], {name for at in test for name in cases[at].authors}


def known_trials(pool: Pool, within: Array, cases: dict[str, list[Problem]], seed: int) -> list[Trials]:
    folds = {genre: list(author_folds(own, seed)) for genre, own in cases.items()}
    trials = []
    for number in range(AUTHOR_BLOCKS):
        tested = {genre: own[number] for genre, own in folds.items() if number < len(own)}
        if tested:
            method = pool.method(within & pool.without(set().union(*(names for _, names in tested.values()))))
            trials += [Trials.run(method, part, genre, KNOWN) for genre, (part, _) in tested.items()]
    return trials


def reference_of(genre: Genre, absent: set[str]) -> Reference:
    owned = [(text, name) for name, texts in genre.without(absent).works.items() for text in texts]
    return Reference([text for text, _ in owned], [name for _, name in owned])


def reference_trials(method: FittedGeneral, genre: Genre, cases: Sequence[Problem], seed: int) -> list[Trials]:
    """With other authors of the genre as the cohort: few or many, and with or without their names."""
    rng, trials = genre.rng(seed), []
    for number, (part, absent) in enumerate(author_folds(cases, seed)):
        reference = reference_of(genre, absent)
        if rng.random() < 0.5:
            reference = Reference([reference.texts[at] for at in rng.permutation(len(reference.texts))])
        size = REFERENCE_SIZES[number % len(REFERENCE_SIZES)]
        members = CohortTexts.of_reference(Reference(reference.texts[:size], reference.authors[:size]), genre.language)
        cohort = Cohort.count(members, method.space.cohort.vocabulary)
        trials.append(Trials.run(method.on_cohort(cohort), part, genre.name, REFERENCE))
    return trials
