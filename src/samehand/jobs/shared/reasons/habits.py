"""Merges the features that rest on the same occurrences into habits, and chooses those to list."""

import re
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.text.grid import Grid
from samehand.text.naming import UNSPACED, Occurrence

HABITS_A_SIDE = 6
LEAST_SHARED_USES, LEAST_LONE_USES = 2, 3
# The G statistic that chance passes one time in a hundred. Dunning (1993), Computational Linguistics 19, 61-74.
_MORE_THAN_CHANCE = 6.63
# These are guesses. Something in every eighth word, such as a noun, would swallow all other habits.
_MOST_OF_TEXT = 0.125
_CANDIDATES = 40
_LEAST_WORDS_WITH_ENDING = 5
_ABOVE_OTHERS = 1.1
_ONLY_BLANKS = re.compile(r'^the (pattern|layout) "(\[word\]|\[character\]|word| )+"')
_PREFERENCE = {"subject": 0.3, "characters": 0.4, "shape": 0.6}


@dataclass
class Habit:
    name: str
    feature: int
    """The one whose uses are counted and shown."""
    members: Array
    contribution: float


def choose(grid: Grid, terms: Array, counts: Array, words: Array, others: Array, topical: Array) -> list[Habit]:
    """``counts`` and ``words`` have a row a side, and ``others`` are other writers' uses a word."""
    rates = ratio(counts, words[:, None])
    shared = (counts.min(axis=0) >= LEAST_SHARED_USES) & (rates.min(axis=0) > _ABOVE_OTHERS * others)
    heavier = np.where(rates[0] > rates[1], counts[0], counts[1])
    apart = (heavier >= LEAST_LONE_USES) & (_g_statistic(counts, words) > _MORE_THAN_CHANCE)
    apart &= rates.max(axis=0) > others
    narrow = counts.sum(axis=0) * np.where(grid.levels, 1, grid.lengths) <= _MOST_OF_TEXT * len(grid.records)
    _, same_code = np.unique(np.concatenate(grid.vocabulary.codes), return_inverse=True)
    own = np.bincount(same_code, terms)[same_code] * np.where(topical, _PREFERENCE["subject"], 1)
    candidates = []
    for sign, allowed in ((1, shared), (-1, apart)):
        eligible, named = np.flatnonzero(allowed & narrow & (sign * own > 0)), set[str]()
        for feature in eligible[np.argsort(-sign * own[eligible], kind="stable")].tolist():
            place = grid.occurrence(feature)
            if not _is_plain(place) or (name := place.name()) in named or _ONLY_BLANKS.search(name):
                continue
            if place.view.source == "characters" and place.written.strip().isalpha() and _in_few_words(grid, feature):
                continue
            members = grid.resting_on(feature)
            preference = _PREFERENCE.get("subject" if topical[feature] else place.view.source, 1)
            # The shorter of two names for the same uses is the plainer.
            preference *= 1 if grid.levels[feature] else 0.9**place.length
            candidates.append((sign * preference, Habit(name, feature, members, 0.0)))
            named.add(name)
            if len(named) == _CANDIDATES:
                break
    return _without_overlap(candidates, terms)


def _without_overlap(candidates: list[tuple[float, Habit]], terms: Array) -> list[Habit]:
    """The weightiest first. It takes its features, and rules out any habit that it rests on or that rests on it."""
    free = np.ones(len(terms), bool)
    listed: list[Habit] = []
    while candidates:
        worth = [preference * terms[habit.members[free[habit.members]]].sum() for preference, habit in candidates]
        if max(worth) <= 0:
            break
        _, best = candidates.pop(int(np.argmax(worth)))
        best.members = best.members[free[best.members]]
        best.contribution = float(terms[best.members].sum())
        free[best.members] = False
        listed.append(best)
        full = sum(habit.contribution * best.contribution > 0 for habit in listed) == HABITS_A_SIDE
        candidates = [
            (preference, habit)
            for preference, habit in candidates
            if free[habit.feature] and best.feature not in habit.members and habit.name != best.name
            if not (full and preference * best.contribution > 0)
        ]
    return sorted(listed, key=lambda habit: -abs(habit.contribution))


def _is_plain(place: Occurrence) -> bool:
    """Not what another view says better, nor a scrap that no one would call a habit."""
    written = place.written
    if place.view.source == "shape":
        return any(map(str.isalnum, written)) and not (place.length == 1 and UNSPACED.match(written))
    if place.view.source != "characters":
        return True
    letters = written.strip()
    if not letters or " " in letters or UNSPACED.search(written):
        return False
    return len(letters) > 1 and written == f"{letters} " if letters.isalpha() else len(written) > 1


def _in_few_words(grid: Grid, feature: int) -> bool:
    """Then the habit, if there is one, is those words."""
    _, counts = np.unique(grid.records["code"][grid.tokens_under(feature)], return_counts=True)
    return len(counts) < _LEAST_WORDS_WITH_ENDING or bool(2 * counts.max() > counts.sum())


def _g_statistic(counts: Array, words: Array) -> Array:
    expected = counts.sum(axis=0) * ratio(words, float(words.sum()))[:, None]
    return np.asarray(2 * (counts * np.log(np.where(counts > 0, ratio(counts, expected), 1))).sum(axis=0))
