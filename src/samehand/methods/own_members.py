"""A user's methods among the members of the ensemble."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from samehand.core.errors import InputError
from samehand.core.problems import Problem
from samehand.methods import make_method
from samehand.methods.encoder import Embedded, Encoded
from samehand.methods.foreign import Estimated, Foreign
from samehand.methods.own_code import without_prefix
from samehand.scoring.cohort import Reference
from samehand.scoring.fusion import Member, Scores
from samehand.scoring.training import Training

Own = Foreign | Encoded


@dataclass
class OwnMembers(Member):
    parts: dict[str, Estimated | Embedded]
    """By the names of their scores."""

    @classmethod
    def fit(cls, methods: Sequence[Own], training: Training, seed: int) -> tuple[Self, Scores]:
        """With their scores of the training problems, held out by author."""
        parts: dict[str, Estimated | Embedded] = {}
        scores: Scores = {}
        for method in methods:
            member, column = replace(method, seed=seed).member_and_scores(training)
            name = f"{member.code} ({len(parts) + 1})" if member.code in parts else member.code
            parts[name], scores[name] = member, column
        return cls(parts), scores

    def score(self, problems: Sequence[Problem]) -> Scores:
        return {name: part.score(problems)[part.code] for name, part in self.parts.items()}

    def revised(self, reference: Reference) -> Self:
        return replace(self, parts={name: part.revised(reference) for name, part in self.parts.items()})  # type: ignore[misc]

    def stored(self) -> Self:
        return replace(self, parts={name: part.stored() for name, part in self.parts.items()})


def read_members(members: Any) -> tuple[list[str], list[Own]]:
    """The names of samehand's members, and the user's methods. It imports what ``members`` names."""
    own = [make_method(item, 1, {}) for item in _items(members) if not _is_ours(item)]
    if wrong := [method.name for method in own if not isinstance(method, Own)]:
        raise InputError(f"The {wrong[0]} method cannot join as an object. Give samehand's own members by name.")
    return our_names(members), [method for method in own if isinstance(method, Own)]


def our_names(members: Any) -> list[str]:
    return [item.lower() for item in _items(members) if _is_ours(item)]


def ready_for_folds(members: Any, training: Training) -> list[Any]:
    """``members`` as objects that all folds share."""
    names, own = read_members(members)
    for method in own:
        if isinstance(method, Encoded):
            method.encode_all(training)
    return [*names, *own]


def spelled(members: Any) -> str:
    """As `--set members=` takes them."""
    if isinstance(members, str):
        return members
    return "+".join(item if isinstance(item, str) else read_members(item)[1][0].spelling for item in _items(members))


def code_named_in(members: str) -> set[str]:
    return {without_prefix(item) for item in _items(members) if not _is_ours(item)}


def _items(members: Any) -> list[Any]:
    given = members if isinstance(members, list | tuple) else [members]
    return [
        item for each in given for item in (re.split(r"[+,\s]+", each.strip()) if isinstance(each, str) else [each])
    ]


def _is_ours(item: Any) -> bool:
    return isinstance(item, str) and ":" not in item
