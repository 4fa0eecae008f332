"""Finds the authors among folders and zips that were picked one by one: each is one person's, or a collection."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from samehand.core.problems import grouped
from samehand.reading.authorship import (
    BY_FOLDER,
    BY_PREFIX,
    UNLABELLED,
    Claim,
    Layout,
    common_folder,
    layout_of,
    layout_within,
)

# Guesses. One person may keep a few sub-folders, and often has underscores in titles.
_LEAST_IN_A_FOLDER, _LEAST_IN_A_ZIP, _MANY = 4, 2, 10


@dataclass
class Gathered(Layout):
    inside: dict[str, Layout] = field(default_factory=dict)
    """The layout of each picked folder or zip that is not simply one person's."""

    def claim(self, name: str) -> Claim | None:
        parts = PurePath(name).relative_to(self.root).parts if PurePath(name).is_relative_to(self.root) else ()
        if len(parts) > 1 and parts[0] in self.inside:
            return self.inside[parts[0]].claim(name)
        return super().claim(name) or Layout(self.root, BY_PREFIX, {()}).claim(name)


def gathered_layout(names: Sequence[str], root: Path) -> Layout:
    plain, places = layout_of(names, root), {name: PurePath(name).relative_to(root).parts for name in names}
    picked = grouped((name for name in places if len(places[name]) > 1), lambda name: places[name][0])
    if plain.form not in (BY_FOLDER, BY_PREFIX, UNLABELLED) or not picked:
        return plain
    around = {top: common_folder([places[name] for name in own]) for top, own in picked.items()}
    inner = {top: layout_within(picked[top], root, around[top]) for top in picked}
    authors = {
        top: [c.author for c in map(inner[top].claim, picked[top]) if c and not c.author.isdigit()] for top in picked
    }
    if len(picked) == 1:
        [(top, own)] = picked.items()
        if len(set(authors[top])) > 1 or (len(own) >= _MANY and not authors[top] and len(own) == len(places)):
            return Gathered(root, inner[top].form, set(), {top: inner[top]})
        return plain
    everyone = [author for found in authors.values() for author in found]
    recurring = len(everyone) >= 2 * len(set(everyone))
    inside = {
        top: inner[top] for top in picked if _is_collection(top, inner[top].form, len(set(authors[top])), recurring)
    }
    # A class has more students than assignments.
    if len({author for top in inside for author in authors[top]}) <= len(inside):
        return Gathered(root, BY_FOLDER, {()})
    # Beside collections, late.zip/Ann/essay.docx is Ann's.
    inside |= {
        top: Layout(root, BY_FOLDER, {around[top][:-1]}) for top in picked if top not in inside and not authors[top]
    }
    return Gathered(root, BY_FOLDER, {()}, inside)


def _is_collection(top: str, form: str, authors: int, recurring: bool) -> bool:
    zipped = top.lower().endswith(".zip")
    if form == BY_PREFIX and not recurring:
        return zipped and authors >= _MANY
    return authors >= (_LEAST_IN_A_ZIP if zipped else _LEAST_IN_A_FOLDER)
