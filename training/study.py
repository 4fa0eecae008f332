"""Scores one language's cases in one form, under each condition of use, by spaces that never saw their writers."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from samehand.core.arrays import Array
from samehand.core.parallel import batches, count_jobs, parallel_map
from samehand.evaluation.folds import truth_of
from samehand.evaluation.kinds import TWO_KINDS
from samehand.methods.general.kinds import KindLikeness, Profiles, count_halves
from samehand.methods.general.likeness import LIKENESS
from samehand.reading.drawing import cut
from samehand.scoring.cohort import Cohort, Roster
from samehand.scoring.fusion import Scores
from samehand.scoring.kind_space import VIEWS
from samehand.scoring.steadiness import shared_offset
from samehand.scoring.style_space import Placed, StyleSpace
from samehand.scoring.training import joined
from samehand.text.forms import Edition, Form
from samehand.text.repeats import RepeatIndex, without_repeats
from samehand.text.tokens import count_words
from samehand.text.views import Vocabulary
from training.cases import FOLDS, Cases
from training.genres import seeded
from training.trials import OFFSET, RIGHT, Trials

_VOCABULARY_TEXTS = 1000
_ROWS_A_GENRE = 190
_REFERENCE_SIZES = (18, 45, 200, 90)
_LEAST_REFERENCE = 15
_LONGEST_REFERENCE_TEXT = 6000
_CASES_AT_ONCE = 48


@dataclass
class Study:
    member: KindLikeness
    """Fitted on all the texts."""
    alone: Trials
    referenced: Trials


@dataclass
class Counted:
    """Every distinct side of the cases, counted once. The sides are also what the spaces learn from."""

    cases: Sequence[Cases]
    vocabulary: Vocabulary
    pairs: list[Array]
    """For each set of cases, the rows of its questioned and known sides."""
    halves: Array
    separate: Array
    words: Array
    writers: Array
    sets: Array
    whole_texts: Array
    """Whether a side could stand in a reference: it is one text, and repeats no other such side."""

    @classmethod
    def of(cls, cases: Sequence[Cases], form: Form, seed: int, jobs: int | None) -> "Counted":
        language, rows, owners, pairs = cases[0].genre.language, {}, [], []
        for number, own in enumerate(cases):
            for problem in own.problems:
                for side, writer in zip((problem.questioned, problem.known), problem.authors, strict=True):
                    if rows.setdefault(side, len(rows)) == len(owners):
                        owners.append((writer, number))
            pairs.append(np.array([[rows[p.questioned], rows[p.known]] for p in own.problems]))
        vocabulary, sides = _vocabulary(cases, form, seed), list(rows)
        counted = parallel_map(_count, vocabulary, list(batches(sides, 64)), jobs, "Counting")
        halves, separate, words = map(np.concatenate, zip(*counted, strict=True))
        writers, sets = map(np.array, zip(*owners, strict=True))
        single = np.flatnonzero((words <= _LONGEST_REFERENCE_TEXT) & [len(side) == 1 for side in sides])
        whole = np.isin(np.arange(len(sides)), single[without_repeats([sides[at][0] for at in single], language)])
        return cls(cases, vocabulary, pairs, halves, separate, words, writers, sets, whole)

    def fit(self, sets: Sequence[int], absent: set[str], directions: int) -> KindLikeness:
        """Mostly on the longest sides of each of these sets, where a writer shows most and sampling least."""
        present = ~np.isin(self.writers, list(absent))
        own = {at: np.flatnonzero(present & (self.sets == at)) for at in sets if not self.cases[at].across_kinds}
        ranked = {at: rows[np.argsort(-self.words[rows], kind="stable")] for at, rows in own.items() if len(rows) > 3}
        own = {at: np.append(rows[:_ROWS_A_GENRE], rows[_ROWS_A_GENRE::6]) for at, rows in ranked.items()}
        rows, kinds = np.concatenate(list(own.values())), [self.cases[at].genre.about.kind for at in own]
        authors, genres = (np.unique(labels[rows], return_inverse=True)[1] for labels in (self.writers, self.sets))
        return KindLikeness.fit(self.vocabulary, self.counts(rows), authors, genres, kinds, directions)

    def counts(self, rows: Array) -> Array:
        return self.halves[rows].sum(axis=1, dtype=np.float32)

    def reference(self, number: int, absent: set[str], size: int, rng: np.random.Generator) -> Cohort | None:
        """Other writers' texts from a set, usually with their names."""
        rows = np.flatnonzero((self.sets == number) & self.whole_texts & ~np.isin(self.writers, list(absent)))
        rows = rows[np.argsort(-self.words[rows], kind="stable")[:size]]
        groups = np.unique(self.writers[rows], return_inverse=True)[1] if rng.random() < 0.75 else np.arange(len(rows))
        roster = Roster(groups, RepeatIndex.build([]), groups[:0])
        return Cohort(self.vocabulary, self.counts(rows), roster) if len(rows) >= _LEAST_REFERENCE else None


def study(counted: Counted, folds: dict[str, int], directions: int, seed: int, jobs: int | None) -> Study:
    """Each fold leaves out a quarter of the circles of genres, and a quarter of the writers in the others."""
    cases = counted.cases
    circles = dict.fromkeys(own.genre.circle for own in sorted(cases, key=lambda own: own.genre.about.kind))
    homes = {circle: at % FOLDS if len(circles) > 1 else -1 for at, circle in enumerate(circles)}
    home_of = np.array([homes[own.genre.circle] for own in cases])
    fold_of = [np.array([folds[problem.authors[1]] for problem in own.problems]) for own in cases]

    def trials(number: int, rows: Array, scores: Scores, left_out: bool) -> Trials:
        own, pairs = cases[number], counted.pairs[number][rows]
        kind = TWO_KINDS if own.across_kinds else own.genre.about.kind
        labels = (np.full(len(pairs), label) for label in (own.name, kind, home_of[number], left_out, own.across_kinds))
        writers, truth = counted.writers[pairs[:, 1]], truth_of(own.problems)[rows]
        return Trials(scores, counted.words[pairs], truth, writers, fold_of[number][rows], *labels)

    def in_fold(fold: int) -> tuple[list[Trials], list[Trials]]:
        tested = [np.flatnonzero(own == fold) for own in fold_of]
        absent = {
            name for own, rows in zip(cases, tested, strict=True) for at in rows for name in own.problems[at].authors
        }
        member = counted.fit(np.flatnonzero(home_of != fold), absent, directions)
        alone, referenced = [], []
        for number, own in enumerate(cases):
            left_out = home_of[number] == fold
            if not len(rows := np.arange(len(own.problems)) if left_out else tested[number]):
                continue
            sides, pairs = np.unique(counted.pairs[number][rows], return_inverse=True)
            profiles, pairs = member.profiles(counted.halves[sides], counted.separate[sides]), pairs.reshape(-1, 2)
            alone.append(trials(number, rows, _compare(member, profiles, pairs), left_out))
            if (left_out or home_of[number] < 0) and not own.across_kinds:
                for part, cohort, right in _references(counted, number, fold_of[number][rows], rows, seed):
                    scores = _against(replace(member, cohort=cohort), profiles, pairs[part])
                    referenced.append(trials(number, rows[part], scores | {RIGHT: np.full(len(part), right)}, left_out))
        return alone, referenced

    with ThreadPoolExecutor(count_jobs(jobs)) as threads:
        whole = threads.submit(counted.fit, range(len(cases)), set(), directions)
        alone, referenced = zip(*threads.map(in_fold, range(FOLDS)), strict=True)
    return Study(whole.result(), *(Trials.join([t for part in parts for t in part]) for parts in (alone, referenced)))


def _references(
    counted: Counted, number: int, folds: Array, rows: Array, seed: int
) -> Iterator[tuple[Array, Cohort, bool]]:
    """For each fold's cases a reference of their genre, and for the last fold's one of another genre too."""
    own = counted.cases[number]
    rng = seeded(own.name, seed)
    others = [at for at, each in enumerate(counted.cases) if at != number and not each.across_kinds]
    for fold in np.unique(folds):
        part = np.flatnonzero(folds == fold)
        absent = {name for at in rows[part] for name in own.problems[at].authors}
        for source in [number, *(rng.choice(others, 1) if others and fold == FOLDS - 1 else ())]:
            if cohort := counted.reference(source, absent, _REFERENCE_SIZES[fold], rng):
                yield part, cohort, source == number


def _compare(member: KindLikeness, profiles: Profiles, pairs: Array) -> Scores:
    parts = []
    for some in np.array_split(pairs, len(pairs) // _CASES_AT_ONCE + 1):
        usable = member.cohort and np.ones((len(some), len(member.cohort.counts)), bool)
        parts.append(member.compare(profiles.at(some[:, 0]), profiles.at(some[:, 1]), usable))
    return joined(parts)


def _against(member: KindLikeness, profiles: Profiles, pairs: Array) -> Scores:
    """What the panel gives with a reference, from counts."""
    space, (sides, places) = StyleSpace.fit(member.cohort), np.unique(pairs, return_inverse=True)
    placed = space.place(profiles.counts[sides])
    both = [Placed(placed.vectors[rows], placed.cohort_cosines[rows]) for rows in places.reshape(-1, 2).T]
    comparison = space.compare(*both, np.ones((len(pairs), len(member.cohort.counts)), bool))
    words = member.space.vocabulary.slice_of("common words")
    offset = shared_offset(*(profiles.counts[:, words][rows] for rows in pairs.T), member.cohort.counts[:, words])
    likeness = dict(zip(LIKENESS, (comparison.likeness, comparison.normalised), strict=True))
    return _compare(member, profiles, pairs) | likeness | {OFFSET: offset}


def _vocabulary(cases: Sequence[Cases], form: Form, seed: int) -> Vocabulary:
    genres, sample = [own.genre for own in cases if not own.across_kinds], []
    for genre in genres:
        rng, texts = seeded(genre.name, seed), [text for works in genre.works.values() for text in works]
        chosen = rng.permutation(len(texts))[: min(150, _VOCABULARY_TEXTS // len(genres))]
        sample += [cut([texts[at]], 1000 * max(1, 4 // len(genres)), genre.language, rng)[0] for at in chosen]
    return Vocabulary.choose(VIEWS, sample, genres[0].language, form, Edition.of(genres[0].language))


def _count(vocabulary: Vocabulary, sides: Sequence[tuple[str, ...]]) -> tuple[Array, Array, Array]:
    halves, separate = zip(*(count_halves(vocabulary, side) for side in sides), strict=True)
    words = [count_words(side, vocabulary.language) for side in sides]
    return np.minimum(halves, 2**16 - 1).astype(np.uint16), np.array(separate), np.array(words)
