"""Fits fusion, calibration and bounds to held-out scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from samehand.core.arrays import Array
from samehand.core.packing import unpack
from samehand.evaluation.calibrated import Calibrated
from samehand.evaluation.calibration import Calibration
from samehand.evaluation.kinds import FAMILIAR, GAP, LIKENESS, MISFIT, AcrossKinds
from samehand.evaluation.logistic import balanced
from samehand.evaluation.record import Record
from samehand.models.archive import read_archive
from samehand.scoring.fusion import Fusion
from training.cases import FOLDS
from training.trials import Trials

SIGNS = [
    *("reach", "questioned halves", "known halves", "questioned texts", "known texts", "several known"),
    *("least novelty", "most novelty", "novel reach", "purity", FAMILIAR, "reach if familiar", GAP, "register"),
]
REFERENCE_SIGNS = [*SIGNS, "cohort's likeness", "cohort size", MISFIT, "clear misfit"]
GATE_SIGNS = ["overlap", "register gap", "register", "most novelty", "least novelty", "steadiness of vocabulary"]
ACROSS_SIGNS = [GAP, "reach", "register"]
# The share of users' cases taken to be of two kinds. Higher protects more honest writers, and weakens the rest.
TWO_KINDS_PRIOR = 0.2
# Here a wrong "different" accuses a student, and the allowance cost these kinds nothing in Cllr.
UNSEEN_IN = {"student essays": 40.0, "personal writing": 40.0}
# A reference that suits both sides makes that less likely.
TWO_KINDS_PRIOR_WITH_REFERENCE = 0.1
_CASES_A_SIDE = 4
_MOST_FITTED = 30_000
# In log10, for an unfamiliar text in a language whose one genre could not be left out. English fiction gets about this.
_UNTRIED_BOUND = 0.5
SHARED_FILE = Path(__file__).parent / "shared.calibrations"
ALL = "all"


@dataclass
class Scoring:
    fusion: Fusion
    calibration: Calibration
    across: AcrossKinds | None

    @classmethod
    def fit(cls, trials: Trials, shares: dict[str, float], signs: list[str], across: AcrossKinds | None) -> "Scoring":
        within = np.flatnonzero(~trials.across_kinds)
        trials = trials.at(np.random.default_rng(0).permutation(within)[:_MOST_FITTED])
        weights, columns = trials.case_weights(), trials.context.columns(signs)
        fusion = replace(Fusion.fit(shares, trials.scores, trials.truth, weights, columns), band=0.0)
        fused = fusion.judge(trials.scores).scores
        # As if there were fewer cases, since each side serves several.
        fitted = Calibration.fit(
            fused, trials.context, trials.truth, use_context=True, weights=weights / _CASES_A_SIDE, signs=signs
        )
        return cls(fusion, fitted, across)

    def unbounded(self, trials: Trials) -> Array:
        within = self.calibration.unbounded(self.fusion.judge(trials.scores).scores, trials.context)
        return self.across.mixed(within, trials.context) if self.across else within

    def adjusted(self, trials: Trials) -> "Scoring":
        own = trials.at(~trials.across_kinds)
        fused = self.fusion.judge(own.scores).scores
        return replace(
            self, calibration=self.calibration.adjusted(fused, own.context, own.truth, len(set(own.writers)))
        )

    def calibrated(self, record: Record) -> Calibrated:
        calibrated = Calibrated.bounded(self.calibration, record)
        if calibrated.limits is not None:
            untried = ~np.isin(np.arange(0, len(calibrated.limits), 2), record.groups)
            calibrated.limits[::2][untried] = calibrated.limits[::2][untried].clip(-_UNTRIED_BOUND, _UNTRIED_BOUND)
        stored = replace(calibrated.record, log10_lrs=calibrated.record.log10_lrs.clip(-9, 9).astype(np.float16))
        return replace(calibrated, record=stored, across=self.across)


@dataclass
class Shared:
    """What the languages other than English have in common, in one form."""

    alone: Scoring
    referenced: Scoring


def load_shared() -> dict[str, dict[str, Shared]]:
    """By form: from ALL languages, and, under each language's code, from the others."""
    manifest, arrays = read_archive(SHARED_FILE)
    return unpack(dict[str, dict[str, Shared]], manifest["shared"], arrays)


def kind_signs(trials: Trials) -> list[str]:
    return sorted(name for name in trials.scores if name.startswith(f"{FAMILIAR} "))


def fit_across(trials: Trials) -> AcrossKinds | None:
    if len(set(trials.truth[trials.across_kinds])) < 2:
        return None
    two = trials.at(trials.across_kinds)
    scores, weights = two.scores[LIKENESS], two.case_weights() / 8
    fitted = Calibration.fit(scores, two.context, two.truth, use_context=True, weights=weights, signs=ACROSS_SIGNS)
    fitted = fitted.bounded(fitted.unbounded(scores, two.context), two.truth, len(set(two.writers)), 0.7)
    others = trials.at(~trials.truth)
    # Balanced at each length, or the gate would learn that our cases of two kinds are mostly books.
    lengths, weights = np.log2(others.words.min(axis=1) / 50).clip(0, 7).astype(int), np.zeros(len(others.truth))
    for length in np.unique(lengths):
        if len(set(two_kinds := others.across_kinds[lengths == length])) == 2:
            weights[lengths == length] = balanced(two_kinds) * min(two_kinds.mean(), 1 - two_kinds.mean())
    gate = Calibration.fit(
        others.scores[GAP], others.context, others.across_kinds, use_context=True, weights=weights, signs=GATE_SIGNS
    )
    return AcrossKinds(gate, fitted, TWO_KINDS_PRIOR)


def held_out(trials: Trials, fit: Callable[[Trials, int], Scoring]) -> Array:
    """Each case's ratio from a fit that saw neither its writer nor, if its genre was left out, that genre."""
    ratios = np.zeros(len(trials.truth))
    for fold in range(FOLDS):
        tested = np.where(trials.left_out, trials.circles, trials.folds) == fold
        seen = ~np.isin(trials.writers, trials.writers[tested])
        if tested.any() and len(set(trials.truth[seen & ~trials.across_kinds])) == 2:
            ratios[tested] = fit(trials.at(seen), fold).unbounded(trials.at(tested))
    return ratios


def record_of(trials: Trials, log10_lrs: Array) -> Record:
    (kinds, numbers), (names, writers) = (
        np.unique(each, return_inverse=True) for each in (trials.kinds, trials.writers)
    )
    groups = (2 * numbers + ~trials.left_out).astype(np.uint8)
    words = np.minimum(trials.words, 2**16 - 1).astype(np.uint16)
    return Record(log10_lrs, trials.truth, words, len(names), writers.astype(np.uint16), kinds.tolist(), groups)
