"""Tries a scorer on writers that it never saw, alone and with references, from counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from samehand.core.arrays import Array
from samehand.evaluation.kinds import TWO_KINDS
from samehand.methods.general.likeness import LIKENESS
from samehand.methods.general.scorer import Scorer
from samehand.scorer.profiles import deal_halves
from samehand.scoring.cohort import Cohort, Roster
from samehand.scoring.fusion import Scores
from samehand.scoring.style_space import Placed, StyleSpace
from samehand.scoring.training import joined
from samehand.text.repeats import RepeatIndex
from training.cases import Dealer, Pool, Round, Way, pools_of
from training.counts import Side, Stretch
from training.folds import FOLDS, Folds
from training.genres import Genre
from training.lessons import Lesson, sample_of
from training.trials import CROSSED, RIGHT, Trials

_WRITERS_A_ROUND = 6
_REFERENCE_SIZES = (18, 45, 200, 90)
_REFERENCE_WORDS = (700, 2000, 6000)
_LEAST_REFERENCE = 15
# The English fold that lacks the books teaches its network no long texts, so its scores for them are not like the
# shipped network's.
_MOST_UNTAUGHT_WORDS = 4000


@dataclass
class Tester:
    member: Scorer
    lesson: Lesson
    rounds: int
    most_words: int
    rng: np.random.Generator

    def try_on(self, folds: Folds, fold: int) -> tuple[list[Trials], list[Trials]]:
        """On all of each genre that the fold leaves out, and on the fold's writers in the others."""
        alone, referenced = [], []
        for part in range(FOLDS):
            absent = folds.absent(part)
            genres = {g.name: g for g in folds.genres if not g.chatbots and (part == fold or folds.home(g) == fold)}
            for pool in pools_of([genre.without(genre.works.keys() - absent) for genre in genres.values()]):
                home = folds.home(pool.genre)
                for name, drawn in self._drawn(pool, left_out=home == fold):
                    labels = (part, name, TWO_KINDS if pool.across_kinds else pool.genre.about.kind, home, home == fold)
                    alone.append(_trials(drawn, self._scores(self.member, drawn), *labels, pool.across_kinds))
                    for scores in self._referenced(drawn[::2], genres[pool.genre.name], folds, part, absent):
                        referenced.append(_trials(drawn[::2], scores, *labels, pool.across_kinds))
        return alone, referenced

    def try_unknown(self, genres: Sequence[Genre]) -> list[Trials]:
        """On genres that the scorer lacks, with no folds and no references."""
        return [
            _trials(drawn, self._scores(self.member, drawn), 0, name, pool.genre.about.kind, 0, True, pool.across_kinds)
            for pool in pools_of([genre for genre in genres if not genre.chatbots])
            for name, drawn in self._drawn(pool, left_out=True)
        ]

    def _drawn(self, pool: Pool, left_out: bool) -> Iterator[tuple[str, list[Round]]]:
        ways: dict[Way, str] = {"given" if pool.genre.problems else "random": pool.name}
        if pool.genre.subjects and not pool.across_kinds:
            ways["crossed"] = pool.name + CROSSED
        untaught = left_out and pool.genre.language == "en"
        dealer = Dealer(self.lesson.counted, self.rng, _MOST_UNTAUGHT_WORDS if untaught else self.most_words)
        for way, name in ways.items():
            if drawn := list(filter(None, (dealer.draw(pool, way, _WRITERS_A_ROUND) for _ in range(self.rounds)))):
                yield name, drawn

    def _scores(self, member: Scorer, drawn: list[Round]) -> Scores:
        parts = []
        for each in drawn:
            first, separate = map(np.array, zip(*map(self._first_half, each.sides), strict=True))
            halves = np.stack([first, each.counts - first], axis=1, dtype=np.float32).take(self.lesson.columns, axis=2)
            usable = member.cohort and np.ones((len(each.pairs), len(member.cohort.counts)), bool)
            profiles = member.profiles(halves, separate, np.zeros((len(halves), 1)))
            parts.append(member.compare(profiles, each.pairs, usable))
        return joined(parts)

    def _first_half(self, side: Side) -> tuple[Array, bool]:
        """Its counts, and whether the other half is other texts."""
        side = sorted(side, key=lambda stretch: stretch.start - stretch.end)
        if (dealt := deal_halves([end - start for _, start, end in side])) is None:
            return self.lesson.counted.count(
                [Stretch(text, start, (start + end) // 2) for text, start, end in side]
            ), False
        return self.lesson.counted.count(list(compress(side, dealt == 0))), True

    def _referenced(
        self, drawn: list[Round], genre: Genre, folds: Folds, part: int, absent: set[str]
    ) -> Iterator[Scores]:
        """With a reference of the cases' genre, and for one part with a reference of another genre too."""
        others = [each for each in folds.genres if each is not genre and not each.chatbots]
        wrong = [others[self.rng.integers(len(others))]] if others and part == FOLDS - 1 else []
        for source in (genre, *wrong):
            if cohort := self._reference(source.without(absent), _REFERENCE_SIZES[part]):
                scores = self._scores(replace(self.member, cohort=cohort), drawn) | self._in_cohorts_space(
                    cohort, drawn
                )
                yield scores | {RIGHT: np.full(len(scores[LIKENESS[0]]), source is genre)}

    def _reference(self, genre: Genre, size: int) -> Cohort | None:
        """Other writers' texts, usually with their names."""
        names, counts = sample_of(self.lesson.counted, genre, size, _REFERENCE_WORDS, self.rng)
        groups = np.unique(names, return_inverse=True)[1] if self.rng.random() < 0.75 else np.arange(len(names))
        roster = Roster(groups, RepeatIndex.build([]), groups[:0])
        cohort = Cohort(self.lesson.background.vocabulary, counts.take(self.lesson.columns, axis=1), roster)
        return cohort if len(names) >= _LEAST_REFERENCE else None

    def _in_cohorts_space(self, cohort: Cohort, drawn: list[Round]) -> Scores:
        """What the panel's other member gives."""
        counts = np.vstack([each.counts.take(self.lesson.columns, axis=1) for each in drawn])
        firsts = np.cumsum([0, *(len(each.sides) for each in drawn)])
        pairs = np.vstack([each.pairs + first for each, first in zip(drawn, firsts, strict=False)])
        space = StyleSpace.fit(cohort)
        placed = space.place(counts)
        both = [Placed(placed.vectors[rows], placed.cohort_cosines[rows]) for rows in pairs.T]
        comparison = space.compare(*both, np.ones((len(pairs), len(cohort.counts)), bool))
        return dict(zip(LIKENESS, (comparison.likeness, comparison.normalised), strict=True))


def _trials(drawn: list[Round], scores: Scores, *labels: object) -> Trials:
    words, truth = np.vstack([each.words for each in drawn]), np.concatenate([each.truth for each in drawn])
    writers = np.array([each.writers[known] for each in drawn for known in each.pairs[:, 1]])
    return Trials(scores, words, truth, writers, *(np.full(len(truth), label) for label in labels))
