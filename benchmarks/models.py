"""Built-in models rebuilt without the writers that they are tested on. They are kept in build/models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import samehand
from samehand.models.trained import Trained, load_model, save_model
from training.builtin import finish, load_without, studied
from training.data import BUILD
from training.folds import Folds
from training.genres import Genre, load_genres
from training.study import Effort, studies

FOLDER = BUILD / "models"
WRITTEN_ONLY = Effort(rounds=8, jobs=1, forms=["written"])
NO_OUTSIDE_DATA = "likeness+steadiness+forest"


def _saved(name: str, make: Callable[[], Trained]) -> Trained:
    """Delete the folder after changing how models are built."""
    if not (path := FOLDER / f"{name}.samehand").exists():
        save_model(make(), path)
    return load_model(path)


def rebuilt(name: str, genres: Callable[[], Sequence[Genre]]) -> Trained:
    """For texts as they were written: it has no reduced forms. The shared calibration lacks its language."""

    def make() -> Trained:
        own = [genre for genre in genres() if genre.works]
        return finish(own, studies(own, WRITTEN_ONLY), for_testing=True)

    return _saved(name, make)


def without(language: str, corpora: Sequence[str] = (), authors: Sequence[str] = ()) -> Trained:
    return rebuilt(
        "-".join([language, "without", *corpora, *authors]), lambda: load_without(language, corpora, authors)
    )


@dataclass
class Quarters:
    """Four models of a language. Each lacks a quarter of the circles of genres, and of the writers in the others."""

    language: str

    @cached_property
    def genres(self) -> dict[str, Genre]:
        return {genre.name: genre for genre in load_genres(self.language, measuring=True)}

    @cached_property
    def folds(self) -> Folds:
        return Folds(list(self.genres.values()))

    def model(self, fold: int) -> Trained:
        """The scorer of one of the shipped model's folds, with a calibration that lacks the same cases."""

        def make() -> Trained:
            found = {form: own.without(fold) for form, own in studied(self.language).items()}
            return finish(self.folds.taught(fold), found, for_testing=True)

        return _saved(f"{self.language}-quarter-{fold}", make)

    def genre_of(self, corpus: str) -> Genre:
        (genre,) = (genre for genre in self.genres.values() if corpus in [folder.name for folder in genre.folders])
        return genre

    def home(self, corpus: str) -> int:
        return self.folds.home(self.genre_of(corpus))

    def lacking(self, corpus: str) -> Trained:
        return self.model(self.home(corpus))


quarters_of = cache(Quarters)


def member_lacking(training: Path, *tests: Path) -> str:
    """The file of a model that lacks a PAN training set and every set of its genre, checked by fingerprints."""
    problems = [problem for path in (training, *tests) for problem in samehand.read_corpus(path).problems]
    quarters = quarters_of(problems[0].language)
    fold = quarters.home(f"{training.parent.name}/{training.name}")
    if seen := sum(map(quarters.model(fold).has_seen, problems)):
        raise SystemExit(f"The model without {training.name} has still seen {seen} problems.")
    return str(FOLDER / f"{quarters.language}-quarter-{fold}.samehand")


def variants(method: str, training: Path, *tests: Path) -> dict[str, dict[str, str]]:
    """The settings of each row that a method gets on a PAN set. The ensemble has one without outside data too."""
    if method != "ensemble":
        return {method: {}}
    alone = {"members": NO_OUTSIDE_DATA}
    return {method: {"builtin": member_lacking(training, *tests)}, f"{method} without outside data": alone}
