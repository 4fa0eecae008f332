"""Draws cases of every length, with strangers chosen so that a subject says nothing of who wrote a text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal

import numpy as np

from samehand.core.arrays import Array, unit
from samehand.scorer.features import WORDS
from training.counts import Counted, Side, Stretch, words_of
from training.genres import Genre

LEAST_WORDS, MOST_WORDS = 50, 30_000
_SPEECH = re.compile(r'["“]([^"“”]{1,2000})["”]')
_LEAST_SPOKEN_WORDS, _MOST_NARRATED_CHARACTERS = 1500, 30_000
_LEAST_SCRAP = 20

Texts = Sequence[str]
Way = Literal["random", "matched", "nearest", "crossed", "chatbot", "given"]
"""How strangers are drawn: at random, as near in subject as the writer's own text, as near as can be, on the known
text's task while the writer's own is on another, from chatbots on the same prompt, or as PAN's problems have them."""


@dataclass
class Pool:
    """Writers who may be compared, each with the texts to ask about and those to take as known."""

    name: str
    genre: Genre
    writers: dict[str, tuple[Texts, Texts]]
    across_kinds: bool = False

    @property
    def texts(self) -> list[str]:
        written = (text for sides in self.writers.values() for side in sides for text in side)
        return [*written, *(text for name in self.writers for text in self.genre.chatbots.get(name, ()))]


def pools_of(genres: Sequence[Genre]) -> list[Pool]:
    pools = []
    for genre in genres:
        if genre.chatbots:
            writers = {name: ([second], [first]) for name, (first, second) in genre.works.items()}
        else:
            writers = {name: (texts, texts) for name, texts in genre.works.items() if len(texts) > 1}
        pools.append(Pool(genre.name, genre, writers))
    return [pool for pool in (*pools, *two_kinds(genres)) if len(pool.writers) > 1 or pool.genre.problems]


def texts_of(genres: Sequence[Genre]) -> list[str]:
    """All that cases may be cut from."""
    works = [text for genre in genres for texts in genre.works.values() for text in texts]
    given = [text for genre in genres for problem in genre.problems for text in problem.texts]
    return list(dict.fromkeys([*works, *given, *(text for pool in pools_of(genres) for text in pool.texts)]))


def two_kinds(genres: Sequence[Genre]) -> Iterator[Pool]:
    """The writers who have texts of two kinds. A novelist's dialogue and another book's narration count as such."""
    for first, second in combinations(genres, 2):
        if first.about.kind != second.about.kind and (both := sorted(first.works.keys() & second.works.keys())):
            writers = {name: (first.works[name], second.works[name]) for name in both}
            yield Pool(f"{first.name} and {second.name}", first, writers, True)
    for genre in genres:
        if genre.controls:
            others = {n: [t for t in genre.works[n] if t != control] for n, control in genre.controls.items()}
            writers = {name: ([genre.controls[name]], own) for name, own in others.items() if own}
            yield Pool(f"{genre.name} and controls", genre, writers, True)
        if genre.about.kind == "fiction" and genre.about.old and genre.language == "en" and not genre.problems:
            split = {
                name: (
                    [" ".join(_SPEECH.findall(first))],
                    [_SPEECH.sub("", t)[:_MOST_NARRATED_CHARACTERS] for t in rest],
                )
                for name, (first, *rest) in genre.works.items()
            }
            talkative = {n: s for n, s in split.items() if s[1] and len(s[0][0].split()) >= _LEAST_SPOKEN_WORDS}
            yield Pool("dialogue and narration", genre, talkative, True)


@dataclass
class Round:
    """Cases that share their sides."""

    sides: list[Side]
    writers: list[str]
    counts: Array
    pairs: Array
    """The rows of each case's questioned and known sides."""
    truth: Array

    @property
    def words(self) -> Array:
        return np.array(list(map(words_of, self.sides)))[self.pairs]


@dataclass
class Dealer:
    counted: Counted
    rng: np.random.Generator
    most_words: int = MOST_WORDS

    def draw(self, pool: Pool, way: Way, size: int) -> Round | None:
        """For up to ``size`` writers, a case with their own text and then one with a stranger's of the same length."""
        if way == "given":
            return self._given(pool.genre, 2 * size)
        names = self._colleagues(pool)
        if way == "crossed":
            sources = self._crossed(pool, names, size)
        else:
            names = [name for name in names if way != "chatbot" or pool.genre.chatbots[name]]
            sources = {name: self._apart(pool, name) for name in names[:size]}
        if (count := len(sources)) < 2:
            return None
        names, (asked, known) = list(sources), zip(*sources.values(), strict=True)
        plans = self._plan(asked), self._plan(known)
        sides = [self._cut(texts, *plan) for side, plan in zip((asked, known), plans, strict=True) for texts in side]
        writers, own = names * 2, np.arange(count)
        if way == "crossed":
            sides += [self._cut(texts[:1], *plans[0]) for texts in known]
            writers, strangers = names * 3, 2 * count + np.roll(own, 1)
        elif way == "chatbot":
            sides += [self._cut(self._shuffled(pool.genre.chatbots[name])[:1], *plans[0]) for name in names]
            writers, strangers = [*writers, *["chatbot"] * count], 2 * count + own
        counts = np.array([self.counted.count(side) for side in sides], np.float32)
        if way == "random":
            strangers = np.roll(own, 1)
        elif way in ("matched", "nearest"):
            strangers = self._by_subject(counts[:count], counts[count:], way)
        pairs = np.column_stack([np.column_stack([own, strangers]).ravel(), np.repeat(own + count, 2)])
        return Round(sides, writers, counts, pairs, np.tile([True, False], count))

    def _shuffled(self, items: Sequence[str]) -> list[str]:
        return [items[at] for at in self.rng.permutation(len(items))]

    def _colleagues(self, pool: Pool) -> list[str]:
        names, venues = self._shuffled(list(pool.writers)), pool.genre.venues
        return [name for name in names if venues.get(name) == venues.get(names[0])]

    def _apart(self, pool: Pool, name: str) -> tuple[Texts, Texts]:
        """Texts to ask about and known ones, from different works, and on different subjects where there are some."""
        asked, known = pool.writers[name]
        if asked is not known:
            return self._shuffled(asked), self._shuffled(known)
        texts, subjects = self._shuffled(asked), pool.genre.subjects
        held = len(texts) // 2 if self.rng.random() < 0.25 else 1
        taken = {subjects.get(text) for text in texts[:held]} - {None}
        return texts[:held], [text for text in texts[held:] if subjects.get(text) not in taken] or texts[held:]

    def _crossed(self, pool: Pool, names: list[str], size: int) -> dict[str, tuple[Texts, Texts]]:
        """Everyone's known text is on one task, and their other text is not."""
        subjects = pool.genre.subjects
        by_task = {
            name: {subjects[t]: t for t in self._shuffled(pool.writers[name][0]) if t in subjects} for name in names
        }
        by_task = {name: own for name, own in by_task.items() if len(own) > 1}
        answered = Counter(task for own in by_task.values() for task in own)
        if not (tasks := [task for task in answered.elements() if answered[task] > 1]):
            return {}
        task = tasks[self.rng.integers(len(tasks))]
        chosen = [name for name, own in by_task.items() if task in own][:size]
        return {
            n: (self._shuffled([t for k, t in by_task[n].items() if k != task])[:1], [by_task[n][task]]) for n in chosen
        }

    def _given(self, genre: Genre, size: int) -> Round | None:
        if not (problems := [genre.problems[at] for at in self.rng.permutation(len(genre.problems))[:size]]):
            return None
        sides = [self._cut(texts, *self._plan([texts])) for p in problems for texts in (p.questioned, p.known)]
        counts = np.array([self.counted.count(side) for side in sides], np.float32)
        writers, truth = [name for p in problems for name in p.authors], np.array([p.same for p in problems])
        return Round(sides, writers, counts, np.arange(len(sides)).reshape(-1, 2), truth)

    def _plan(self, sources: Sequence[Texts]) -> tuple[int, int]:
        """A side's words and works. Even in logs, but for a lean toward the longer, since users bring whole texts."""
        reach = min(self.most_words, np.quantile([sum(map(self.counted.words, texts)) for texts in sources], 0.8))
        words = LEAST_WORDS * max(1.3 * reach / LEAST_WORDS, 1) ** self.rng.random() ** 0.55
        return int(min(self.most_words, words)), int(self.rng.integers(1, 4))

    def _cut(self, texts: Texts, words: int, works: int) -> Side:
        """``words`` words, spread over at least ``works`` texts where the texts and the length allow."""
        works, side = max(1, min(works, len(texts), words // 150)), []
        for first in range(works):
            wanted = words // works
            for text in texts[first::works]:
                taken = min(wanted, length := self.counted.words(text))
                start = int(self.rng.integers(length - taken + 1))
                side.append(Stretch(text, start, start + taken))
                if (wanted := wanted - taken) < _LEAST_SCRAP:
                    break
        return side

    @cached_property
    def _content(self) -> tuple[Array, Array]:
        """The features that are one uncommon word, and how much each says of a subject."""
        vocabulary, (length, _, uncommon, *_) = self.counted.vocabulary, self.counted.makeup.T
        places = np.arange(vocabulary.size)[vocabulary.slice_of(WORDS)]
        places = places[
            (length[places] == length[places].min(initial=1, where=length[places] > 0)) & (uncommon[places] > 0)
        ]
        some = list(self.counted.streams)[:: len(self.counted.streams) // 500 + 1]
        used = np.sum(
            [self.counted.count([Stretch(t, 0, min(500, self.counted.words(t)))])[places] > 0 for t in some], 0
        )
        return places, np.log((len(some) + 2) / (used + 1)).astype(np.float32)

    def _by_subject(self, questioned: Array, known: Array, way: Way) -> Array:
        """For each known side, the other writer whose text is nearest in subject, or as near as its own writer's."""
        places, weights = self._content
        first, second = (unit(np.sqrt(side[:, places]) * weights) for side in (questioned, known))
        nearness = first @ second.T
        mismatch = np.abs(nearness - np.diag(nearness)) if way == "matched" else -nearness
        np.fill_diagonal(mismatch, np.inf)
        return np.asarray(mismatch.argmin(axis=0))
