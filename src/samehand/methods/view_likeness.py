"""The ensemble's main member: likeness in the style space of a cohort, with a score for each view."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Problem
from samehand.scoring.cohort import Reference
from samehand.scoring.cosines import reach
from samehand.scoring.fusion import Member, Scores
from samehand.scoring.style_space import StyleSpace

# These were chosen on the ten PAN training sets, by folds that refit everything. The optima are broad.
# A few authors give a poor estimate of the cohort's spread, and one that differs between them and unseen authors.
_ADDED_SPREAD = 0.02
_ADDED_REACH = 0.4
# The share of a feature's weight that the cohort decides, and the authors at which half of that is trusted.
_LEARNED_SHARE = 0.4
_HALF_TRUSTED_AUTHORS = 5
# Texts with fewer common tokens than this agree mostly on what both lack, and are trusted in proportion.
_TRUSTED_TOKENS = 250


@dataclass
class ViewLikeness(Member):
    space: StyleSpace
    tempered: bool = False
    """Model files that lack this field take the plain z-score, with no weights and no reach."""

    def score(self, problems: Sequence[Problem]) -> Scores:
        views, constant = self._terms(problems)
        return {name: terms.sum(axis=1, dtype=float) + constant for name, terms in views.items()}

    def explain(self, problem: Problem) -> dict[str, Array]:
        spread = self.space.cohort.vocabulary.spread
        return {name: spread(name, terms[0]) for name, terms in self._terms([problem])[0].items()}

    def revised(self, reference: Reference) -> "ViewLikeness":
        return replace(self, space=StyleSpace.fit(self.space.cohort.revised(reference)))

    def _terms(self, problems: Sequence[Problem]) -> tuple[Scores, Array]:
        """Each view's terms, and the constant that each of them adds."""
        space, vocabulary = self.space, self.space.cohort.vocabulary
        usable = space.cohort.usable(problems)
        if self.tempered:
            halves = [[vocabulary.count_split(side) for side in (p.questioned, p.known)] for p in problems]
            terms, constant = self.tempered_terms(np.array(halves), usable)
        else:
            questioned, known = map(space.place, vocabulary.sides(problems))
            comparison = space.compare(questioned, known, usable, robust=True)
            terms = space.likeness_by_feature(questioned, known, comparison) * comparison.scale[:, None]
            constant = comparison.offset
        views = {view.name: terms[:, place] for view, place in zip(vocabulary.views, vocabulary.slices, strict=True)}
        return views, constant / len(views)

    def tempered_terms(self, halves: Array, usable: Array) -> tuple[Array, Array]:
        """(weighted likeness - the cohort's mean) / (its spread + a) / (reach + b), as terms and a constant.

        ``halves`` are counts, of shape (problems, sides, halves, features).
        """
        space, (first, second) = self.space, halves.transpose(1, 2, 0, 3)
        questioned, known, *parts = space.place_each(first.sum(axis=0), second.sum(axis=0), *first, *second)
        comparison = space.compare(questioned, known, usable)
        own = [space.compare(one, other, usable).likeness for one, other in (parts[:2], parts[2:])]
        divisor = (1 / comparison.scale + _ADDED_SPREAD) * (reach(own[0], own[1]) + _ADDED_REACH)
        terms = space.likeness_by_feature(questioned, known, comparison) * [self.weights(row) for row in usable]
        return terms / divisor[:, None], comparison.offset / comparison.scale / divisor

    def weights(self, usable: Array) -> Array:
        """More than 1 for the features on which one author's texts agree, judged by the ``usable`` texts alone."""
        groups = self.space.cohort.roster.groups
        left_out = np.intersect1d(self._repeated, groups[~usable])
        authors = len(self._repeated) - len(left_out)
        shared, whole = self._agreement_of_all - self._agreement(left_out)
        correlation = shared / (whole + 1e-9)
        share = self._learned_share * authors / (authors + _HALF_TRUSTED_AUTHORS)
        return np.asarray(1 - share + share * ratio(correlation, np.abs(correlation).mean(keepdims=True)))

    @cached_property
    def _learned_share(self) -> float:
        cohort = self.space.cohort
        tokens = cohort.counts[:, cohort.vocabulary.slice_of("common words")].sum(axis=1)
        return _LEARNED_SHARE * min(1.0, float(np.median(tokens)) / _TRUSTED_TOKENS)

    @cached_property
    def _repeated(self) -> Array:
        """The authors who have several texts in the cohort."""
        groups, sizes = np.unique(self.space.cohort.roster.groups, return_counts=True)
        return np.asarray(groups[sizes > 1])

    @cached_property
    def _centre(self) -> Array:
        return np.asarray(self.space.others.mean(axis=0, dtype=float))

    @cached_property
    def _agreement_of_all(self) -> Array:
        return self._agreement(self._repeated)

    def _agreement(self, authors: Array) -> Array:
        """For each feature, the sums of each text's product with its author's other texts, and with itself."""
        sums = np.zeros((2, len(self._centre)))
        for author in authors:
            own = self.space.others[self.space.cohort.roster.groups == author] - self._centre
            squares = np.einsum("ij,ij->j", own, own)
            sums += (own.sum(axis=0) ** 2 - squares) / (len(own) - 1), squares
        return sums
