"""Methods that are a panel of members, whose named scores one fusion adds up."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Self, TypeVar

import numpy as np

from samehand.core.arrays import Array
from samehand.core.parallel import batches
from samehand.core.problems import Problem
from samehand.core.progress import track
from samehand.methods.base import BATCH_PROBLEMS, Method
from samehand.scoring.cohort import Cohort, Reference, Roster
from samehand.scoring.explanation import Explanation
from samehand.scoring.fusion import Fusion, Member, Scores
from samehand.scoring.training import Judgement, Training, joined
from samehand.text.views import Vocabulary


@dataclass(kw_only=True)
class Panel:
    """All that a fused method learns. Each field that is not a fusion is a member, or None."""

    fusion: Fusion = field(default_factory=Fusion)

    @property
    def members(self) -> dict[str, Member]:
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: part for name, part in parts.items() if isinstance(part, Member)}

    @property
    def cohort(self) -> Cohort | None:
        return None

    def features(self, problem: Problem) -> tuple[Vocabulary, Array] | None:
        """The features that the members explain, and other writers' counts of them."""
        return (self.cohort.vocabulary, self.cohort.usual_counts(problem)) if self.cohort else None

    def score(self, problems: Sequence[Problem]) -> Scores:
        return {name: column for member in self.members.values() for name, column in member.score(problems).items()}

    def score_all(self, problems: Sequence[Problem]) -> Scores:
        """In this process, where the training texts are already analysed."""
        chunks = list(batches(problems, BATCH_PROBLEMS))
        return joined([self.score(chunk) for chunk in track(chunks, "Scoring", len(chunks))])

    def revised(self, reference: Reference) -> Self:
        return replace(self, **{name: member.revised(reference) for name, member in self.members.items()})  # type: ignore[arg-type]


P = TypeVar("P", bound=Panel)


@dataclass(eq=False, kw_only=True)
class Fused(Method[P]):
    def _fused(self, panel: P, names: Sequence[str], training: Training) -> P:
        """``panel`` with a fusion of these scores. Its members must have learned nothing from the answers."""
        shares, scores = dict.fromkeys(names, 1.0), panel.score_all(training.problems)
        panel.fusion, self.held_out_ = Fusion.fit_and_validate(shares, scores, training, self.seed)
        return panel

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        scores = self.fitted_.score(problems)
        return self.fitted_.fusion.judge(scores)._replace(signs=scores)

    def explain(self, problem: Problem) -> Explanation:
        panel = self.fitted_
        weights, scores = panel.fusion.weights, panel.score([problem])
        parts = {name: weight * float(scores[name][0]) for name, weight in weights.items()}
        if (features := panel.features(problem)) is None:
            return Explanation(parts, panel.fusion.bias)
        terms, unsplit = np.zeros(features[0].size), dict(parts)
        for member in panel.members.values():
            for name, own in member.explain(problem).items():
                terms += weights.get(name, 0) * own
                unsplit.pop(name, None)
        return Explanation(parts, panel.fusion.bias, terms, *features, unsplit)

    def _with_reference(self, reference: Reference) -> P:
        return self.fitted_.revised(reference)

    @property
    def roster(self) -> Roster | None:
        return self.fitted_.cohort.roster if self.fitted_.cohort else None

    def describe(self) -> list[str]:
        return self.fitted_.fusion.describe()
