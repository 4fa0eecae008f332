"""The corpora behind the built-in models, as genres: texts by author.

`corpora/CODE.toml` lists a language's folders, each with the fields of `Folder`.
"""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from zlib import crc32

import numpy as np

from samehand.core.problems import Problem
from samehand.evaluation.groups import author_groups
from samehand.reading.drawing import distinct_works
from samehand.reading.pan import read_pan
from samehand.text.repeats import without_repeats
from training.data import data_folder

CORPORA = Path(__file__).parent / "corpora"
# He is also an author of the Federalist papers, which test the models.
NEVER_IN_A_MODEL = {"james-madison"}
# More add nothing to accuracy, and these support bounds past 100.
MOST_AUTHORS = 160


@dataclass(frozen=True)
class Folder:
    name: str
    genre: str
    """Folders of one genre are merged, and a name in two of them is one person."""
    kind: str
    """What a user would call such texts, and gives as --kind."""
    credit: str
    terms: str
    circle: str = ""
    """Genres that may share writers have one circle, and are left out together."""
    old: bool = False
    public: bool = False
    """Whether its authors are public figures, whose names a model may hold."""
    set_tasks: bool = False
    """Whether a writer's texts answer different prompts."""
    measure_only: bool = False
    """Its terms keep it out of every shipped model."""


@dataclass
class Genre:
    language: str
    folders: list[Folder]
    works: dict[str, list[str]]
    problems: list[Problem] = field(default_factory=list)
    """PAN's own problems. Its groups of texts may share authors, so no new pairs are drawn from them."""
    controls: dict[str, str] = field(default_factory=dict)
    """Those of the works that are of another kind than their author's others."""

    @property
    def about(self) -> Folder:
        return self.folders[0]

    @property
    def name(self) -> str:
        return self.about.genre

    @property
    def circle(self) -> str:
        return self.about.circle or self.name

    def without(self, authors: Collection[str]) -> "Genre":
        works = {name: texts for name, texts in self.works.items() if name not in authors}
        return replace(
            self,
            works=works,
            problems=[problem for problem in self.problems if set(problem.authors) <= works.keys()],
            controls={name: text for name, text in self.controls.items() if name in works},
        )


def seeded(name: str, seed: int) -> np.random.Generator:
    return np.random.default_rng([seed, crc32(name.encode())])


def languages() -> list[str]:
    return sorted(path.stem for path in CORPORA.glob("*.toml"))


def folders_of(language: str) -> list[Folder]:
    listed = tomllib.loads((CORPORA / f"{language}.toml").read_text("utf-8"))
    return [Folder(name, **fields) for name, fields in listed.items()]


def load_genres(language: str, excluded: Collection[str] = (), *, measuring: bool = False) -> list[Genre]:
    """Without the ``excluded`` folders. Only with ``measuring`` do those come that no shipped model may hold."""
    by_genre: dict[str, list[Folder]] = {}
    for folder in folders_of(language):
        if not {folder.name, folder.name.split("/")[-1]} & set(excluded) and (measuring or not folder.measure_only):
            by_genre.setdefault(folder.genre, []).append(folder)
    return [(_pan_genre if "/" in folders[0].name else _genre)(language, folders) for folders in by_genre.values()]


def _genre(language: str, folders: list[Folder]) -> Genre:
    files: dict[str, dict[str, Path]] = {}
    for folder in folders:
        for author in sorted((data_folder() / "authors" / folder.name).iterdir()):
            label = author.name if folder.public else f"{folder.genre}#{author.name}"
            if author.name not in NEVER_IN_A_MODEL:
                # Two folders can hold different parts of one work.
                files[label] = {path.stem: path for path in sorted(author.iterdir())} | files.get(label, {})
    chosen = sorted(files, key=lambda label: (-min(len(files[label]), 3), crc32(label.encode())))[:MOST_AUTHORS]
    texts = {label: {stem: path.read_text("utf-8") for stem, path in files[label].items()} for label in chosen}
    controls = {label: own["control"] for label, own in texts.items() if "control" in own}
    works = distinct_works({label: list(own.values()) for label, own in texts.items()}, language)
    return Genre(language, folders, works, controls=controls)


def _pan_genre(language: str, folders: list[Folder]) -> Genre:
    name = folders[0].genre
    problems = [
        replace(problem, questioned=map(_as_typed, problem.questioned), known=map(_as_typed, problem.known))
        for folder in folders
        for problem in read_pan(data_folder() / folder.name, None).problems
    ]
    groups = author_groups(problems, language)
    works: dict[str, list[str]] = {}
    for at in without_repeats(groups.texts, language):
        works.setdefault(f"{name}#{groups.of_text[at]}", []).append(groups.texts[at])
    named = [
        replace(problem, authors=(f"{name}#{questioned}", f"{name}#{known}"))
        for problem, (questioned, known) in zip(problems, groups.of_problem, strict=True)
    ]
    return Genre(language, folders, works, named)


def _as_typed(text: str) -> str:
    """PAN's Dutch texts were tokenised, with spaces around punctuation that no writer puts there."""
    if text.count(" .") <= text.count(".") / 2:
        return text
    text = re.sub(r'" ([^"]{1,300}?) "', r'"\1"', text)
    return re.sub(r" (?=[.,;:!?)])|(?<=\() ", "", text)
