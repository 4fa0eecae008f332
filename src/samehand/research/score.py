"""Scores answer files against the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError, about
from samehand.core.notices import Notice
from samehand.core.outcome import Result
from samehand.evaluation.bootstrap import interval, resampled
from samehand.evaluation.measures import NO_ANSWER, Measures, auc, c_at_1, final, measure
from samehand.reading.answers import read_answers, read_truth
from samehand.reading.folders import entries
from samehand.reading.pan import is_pan_folder


@dataclass
class Scored(Result):
    name: str
    measures: Measures
    warnings: list[Notice]
    truth: Array
    answers: Array


def score(answer_file: Path, truth_file: Path) -> Scored:
    answers, truth = read_answers(answer_file), read_truth(truth_file)
    warnings = []
    if truth_file.is_dir() and is_pan_folder(truth_file):
        folders = entries(truth_file)
        present = {id: same for id, same in truth.items() if id.lower() in folders}
        if absent := len(truth) - len(present):
            warnings.append(
                Notice("no_folder", f"The truth lists {absent} problems with no folder, which do not count.")
            )
        truth = present
    if not answers.keys() & truth.keys():
        raise InputError(
            f"{answer_file}: answers none of the problems in {truth_file}. Check that they belong together."
        )
    if missing := len(truth.keys() - answers.keys()):
        warnings.append(Notice("missing_answers", f"{missing} problems have no answer, and count as 0.5."))
    if extra := len(answers.keys() - truth.keys()):
        warnings.append(Notice("extra_answers", f"{extra} answers are for problems that the truth does not list."))
    labels, values = np.array(list(truth.values())), np.array([answers.get(id, NO_ANSWER) for id in truth])
    with about(truth_file):
        return Scored(str(answer_file), measure(labels, values), warnings, labels, values)


@dataclass
class Difference:
    """How far one file's measure is above the first file's, on the same resampled problems."""

    name: str
    baseline: str
    measure: str
    difference: float
    low: float
    high: float


def differences(systems: Sequence[Scored]) -> list[Difference]:
    baseline, found = systems[0], []
    for name, function in {"auc": auc, "c_at_1": c_at_1, "final": final}.items():
        draws = [resampled(function, system.truth, system.answers) for system in systems]
        for system, drawn in zip(systems[1:], draws[1:], strict=True):
            gap = getattr(system.measures, name) - getattr(baseline.measures, name)
            found.append(Difference(system.name, baseline.name, name, gap, *interval(drawn - draws[0])))
    return found
