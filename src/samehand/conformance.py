"""Checks that a method keeps samehand's contract."""

import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from samehand import api
from samehand.core.errors import InputError
from samehand.core.problems import Problem
from samehand.methods import is_storable, make_method
from samehand.methods.own_code import can_be_imported
from samehand.scoring.training import Judgement


def check_method(method: Any, training: Sequence[Problem], unseen: Sequence[Problem]) -> None:
    """Raise AssertionError, naming the broken rule, unless ``method`` keeps the contract.

    Parameters
    ----------
    method : str or estimator
        A name or an unfitted estimator.
    training : sequence of Problem
        With known answers. A few dozen small problems are enough.
    unseen : sequence of Problem
        Others, to be scored.

    Examples
    --------
    >>> problems = samehand.read_corpus("greek-train").problems
    >>> samehand.check_method("differential", problems[:40], problems[40:50])
    """
    from sklearn.base import clone

    fresh = make_method(method, 1, {})
    model = api.train(training, fresh, jobs=1)
    fitted = model.method
    expected = fitted.judge(unseen)
    _require(bool(np.isfinite(expected.scores).all()), "scores are finite")
    _require(expected.scores.shape == expected.answers.shape == (len(unseen),), "each problem gets one answer")

    def same(found: Judgement, rule: str) -> None:
        _require(np.allclose(found[:2], expected[:2], rtol=1e-6, atol=2e-6), rule)

    same(
        Judgement.join([fitted.judge([problem]) for problem in unseen]),
        "an answer ignores the rest of its batch",
    )
    disguised = [
        replace(problem, id=f"other-{at}", known=problem.known[::-1], same=not problem.same)
        for at, problem in enumerate(unseen)
    ]
    backwards = fitted.judge(disguised[::-1])
    same(Judgement.of(backwards.scores[::-1], backwards.answers[::-1]), "an answer ignores order, names and the truth")
    again = api.train(training[::-1], clone(fresh), jobs=2)
    same(again.method.judge(unseen), "a seed fixes the result for any number of jobs and any order")
    if is_storable(fitted):
        with tempfile.TemporaryDirectory() as folder:
            try:
                model.save(path := Path(folder, "model.samehand"))
            except InputError as error:
                # A method may be for validating only.
                warnings.warn(f"Saving was not checked. The method{str(error).removeprefix(f'{path}:')}", stacklevel=2)
                return
            own = fitted.own_members()
            code = [each.code if can_be_imported(each.code) else each.source for each in own]
            loaded = api.load(path, code=code).trained.weigh(unseen)
        _require(np.array_equal(loaded, model.trained.weigh(unseen)), "saving and loading changes nothing")


def _require(holds: bool, rule: str) -> None:
    if not holds:
        raise AssertionError(f"The method breaks the rule that {rule}.")
