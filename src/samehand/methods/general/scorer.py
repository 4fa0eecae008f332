"""The member that scores a case by the vector and pair stages, against the model's genres or a reference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Problem
from samehand.evaluation.kinds import ADJUSTABLE, REFERENCE_SHARE
from samehand.scorer.background import Background
from samehand.scorer.features import VIEWS, makeup
from samehand.scorer.pairs import PairStage, evidence, readings, traits_of
from samehand.scorer.profiles import Profiles, count_halves, usual_novelty
from samehand.scorer.signs import signs_of
from samehand.scorer.vectors import Located, Sample, VectorStage, blocks
from samehand.scoring.cohort import Cohort, Reference, Roster
from samehand.scoring.cosines import s_norm
from samehand.scoring.fusion import Member, Scores
from samehand.scoring.steadiness import Steadiness
from samehand.text.forms import Form
from samehand.text.grid import Grid
from samehand.text.repeats import RepeatIndex
from samehand.text.views import Vocabulary

PAIRS, VECTORS, LONG_VECTORS = "pair stage", "likeness within the kind", "likeness within the kind, by length"
AGAINST_COHORT = ADJUSTABLE[1]
_STEADY_VIEWS = {f"steadiness of {view}": view for view in ("vocabulary", "letters", "punctuation and capitals")}
# Likeness is divided by what one writer's texts of these lengths could reach. This keeps the divisor away from 0.
_LEAST_REACH = 0.2
# The vectors follow the subject in short texts, and are the better judge of long ones, up to about 8,000 words.
_LONGEST = 20
# Samples, to bound the time of learning.
_MAKEUP_TEXTS, _OWN_MAKEUP_TEXTS, _MAKEUP_CHARACTERS = 200, 40, 5000
_CHOOSING_TEXTS, _CHOOSING_CHARACTERS = 400, 20_000


class _Others(NamedTuple):
    """A reference, counted."""

    total: Array
    usual: Array
    """The mean rates of its texts' backgrounds among the model's genres."""


@dataclass
class Scorer(Member):
    space: VectorStage
    usual_novelty: Array
    """What each genre, and length, adds to the novelty of the texts that it learned from."""
    writers: int
    pairs: PairStage | None = None
    steady_weights: Array | None = None
    """Models of formats 2 and 3 have these in place of a pair stage, and never take a reference as background."""
    cohort: Cohort | None = None
    kind: str = ""
    """What the user says the texts are."""

    @classmethod
    def of(cls, space: VectorStage, pairs: PairStage, sample: Sample) -> Self:
        return cls(space, usual_novelty(space.background, sample.sides), len(np.unique(sample.authors)), pairs)

    @classmethod
    def learned(
        cls, vocabulary: Vocabulary, texts: Sequence[str], counts: Array, authors: Array, directions: int
    ) -> Self:
        """From texts of one genre, with the network that English taught."""
        background = Background.fit(vocabulary, counts.sum(axis=0, keepdims=True), [""])
        sides = background.place(counts.astype(np.float32))
        sample = Sample(sides, authors, np.zeros(len(counts), int))
        some = [text[:_MAKEUP_CHARACTERS] for text in texts[:: len(texts) // _MAKEUP_TEXTS + 1]]
        pairs = PairStage.untaught(traits_of(background, sides, makeup(Grid(some, vocabulary))))
        return cls.of(VectorStage.fit(background, sample, directions), pairs, sample)

    @classmethod
    def of_texts(cls, texts: Sequence[str], language: str, form: Form) -> Self:
        """On a job's own texts and their commonest features. No name is used, and nothing is shrunk."""
        some = [text[:_CHOOSING_CHARACTERS] for text in sorted(texts)[:: len(texts) // _CHOOSING_TEXTS + 1]]
        vocabulary = Vocabulary.choose(VIEWS, some, language, form)
        counts = np.array([vocabulary.count([text]) for text in some])
        return cls.learned(vocabulary, some[:_OWN_MAKEUP_TEXTS], counts, np.arange(len(some)), 1)

    def among(self, counts: Array) -> Self:
        """With these texts as its reference."""
        unnamed = Roster(np.arange(len(counts)), RepeatIndex.build([]), np.zeros(0, int))
        return replace(self, cohort=Cohort(self.space.vocabulary, counts, unnamed))

    @property
    def background(self) -> Background:
        return self.space.background

    @cached_property
    def _steadiness(self) -> Steadiness | None:
        weights = self.steady_weights
        return None if weights is None else Steadiness(self.space.vocabulary, _STEADY_VIEWS, weights.astype(np.float32))

    @cached_property
    def _others(self) -> _Others:
        assert self.cohort
        counts = self.cohort.counts
        rates = [self.background.place(counts[rows]).rates.sum(axis=0) for rows in blocks(len(counts))]
        return _Others(counts.sum(axis=0, dtype=float), np.sum(rates, axis=0) / len(counts))

    def reference_rates(self, left_out: Array) -> Array | None:
        """The reference's rates without each row of counts."""
        if not (self.cohort and self.pairs):
            return None
        return self.background.rates_of(self._others.total - left_out, self._others.usual)

    @cached_property
    def _cohort_vectors(self) -> Located:
        """Each text against a background that lacks it, as a case's texts are."""
        assert self.cohort
        parts = (self.cohort.counts[rows] for rows in blocks(len(self.cohort.counts)))
        placed = (self.background.place(part, reference=self.reference_rates(part)) for part in parts)
        return self.space.located(np.concatenate(list(map(self.space.vectors_of, placed))))

    def profiles(self, halves: Array, separate: Array, left_out: Array) -> Profiles:
        """``halves`` has the shape (sides, 2, features). ``left_out`` is what the reference must lack for each."""
        sides = self.background.place(halves.sum(axis=1, dtype=np.float32), self.kind, self.reference_rates(left_out))
        return Profiles.of(self.space, self.usual_novelty, sides, halves, separate)

    def _profiles_of(self, problems: Sequence[Problem]) -> tuple[Profiles, Array, Array | None]:
        """The distinct sides, each problem's two rows among them, and the reference's texts that it may use."""
        usable = self.cohort.usable(problems) if self.cohort else None
        barred = [()] * len(problems) if usable is None else [tuple(np.flatnonzero(~row)) for row in usable]
        keys = [(side, own) for p, own in zip(problems, barred, strict=True) for side in (p.questioned, p.known)]
        places = {key: at for at, key in enumerate(dict.fromkeys(keys))}
        halves, separate = zip(*(count_halves(self.space.vocabulary, side) for side, _ in places), strict=True)
        left_out = np.array([self.cohort.counts[list(own)].sum(axis=0) for _, own in places] if self.cohort else [])
        pairs = np.array([places[key] for key in keys]).reshape(-1, 2)
        return self.profiles(np.array(halves), np.array(separate), left_out), pairs, usable

    def score(self, problems: Sequence[Problem]) -> Scores:
        return self.compare(*self._profiles_of(problems))

    def compare(self, profiles: Profiles, pairs: Array, usable: Array | None = None) -> Scores:
        questioned, known = profiles.at(pairs[:, 0]), profiles.at(pairs[:, 1])
        likeness = questioned.located.likeness(known.located)
        scores = {name: likeness * scale for name, scale in _scales(questioned, known).items()}
        if self.pairs:
            scores[PAIRS] = np.array([terms.sum(dtype=float) for _, terms in self._pair_terms(profiles, pairs)])
        if self._steadiness:
            steady = self._steadiness.terms(questioned.sides.counts, known.sides.counts)
            scores |= {name: terms.sum(axis=1, dtype=float) for name, terms in steady.items()}
        if usable is not None:
            scale, offset = self._normalising(questioned, known, usable)
            scores |= {AGAINST_COHORT: likeness * scale + offset, "cohort's likeness": -offset / scale}
            scores["cohort size"] = np.log(usable.sum(axis=1))
        if usable is not None and self.pairs:
            shares = 1 - profiles.sides.blend.sum(axis=1)[pairs]
            scores |= {REFERENCE_SHARE: shares.max(axis=1), "least reference share": shares.min(axis=1)}
        return scores | signs_of(self.background, questioned, known, self.kind)

    def _pair_terms(self, profiles: Profiles, pairs: Array) -> list[tuple[Array, Array]]:
        """For each case, the features that it has and their terms."""
        assert self.pairs
        read = readings(profiles.sides, self.space, profiles.located)
        cases = (evidence(read[asked], read[known]) for asked, known in pairs)
        return [(case.features, self.pairs.terms(case)) for case in cases]

    def _normalising(self, questioned: Profiles, known: Profiles, usable: Array) -> tuple[Array, Array]:
        first, second = (side.located.likeness_to_each(self._cohort_vectors) for side in (questioned, known))
        return s_norm(first, second, usable)

    def explain(self, problem: Problem) -> dict[str, Array]:
        profiles, pairs, usable = self._profiles_of([problem])
        questioned, known = profiles.at(pairs[:, 0]), profiles.at(pairs[:, 1])
        terms = self.space.likeness_by_feature(questioned.located, known.located)[0]
        found = {name: terms * scale[0] for name, scale in _scales(questioned, known).items()}
        if self.pairs:
            found[PAIRS] = np.bincount(*self._pair_terms(profiles, pairs)[0], len(terms))
        if self._steadiness:
            found |= self._steadiness.spread(questioned.sides.counts, known.sides.counts)
        if usable is not None:
            found[AGAINST_COHORT] = terms * self._normalising(questioned, known, usable)[0][0]
        return found

    def usual_counts(self, problem: Problem) -> Array:
        """What other writers of such texts would show in as many words as the case has."""
        counts = self.space.vocabulary.count(problem.texts)
        rates, views = self.background.place(counts[None], self.kind).rates[0], self.space.vocabulary.slices
        return np.concatenate([ratio(rates[view] * counts[view].sum(), rates[view].sum()) for view in views])

    def revised(self, reference: Reference) -> "Scorer":
        vocabulary = self.space.vocabulary
        cohort = Cohort.of_reference(reference, vocabulary, split=True) if reference.replaces else self.cohort
        return replace(self, cohort=cohort, kind=reference.kind or self.kind)


def _scales(questioned: Profiles, known: Profiles) -> dict[str, Array]:
    """What turns the vectors' cosine into each of its two scores."""
    scale = 1 / (questioned.reach(known) + _LEAST_REACH)
    return {VECTORS: scale, LONG_VECTORS: scale * np.minimum(questioned.length(known), _LONGEST)}
