"""Groups of texts that are known to share an author."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Array
from samehand.core.problems import Problem
from samehand.text.repeats import repeated_pairs


class Joins:
    """Union-find."""

    def __init__(self) -> None:
        self._parent: dict[Hashable, Hashable] = {}

    def root(self, member: Hashable) -> Hashable:
        while (parent := self._parent.setdefault(member, member)) != member:
            self._parent[member] = member = self._parent[parent]
        return member

    def join(self, first: Hashable, second: Hashable) -> None:
        self._parent[self.root(first)] = self.root(second)

    def numbered(self, members: Sequence[Hashable]) -> Array:
        """A number for each member's set, counting from 0 in order of first appearance."""
        numbers: dict[Hashable, int] = {}
        return np.array([numbers.setdefault(self.root(member), len(numbers)) for member in members], np.int32)


@dataclass
class AuthorGroups:
    texts: list[str]
    """The distinct texts, sorted."""
    of_text: Array
    of_problem: Array
    """The groups of each problem's questioned and known sides, shape (problems, 2)."""
    names: dict[str, int]
    """The group of each named author."""

    @property
    def count(self) -> int:
        return int(self.of_text.max()) + 1


def numbered_texts(problems: Sequence[Problem]) -> dict[str, int]:
    """The distinct texts, each with its place in their sorted order."""
    return {text: at for at, text in enumerate(sorted({text for problem in problems for text in problem.texts}))}


def author_groups(problems: Sequence[Problem], language: str) -> AuthorGroups:
    """Join texts that share a side, a same-author problem, an author's name, or most of their words."""
    place, joins = numbered_texts(problems), Joins()
    texts = list(place)
    for first, second in repeated_pairs(texts, language):
        joins.join(first, second)
    named: dict[str, int] = {}
    for problem in problems:
        sides = (problem.questioned, problem.known)
        for together in [problem.texts] if problem.same else sides:
            for text in together:
                joins.join(place[text], place[together[0]])
        for name, side in zip(problem.authors or (), sides, strict=False):
            joins.join(place[side[0]], named.setdefault(name, place[side[0]]))
    groups = joins.numbered(range(len(texts)))
    firsts = [(place[problem.questioned[0]], place[problem.known[0]]) for problem in problems]
    return AuthorGroups(texts, groups, groups[np.array(firsts)], {n: int(groups[at]) for n, at in named.items()})
