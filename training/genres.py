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
from samehand.evaluation.drawing import distinct_works
from samehand.evaluation.groups import author_groups
from samehand.reading.pan import read_pan
from samehand.text.repeats import without_repeats
from training.chatbots import answers_by_prompt
from training.data import data_folder, kept

CORPORA = Path(__file__).parent / "corpora"
# He is also an author of the Federalist papers, which test the models.
NEVER_IN_A_MODEL = {"james-madison"}
# These bound the memory of a build, and keep a prolific writer from filling a genre.
MOST_AUTHORS, _MOST_TEXTS_A_WRITER = 1100, 20
_NO_SUBJECT = {"other", "known"}


@dataclass(frozen=True)
class Folder:
    name: str
    genre: str
    """Folders of one genre are merged, and a name in two of them is one person."""
    kind: str
    """What a user would call such texts, and gives as --kind. A mixture has none, and is in no background."""
    credit: str
    terms: str
    circle: str = ""
    """Genres that may share writers have one circle, and are left out together."""
    old: bool = False
    public: bool = False
    """Whether its authors are public figures, whose names a model may hold."""
    subject: str = ""
    """A pattern that finds the task or topic in a file's name."""
    venue: str = ""
    """One that finds where it was published. Writers are compared within a venue, since a house style is no hand."""
    measure_only: bool = False
    """Its terms keep it out of every shipped model."""

    @property
    def source(self) -> str:
        """What a card credits. The sets of one PAN year are one source."""
        return self.name.removeprefix("machine/").split("/")[0]


@dataclass
class Genre:
    language: str
    folders: list[Folder]
    works: dict[str, list[str]]
    problems: list[Problem] = field(default_factory=list)
    """PAN's own problems. Its groups of texts may share authors, so no new pairs are drawn from them."""
    controls: dict[str, str] = field(default_factory=dict)
    """Those of the works that are of another kind than their author's others."""
    subjects: dict[str, str] = field(default_factory=dict)
    """By text, where the corpus gives one."""
    venues: dict[str, str] = field(default_factory=dict)
    """By writer."""
    chatbots: dict[str, list[str]] = field(default_factory=dict)
    """By writer, what chatbots wrote on the same prompt. Each such writer has one text, so its halves are the works."""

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
    return [_read(language, folders) for folders in by_genre.values()]


def _read(language: str, folders: list[Folder]) -> Genre:
    reader = (
        _chatbot_genre if folders[0].name.startswith("machine/") else _pan_genre if "/" in folders[0].name else _genre
    )
    return kept(repr(folders), lambda: reader(language, folders))


def _genre(language: str, folders: list[Folder]) -> Genre:
    files: dict[str, dict[str, Path]] = {}
    for folder in folders:
        for author in sorted((data_folder() / "authors" / folder.name).iterdir()):
            label = author.name if folder.public else f"{folder.genre}#{author.name}"
            if author.name not in NEVER_IN_A_MODEL:
                # Two folders can hold different parts of one work.
                files[label] = {path.stem: path for path in sorted(author.iterdir())} | files.get(label, {})
    chosen = sorted(files, key=lambda label: (-min(len(files[label]), 3), crc32(label.encode())))[:MOST_AUTHORS]
    texts = {
        label: {stem: path.read_text("utf-8") for stem, path in list(files[label].items())[:_MOST_TEXTS_A_WRITER]}
        for label in chosen
    }
    controls = {label: own["control"] for label, own in texts.items() if "control" in own}
    works = distinct_works({label: list(own.values()) for label, own in texts.items()}, language)
    labels = {text: _found(folders[0].subject, stem) for own in texts.values() for stem, text in own.items()}
    subjects = {text: label for text, label in labels.items() if label and label not in _NO_SUBJECT}
    venues = {label: _found(folders[0].venue, next(iter(own))) for label, own in texts.items()}
    return Genre(language, folders, works, controls=controls, subjects=subjects, venues=venues)


def _found(pattern: str, name: str) -> str:
    return match[0] if (match := re.search(pattern, name)) else ""


def _chatbot_genre(language: str, folders: list[Folder]) -> Genre:
    """A person's first half is known. Their second half, and a chatbot's, are then on the same subject."""
    genre = Genre(language, folders, {})
    for folder in folders:
        for prompt, (person, chatbots) in answers_by_prompt(folder.name.removeprefix("machine/"), language).items():
            name = f"{genre.name}#{folder.name}#{prompt}"
            genre.works[name] = _halves(person)
            genre.chatbots[name] = [_halves(text)[1] for text in chatbots]
    return genre


def _halves(text: str) -> list[str]:
    words = text.split()
    return [" ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])]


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
