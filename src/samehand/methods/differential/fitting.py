"""Fits one regressor for each group, on everything or in folds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import get_ident
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array
from samehand.core.parallel import batches, parallel_map
from samehand.evaluation.folds import Folds, Split
from samehand.methods.differential.features import Difference, GroupFeatures, Selector
from samehand.scoring.regressors import (
    Regressor,
    RegressorName,
    bootstrap_bags,
    fit_forest,
    fit_svm,
    fit_tree,
    out_of_bag,
)
from samehand.scoring.training import Training

_TASKS_A_GROUP = 6


class Variant(NamedTuple):
    regressor: RegressorName
    features: Difference

    def __str__(self) -> str:
        return f"{self.regressor} {self.features}"


@dataclass
class GroupModel:
    features: GroupFeatures
    regressor: Regressor


Table = dict[Variant, dict[str, Array]]
"""For each variant and group, a held-out prediction of each problem, or NaN if it was in no fold."""


@dataclass
class Plan:
    training: Training
    groups: Sequence[str]
    keep: dict[str, int]
    trees: int
    seed: int
    jobs: int | None
    _selectors: dict[int, Selector] = field(default_factory=dict)

    def fit(self, variant: Variant, folds: Folds, trees_in_folds: int) -> tuple[list[GroupModel], Array]:
        """Each group's model, and the mean of their held-out predictions. A group is counted once for both."""
        tasks = [(group, variant, folds.splits, min(self.trees, trees_in_folds)) for group in self.groups]
        models, held_out = zip(*parallel_map(Plan._fit_group, self, tasks, self.jobs, "Fitting groups"), strict=True)
        return list(models), np.mean(held_out, axis=0)

    def held_out(self, variants: Sequence[Variant], folds: Folds | None) -> Table:
        """Features are selected anew in each fold. With no folds, the forest's out-of-bag predictions."""
        parts = list(batches(folds.splits, -(-len(folds.splits) // _TASKS_A_GROUP))) if folds else [[]]
        tasks = [(group, variants, part, self.trees) for group in self.groups for part in parts]
        table: Table = {variant: {} for variant in variants}
        results = parallel_map(Plan._predict_group, self, tasks, self.jobs, "Validating groups")
        for (group, *_), found in zip(tasks, results, strict=True):
            for variant, predictions in found.items():
                # Each task leaves NaN outside its own folds.
                table[variant][group] = np.fmax(table[variant].get(group, np.nan), predictions)
        return table

    def _selector(self, group: str) -> Selector:
        """Tasks come group by group, so each thread keeps only its latest."""
        selector = self._selectors.get(get_ident())
        if selector is None or selector.group != group:
            selector = Selector(group, self.training.problems, self.training.language, self.keep.get(group))
            self._selectors[get_ident()] = selector
        return selector

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_selectors": {}}

    def _regressor(self, name: RegressorName, inputs: Array, truth: Array, trees: int) -> Regressor:
        if name == "forest":
            return fit_forest(inputs, truth, bootstrap_bags(len(truth), trees, self.seed), self.seed)
        return fit_svm(inputs, truth) if name == "svm" else fit_tree(inputs, truth, self.seed)

    def _fit_group(self, task: tuple[str, Variant, list[Split], int]) -> tuple[GroupModel, Array]:
        group, variant, splits, trees_in_folds = task
        truth = self.training.truth
        held_out = self._predict_group((group, [variant], splits, trees_in_folds))[variant]
        features, (inputs,) = self._selector(group).select(np.arange(len(truth)), [variant.features])
        return GroupModel(features, self._regressor(variant.regressor, inputs, truth, self.trees)), held_out

    def _predict_group(self, task: tuple[str, Sequence[Variant], list[Split], int]) -> dict[Variant, Array]:
        group, variants, splits, trees = task
        truth, kinds = self.training.truth, sorted({variant.features for variant in variants})
        found = {variant: np.full(len(truth), np.nan) for variant in variants}
        for train, test in splits or [(np.arange(len(truth)), np.arange(len(truth)))]:
            by_kind = dict(zip(kinds, self._selector(group).select(train, kinds)[1], strict=True))
            for variant in variants:
                inputs = by_kind[variant.features]
                if splits:
                    regressor = self._regressor(variant.regressor, inputs[train], truth[train], trees)
                    found[variant][test] = regressor.predict(inputs[test])
                else:
                    found[variant] = out_of_bag(inputs, truth, trees, self.seed)
        return found
