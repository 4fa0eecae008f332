"""Four folds of a language. Each leaves out a quarter of the circles of genres, and of the writers in the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from training.genres import Genre

FOLDS = 4


@dataclass
class Folds:
    genres: Sequence[Genre]

    @cached_property
    def of_writer(self) -> dict[str, int]:
        """The same in every genre, and as even as can be within each."""
        folds: dict[str, int] = {}
        for genre in self.genres:
            names = {*genre.works, *(name for problem in genre.problems for name in problem.authors)} - folds.keys()
            ordered = sorted(names, key=lambda name: (name not in genre.controls, crc32(name.encode())))
            folds |= {name: at % FOLDS for at, name in enumerate(ordered)}
        return folds

    @cached_property
    def _circles(self) -> list[str]:
        """By kind, so that no fold takes a whole kind. Those that are only measured come last, and so move no other."""
        ordered = sorted((g for g in self.genres if g.about.kind), key=lambda g: (g.about.measure_only, g.about.kind))
        return list(dict.fromkeys(genre.circle for genre in ordered))

    def home(self, genre: Genre) -> int:
        """The fold that leaves this genre out, or -1 if none can."""
        return self._circles.index(genre.circle) % FOLDS if genre.about.kind and len(self._circles) > 1 else -1

    def absent(self, fold: int) -> set[str]:
        """A PAN problem is tested in its known writer's fold, so its other writer must go too."""
        problems = [p for genre in self.genres for p in genre.problems if self.of_writer[p.authors[1]] == fold]
        return {name for name, own in self.of_writer.items() if own == fold} | {p.authors[0] for p in problems}

    def taught(self, fold: int | None) -> list[Genre]:
        """What a fold's scorer may learn from. With no fold, that is everything that may be shipped."""
        absent = set() if fold is None else self.absent(fold)
        kept = (g.without(absent) for g in self.genres if self.home(g) != fold and not g.about.measure_only)
        return [genre for genre in kept if genre.works]
