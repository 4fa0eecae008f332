"""Fits a method on a user's reference, at the lengths of one case."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError, about
from samehand.core.notices import Notice, cap_of
from samehand.core.problems import Problem
from samehand.evaluation.calibrated import Calibrated
from samehand.evaluation.calibration import Calibration, Context
from samehand.evaluation.drawing import Lengths, distinct_works
from samehand.evaluation.labelled import draw_from
from samehand.evaluation.measures import measure
from samehand.jobs.shared.validation import Trials
from samehand.methods.base import Method
from samehand.models.card import Card
from samehand.models.familiarity import Familiarity
from samehand.models.trained import Trained, word_counts
from samehand.scoring.cohort import Reference
from samehand.scoring.training import Training
from samehand.text.repeats import RepeatIndex

# Two for each of five folds, so that no trial is scored by a fit that saw either of its writers.
LEAST_WRITERS = 10
# These bound the time. A longer case is weighed in pieces.
_LONGEST = np.array([2000, 4000])
_MOST_TRIALS = 200


def require_writers(reference: Reference, language: str, source: str, purpose: str) -> None:
    """``purpose`` is the analysis that has no calibration but the one that the reference gives."""
    if reference.texts and not reference.works:
        raise InputError(
            f"{source}: does not say who wrote its texts, so {purpose} cannot be validated on it. Give one folder an "
            "author, Author_Title files, or a table with an author column."
        )
    if (writers := sum(len(own) > 1 for own in distinct_works(reference.works, language).values())) < LEAST_WRITERS:
        raise InputError(
            f"{source}: has too few writers for {purpose}. It needs {LEAST_WRITERS} with two or more usable texts "
            f"each, apart from the case's own writers, and has {writers}. Add other people's texts."
        )


def fitted_on(
    method: Method[Any], reference: Reference, language: str, source: str, case: Problem, notices: list[Notice]
) -> tuple[Trained, Trials]:
    """Each trial is scored and calibrated without its own writers, whose number bounds the ratio."""
    words = word_counts([case], language)[0]
    questioned, known = (words // np.ceil(words / _LONGEST)).astype(int).tolist()
    with about(source):
        lengths = Lengths((questioned,), (known,), pooled=True)
        training = Training.of(draw_from(reference.works, language, method.seed, lengths, _MOST_TRIALS))
        method = replace(method).fit(training)
        held_out = method.held_out_ or method.cross_validate(training, training.folds(method.seed))
    notices += [*method.cautions(training), *held_out.notices]
    at, scores = held_out.positions, held_out.scores
    trials = Trials([training.problems[place] for place in at], scores, training.groups.of_problem[at])
    calibrated = _calibrated(trials, training.truth[at], language, cap_of(held_out.notices))
    if calibrated.calibration.lowest == calibrated.calibration.highest:
        message = f"The {method.name} method could not tell the reference's own writers apart, so the ratio is 1."
        notices.append(Notice("no_evidence", message))
    record, name, texts = calibrated.record, Path(source).resolve().name, training.groups.texts
    card = Card(
        name=f"{method.name} fitted on {name}",
        language=language,
        trained_on=name,
        problems=len(training.problems),
        texts=len(texts),
        authors=record.authors,
        held_out=measure(record.truth, held_out.answers, record.log10_lrs),
    )
    familiarity = Familiarity.fit([training.problems], language)
    return Trained(method, card, calibrated, familiarity, RepeatIndex.of_fingerprints(texts, language)), trials


def _calibrated(trials: Trials, truth: Array, language: str, cap: float) -> Calibrated:
    """Some scores grow with length, so no more is weighed at once than the usual trial has."""
    context = Context.of_lengths(word_counts(trials.problems, language))

    def fit(rows: Array) -> Calibration:
        return Calibration.fit(trials.scores[rows], context.at(rows), truth[rows], use_context=False)

    calibrated = Calibrated.cross_fit(fit, trials.scores, context, truth, trials.pairs, cap)
    return replace(calibrated, longest=np.median(context.words, axis=0).astype(int).tolist())
