"""Simulated classes: real students' essays on one task, with outsiders' essays on that task swapped in."""

from dataclasses import dataclass, replace

import numpy as np

from samehand import Document
from training.data import data_folder

MOST_KNOWN = 4


def essays(corpus: str, least: int, half: int | None = None) -> dict[str, list[Document]]:
    """By writer, for those with at least so many essays. ``half`` takes every other writer."""
    writers = {}
    for folder in sorted((data_folder() / "authors" / corpus).iterdir()):
        paths = [path for path in sorted(folder.glob("*.txt")) if not path.name.startswith("other")]
        if len(paths) >= least:
            writers[folder.name] = [
                Document(path.read_text("utf-8"), str(path), folder.name, assignment=_task(path.stem)) for path in paths
            ]
    return writers if half is None else dict(list(writers.items())[half::2])


def _task(name: str) -> str:
    return "-".join(name.split("-")[: 2 if name.startswith("year") else 1])


@dataclass
class Drawn:
    handed_in: list[Document]
    works: dict[str, list[Document]]
    """Each student's essays on other tasks."""
    outsiders: list[Document]

    def with_swaps(self, swaps: list[Document]) -> list[Document]:
        """The first students hand these in."""
        pairs = zip(self.handed_in, swaps, strict=False)
        return [replace(own, text=swap.text) for own, swap in pairs] + self.handed_in[len(swaps) :]


def draw(
    writers: dict[str, list[Document]], size: int, spare: int, rng: np.random.Generator, task: str | None = None
) -> Drawn:
    """Students of any term who wrote on one task, and on some other."""
    by_task: dict[str, list[str]] = {}
    for name, own in writers.items():
        if len(tasks := {essay.assignment for essay in own}) > 1:
            for each in tasks:
                by_task.setdefault(each, []).append(name)
    task = task or rng.choice(sorted(each for each, names in by_task.items() if len(names) >= size + spare))
    names = rng.permutation(by_task[task])[: size + spare].tolist()

    def some(name: str, on_task: bool, most: int) -> list[Document]:
        own = [essay for essay in writers[name] if (essay.assignment == task) == on_task]
        return [own[at] for at in rng.permutation(len(own))[:most]]

    chosen = [some(name, True, 1)[0] for name in names]
    return Drawn(chosen[:size], {name: some(name, False, MOST_KNOWN) for name in names[:size]}, chosen[size:])
