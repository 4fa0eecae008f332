"""What one scorer may learn from: some genres and writers, and the features and background that follow from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array
from samehand.scorer.background import Background, Sides
from samehand.scorer.features import VIEWS
from samehand.scorer.pairs import Evidence, evidence, readings, traits_of
from samehand.scorer.vectors import Sample, VectorStage
from samehand.text.views import LEAST_TEXTS, Vocabulary
from training.cases import Dealer, Pool, Round, pools_of
from training.counts import Counted, Stretch
from training.genres import Genre

_SAMPLES_A_GENRE, _LEAST_SAMPLES = 180, 1000
_SAMPLE_WORDS = (200, 700, 1500, 1500, 3000, 12_000)
_WORKS_A_TURN, _WORDS_A_TURN = 3, 3000
_WRITERS_A_ROUND = 32
# These shares were chosen on the corpora that `benchmarks.evidence` stars.
_WAYS = {"matched": 0.6, "random": 0.25, "nearest": 0.15}
_WITH_SUBJECTS = {"matched": 0.35, "random": 0.15, "nearest": 0.1, "crossed": 0.4}
_WITH_CHATBOTS = {"chatbot": 0.6, "matched": 0.4}
_GENRE_HIDDEN = 0.75
_ACROSS_KINDS = 0.7
_SIZE_POWER = 0.2


@dataclass
class Lesson:
    counted: Counted
    genres: list[Genre]
    columns: Array
    """The scorer's features among the counted ones."""
    background: Background
    sample: Sample

    @classmethod
    def of(cls, counted: Counted, genres: Sequence[Genre], rng: np.random.Generator) -> "Lesson":
        known = [genre for genre in genres if genre.about.kind]
        most = max(_SAMPLES_A_GENRE, _LEAST_SAMPLES // len(known))
        authors, samples = zip(*(sample_of(counted, genre, most, _SAMPLE_WORDS, rng) for genre in known), strict=True)
        columns, totals = _commonest(counted, samples), np.array([_total(counted, genre) for genre in known])
        background = Background.fit(
            _among(counted.vocabulary, columns), totals[:, columns], [g.about.kind for g in known]
        )
        sides = background.place(np.vstack([sample.take(columns, axis=1) for sample in samples]))
        numbers = np.unique(np.concatenate(authors), return_inverse=True)[1]
        sample = Sample(sides, numbers, np.repeat(np.arange(len(known)), list(map(len, samples))))
        return cls(counted, list(genres), columns, background, sample)

    @cached_property
    def traits(self) -> Array:
        some = self.sample.sides.at(slice(None, None, len(self.sample.authors) // _LEAST_SAMPLES or 1))
        return traits_of(self.background, some, self.counted.makeup[self.columns])

    def relatives(self, genre: Genre) -> list[int]:
        """The background's genres that must go for this one to be unknown."""
        circles = [each.circle for each in self.genres if each.about.kind]
        found = [at for at, circle in enumerate(circles) if circle == genre.circle]
        return found if len(found) < len(circles) else []

    def placed(self, drawn: Round, hidden: Sequence[int] = ()) -> Sides:
        return self.background.place(drawn.counts.take(self.columns, axis=1), hidden=hidden)


@dataclass
class Course:
    """A lesson, with the vector stage whose findings the pair stage reads."""

    lesson: Lesson
    stage: VectorStage

    @classmethod
    def of(cls, counted: Counted, genres: Sequence[Genre], directions: int, rng: np.random.Generator) -> "Course":
        lesson = Lesson.of(counted, genres, rng)
        return cls(lesson, VectorStage.fit(lesson.background, lesson.sample, directions))

    def couples(self, drawn: Iterator[tuple[Pool, Round]], rng: np.random.Generator) -> Iterator[list[Evidence]]:
        """A case with the writer's own text, and its twin with a stranger's."""
        for pool, each in drawn:
            sides = self.lesson.placed(each, self.lesson.relatives(pool.genre) if rng.random() < _GENRE_HIDDEN else ())
            read = readings(sides, self.stage, self.stage.located(self.stage.vectors_of(sides)))
            for couple in each.pairs.reshape(-1, 2, 2):
                yield [evidence(read[asked], read[known]) for asked, known in couple]


def rounds(lesson: Lesson, rng: np.random.Generator) -> Iterator[tuple[Pool, Round]]:
    """Without end. A large genre comes more often than a small one, but far from in proportion."""
    pools, dealer = [pool for pool in pools_of(lesson.genres) if len(pool.writers) > 1], Dealer(lesson.counted, rng)
    sizes = np.array([len(pool.writers) * sum(map(lesson.counted.words, set(pool.texts))) for pool in pools])
    shares = sizes**_SIZE_POWER * [_ACROSS_KINDS if pool.across_kinds else 1 for pool in pools]
    # A small genre's rounds have few cases, so it needs more of them.
    shares /= [min(len(pool.writers), _WRITERS_A_ROUND) for pool in pools]
    while True:
        pool = pools[rng.choice(len(pools), p=shares / shares.sum())]
        ways = _WITH_CHATBOTS if pool.genre.chatbots else _WITH_SUBJECTS if pool.genre.subjects else _WAYS
        if drawn := dealer.draw(pool, rng.choice(list(ways), p=list(ways.values())), _WRITERS_A_ROUND):
            yield pool, drawn


def _total(counted: Counted, genre: Genre) -> Array:
    return sum(counted.count([Stretch(t, 0, counted.words(t)) for t in texts]) for texts in genre.works.values())


def sample_of(
    counted: Counted, genre: Genre, most: int, lengths: Sequence[int], rng: np.random.Generator
) -> tuple[list[str], Array]:
    """Writers' names and counts: a few works from each of many writers, and only then more stretches of long works."""
    offered = [
        (turn, number // _WORKS_A_TURN, rank, name, text)
        for name, rank in zip(genre.works, rng.random(len(genre.works)), strict=True)
        for number, text in enumerate(genre.works[name])
        for turn in range(counted.words(text) // _WORDS_A_TURN + 1)
    ]
    names, counts = [], []
    for *_, name, text in sorted(offered)[:most]:
        words = min(int(rng.choice(lengths)), counted.words(text))
        start = int(rng.integers(counted.words(text) - words + 1))
        names.append(name)
        counts.append(counted.count([Stretch(text, start, start + words)]))
    return names, np.array(counts, np.float32).reshape(len(names), counted.vocabulary.size)


def _among(wide: Vocabulary, columns: Array) -> Vocabulary:
    chosen = np.isin(np.arange(wide.size), columns)
    return replace(wide, views=VIEWS, codes=[own[chosen[at]] for own, at in zip(wide.codes, wide.slices, strict=True)])


def _commonest(counted: Counted, samples: Sequence[Array]) -> Array:
    """Square roots, so that a word from one text's subject counts for less than a common habit."""
    totals = sum(np.sqrt(sample).mean(axis=0) / np.sqrt(sample.sum(axis=1)).mean() for sample in samples)
    totals *= sum((sample > 0).sum(axis=0) for sample in samples) >= LEAST_TEXTS
    chosen = (
        place.start + np.argsort(-totals[place], kind="stable")[: view.size]
        for view, place in zip(VIEWS, counted.vocabulary.slices, strict=True)
    )
    columns = np.sort(np.concatenate(list(chosen)))
    return columns[totals[columns] > 0]
