"""Scores validation cases under each condition of use, and fits fusion and calibration to the results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from samehand.core.arrays import Array
from samehand.core.problems import Problem
from samehand.evaluation.calibration import Calibration, Context
from samehand.evaluation.folds import deal_folds, truth_of
from samehand.evaluation.logistic import balanced
from samehand.evaluation.record import Record
from samehand.methods.general import LIKENESS, NOVELTY, STEADY_VIEWS, FittedGeneral
from samehand.models.trained import word_counts
from samehand.scoring.cohort import Reference
from samehand.scoring.fusion import Fusion, Scores
from training.genres import AUTHOR_BLOCKS, Genre
from training.pool import Pool

LEFT_OUT, KNOWN, REFERENCE = "genre left out", "genre known", "reference"
REFERENCE_SIZES = (40, 100, 250)
COLUMNS = (*LIKENESS, *STEADY_VIEWS)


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
        scores, absent = method.score_all(cases), np.zeros(len(cases))
        members, novelty = (np.column_stack([scores.get(n, absent) for n in names]) for names in (COLUMNS, NOVELTY))
        words = word_counts(cases, method.cohort.language)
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

    @property
    def scores(self) -> Scores:
        return dict(zip(COLUMNS, self.members.T, strict=True))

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
    fusion: Fusion
    calibration: Calibration

    @classmethod
    def fit(cls, trials: Trials, names: Sequence[str], ceiling: float) -> "Scoring":
        cases = trials.case_weights()
        fusion = replace(Fusion.fit(dict.fromkeys(names, 1), trials.scores, trials.truth, cases), band=0.0)
        fused = fusion.judge(trials.scores).scores
        calibration = Calibration.fit(fused, trials.context, trials.truth, use_context=True, weights=cases)
        return cls(fusion, replace(calibration, ceiling=ceiling))

    def unbounded(self, trials: Trials) -> Array:
        return self.calibration.unbounded(self.fusion.judge(trials.scores).scores, trials.context)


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
        revised = method.revised(Reference(reference.texts[:size], reference.authors[:size]))
        trials.append(Trials.run(revised, part, genre.name, REFERENCE))
    return trials
