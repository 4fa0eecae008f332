"""Bartoli, Dagri, De Lorenzo, Medvet and Tarlao (2015): a regressor on each group's differences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError, unknown_choice
from samehand.core.notices import Notice
from samehand.core.problems import Problem
from samehand.evaluation.folds import Folds
from samehand.methods.base import Method
from samehand.methods.differential.features import Difference
from samehand.methods.differential.fitting import GroupModel, Plan, Variant
from samehand.methods.differential.groups import GROUPS
from samehand.scoring.explanation import Explanation
from samehand.scoring.regressors import RegressorName
from samehand.scoring.training import HeldOut, Judgement, Training
from samehand.text.language import get_language
from samehand.text.tagger import has_tagger

PRESETS = {"en": ("CG", "SL", "MG")}
# The folds that calibrate a model grow smaller forests, which makes training three times as quick.
_CALIBRATION_TREES = 100


@dataclass
class FittedDifferential:
    groups: list[GroupModel]

    def by_group(self, problems: Sequence[Problem], kind: Difference) -> dict[str, Array]:
        return {g.features.group: g.regressor.predict(g.features.differences(problems, kind)) for g in self.groups}

    def scores(self, problems: Sequence[Problem], kind: Difference) -> Array:
        return np.asarray(np.mean(list(self.by_group(problems, kind).values()), axis=0))


@dataclass(eq=False, kw_only=True)
class Differential(Method[FittedDifferential]):
    """Bartoli et al. (2015): the mean of one regressor for each of nine groups of differences."""

    name = "differential"
    fitted_type = FittedDifferential

    regressor: RegressorName = "forest"
    features: Difference = "abs"
    groups: str = "preset"
    """``preset`` for the paper's choice in the language, ``all``, or names such as ``MG+CG+SL``."""
    trees: int = 500
    ngrams: int = 500
    """The features kept in each of WG, CG and PG."""
    shapes: int = 100
    """The features kept in TG."""

    def chosen_groups(self, language: str) -> list[str]:
        text = self.groups if isinstance(self.groups, str) else "+".join(self.groups)
        names = re.split(r"[+,\s]+", text.strip().upper())
        if names in (["PRESET"], ["ALL"]):
            return list(PRESETS.get(language, GROUPS) if names == ["PRESET"] else GROUPS)
        if unknown := [name for name in names if name not in GROUPS]:
            raise unknown_choice("feature group", unknown[0], ["preset", "all", *GROUPS])
        return [name for name in GROUPS if name in names]

    def plan(self, training: Training) -> Plan:
        groups = [
            name for name in self.chosen_groups(training.language) if name != "PG" or has_tagger(training.language)
        ]
        if not groups:
            raise InputError(
                f"there is no tagger for {get_language(training.language).name}. Choose groups besides PG."
            )
        keep = {"WG": self.ngrams, "CG": self.ngrams, "PG": self.ngrams, "TG": self.shapes}
        return Plan(training, groups, keep, self.trees, self.seed, self.jobs)

    def cautions(self, training: Training) -> list[Notice]:
        if has_tagger(training.language) or "PG" not in self.chosen_groups(training.language):
            return []
        name = get_language(training.language).name
        return [Notice("no_tagger", f"There is no part-of-speech tagger for {name}, so the group PG was left out.")]

    def _fit(self, training: Training) -> FittedDifferential:
        folds = training.folds(self.seed)
        models, scores = self.plan(training).fit(Variant(self.regressor, self.features), folds, _CALIBRATION_TREES)
        self.held_out_ = _tested(scores, folds)
        return FittedDifferential(models)

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        scores = self.fitted_.scores(problems, self.features)
        return Judgement.of(scores, scores)

    def explain(self, problem: Problem) -> Explanation:
        found = self.fitted_.by_group([problem], self.features)
        return Explanation({GROUPS[name]: float(score[0] - 0.5) / len(found) for name, score in found.items()}, 0.5)

    def cross_validate(self, training: Training, folds: Folds) -> HeldOut:
        return self._held_out(training, folds)

    def out_of_bag(self, training: Training) -> HeldOut:
        return self._held_out(training, None) if self.regressor == "forest" else super().out_of_bag(training)

    def _held_out(self, training: Training, folds: Folds | None) -> HeldOut:
        (by_group,) = self.plan(training).held_out([Variant(self.regressor, self.features)], folds).values()
        return _tested(np.mean(list(by_group.values()), axis=0), folds)

    def describe(self) -> list[str]:
        chosen = (model.features for model in self.fitted_.groups)
        return [f"{each.group} ({GROUPS[each.group]}): {len(each.codes)} features" for each in chosen]


def _tested(scores: Array, folds: Folds | None) -> HeldOut:
    """Problems that no fold tested have NaN."""
    tested = np.flatnonzero(~np.isnan(scores))
    return HeldOut(tested, scores[tested], scores[tested].clip(0, 1), folds.notices if folds else [])
