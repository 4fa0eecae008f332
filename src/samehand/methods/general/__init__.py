"""The built-in models' method, for texts of any kind. `training/builtin.py` fits it on many genres at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.problems import Problem
from samehand.evaluation import kinds as signs
from samehand.methods.fused import Fused, Panel
from samehand.methods.general.kinds import AGAINST_COHORT, STEADY_VIEWS, KindLikeness
from samehand.methods.general.likeness import LIKENESS, Likeness
from samehand.scoring.cohort import Cohort, CohortTexts, Reference
from samehand.scoring.explanation import Explanation
from samehand.scoring.fusion import Fusion
from samehand.scoring.kind_space import VIEWS
from samehand.scoring.steadiness import Steadiness
from samehand.scoring.style_space import StyleSpace
from samehand.scoring.training import Training
from samehand.text.views import Vocabulary

# The scores to fuse, with their expected shares.
ALONE = {signs.LIKENESS: 3.0, **dict.fromkeys(STEADY_VIEWS, 0.5)}
WITH_REFERENCE = {LIKENESS[1]: 3.0, AGAINST_COHORT: 3.0, **dict.fromkeys(STEADY_VIEWS, 0.5)}
_DIRECTIONS = 32


@dataclass
class FittedGeneral(Panel):
    likeness: Likeness | None = None
    steadiness: Steadiness | None = None
    kinds: KindLikeness | None = None
    """Models of format 1 have no kinds, but a cohort of their own for ``likeness``, and ``steadiness``."""
    reference_fusion: Fusion = field(default_factory=Fusion)

    @property
    def cohort(self) -> Cohort | None:
        return self.likeness.space.cohort if self.likeness else None

    def features(self, problem: Problem) -> tuple[Vocabulary, Array] | None:
        if self.kinds and not self.likeness:
            return self.kinds.space.vocabulary, self.kinds.usual_counts(problem)
        return super().features(problem)

    def revised(self, reference: Reference) -> Self:
        kinds, likeness = self.kinds and self.kinds.revised(reference), self.likeness
        own = kinds.space.vocabulary if kinds else self.cohort and self.cohort.vocabulary
        if own is None or (reference.replaces and reference.chooses_features):
            read_as = (own.language, own.form, own.edition) if own else (reference.language, reference.form, None)
            likeness = Likeness.on_own_features(reference, *read_as)
        elif kinds and kinds.cohort and reference.replaces:
            likeness = Likeness(StyleSpace.fit(kinds.cohort), referenced=True)
        elif likeness and (reference.texts or reference.excluded):
            likeness = likeness.revised(reference)
        revised = replace(self, likeness=likeness, kinds=kinds)
        return replace(revised, steadiness=None, fusion=self.reference_fusion) if reference.replaces else revised


@dataclass(eq=False, kw_only=True)
class General(Fused[FittedGeneral]):
    """The built-in models' method: likeness within a kind of text, and steadiness."""

    name = "general"
    fitted_type = FittedGeneral

    def _fit(self, training: Training) -> FittedGeneral:
        chosen = CohortTexts.of_training(training.groups, training.language)
        texts = Cohort.count(chosen, Vocabulary.choose(VIEWS, chosen.texts, training.language))
        genres = np.zeros(len(texts.counts), int)
        kinds = KindLikeness.fit(texts.vocabulary, texts.counts, texts.roster.groups, genres, [""], _DIRECTIONS)
        referenced = FittedGeneral(Likeness(StyleSpace.fit(texts), referenced=True), kinds=replace(kinds, cohort=texts))
        scores = referenced.score_all(training.problems)
        alone, with_reference = (Fusion.fit(shares, scores, training.truth) for shares in (ALONE, WITH_REFERENCE))
        return FittedGeneral(kinds=kinds, fusion=alone, reference_fusion=with_reference)

    @property
    def writers(self) -> int | None:
        return super().writers or (self.fitted_.kinds.writers if self.fitted_.kinds else None)

    @property
    def kinds(self) -> list[str]:
        return sorted(set(self.fitted_.kinds.space.kinds) - {""}) if self.fitted_.kinds else []

    def affinities(self, texts: Sequence[str], reach: int) -> Array:
        if self.fitted_.likeness:
            return self.fitted_.likeness.even_space.affinities(texts)
        assert self.fitted_.kinds
        space = self.fitted_.kinds.space
        located = space.locate(np.array([space.vocabulary.count([text]) for text in texts]))
        return located.likeness_to_each(located)

    def explain(self, problem: Problem) -> Explanation:
        return super().explain(problem).by_view()
