"""Built-in models rebuilt without the writers that they are tested on. They are kept in build/models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from samehand.models.trained import Trained, load_model, save_model
from samehand.text.cache import CACHE
from training.builtin import BUILD_CACHE_BYTES, Effort, build, load_without
from training.cases import FOLDS, deal_writers
from training.genres import Genre, load_genres

FOLDER = Path(__file__).parent.parent / "build" / "models"
# Two thirds of the shipped models' cases, since a benchmark builds several.
EFFORT = Effort(turns=80, jobs=1)
WRITTEN_ONLY = replace(EFFORT, forms=["written"])


def rebuilt(name: str, genres: Callable[[], Sequence[Genre]], effort: Effort = EFFORT) -> Trained:
    """Delete the folder after changing how models are built."""
    if not (path := FOLDER / f"{name}.samehand").exists():
        CACHE.limit = BUILD_CACHE_BYTES
        save_model(build([genre for genre in genres() if genre.works], effort), path)
    return load_model(path)


def without(language: str, corpora: Sequence[str] = (), authors: Sequence[str] = ()) -> Trained:
    """For texts as they were written: it has no reduced forms."""
    name = "-".join([language, "without", *corpora, *authors])
    return rebuilt(name, lambda: load_without(language, corpora, authors), WRITTEN_ONLY)


@dataclass
class Quarters:
    """Four models of a language. Each lacks a quarter of the circles of genres, and of the writers in the others."""

    language: str

    @cached_property
    def genres(self) -> dict[str, Genre]:
        return {genre.name: genre for genre in load_genres(self.language, measuring=True)}

    @cached_property
    def folds(self) -> dict[str, int]:
        return deal_writers(list(self.genres.values()))

    def home(self, genre: Genre) -> int:
        """The model that lacks this genre."""
        ordered = sorted(self.genres.values(), key=lambda each: (each.about.kind, each.about.measure_only))
        return list(dict.fromkeys(each.circle for each in ordered)).index(genre.circle) % FOLDS

    def absent(self, fold: int) -> set[str]:
        """A PAN problem is tested in its known writer's fold, so its other writer must go too."""
        problems = [p for genre in self.genres.values() for p in genre.problems if self.folds[p.authors[1]] == fold]
        return {name for name, own in self.folds.items() if own == fold} | {p.authors[0] for p in problems}

    def model(self, fold: int) -> Trained:
        def genres() -> list[Genre]:
            kept = (
                genre for genre in self.genres.values() if self.home(genre) != fold and not genre.about.measure_only
            )
            return [genre.without(self.absent(fold)) for genre in kept]

        return rebuilt(f"{self.language}-quarter-{fold}", genres)
