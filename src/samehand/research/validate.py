"""Cross-validates a method, or tests a model."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError, about, unknown_choice
from samehand.core.notices import Notice
from samehand.core.outcome import Result
from samehand.core.problems import Corpus, Problem
from samehand.evaluation.folds import Folds, leave_one_out
from samehand.evaluation.measures import Measures, measure
from samehand.evaluation.record import Record
from samehand.jobs.shared.doubts import old_prose_notices
from samehand.jobs.shared.ratios import weigh_problems
from samehand.methods.base import Method
from samehand.models.trained import Trained, word_counts
from samehand.research.train import calibrate, narrow_base, training_from
from samehand.scoring.training import HeldOut, Training

_SCHEMES = {"loo": "leave-one-out", "oob": "out-of-bag"}
_LEAKY = Notice(
    "leaky_folds",
    "Leave-one-out and out-of-bag scores leak through repeated texts and authors. They are for repeating "
    "a paper; use --folds 5 for an honest figure.",
)


@dataclass
class Validation(Result):
    measures: Measures
    title: str
    language: str
    warnings: list[Notice]
    problems: list[Problem]
    folds: Folds
    held_out: HeldOut
    record: Record


def read_folds(folds: int | str) -> int | str:
    scheme = str(folds).strip().lower()
    if not scheme.isdecimal() and scheme not in _SCHEMES:
        raise unknown_choice("--folds", folds, ["a number of folds", *_SCHEMES])
    return int(scheme) if scheme.isdecimal() else scheme


def folds_of(training: Training, scheme: int | str, seed: int) -> Folds:
    if isinstance(scheme, int):
        return training.folds(seed, scheme)
    return replace(leave_one_out(len(training.problems)), notices=[_LEAKY])


def cross_validate(corpus: Corpus, method: Method[Any], folds: int | str, language: str | None) -> Validation:
    scheme = read_folds(folds)
    with about(corpus.source):
        training, warnings = training_from(corpus, language, method.seed)
        dealt = folds_of(training, scheme, method.seed)
        held_out = method.out_of_bag(training) if scheme == "oob" else method.cross_validate(training, dealt)
    record = calibrate(training, held_out).record
    warnings += [*method.cautions(training), *dealt.notices, *(narrow := narrow_base(training))]
    warnings += [notice for notice in held_out.notices if notice not in warnings]
    measures = measure(record.truth, held_out.answers, record.log10_lrs)
    title = f"{method.name}, {_SCHEMES.get(str(scheme), f'{len(dealt.splits)} folds by author')}"
    title += ", on too few writers to be a guide" * bool(narrow)
    return Validation(measures, title, training.language, warnings, training.problems, dealt, held_out, record)


def evaluate_model(corpus: Corpus, model: Trained, language: str | None, seed: int) -> Validation:
    with about(corpus.source):
        tested, warnings = training_from(corpus, language, seed)
        if tested.language != model.language:
            raise InputError(f"is in {tested.language}, but the model is for {model.language}. Use another model.")
    scores, answers, log10_lrs, _ = weigh_problems(model, tested.problems)
    everything: Array = np.arange(len(scores))
    record = Record(log10_lrs, tested.truth, word_counts(tested.problems, model.language), tested.groups.count)
    warnings += old_prose_notices(model)
    if seen := sum(map(model.has_seen, tested.problems)):
        message = f"{seen} of these problems share a text with the model's training, so the figures are optimistic."
        warnings.append(Notice("seen_in_training", message))
    folds = Folds([(everything[:0], everything)])
    measures = measure(tested.truth, answers, log10_lrs, scores if model.card.built_in else None)
    held_out = HeldOut(everything, scores, answers)
    return Validation(measures, model.card.name, model.language, warnings, tested.problems, folds, held_out, record)
