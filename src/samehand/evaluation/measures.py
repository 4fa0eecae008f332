"""PAN's measures, and the cost of likelihood ratios."""

from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError

NO_ANSWER = 0.5
# An answer of exactly 0 or 1 would make Cllr infinite, so it is read as a million to one.
_SUREST_ANSWER = 1e-6


@dataclass(frozen=True)
class Measures:
    n: int
    auc: float
    c_at_1: float
    final: float
    f1: float
    f05u: float
    brier: float
    overall: float
    cllr: float
    unanswered: int

    @property
    def overall_2020(self) -> float:
        """PAN 2020 ranked by the mean of four measures, without Brier's. Kestemont et al. (2020)."""
        return (self.auc + self.c_at_1 + self.f1 + self.f05u) / 4


def require_both_classes(truth: Array) -> None:
    if not len(truth):
        raise InputError("there are no problems with a known answer.")
    if truth.all() or not truth.any():
        only = "same-author" if truth.all() else "different-author"
        raise InputError(f"has only one class: all problems are {only}. Both kinds are needed.")


def auc(truth: Array, scores: Array) -> float:
    """The chance that a same-author case outscores a different-author one. Ties count half.

    Hanley and McNeil (1982).
    """
    others = np.sort(scores[~truth])
    below = np.searchsorted(others, scores[truth]) + np.searchsorted(others, scores[truth], side="right")
    return float(below.mean() / (2 * len(others)))


def c_at_1(truth: Array, answers: Array) -> float:
    """(right + unanswered * right / n) / n. Peñas and Rodrigo (2011)."""
    right = np.mean(np.where(truth, answers > NO_ANSWER, answers < NO_ANSWER))
    return float(right * (1 + np.mean(answers == NO_ANSWER)))


def final(truth: Array, answers: Array) -> float:
    """AUC * c@1, by which PAN 2014 and 2015 ranked. Stamatatos et al. (2014)."""
    return auc(truth, answers) * c_at_1(truth, answers)


def cllr(truth: Array, log10_lrs: Array) -> float:
    """Cost in bits: (mean log2(1 + 1/LR_same) + mean log2(1 + LR_different)) / 2.

    Lower is better, and always answering LR = 1 costs 1. Brümmer and du Preez (2006).
    """
    costs = costs_in_bits(truth, log10_lrs)
    return float((costs[truth].mean() + costs[~truth].mean()) / 2)


def costs_in_bits(truth: Array, log10_lrs: Array) -> Array:
    bits = log10_lrs * np.log2(10)
    return np.asarray(np.logaddexp2(0, np.where(truth, -bits, bits)))


def measure(truth: Array, answers: Array, log10_lrs: Array | None = None, scores: Array | None = None) -> Measures:
    """Every measure. Without likelihood ratios, Cllr reads each answer as a probability at even odds.

    Raw ``scores`` rank the answers that are equal, as those at a bound are.

    F0.5u counts a non-answer as a miss: Bevendorff, Stein, Hagen and Potthast (2019). ``brier`` is 1 minus the
    score of Brier (1950), and ``overall`` is the mean of five measures, as at PAN 2021: Kestemont et al. (2021).
    """
    require_both_classes(truth)
    if log10_lrs is None:
        sure = np.clip(answers, _SUREST_ANSWER, 1 - _SUREST_ANSWER)
        log10_lrs = np.log10(sure / (1 - sure))
    hits = int(np.sum(truth & (answers > NO_ANSWER)))
    false_alarms = int(np.sum(~truth & (answers > NO_ANSWER)))
    misses = int(np.sum(truth & (answers < NO_ANSWER)))
    unanswered = int(np.sum(answers == NO_ANSWER))
    five = {
        "auc": auc(truth, answers if scores is None else np.unique(answers + 1j * scores, return_inverse=True)[1]),
        "c_at_1": c_at_1(truth, answers),
        "f1": 2 * hits / (2 * hits + false_alarms + misses) if hits else 0.0,
        "f05u": 1.25 * hits / (1.25 * hits + 0.25 * (misses + unanswered) + false_alarms) if hits else 0.0,
        "brier": float(1 - np.mean((answers - truth) ** 2)),
    }
    return Measures(
        n=len(truth),
        final=five["auc"] * five["c_at_1"],
        overall=sum(five.values()) / len(five),
        cllr=cllr(truth, log10_lrs),
        unanswered=unanswered,
        **five,
    )
