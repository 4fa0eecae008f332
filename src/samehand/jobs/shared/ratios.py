"""Weighs bare problems. A built-in model gives each the ratio that `verify` would."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from samehand.core.arrays import sigmoid
from samehand.core.errors import InputError
from samehand.core.problems import Document, Problem
from samehand.evaluation.measures import NO_ANSWER
from samehand.jobs.shared.case import LEAST_WORDS, Case, build_case, texts_of
from samehand.jobs.shared.doubts import kind_notices, limited
from samehand.jobs.shared.forms import in_its_form
from samehand.jobs.shared.weighing import in_pieces, weigh_cases
from samehand.methods.encoder import Embedded
from samehand.models.trained import Trained, Weighed, word_counts
from samehand.text.language import scaled


def weigh_problems(model: Trained, problems: Sequence[Problem]) -> Weighed:
    if _has_encoder(model):
        model = model.with_jobs(1)
    weighed = _weigh_as_cases(model, problems) if model.card.built_in else model.weigh(problems)
    short = np.array([far_too_short(model, problem) for problem in problems], bool)
    return weighed._replace(
        answers=np.where(short, NO_ANSWER, weighed.answers), log10_lrs=np.where(short, 0.0, weighed.log10_lrs)
    )


def far_too_short(model: Trained, problem: Problem) -> bool:
    """Whether a side has under half of what `verify` asks for. A model that was trained on less may go lower."""
    words, least = word_counts([problem], model.language).min(), scaled(LEAST_WORDS, model.language)
    return bool(2 * words < least and (model.card.built_in or 2 * words < model.calibrated.record.words.min()))


def jobs_for(model: Trained | None, jobs: int | None) -> int | None:
    """A user's encoder stays in one process, since each worker would encode the same texts again."""
    return 1 if model and _has_encoder(model) else jobs


def _has_encoder(model: Trained) -> bool:
    return any(isinstance(member, Embedded) for member in model.method.own_members())


def _weigh_as_cases(model: Trained, problems: Sequence[Problem]) -> Weighed:
    cases = [_as_case(problem, model.language) for problem in problems]
    sides = [{"questioned text": texts_of(case.questioned), "known text": texts_of(case.known)} for case in cases]
    chosen = [in_its_form(model, both) for both in sides]
    scores, log10_lrs, unbounded = np.zeros((3, len(problems)))
    for reader in {id(each.method): each for each, _ in chosen}.values():
        rows = [at for at, (each, _) in enumerate(chosen) if each.method is reader.method]
        for at, pieces in zip(
            rows, weigh_cases(reader, [in_pieces(reader, *sides[at].values()) for at in rows]), strict=True
        ):
            warnings = [*cases[at].notices, *chosen[at][1], *kind_notices(reader, [pieces])]
            log10_lrs[at] = limited(pieces.log10_lr, warnings) if cases[at].comparable else 0.0
            scores[at], unbounded[at] = pieces.score, pieces.unbounded.mean()
    return Weighed(scores, sigmoid(log10_lrs * np.log(10)).round(6), log10_lrs, unbounded)


def _as_case(problem: Problem, language: str) -> Case:
    questioned, known = ([Document(text, "") for text in side] for side in (problem.questioned, problem.known))
    # `verify` refuses a case with too few words of its own, but every problem needs an answer.
    with suppress(InputError):
        return build_case(questioned, known, language)
    return Case(questioned, known, language, comparable=not set(problem.questioned) & set(problem.known))
