"""Draws calibration cases of every length, within genres and across kinds. Each side serves several cases."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from zlib import crc32

import numpy as np

from samehand.core.problems import Problem
from samehand.reading.drawing import cut
from samehand.text.tokens import count_words
from training.genres import Genre, seeded

FOLDS = 4
LEAST_WORDS, MOST_WORDS = 50, 30_000
# The other languages have few cases, so a third are cut to the length at which they are compared.
STANDARD_WORDS = 2000
_WRITERS_A_BATCH = 6
_MOST_TURNS_A_WRITER = 6
_SPEECH = re.compile(r'["“]([^"“”]{1,2000})["”]')
_LEAST_SPOKEN_WORDS = 1500
_WITHIN_FICTION = "dialogue and narration"

Sides = tuple[Sequence[str], Sequence[str]]


@dataclass
class Cases:
    name: str
    genre: Genre
    problems: list[Problem]
    across_kinds: bool = False


def deal_writers(genres: Sequence[Genre], count: int = FOLDS) -> dict[str, int]:
    """A fold for each writer, the same in every genre, and as even as can be within each."""
    folds: dict[str, int] = {}
    for genre in genres:
        names = {*genre.works, *(name for problem in genre.problems for name in problem.authors)} - folds.keys()
        ordered = sorted(names, key=lambda name: (name not in genre.controls, crc32(name.encode())))
        folds |= {name: at % count for at, name in enumerate(ordered)}
    return folds


def draw_cases(genres: Sequence[Genre], folds: dict[str, int], turns: int, most: int, seed: int) -> list[Cases]:
    """Up to ``turns`` times a genre, a writer gives two questioned and two known sides of up to ``most`` words."""
    drawn = []
    for genre in genres:
        rng = seeded(genre.name, seed)
        writers = {name: (texts, texts) for name, texts in genre.works.items() if len(texts) > 1}
        problems = _recut(genre, turns, most, rng) if genre.problems else _draw(writers, folds, turns, most, genre, rng)
        drawn.append(Cases(genre.name, genre, problems))
    for name, genre, writers in two_kinds(genres):
        longest = min(most, _LEAST_SPOKEN_WORDS) if name == _WITHIN_FICTION else most
        drawn.append(
            Cases(name, genre, _draw(writers, folds, turns * 2 // 3, longest, genre, seeded(name, seed)), True)
        )
    return [cases for cases in drawn if len({problem.same for problem in cases.problems}) == 2]


def two_kinds(genres: Sequence[Genre]) -> Iterator[tuple[str, Genre, dict[str, Sides]]]:
    """The writers who have texts of two kinds. A novelist's dialogue and another book's narration count as such."""
    for first, second in combinations(genres, 2):
        if first.about.kind != second.about.kind and (both := sorted(first.works.keys() & second.works.keys())):
            yield f"{first.name} and {second.name}", first, {n: (first.works[n], second.works[n]) for n in both}
    for genre in genres:
        if genre.controls:
            others = {n: [t for t in genre.works[n] if t != control] for n, control in genre.controls.items()}
            yield f"{genre.name} and controls", genre, {n: ([genre.controls[n]], o) for n, o in others.items() if o}
        if genre.about.kind == "fiction" and genre.language == "en" and not genre.problems:
            split = {
                name: ([" ".join(_SPEECH.findall(first))], [_SPEECH.sub("", text) for text in rest])
                for name, (first, *rest) in genre.works.items()
            }
            talkative = {n: s for n, s in split.items() if s[1] and len(s[0][0].split()) >= _LEAST_SPOKEN_WORDS}
            yield _WITHIN_FICTION, genre, talkative


def _draw(
    writers: dict[str, Sides], folds: dict[str, int], turns: int, most: int, genre: Genre, rng: np.random.Generator
) -> list[Problem]:
    """Two writers meet only within a fold, and with sides that were cut to the same lengths."""
    problems, language = [], genre.language
    for fold in sorted({folds[name] for name in writers}):
        names = rng.permutation([name for name in writers if folds[name] == fold]).tolist()
        size, wanted = min(_WRITERS_A_BATCH, len(names)), min(turns / len(writers), _MOST_TURNS_A_WRITER) * len(names)
        for batch in np.resize(names, (round(wanted / size) * (size > 1), size)).tolist():
            sides = _cut_sides([writers[name] for name in batch], most, language, rng)
            for at, step in product(range(size), range(min(3, size))):
                authors = batch[at], batch[at - step]
                pairs = product(sides[at][0], sides[at - step][1])
                problems += [Problem(q, k, step == 0, "", language, authors) for q, k in pairs]
    return problems


def _cut_sides(writers: list[Sides], most: int, language: str, rng: np.random.Generator) -> list[list[list[list[str]]]]:
    """For each writer, the questioned and the known sides, which come from different works."""
    pooled, swapped, sources = rng.random() < 0.25, rng.random() < 0.5, []
    for first, second in writers:
        asked, known = ([texts[at] for at in rng.permutation(len(texts))] for texts in (first, second))
        if first is second:
            held = len(asked) // 2 if pooled else 1
            asked, known = asked[:held], asked[held:]
        elif swapped:
            asked, known = known, asked
        sources.append((asked if pooled else asked[:1], known))
    reach = np.array([[count_words(side, language) for side in sides] for sides in sources]).max(axis=0)
    plans = [[(_length(min(most, words), rng), rng.integers(1, 4)) for _ in range(2)] for words in reach]
    if language != "en" and min(most, *reach) >= STANDARD_WORDS and rng.random() < 1 / 3:
        plans = [[(STANDARD_WORDS, works) for _, works in own] for own in plans]
    return [
        [[_cut(texts, *plan, language, rng) for plan in own] for texts, own in zip(sides, plans, strict=True)]
        for sides in sources
    ]


def _length(most: float, rng: np.random.Generator) -> int:
    """Even in logs, but for a lean toward the longer, since users bring whole texts."""
    return int(min(MOST_WORDS, LEAST_WORDS * (1.3 * most / LEAST_WORDS) ** rng.random() ** 0.6))


def _cut(texts: Sequence[str], words: int, works: int, language: str, rng: np.random.Generator) -> list[str]:
    """``words`` words, spread over at least ``works`` texts where the texts and the length allow."""
    works = max(1, min(works, len(texts), words // 150))
    return [part for at in range(works) for part in cut(texts[at::works], words // works, language, rng)]


def _recut(genre: Genre, turns: int, most: int, rng: np.random.Generator) -> list[Problem]:
    def shorter(texts: Sequence[str]) -> list[str]:
        return cut(texts, _length(min(most, count_words(texts, genre.language)), rng), genre.language, rng)

    order = np.resize(rng.permutation(len(genre.problems)), min(2 * turns, 3 * len(genre.problems)))
    chosen = (genre.problems[at] for at in order)
    return [replace(p, questioned=shorter(p.questioned), known=shorter(p.known)) for p in chosen]
