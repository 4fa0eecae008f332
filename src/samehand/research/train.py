"""Fits a method, and calibrates it on held-out scores."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from samehand.core.arrays import Array
from samehand.core.errors import about
from samehand.core.notices import Notice, cap_of
from samehand.core.problems import Corpus
from samehand.evaluation.calibrated import Calibrated
from samehand.evaluation.calibration import Calibration, Context
from samehand.evaluation.labelled import labelled_problems
from samehand.evaluation.measures import measure
from samehand.methods.base import Method
from samehand.models.card import Card
from samehand.models.familiarity import Familiarity
from samehand.models.trained import Trained, word_counts
from samehand.scoring.training import HeldOut, Training
from samehand.text.language import language_code
from samehand.text.repeats import RepeatIndex

# With fewer cases, length has no say in the calibration: it would be fitted to noise.
_CASES_FOR_LENGTH = 300
_REHEARSED_A_CLASS = 6
# A guess. PAN's English novels, which validate far better than they test, are worth 4 writers.
_FEW_WRITERS = 8


def training_from(corpus: Corpus, language: str | None, seed: int) -> tuple[Training, list[Notice]]:
    problems, notices = labelled_problems(corpus, language, seed)
    return Training.of(problems), notices


def narrow_base(training: Training) -> list[Notice]:
    """Folds keep writers apart, but cannot show that a few writers, or pieces of a few works, are an easy sample."""
    if training.writers >= _FEW_WRITERS:
        return []
    counts = training.same_by_writer
    message = (
        f"The {counts.sum()} same-author problems come from {len(counts)} writers at most, and {counts.max()} of them "
        "from one. The figures may be far too good for other people, above all if a problem's texts are pieces of "
        "one work. Add more writers, each with different works."
    )
    return [Notice("few_writers", message, math.log10(training.writers + 1))]


def train(corpus: Corpus, method: Method[Any], language: str | None) -> Trained:
    with about(corpus.source):
        training, notices = training_from(corpus, language, method.seed)
        method = replace(method).fit(training)
        held_out = method.held_out_ or method.cross_validate(training, training.folds(method.seed))
    calibrated = calibrate(training, held_out)
    notices += [*method.cautions(training), *held_out.notices, *narrow_base(training)]
    if calibrated.calibration.lowest == calibrated.calibration.highest:
        message = "Validation found no reliable evidence in these problems, so every likelihood ratio will be 1."
        notices.append(Notice("no_evidence", message))
    name = Path(corpus.source).resolve().name
    card = Card(
        name=f"{method.name} on {name}",
        language=training.language,
        trained_on=f"{name} ({corpus.form})",
        problems=len(training.problems),
        texts=len(training.groups.texts),
        authors=calibrated.record.authors,
        held_out=measure(calibrated.record.truth, held_out.answers, calibrated.record.log10_lrs),
        # Without their caps, as a model file holds them: the calibration's bounds have taken those in.
        notices=[Notice(notice.code, notice.message) for notice in notices if notice.code != "skipped_file"],
    )
    seen = RepeatIndex.of_fingerprints(training.groups.texts, training.language)
    return Trained(method, card, calibrated, Familiarity.fit([training.problems], training.language), seen)


def rehearse_saving(corpus: Corpus, method: Method[Any], language: str | None) -> None:
    """Fit a user's estimators to a few problems, so that a state that cannot be saved shows before the long work."""
    from samehand.methods.foreign import Foreign
    from samehand.methods.own_members import read_members

    candidates: list[Method[Any]] = [method, *read_members(getattr(method, "members", []))[1]]
    for own in (each for each in candidates if isinstance(each, Foreign)):
        try:
            problems, _ = labelled_problems(corpus, language and language_code(language), method.seed)
            few = [[p for p in problems if p.same == same][:_REHEARSED_A_CLASS] for same in (True, False)]
            member = own.member(Training.of(few[0] + few[1]))
        except Exception:  # It may need more problems. Training reports any other fault.
            continue
        member.stored()


def calibrate(training: Training, held_out: HeldOut) -> Calibrated:
    at, scores = held_out.positions, held_out.scores
    truth = training.truth[at]
    context = Context.of_lengths(word_counts(training.problems, training.language)[at])

    def fit(rows: Array) -> Calibration:
        return Calibration.fit(scores[rows], context.at(rows), truth[rows], use_context=len(at) >= _CASES_FOR_LENGTH)

    cap = cap_of([*held_out.notices, *narrow_base(training)])
    return Calibrated.cross_fit(fit, scores, context, truth, training.groups.of_problem[at], cap)
