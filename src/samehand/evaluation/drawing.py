"""Draws balanced problems from texts that are labelled by author."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.errors import InputError
from samehand.core.problems import Problem
from samehand.text.repeats import without_repeats
from samehand.text.tokens import count_words, tokenise

Works = Mapping[str, Sequence[str]]
# A questioned side with this share of the words wanted is not topped up with a scrap of another text.
_NEARLY = 0.85


@dataclass(frozen=True)
class Lengths:
    """The word counts to cut each side to, as far as the texts reach."""

    questioned: tuple[int, ...] = (250, 500, 1000, 2000)
    known: tuple[int, ...] = (500, 1000, 2000, 4000)
    pooled: bool = False
    """Whether a questioned side is made of several texts where one falls short."""


def distinct_works(works: Works, language: str) -> dict[str, list[str]]:
    """Each author's texts without repeats, in an order that does not depend on file names."""
    owned = sorted((text, author) for author, texts in works.items() for text in texts)
    distinct: dict[str, list[str]] = {}
    for at in without_repeats([text for text, _ in owned], language):
        distinct.setdefault(owned[at][1], []).append(owned[at][0])
    return distinct


def deal_authors(works: Works, blocks: int, rng: "np.random.Generator") -> list[dict[str, Sequence[str]]]:
    """At most ``blocks`` sets of two or more authors, with those who have several texts spread evenly."""
    names = list(works)
    order = sorted((names[at] for at in rng.permutation(len(names))), key=lambda name: len(works[name]) < 2)
    blocks = max(1, min(blocks, len(names) // 2))
    return [{name: works[name] for name in order[block::blocks]} for block in range(blocks)]


def draw_problems(
    blocks: Sequence[Works], count: int, lengths: Lengths, language: str, rng: "np.random.Generator"
) -> list[Problem]:
    """Half same-author problems, whose sides come from different works, and half different-author.

    Two authors meet only within a block, so that folds can keep the blocks apart.
    """
    writers = [(block, name) for block in blocks for name in block if len(block[name]) > 1 and len(block) > 1]
    if not writers:
        raise InputError(
            "has too few texts to draw problems from. It needs at least two authors, and two or more "
            "different texts by some of them."
        )
    order = rng.permutation(len(writers))
    problems: list[Problem] = []
    for number in range(count // 2):
        block, name = writers[order[number % len(order)]]
        others = [other for other in block if other != name]
        for writer in (name, others[rng.integers(len(others))]):
            # Both kinds of problem hold one work back, so that the amount of known text gives nothing away.
            held_back, *rest = (block[name][at] for at in rng.permutation(len(block[name])))
            source = held_back if writer == name else block[writer][rng.integers(len(block[writer]))]
            sources, words = [source], int(rng.choice(lengths.questioned))
            if lengths.pooled:
                own, rest = _shared_out([held_back, *rest], lengths, language)
                theirs = [source, *_after(block[writer], source)]
                sources = own if writer == name else _shared_out(theirs, lengths, language)[0]
            questioned = cut(sources, words, language, rng)
            known = cut(rest, int(rng.choice(lengths.known)), language, rng)
            id = f"case-{len(problems) + 1:04}"
            problems.append(Problem(questioned, known, writer == name, id, language, (writer, name)))
    return problems


def _after(texts: Sequence[str], first: str) -> list[str]:
    at = texts.index(first)
    return [*texts[at + 1 :], *texts[:at]]


def _shared_out(texts: Sequence[str], lengths: Lengths, language: str) -> tuple[list[str], list[str]]:
    """A writer's texts for the questioned side and for the known. With too little for both, each gets its share."""
    questioned, known = max(lengths.questioned), max(lengths.known)
    words = np.cumsum([count_words([text], language) for text in texts])
    wanted = _NEARLY * min(questioned, words[-1] * questioned / (questioned + known))
    count = max(1, min(int(np.searchsorted(words, wanted)) + 1, len(texts) - 1))
    return list(texts[:count]), list(texts[count:])


def cut(texts: Sequence[str], words: int, language: str, rng: "np.random.Generator") -> list[str]:
    """Whole texts in order, then a random stretch of the next, up to ``words`` words in all."""
    taken = []
    for text in texts:
        if (spare := count_words([text], language) - words) > 0:
            start = int(rng.integers(spare + 1))
            taken.append(tokenise(text, language).excerpt(start, start + words))
        else:
            taken.append(text)
        if (words := -spare) < 20:
            break
    return taken
