"""Builds a language's scorer, and four more that each lack some genres and writers, and so can be tried on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samehand.core.arrays import Array, look_up
from samehand.core.parallel import parallel_map
from samehand.methods.general.scorer import Scorer
from samehand.scorer.pairs import NETWORK_FILE, Network, PairStage
from samehand.text.forms import FORMS, Form, least_form
from samehand.text.views import Vocabulary
from training.cases import MOST_WORDS, texts_of
from training.counts import Counted
from training.data import kept
from training.folds import FOLDS, Folds
from training.genres import Genre, seeded
from training.lessons import Course
from training.trials import Trials
from training.trying import Tester

# Longer texts without case or punctuation are weighed in pieces.
MOST_REDUCED_WORDS = 4000
_FEW_DIRECTIONS = 32
# With the 200 writers of French, a feature's own numbers did as much harm in a new genre as good in a known one.
_WRITERS_TO_TEACH = 400


@dataclass(frozen=True)
class Effort:
    steps: int = 2400
    """Of gradient descent. With none, the shared network is taken as it is, and PyTorch is not needed."""
    rounds: int = 16
    """Of trials, for each genre and quarter of its writers. The reduced forms get a third as many."""
    directions: int = 192
    seed: int = 0
    jobs: int | None = None
    forms: Sequence[Form] = FORMS

    def for_genres(self, genres: Sequence[Genre]) -> "Effort":
        """A language with few writers supports fewer directions and steps, and needs more trials from each."""
        least = FORMS.index(least_form(genres[0].language))
        forms = [form for form in FORMS[least:] if form in self.forms or form == FORMS[least]]
        if genres[0].language == "en":
            return replace(self, forms=forms)
        steps = self.steps // 8 if sum(len(genre.works) for genre in genres) >= _WRITERS_TO_TEACH else 0
        rounds = self.rounds * 3 if len(genres) == 1 else self.rounds
        return replace(self, steps=steps, rounds=rounds, directions=_FEW_DIRECTIONS, forms=forms)


@dataclass
class Study:
    """One form of one language."""

    member: Scorer
    """Learned from all the texts."""
    fold_members: list[Scorer]
    alone: Trials
    referenced: Trials

    def without(self, fold: int) -> "Study":
        """As if the fold's genres and writers had never been there."""
        trials = (each.at((each.folds != fold) & (each.circles != fold)) for each in (self.alone, self.referenced))
        return Study(self.fold_members[fold], [], *trials)


def studies(genres: Sequence[Genre], effort: Effort) -> dict[str, Study]:
    effort = effort.for_genres(genres)
    lent = b"" if genres[0].language == "en" and effort.steps else NETWORK_FILE.read_bytes()
    key = repr((replace(effort, jobs=1), _identity(genres), [genre.folders for genre in genres], lent))
    return kept(key, lambda: _studies(genres, effort))


def _identity(genres: Sequence[Genre]) -> list[object]:
    return [(genre.name, sorted(genre.works)) for genre in genres]


def _studies(genres: Sequence[Genre], effort: Effort) -> dict[str, Study]:
    whole, *parts = parallel_map(_fold, (genres, effort), [None, *range(FOLDS)], effort.jobs, "Folds", slow_items=True)
    found = {}
    for form in effort.forms:
        members, alone, referenced = zip(*(part[form] for part in parts), strict=True)
        trials = (Trials.join([each for part in kind for each in part]) for kind in (alone, referenced))
        found[form] = Study(whole[form][0], list(members), *trials)
    return found


def _fold(
    job: tuple[Sequence[Genre], Effort], fold: int | None
) -> dict[str, tuple[Scorer, list[Trials], list[Trials]]]:
    """The fullest form is taught, and lends what it learned to the reduced ones."""
    (genres, effort), found = job, {}
    folds = Folds(genres)
    for form in effort.forms:
        fullest, rng = form == effort.forms[0], seeded(f"fold {fold}", effort.seed)
        counted = Counted.cached(genres, form, texts_of(genres))
        course = Course.of(counted, folds.taught(fold), effort.directions // (1 if fullest else 3), rng)
        if fullest:
            (network, own), taught = _taught(course, effort), course.stage.vocabulary
        pairs = PairStage(network, course.lesson.traits, _carried(own, taught, course.stage.vocabulary))
        member = Scorer.of(course.stage, pairs, course.lesson.sample)
        rounds, most = (effort.rounds, MOST_WORDS) if fullest else (max(4, effort.rounds // 3), MOST_REDUCED_WORDS)
        tester = Tester(member, course.lesson, rounds, most, rng)
        found[form] = member, *(([], []) if fold is None else tester.try_on(folds, fold))
    return found


def _taught(course: Course, effort: Effort) -> tuple[Network, Array]:
    """English teaches the network, and the other languages only their features' own numbers."""
    lesson, rng = course.lesson, seeded("teaching", effort.seed)
    if not effort.steps:
        return Network.shared(), PairStage.untaught(lesson.traits).own
    from training.teaching import teach_pairs

    if lesson.genres[0].language != "en":
        return teach_pairs([course], Network.shared(), effort.steps, rng)
    courses = [course, Course.of(lesson.counted, [_oldest(lesson.genres)], _FEW_DIRECTIONS, rng)]
    key = repr((effort.steps, effort.seed, _identity(lesson.genres)))
    return kept(key, lambda: teach_pairs(courses, None, effort.steps, seeded("network", effort.seed)))


def _oldest(genres: Sequence[Genre]) -> Genre:
    return max(genres, key=lambda genre: (genre.about.old, genre.about.kind == "fiction", genre.about.public))


def tried_on_modern_writing(genres: Sequence[Genre], form: Form) -> list[Trials]:
    """By a scorer that knows only the language's old prose, which is all that most languages' scorers know."""
    rng, counted = seeded("old prose", 0), Counted.cached(genres, form, texts_of(genres))
    course = Course.of(counted, [_oldest(genres)], _FEW_DIRECTIONS, rng)
    scorer = Scorer.of(course.stage, PairStage.untaught(course.lesson.traits), course.lesson.sample)
    tester = Tester(scorer, course.lesson, Effort.rounds, MOST_REDUCED_WORDS, rng)
    return tester.try_unknown([genre for genre in genres if not genre.about.old])


def _carried(own: Array, source: Vocabulary, target: Vocabulary) -> Array:
    """Each feature's own numbers in another form, and 0 for a feature that only that form has."""
    views = list(zip(source.codes, source.slices, target.codes, strict=True))
    return np.array([np.concatenate([look_up(known, row[at], wanted) for known, at, wanted in views]) for row in own])
