"""Fits fusion, calibration and bounds to held-out scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from samehand.core.arrays import Array
from samehand.core.packing import unpack
from samehand.evaluation.calibrated import Calibrated
from samehand.evaluation.calibration import Calibration
from samehand.evaluation.kinds import FAMILIAR, GAP, NOVELTY, REFERENCE_SHARE
from samehand.evaluation.logistic import balanced, fit_logistic
from samehand.evaluation.record import Record
from samehand.models.archive import read_archive
from samehand.scoring.fusion import Fusion
from training.folds import FOLDS
from training.trials import Trials

SIGNS = [
    *("reach", "questioned halves", "known halves", "questioned texts", "known texts", "several known"),
    *(*NOVELTY, "novelty squared", "novelty by length", "novel reach", FAMILIAR, "reach if familiar", "purity"),
    *(GAP, "gap squared", "gap by length", "register", "length squared"),
]
REFERENCE_SIGNS = [*SIGNS, "cohort's likeness", "cohort size", REFERENCE_SHARE, "least reference share"]
_GATE_SIGNS = ["overlap", "register gap", "register", *NOVELTY]
# The share of users' cases taken to be of two kinds. Higher gives more warnings.
_TWO_KINDS_PRIOR = 0.2
# The vector stage follows the subject. Fused on ordinary cases alone, it undoes what the pair stage learned.
_CROSSED_WEIGHT_IN_FUSION = 2.0
# Users' texts are seldom from one of our corpora.
_LEFT_OUT_WEIGHT = 3.0
_CASES_A_SIDE, _CASES_A_WRITER = 4, 4
_MOST_FITTED = 30_000
# In log10, for an unfamiliar text. A whole unknown genre can look like one writer, and few genres stand behind that
# bound, however many writers they have. A language whose one genre could not be left out gets less, and both ways.
_MOST_IF_UNFAMILIAR, _UNTRIED_BOUND = 0.85, 0.5
SHARED_FILE = Path(__file__).parent / "shared.calibrations"
ALL = "all"


@dataclass
class Scoring:
    fusion: Fusion
    calibration: Calibration
    gate: Calibration | None

    @classmethod
    def fit(
        cls,
        trials: Trials,
        shares: dict[str, float],
        signs: list[str],
        gate: Calibration | None = None,
        left_out_weight: float = _LEFT_OUT_WEIGHT,
    ) -> "Scoring":
        trials = _some(trials)
        weights = trials.case_weights(left_out_weight) * np.where(trials.crossed, _CROSSED_WEIGHT_IN_FUSION, 1)
        fusion = Fusion.fit(shares, trials.scores, trials.truth, weights, trials.context.columns(signs))
        return cls.of_fusion(replace(fusion, band=0.0), trials, signs, gate, left_out_weight)

    @classmethod
    def of_fusion(
        cls, fusion: Fusion, trials: Trials, signs: list[str], gate: Calibration | None, left_out_weight: float
    ) -> "Scoring":
        trials = _some(trials)
        # As if there were fewer cases, since each side serves several.
        fused, weights = fusion.judge(trials.scores).scores, trials.case_weights(left_out_weight) / _CASES_A_SIDE
        fitted = Calibration.fit(fused, trials.context, trials.truth, use_context=True, weights=weights, signs=signs)
        return cls(fusion, fitted, gate)

    def unbounded(self, trials: Trials) -> Array:
        return self.calibration.unbounded(self.fusion.judge(trials.scores).scores, trials.context)

    def adjusted(self, trials: Trials) -> "Scoring":
        """To a language's own cases, the more so the more writers they have, and only as far as a case is familiar.

        What old novels say of the scale would mislead for modern writing.
        """
        start, fused, familiar = self.calibration, self.fusion.judge(trials.scores).scores, trials.scores[FAMILIAR]
        inputs = np.column_stack([self.unbounded(trials) * np.log(10), familiar * fused, familiar])
        weights = balanced(trials.truth) * min(1, _CASES_A_WRITER * len(set(trials.writers)) / len(fused))
        # The first weight is held at 1, so that the others add to the calibration as it stands.
        penalty, centre = np.diag([1e6, 2, 0.5]), np.array([1.0, 0, 0])
        _, slope, shift = fit_logistic(inputs, trials.truth, penalty, centre=centre, case_weights=weights)
        place = np.append(np.zeros(len(start.slopes) - len(start.signs)), np.array(start.signs) == FAMILIAR)
        moved = replace(start, slopes=start.slopes + slope * place, intercepts=start.intercepts + shift * place)
        return replace(self, calibration=moved)

    def calibrated(self, record: Record) -> Calibrated:
        calibrated = Calibrated.bounded(self.calibration, record)
        if calibrated.limits is not None:
            calibrated.limits[::2] = calibrated.limits[::2].clip(None, _MOST_IF_UNFAMILIAR)
            untried = ~np.isin(np.arange(0, len(calibrated.limits), 2), record.groups)
            calibrated.limits[::2][untried] = calibrated.limits[::2][untried].clip(-_UNTRIED_BOUND, _UNTRIED_BOUND)
        stored = replace(calibrated.record, log10_lrs=calibrated.record.log10_lrs.clip(-9, 9).astype(np.float16))
        return replace(calibrated, record=stored, gate=self.gate)


@dataclass
class Shared:
    """What the languages other than English have in common, in one form."""

    alone: Scoring
    referenced: Scoring


def _some(trials: Trials) -> Trials:
    return trials.at(np.random.default_rng(0).permutation(len(trials.truth))[:_MOST_FITTED])


def load_shared() -> dict[str, dict[str, Shared]]:
    """By form: from ALL languages, and, under each language's code, from the others."""
    manifest, arrays = read_archive(SHARED_FILE)
    return unpack(dict[str, dict[str, Shared]], manifest["shared"], arrays)


def kind_signs(trials: Trials) -> list[str]:
    return sorted(name for name in trials.scores if name.startswith(f"{FAMILIAR} "))


def fit_gate(trials: Trials) -> Calibration | None:
    """The odds that a case's sides are of two kinds, from cases with two writers."""
    if not trials.across_kinds.any():
        return None
    others = trials.at(~trials.truth)
    # Balanced at each length, or the gate would learn that our cases of two kinds are mostly books.
    lengths, weights = np.log2(others.words.min(axis=1) / 50).clip(0, 7).astype(int), np.zeros(len(others.truth))
    for length in np.unique(lengths):
        if len(set(two_kinds := others.across_kinds[lengths == length])) == 2:
            weights[lengths == length] = balanced(two_kinds) * min(two_kinds.mean(), 1 - two_kinds.mean())
    gate = Calibration.fit(
        others.scores[GAP], others.context, others.across_kinds, use_context=True, weights=weights, signs=_GATE_SIGNS
    )
    return gate.at_prior(_TWO_KINDS_PRIOR)


def held_out(trials: Trials, fit: Callable[[Trials], Scoring]) -> Array:
    """Each case's ratio from a fit that saw neither its writer nor, if its genre was left out, that genre."""
    ratios = np.zeros(len(trials.truth))
    for fold in range(FOLDS):
        tested = np.where(trials.left_out, trials.circles, trials.folds) == fold
        seen = ~np.isin(trials.writers, trials.writers[tested])
        if tested.any() and len(set(trials.truth[seen])) == 2:
            ratios[tested] = fit(trials.at(seen)).unbounded(trials.at(tested))
    return ratios


def record_of(trials: Trials, log10_lrs: Array) -> Record:
    (kinds, numbers), (names, writers) = (
        np.unique(each, return_inverse=True) for each in (trials.kinds, trials.writers)
    )
    groups = (2 * numbers + ~trials.left_out).astype(np.uint8)
    words = np.minimum(trials.words, 2**16 - 1).astype(np.uint16)
    return Record(log10_lrs, trials.truth, words, len(names), writers.astype(np.uint16), kinds.tolist(), groups)
