"""The genetic search of section 3.4, over any space of configurations."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from samehand.core.errors import InputError
from samehand.core.output import write_files
from samehand.core.packing import unpack
from samehand.core.progress import report
from samehand.methods.moreau.space import Configuration, Space
from samehand.reading.files import parse_json, read_bytes

Genome = list[int]
"""For each gene, the position of its allele."""
Evaluate = Callable[[list[Configuration], int | None], list[float]]
"""Fitness on one generation's folds or, given None, on the finalists' folds."""

_FINALISTS = 30
_FINALISTS_A_GENERATION = 3
_TRIES_FOR_A_NEW_CHILD = 10


@dataclass(frozen=True)
class Rules:
    population: int
    breeders: float
    mutation: float
    elite: float
    newcomers: float
    seed: int


@dataclass(frozen=True)
class Budget:
    generations: int
    seconds: float | None = None
    """Replaces the budget in generations."""
    patience: int | None = None
    """Stop when the mean fitness over this many generations is no better than over those before."""


@dataclass
class History:
    best: list[float] = field(default_factory=list)
    mean: list[float] = field(default_factory=list)
    configurations: int = 0
    """Distinct configurations scored."""
    space: float | None = None
    """How many there were to choose from."""


@dataclass
class State:
    signature: str
    population: list[Genome]
    history: History = field(default_factory=History)
    seen: list[str] = field(default_factory=list)
    champions: list[Genome] = field(default_factory=list)
    champion_fitness: list[float] = field(default_factory=list)
    seconds: float = 0.0

    def is_finished(self, budget: Budget) -> bool:
        means, window = self.history.mean, budget.patience
        if window and len(means) >= 2 * window and sum(means[-window:]) <= sum(means[-2 * window : -window]):
            return True
        return len(means) >= budget.generations if budget.seconds is None else self.seconds >= budget.seconds


@dataclass
class Search:
    space: Space
    rules: Rules
    evaluate: Evaluate
    signature: str = ""
    """Of the data, so that a search never continues another's state."""
    plain: bool = False
    """Section 3.4 and no more: the fittest wins with no second scoring, and a child may repeat an earlier one."""

    def run(
        self, budget: Budget, checkpoint: Path | None = None, resume: bool = False
    ) -> tuple[list[Configuration], History]:
        """The finalists, with the winner first, and the history."""
        state = self._start(checkpoint if resume else None)
        while not state.is_finished(budget):
            self._advance(state)
            if checkpoint:
                write_files({checkpoint: json.dumps(asdict(state))})
            total = budget.generations if budget.seconds is None else None
            report("Generation", len(state.history.best), total, f"best {max(state.history.best):.3f}")
        order = np.argsort(state.champion_fitness, kind="stable")[::-1]
        finalists = list(dict.fromkeys(tuple(state.champions[at]) for at in order))[:_FINALISTS]
        configurations = [self._express(genome) for genome in finalists]
        if not self.plain:
            configurations.insert(0, configurations.pop(int(np.argmax(self.evaluate(configurations, None)))))
        return configurations, state.history

    def _start(self, checkpoint: Path | None) -> State:
        signature = f"{self.signature} {self.rules}"
        if checkpoint is None or not checkpoint.exists():
            return State(signature, self._random(self.rules.population, np.random.default_rng([self.rules.seed, 0])))
        try:
            state: State = unpack(State, parse_json(read_bytes(checkpoint)), [])
            list(map(self._express, state.population + state.champions))
        except (ValueError, IndexError) as error:
            raise InputError(f"{checkpoint}: is damaged. Run without --resume.") from error
        if state.signature != signature:
            raise InputError(f"{checkpoint}: is from a search on other data or settings. Run without --resume.")
        return state

    def _advance(self, state: State) -> None:
        started, generation = time.monotonic(), len(state.history.best)
        scores = np.array(self.evaluate([self._express(genome) for genome in state.population], generation))
        order = np.argsort(-scores, kind="stable")
        state.seen = sorted({*state.seen, *map(_spelling, state.population)})
        state.history.best.append(float(scores.max()))
        state.history.mean.append(float(scores.mean()))
        state.history.configurations = len(state.seen)
        state.champions += [state.population[at] for at in order[:_FINALISTS_A_GENERATION]]
        state.champion_fitness += scores[order[:_FINALISTS_A_GENERATION]].tolist()
        # Seeded by the generation, so that a resumed run needs no generator state.
        rng = np.random.default_rng([self.rules.seed, generation + 1])
        state.population = self.breed([state.population[at] for at in order], set(state.seen), rng)
        state.seconds += time.monotonic() - started

    def breed(self, best_first: Sequence[Genome], seen: set[str], rng: np.random.Generator) -> list[Genome]:
        size = self.rules.population
        parents = np.array(best_first)[choose_breeders(size, self.rules.breeders, rng)]
        following = [
            *best_first[: round(self.rules.elite * size)],
            *self._random(round(self.rules.newcomers * size), rng),
        ]
        while len(following) < size:
            for _ in range(_TRIES_FOR_A_NEW_CHILD):
                mother, father = parents[rng.choice(len(parents), 2, replace=False)]
                genes = np.where(rng.random(len(mother)) < 0.5, mother, father)
                mutated = rng.random(len(genes)) < self.rules.mutation
                child: Genome = np.where(mutated, self._random(1, rng)[0], genes).tolist()
                if self.plain or _spelling(child) not in seen:
                    break
            seen.add(_spelling(child))
            following.append(child)
        return following[:size]

    def _random(self, count: int, rng: np.random.Generator) -> list[Genome]:
        sizes = [len(alleles) for alleles in self.space.values()]
        return [rng.integers(sizes).tolist() for _ in range(count)]

    def _express(self, genome: Sequence[int]) -> Configuration:
        return {gene: alleles[at] for (gene, alleles), at in zip(self.space.items(), genome, strict=True)}


def choose_breeders(size: int, share: float, rng: np.random.Generator) -> list[int]:
    """Positions, best first. One of relative rank r is chosen with probability 2 p r; the best two fill a gap."""
    chosen = np.flatnonzero(rng.random(size) < 2 * share * np.linspace(1, 0, size)).tolist()
    return list(chosen) if len(chosen) > 1 else sorted({0, 1, *chosen})


def _spelling(genome: Genome) -> str:
    return "".join(map(str, genome))
