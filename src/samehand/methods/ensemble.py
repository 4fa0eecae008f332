"""The default method: the members that earned their place in cross-validation, fused."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError, unknown_choice
from samehand.core.lending import Lender
from samehand.core.notices import Notice
from samehand.core.problems import Problem
from samehand.evaluation.folds import Folds
from samehand.methods.builtin_member import LENT, BuiltinMember, Lent, StandIn, expected_shares
from samehand.methods.differential import Differential, FittedDifferential
from samehand.methods.differential.fitting import Variant
from samehand.methods.fused import Fused, Panel
from samehand.methods.impostors import Impostors, LineUp
from samehand.methods.lambdag import Grammars
from samehand.methods.own_code import OwnMember
from samehand.methods.own_members import OwnMembers, our_names, read_members, ready_for_folds, spelled
from samehand.methods.view_likeness import ViewLikeness
from samehand.scoring.cohort import Cohort
from samehand.scoring.fusion import Fusion, Member, Scores
from samehand.scoring.steadiness import Steadiness
from samehand.scoring.style_space import VIEWS, StyleSpace
from samehand.scoring.training import HeldOut, Judgement, Training
from samehand.text.views import Vocabulary

MEMBERS = ("likeness", "steadiness", "forest", "builtin", "impostors", "lambdag")
STEADY_VIEWS = {"steadiness of punctuation": "punctuation and capitals"}
_FOREST = Variant("forest", "abs")
# Its character and part-of-speech n-grams add nothing here, and are among the slowest groups.
_FOREST_GROUPS = "WG+WL+SL+SG+WR+MG+TG"
_TREES, _TREES_IN_FOLDS = 200, 60


@dataclass
class Forest(FittedDifferential, Member):
    def score(self, problems: Sequence[Problem]) -> Scores:
        return {"forest": self.scores(problems, _FOREST.features)}


@dataclass
class FittedEnsemble(Panel):
    likeness: ViewLikeness
    steadiness: Steadiness | None = None
    line_up: LineUp | None = None
    grammars: Grammars | None = None
    forest: Forest | None = None
    own: OwnMembers | None = None
    builtin: BuiltinMember | None = None

    @property
    def cohort(self) -> Cohort:
        return self.likeness.space.cohort

    def whole_likeness(self, scores: Scores) -> Array:
        return np.asarray(np.sum([scores[view.name] for view in self.cohort.vocabulary.views], axis=0))


@dataclass(eq=False, kw_only=True)
class Ensemble(Fused[FittedEnsemble]):
    """Likeness in seven views, steadiness, a forest and the built-in scorer, fused. The most accurate."""

    name = "ensemble"
    fitted_type = FittedEnsemble
    run_settings = ("jobs", "builtin")

    members: Any = "likeness+steadiness+forest+builtin"
    """Names and ``module:Class`` joined by +, or a list of those and of estimators."""
    builtin: str | None = None
    """A model file whose scorer is the member ``builtin``. Default: the language's built-in model, if it has one."""

    def _fit(self, training: Training) -> FittedEnsemble:
        names, own = read_members(self.members)
        if unknown := [name for name in names if name not in MEMBERS]:
            raise unknown_choice("member", unknown[0], MEMBERS)
        panel = self._panel(training, names)
        # Only the forest learns from the answers, so the other members' training scores are already held out.
        self.member_scores_ = scores = panel.score_all(training.problems)
        if panel.builtin:
            likeness = panel.whole_likeness(scores)
            self.stand_in_ = StandIn.fit(panel.builtin.lent, scores, likeness)
            scores |= self.stand_in_.held_out(training.problems, scores, likeness)
        if "forest" in names:
            panel.forest, scores["forest"] = self._forest(training)
        views = [view.name for view in panel.cohort.vocabulary.views if "likeness" in names]
        others = [name for name in (*STEADY_VIEWS, "impostors", "lambdag", "forest", *LENT) if name in scores]
        if own:
            panel.own, own_scores = OwnMembers.fit(own, training, self.seed)
            scores |= own_scores
            others += own_scores
        if not views + others:
            raise InputError(f"There is no built-in model for {training.language}. Add likeness to the members.")
        panel.fusion, self.held_out_ = fuse(views, others, scores, training, self.seed)
        return panel

    def _panel(self, training: Training, names: list[str]) -> FittedEnsemble:
        chosen, language, lent = training.cohort(), training.language, self._lent(training)
        vocabulary = Vocabulary.choose(VIEWS, chosen.texts, language)
        for text in chosen.texts:
            # Likeness will need the halves, and the cohort can then add them up.
            vocabulary.count_split([text])
        return FittedEnsemble(
            ViewLikeness(StyleSpace.fit(Cohort.count(chosen, vocabulary)), tempered=True),
            Steadiness(vocabulary, STEADY_VIEWS) if "steadiness" in names else None,
            Impostors(seed=self.seed).line_up(chosen, language) if "impostors" in names else None,
            Grammars.of(chosen, language, self.seed) if "lambdag" in names else None,
            builtin=BuiltinMember.of(lent, chosen) if lent else None,
        )

    def _lent(self, training: Training) -> Lent | None:
        wanted = "builtin" in our_names(self.members)
        return Lender.models().lend(training.language, self.builtin) if wanted else None

    def _forest(self, training: Training) -> tuple[Forest, Array]:
        """The forest, and its out-of-fold scores, as if each fold had the whole set's share of same authors."""
        plan = Differential(groups=_FOREST_GROUPS, trees=_TREES, seed=self.seed, jobs=1).plan(training)
        folds, truth = training.folds(self.seed), training.truth
        models, scores = plan.fit(_FOREST, folds, _TREES_IN_FOLDS)
        for train, test in folds.splits:
            scores[test] += truth.mean() - truth[train].mean()
        return Forest(models), np.nan_to_num(scores, nan=truth.mean())

    def cross_validate(self, training: Training, folds: Folds) -> HeldOut:
        return Fused.cross_validate(replace(self, members=ready_for_folds(self.members, training)), training, folds)

    def for_fold(self) -> "Ensemble":
        return _InFolds(**Fused.for_fold(self).get_params())

    def cautions(self, training: Training) -> list[Notice]:
        if not ((lent := self._lent(training)) and (seen := sum(map(lent.has_seen, training.problems)))):
            return []
        message = (
            f"The built-in scorer, which is one of the members, learned from texts in {seen} of these "
            f"{len(training.problems)} problems. Its scores there would be too good, so the weights and the figures "
            "do without them. It still counts for new texts."
        )
        return [Notice("seen_by_builtin", message)]

    def has_seen(self, problem: Problem) -> bool:
        return bool(self.fitted_.builtin and self.fitted_.builtin.lent.has_seen(problem))

    def own_members(self) -> list[OwnMember]:
        return list(self.fitted_.own.parts.values()) if self.fitted_.own else []

    def learned_for_file(self) -> FittedEnsemble:
        return replace(self.fitted_, own=self.fitted_.own and self.fitted_.own.stored())

    def settings(self) -> dict[str, Any]:
        return Fused.settings(self) | {"members": spelled(self.members)}

    def affinities(self, texts: Sequence[str], reach: int) -> Array:
        return self.fitted_.likeness.space.affinities(texts)


class _InFolds(Ensemble):
    """Judges problems for a validation, where the built-in member has no say on those that it has seen."""

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        panel, scores = self.fitted_, self.fitted_.score(problems)
        if panel.builtin:
            scores = self.stand_in_.held_out(problems, scores, panel.whole_likeness(scores))
        return panel.fusion.judge(scores)


def fuse(views: list[str], others: list[str], scores: Scores, training: Training, seed: int) -> tuple[Fusion, HeldOut]:
    """Likeness leads unless the problems show otherwise. Its views share one weight: a weight each did no better."""
    likeness = {"likeness": np.sum([scores[name] for name in views], axis=0)} if views else {}
    expected = expected_shares(training)
    shares = dict.fromkeys(likeness, 1.0) | {name: expected.get(name, 0.0) for name in others}
    fusion, held_out = Fusion.fit_and_validate(shares, scores | likeness, training, seed)
    weights = {name: fusion.weights["likeness" if name in views else name] for name in views + others}
    return replace(fusion, weights=weights), held_out
