"""The built-in models' method, for texts of any kind. `training/builtin.py` fits it on many genres at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.problems import Problem
from samehand.methods.fused import Fused, Panel
from samehand.methods.general.likeness import LIKENESS, Likeness
from samehand.methods.general.scorer import AGAINST_COHORT, LONG_VECTORS, PAIRS, VECTORS, Scorer
from samehand.scorer.features import VIEWS
from samehand.scoring.cohort import Cohort, Reference
from samehand.scoring.explanation import Explanation
from samehand.scoring.fusion import Fusion
from samehand.scoring.steadiness import Steadiness
from samehand.scoring.style_space import StyleSpace
from samehand.scoring.training import Training
from samehand.text.views import Vocabulary

# The scores to fuse, with their expected shares.
ALONE = {PAIRS: 3.0, VECTORS: 0.3, LONG_VECTORS: 1.0}
WITH_REFERENCE = {PAIRS: 2.0, LIKENESS[1]: 2.0, AGAINST_COHORT: 1.0}
_DIRECTIONS = 32


@dataclass
class FittedGeneral(Panel):
    likeness: Likeness | None = None
    steadiness: Steadiness | None = None
    scorer: Scorer | None = None
    """Models of format 1 have no scorer, but a cohort of their own for ``likeness``, and ``steadiness``."""
    reference_fusion: Fusion = field(default_factory=Fusion)

    @property
    def cohort(self) -> Cohort | None:
        return self.likeness.space.cohort if self.likeness else None

    def features(self, problem: Problem) -> tuple[Vocabulary, Array] | None:
        if self.scorer and not self.likeness:
            return self.scorer.space.vocabulary, self.scorer.usual_counts(problem)
        return super().features(problem)

    def revised(self, reference: Reference) -> Self:
        scorer, likeness = self.scorer and self.scorer.revised(reference), self.likeness
        if not (scorer or likeness):
            likeness = Likeness.on_own_features(reference)
        elif scorer and scorer.cohort and reference.replaces:
            likeness = Likeness(StyleSpace.fit(scorer.cohort), referenced=True)
        elif likeness and (reference.texts or reference.excluded):
            likeness = likeness.revised(reference)
        revised = replace(self, likeness=likeness, scorer=scorer)
        return replace(revised, steadiness=None, fusion=self.reference_fusion) if reference.replaces else revised


@dataclass(eq=False, kw_only=True)
class General(Fused[FittedGeneral]):
    """The built-in models' method: a learned scorer that tells the hand from the subject."""

    name = "general"
    fitted_type = FittedGeneral

    def _fit(self, training: Training) -> FittedGeneral:
        chosen = training.cohort()
        texts = Cohort.on_own_features(chosen, VIEWS, training.language)
        scorer = Scorer.learned(texts.vocabulary, chosen.texts, texts.counts, texts.roster.groups, _DIRECTIONS)
        alone = FittedGeneral(scorer=scorer)
        referenced = FittedGeneral(
            Likeness(StyleSpace.fit(texts), referenced=True), scorer=replace(scorer, cohort=texts)
        )
        fusion, with_reference = (
            Fusion.fit(shares, panel.score_all(training.problems), training.truth)
            for shares, panel in ((ALONE, alone), (WITH_REFERENCE, referenced))
        )
        return replace(alone, fusion=fusion, reference_fusion=with_reference)

    @property
    def writers(self) -> int | None:
        return super().writers or (self.fitted_.scorer.writers if self.fitted_.scorer else None)

    @property
    def scorer(self) -> Scorer | None:
        return self.fitted_.scorer if self.fitted_.scorer and self.fitted_.scorer.pairs else None

    @property
    def kinds(self) -> list[str]:
        return sorted(set(self.fitted_.scorer.background.kinds) - {""}) if self.fitted_.scorer else []

    def affinities(self, texts: Sequence[str], reach: int) -> Array:
        if self.fitted_.likeness:
            return self.fitted_.likeness.even_space.affinities(texts)
        assert self.fitted_.scorer
        space = self.fitted_.scorer.space
        located = space.locate(np.array([space.vocabulary.count([text]) for text in texts]))
        return located.likeness_to_each(located)

    def explain(self, problem: Problem) -> Explanation:
        return super().explain(problem).by_view()
