"""The default method: the members that earned their place in cross-validation, fused."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import unknown_choice
from samehand.core.problems import Problem
from samehand.methods.base import Method
from samehand.methods.differential import Differential, FittedDifferential
from samehand.methods.differential.fitting import Variant
from samehand.methods.impostors import Impostors, LineUp
from samehand.methods.lambdag import Grammars, per_root_token
from samehand.scoring.cohort import Cohort, CohortTexts, Reference, Roster
from samehand.scoring.explanation import Explanation
from samehand.scoring.fusion import Fusion
from samehand.scoring.steadiness import excess_by_feature
from samehand.scoring.style_space import VIEWS, StyleSpace
from samehand.scoring.training import Judgement, Training
from samehand.text.views import Vocabulary

MEMBERS = ("likeness", "steadiness", "forest", "impostors", "lambdag")
STEADY_VIEW = "punctuation and capitals"
_FOREST = Variant("forest", "abs")
_TREES, _TREES_IN_FOLDS = 200, 60


@dataclass
class Panel:
    """The members that learn nothing from the answers, so that their training scores are already held out."""

    space: StyleSpace
    likeness: bool
    steadiness: bool
    line_up: LineUp | None
    grammars: Grammars | None

    def shares(self) -> dict[str, float]:
        """Each column's name, and its expected share. Likeness leads unless the problems show otherwise."""
        shares = {view.name: 1.0 for view in self.space.cohort.vocabulary.views if self.likeness}
        others = {"steadiness of punctuation": self.steadiness, "impostors": self.line_up, "lambdag": self.grammars}
        return shares | {name: 0.0 for name, member in others.items() if member}

    def scores(self, problems: Sequence[Problem]) -> Array:
        columns = [terms.sum(axis=1, dtype=float) + offset for _, terms, offset in self.additive_terms(problems)]
        if self.line_up:
            columns.append(np.log(self.line_up.scores(problems))[:, 0])
        if self.grammars:
            columns.append(per_root_token(self.grammars.scores(problems))[:, 0])
        return np.array(columns).reshape(-1, len(problems)).T

    def additive_terms(self, problems: Sequence[Problem]) -> list[tuple[slice, Array, Array]]:
        """For each member that is a sum over features: where they lie, their terms, and a constant."""
        space, vocabulary = self.space, self.space.cohort.vocabulary
        questioned, known = space.cohort.sides(problems)
        found = []
        if self.likeness:
            placed = space.place(questioned), space.place(known)
            comparison = space.compare(*placed, space.cohort.usable(problems), robust=True)
            terms = space.likeness_by_feature(*placed, comparison) * comparison.scale[:, None]
            found += [(view, terms[:, view], comparison.offset / len(vocabulary.slices)) for view in vocabulary.slices]
        if self.steadiness:
            view = vocabulary.slice_of(STEADY_VIEW)
            found.append((view, -excess_by_feature(questioned[:, view], known[:, view], np.ones(1)), np.zeros(1)))
        return found

    def revised(self, reference: Reference) -> "Panel":
        return replace(
            self,
            space=StyleSpace.fit(self.space.cohort.revised(reference)),
            line_up=self.line_up and replace(self.line_up, cohort=self.line_up.cohort.revised(reference)),
            grammars=self.grammars and self.grammars.revised(reference),
        )


@dataclass
class FittedEnsemble:
    panel: Panel
    forest: FittedDifferential | None
    fusion: Fusion

    def members(self, problems: Sequence[Problem]) -> Array:
        scores = self.panel.scores(problems)
        return np.column_stack([scores, self.forest.scores(problems, _FOREST.features)]) if self.forest else scores


@dataclass(eq=False, kw_only=True)
class Ensemble(Method[FittedEnsemble]):
    """Likeness in seven views, steadiness of punctuation and a forest, fused. The most accurate."""

    name = "ensemble"
    fitted_type = FittedEnsemble

    members: str = "likeness+steadiness+forest"

    def _fit(self, training: Training) -> FittedEnsemble:
        names = re.split(r"[+,\s]+", self.members.strip().lower())
        if unknown := [name for name in names if name not in MEMBERS]:
            raise unknown_choice("member", unknown[0], MEMBERS)
        panel = self._panel(training, names)
        shares, members = panel.shares(), self._in_batches(Panel.scores, panel, training.problems)
        forest = None
        if "forest" in names:
            forest, held_out = self._forest(training)
            shares, members = shares | {"forest": 0.0}, np.column_stack([members, held_out])
        fusion, self.held_out_ = Fusion.fit_and_validate(shares, members, training, self.seed)
        self.member_scores_ = dict(zip(shares, members.T, strict=True))
        return FittedEnsemble(panel, forest, fusion)

    def _panel(self, training: Training, names: list[str]) -> Panel:
        chosen, language = CohortTexts.of_training(training.groups, training.language), training.language
        space = StyleSpace.fit(Cohort.count(chosen, Vocabulary.choose(VIEWS, chosen.texts, language)))
        panel = Panel(space, "likeness" in names, "steadiness" in names, None, None)
        if "impostors" in names:
            panel.line_up = Impostors(seed=self.seed).line_up(chosen, language)
        if "lambdag" in names:
            panel.grammars = Grammars.of(chosen, language, self.seed)
        return panel

    def _forest(self, training: Training) -> tuple[FittedDifferential, Array]:
        """The forest, and its out-of-fold scores, as if each fold had the whole set's share of same authors."""
        plan = Differential(groups="all", trees=_TREES, seed=self.seed, jobs=1).plan(training)
        folds, truth = training.folds(self.seed), training.truth
        models, scores = plan.fit(_FOREST, folds, _TREES_IN_FOLDS)
        for train, test in folds.splits:
            scores[test] += truth.mean() - truth[train].mean()
        return FittedDifferential(models), np.nan_to_num(scores, nan=truth.mean())

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        return self.fitted_.fusion.judge(self.fitted_.members(problems))

    def affinities(self, texts: Sequence[str], reach: int) -> Array:
        return self.fitted_.panel.space.affinities(texts)

    def explain(self, problem: Problem) -> Explanation:
        panel, fusion = self.fitted_.panel, self.fitted_.fusion
        members, terms = self.fitted_.members([problem])[0], np.zeros(panel.space.cohort.vocabulary.size)
        for weight, (view, own, _) in zip(fusion.weights, panel.additive_terms([problem]), strict=False):
            terms[view] += weight * own[0]
        parts = dict(zip(fusion.names, (fusion.weights * members).tolist(), strict=True))
        return Explanation(parts, fusion.bias, terms, panel.space.cohort)

    def _with_reference(self, reference: Reference) -> FittedEnsemble:
        return replace(self.fitted_, panel=self.fitted_.panel.revised(reference))

    @property
    def roster(self) -> Roster:
        return self.fitted_.panel.space.cohort.roster

    def describe(self) -> list[str]:
        return self.fitted_.fusion.describe()
