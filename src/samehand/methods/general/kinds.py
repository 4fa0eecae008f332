"""The member that compares texts in the kind space, and reads the signs that its calibration needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from samehand.core.arrays import Array, ratio, sigmoid
from samehand.core.problems import Problem
from samehand.evaluation.kinds import ADJUSTABLE, FAMILIAR, GAP, LIKENESS, MISFIT, NOVELTY, share_of
from samehand.scoring.cohort import Cohort, Reference
from samehand.scoring.cosines import s_norm
from samehand.scoring.fusion import Member, Scores
from samehand.scoring.kind_space import KindSpace, Located
from samehand.scoring.steadiness import Steadiness
from samehand.text.tokens import count_words
from samehand.text.views import Vocabulary

AGAINST_COHORT = ADJUSTABLE[1]
STEADY_VIEWS = {f"steadiness of {view}": view for view in ("vocabulary", "letters", "punctuation and capitals")}
# Likeness is divided by what one writer's texts of these lengths could reach. This keeps the divisor away from 0.
_LEAST_REACH = 0.2
# Midway between the usual novelty of a known genre's unseen writers and that of a genre that was left out.
_FAMILIAR_BELOW = 0.3
_USUAL_MISFIT = 0.7
_LEAST_HALF = 0.2
_LEAST_WORK_WORDS = 60
_LEADING_DIRECTIONS = 8


def count_halves(vocabulary: Vocabulary, side: Sequence[str]) -> tuple[Array, bool]:
    """A side's counts in two halves, shape (2, features), and whether they are of different texts."""
    sizes = {text: count_words([text], vocabulary.language) for text in side}
    halves, words = np.zeros((2, vocabulary.size), np.float32), np.zeros(2)
    if len(side) > 1 and np.median(list(sizes.values())) >= _LEAST_WORK_WORDS:
        for text in sorted(side, key=lambda text: (-sizes[text], text.strip())):
            halves[words.argmin()] += vocabulary.count_split([text]).sum(axis=0)
            words[words.argmin()] += sizes[text]
    separate = bool(words.min() > _LEAST_HALF * words.sum())
    return halves if separate else vocabulary.count_split(side), separate


@dataclass
class Profiles:
    """Sides of cases, a row each."""

    counts: Array
    located: Located
    own_likeness: Array
    """Between the side's two halves."""
    separate: Array

    def at(self, rows: Array) -> Self:
        return type(self)(self.counts[rows], self.located.at(rows), self.own_likeness[rows], self.separate[rows])


@dataclass
class KindLikeness(Member):
    space: KindSpace
    steady_weights: Array
    usual_novelty: Array
    """What each genre, and length, adds to the novelty of the texts that the space learned from."""
    writers: int
    cohort: Cohort | None = None
    kind: str = ""
    """What the user says the texts are."""

    @classmethod
    def fit(
        cls, vocabulary: Vocabulary, counts: Array, authors: Array, genres: Array, kinds: list[str], directions: int
    ) -> Self:
        space, steady = KindSpace.fit(vocabulary, counts, authors, genres, kinds, directions)
        some = counts[:: len(counts) // 1500 + 1]
        located = space.locate(some)
        terms = _novelty_terms(some, located.blend)
        usual = np.linalg.solve(terms.T @ terms + 0.1 * np.eye(terms.shape[1]), terms.T @ located.novelty)
        return cls(space, steady, usual, len(np.unique(authors)))

    @cached_property
    def _steadiness(self) -> Steadiness:
        return Steadiness(self.space.vocabulary, STEADY_VIEWS, self.steady_weights.astype(np.float32))

    @cached_property
    def _others(self) -> tuple[Located, Array, float] | None:
        """The cohort's texts, their mean blend, and how far from it they usually lie."""
        if self.cohort is None:
            return None
        others = self.space.locate(self.cohort.counts)
        centre = others.blend.mean(axis=0, keepdims=True)
        return others, centre, float(np.median(self.space.gap(others.blend, centre)))

    def profiles(self, halves: Array, separate: Array) -> Profiles:
        """``halves`` has the shape (sides, 2, features)."""
        counts = halves.sum(axis=1, dtype=np.float32)
        blend = self.space.blend_of(counts, self.kind)
        located, first, second = self.space.locate_parts([counts, halves[:, 0], halves[:, 1]], blend)
        return Profiles(counts, located, first.likeness(second), separate)

    def _sides(self, problems: Sequence[Problem]) -> tuple[Profiles, Profiles]:
        """A side that several problems share is located once."""
        places: dict[tuple[str, ...], int] = {}
        rows = np.array([[places.setdefault(side, len(places)) for side in (p.questioned, p.known)] for p in problems])
        halves, separate = zip(*(count_halves(self.space.vocabulary, side) for side in places), strict=True)
        every = self.profiles(np.array(halves), np.array(separate))
        return every.at(rows[:, 0]), every.at(rows[:, 1])

    def score(self, problems: Sequence[Problem]) -> Scores:
        return self.compare(*self._sides(problems), self.cohort.usable(problems) if self.cohort else None)

    def compare(self, questioned: Profiles, known: Profiles, usable: Array | None = None) -> Scores:
        likeness = questioned.located.likeness(known.located)
        scores = {LIKENESS: likeness / (_reach(questioned, known) + _LEAST_REACH)}
        for name, terms in self._steadiness.terms(questioned.counts, known.counts).items():
            scores[name] = terms.sum(axis=1, dtype=float)
        if self._others and usable is not None:
            others, centre, spread = self._others
            against = [side.located.likeness_to_each(others) for side in (questioned, known)]
            scale, offset = s_norm(against[0], against[1], usable)
            gaps = [self.space.gap(side.located.blend, centre) for side in (questioned, known)]
            scores |= {AGAINST_COHORT: likeness * scale + offset, "cohort's likeness": -offset / scale}
            scores[MISFIT] = np.minimum(*gaps) / (spread + 0.01)
            scores["clear misfit"] = np.maximum(scores[MISFIT] - _USUAL_MISFIT, 0)
            scores["cohort size"] = np.log(usable.sum(axis=1))
        return scores | self._signs(questioned, known)

    def _signs(self, questioned: Profiles, known: Profiles) -> Scores:
        """Texts of a kind that the space lacks look alike, whoever wrote them, and texts of two kinds look unlike."""
        first, second = questioned.located, known.located
        usual = [_novelty_terms(side.counts, side.located.blend) @ self.usual_novelty for side in (questioned, known)]
        novelty = np.sort([first.novelty - usual[0], second.novelty - usual[1]], axis=0)
        familiar = sigmoid(5 * (_FAMILIAR_BELOW - novelty.mean(axis=0)))
        shares = [self.space.kind_shares(side.blend) for side in (first, second)]
        leading = (first.shrunk - second.shrunk)[:, :_LEADING_DIRECTIONS]
        signs = {
            "reach": _reach(questioned, known),
            "questioned halves": questioned.own_likeness,
            "known halves": known.own_likeness,
            "questioned texts": questioned.own_likeness * questioned.separate,
            "known texts": known.own_likeness * known.separate,
            "several known": known.separate.astype(float),
            **dict(zip(NOVELTY, novelty, strict=True)),
            "novel reach": novelty[0] * _reach(questioned, known),
            "purity": np.minimum(first.blend.max(axis=1), second.blend.max(axis=1)),
            "overlap": np.minimum(*shares).sum(axis=1),
            "register gap": np.linalg.norm(leading, axis=1),
            "register": (first.shrunk * second.shrunk).sum(axis=1),
            GAP: self.space.gap(first.blend, second.blend),
            FAMILIAR: familiar,
            "reach if familiar": familiar * _reach(questioned, known),
        }
        for kind, share in zip(np.unique(self.space.kinds), (shares[0] + shares[1]).T / 2, strict=True):
            signs[share_of(kind)] = np.full(len(share), float(kind == self.kind)) if self.kind else share
            signs[f"{FAMILIAR} {kind}"] = familiar * share**2
        return signs

    def explain(self, problem: Problem) -> dict[str, Array]:
        questioned, known = self._sides([problem])
        terms = self.space.likeness_by_feature(questioned.located, known.located)[0]
        found = {LIKENESS: terms / (_reach(questioned, known)[0] + _LEAST_REACH)}
        if self.cohort and self._others:
            against = [side.located.likeness_to_each(self._others[0]) for side in (questioned, known)]
            found[AGAINST_COHORT] = terms * s_norm(against[0], against[1], self.cohort.usable([problem]))[0][0]
        return found | self._steadiness.spread(questioned.counts, known.counts)

    def usual_counts(self, problem: Problem) -> Array:
        """What other writers of such texts would show in as many words as the case has."""
        counts = self.space.vocabulary.count(problem.texts)
        rates = (self.space.blend_of(counts[None], self.kind) @ self.space.rates)[0]
        views = self.space.vocabulary.slices
        return np.concatenate([ratio(rates[view] * counts[view].sum(), rates[view].sum()) for view in views])

    def revised(self, reference: Reference) -> "KindLikeness":
        cohort = (
            Cohort.of_reference(reference, self.space.vocabulary, split=True) if reference.replaces else self.cohort
        )
        return replace(self, cohort=cohort, kind=reference.kind or self.kind)


def _novelty_terms(counts: Array, blend: Array) -> Array:
    size = np.log(counts.sum(axis=1, dtype=float).clip(1e3, 3e5) / 1e4)
    return np.column_stack([blend, size, size**2])


def _reach(questioned: Profiles, known: Profiles) -> Array:
    """Each side's reliability follows from its halves (Spearman and Brown, 1910), and the likeness is bound by both."""
    first, second = (np.maximum(side.own_likeness, 0.002) for side in (questioned, known))
    return np.asarray(2 * np.sqrt(first * second / (1 + first) / (1 + second)))
