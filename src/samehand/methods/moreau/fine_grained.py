"""The fine-grained strategy: the best configuration that a genetic search finds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError, about
from samehand.core.notices import Notice
from samehand.core.parallel import Workers
from samehand.core.problems import Problem
from samehand.methods.base import Method
from samehand.methods.moreau.characteristics import features
from samehand.methods.moreau.fitness import Fitness
from samehand.methods.moreau.observations import OBSERVATION_TYPES
from samehand.methods.moreau.scoring import SELECTED_ON_THESE, Scorer, score_in_folds
from samehand.methods.moreau.search import Budget, History, Rules, Search
from samehand.methods.moreau.space import SPACE, Configuration, check_configuration, in_words, paper_space, space_size
from samehand.methods.moreau.workbench import Observed, Workbench
from samehand.reading.files import parse_json, read_text
from samehand.scoring.training import Judgement, Training

Fitted = TypeVar("Fitted")

# The search's time and memory grow with its problems, so on a larger corpus it uses a sample.
MOST_SEARCH_PROBLEMS = 300


@dataclass
class FittedFineGrained:
    language: str
    configuration: Configuration
    stop_words: Array
    observed: list[Observed]
    scorer: Scorer
    history: History

    def __post_init__(self) -> None:
        check_configuration(self.configuration)

    def judge(self, problems: Sequence[Problem]) -> Judgement:
        rankings = [each.ranked(self.configuration, problems, self.language, self.stop_words) for each in self.observed]
        return self.scorer.judge(features(self.configuration, rankings))

    def describe(self) -> list[str]:
        searched = f"searched {self.history.configurations:,} in {len(self.history.best)} generations"
        size = self.history.space or space_size()
        origin = f"one of {size:.1e} configurations; {searched if self.history.best else 'given, not searched'}"
        return [origin, *in_words(self.configuration)]


@dataclass(eq=False, kw_only=True)
class Searching(Method[Fitted]):
    """The settings and the run of a genetic search. The rates are those of the authors' later system."""

    run_settings = ("jobs", "config", "checkpoint", "resume")

    paper: bool = False
    """Keep to the paper: no gene of ours, no tags for Greek, and none of the later system's guards on the search."""
    generations: int = 36
    seconds: float | None = None
    patience: int | None = None
    population: int = 70
    breeders: float = 0.1
    mutation: float = 0.02
    elite: float = 0.1
    newcomers: float = 0.05
    config: str | None = None
    """A file with an exported configuration, to train without a search."""
    checkpoint: str | None = None
    """A file for the search's state after each generation."""
    resume: bool = False

    def for_fold(self) -> Self:
        return replace(super().for_fold(), checkpoint=None, resume=False)

    def _fit_fine_grained(self, training: Training) -> FittedFineGrained:
        genes, history, bench = (self._given(self.config), History(), None) if self.config else self._search(training)
        bench = bench or Workbench.of(training, [kind for kind in OBSERVATION_TYPES if genes[kind]])
        inputs = bench.inputs(genes)
        if not inputs.size or not np.ptp(inputs, axis=0).any():
            raise InputError(
                "no observation passes the configuration's thresholds. Use longer texts, or --method robust."
            )
        self.held_out_ = score_in_folds(genes, inputs, training.truth, training.folds(self.seed))
        self.held_out_.notices = self.held_out_.notices + self._selection_notices()
        observed = [bench.observed(kind, genes) for kind in bench.kinds(genes)]
        scorer = Scorer.fit(genes, inputs, training.truth)
        return FittedFineGrained(training.language, genes, bench.stop_words, observed, scorer, history)

    def _selection_notices(self) -> list[Notice]:
        message = "If this configuration was found by a search on these problems, these figures are optimistic."
        return [
            replace(SELECTED_ON_THESE, message=f"{message} Ratios are limited to weak.")
            if self.config
            else SELECTED_ON_THESE
        ]

    @staticmethod
    def _given(file: str) -> Configuration:
        with about(file):
            return check_configuration(parse_json(read_text(Path(file))))

    def _search(self, whole: Training) -> tuple[Configuration, History, Workbench | None]:
        """The winner, the search's history, and its workbench if that covers every problem."""
        if self.population < 4 or self.breeders > 0.5 or max(self.mutation, self.elite, self.newcomers) > 1:
            raise InputError("the search needs population 4 or more, breeders at most 0.5, and other rates at most 1.")
        sample = np.random.default_rng(self.seed).permutation(len(whole.truth))[:MOST_SEARCH_PROBLEMS]
        training = whole if len(sample) == len(whole.truth) else whole.subset(np.sort(sample))
        space = paper_space(training.language) if self.paper else SPACE
        bench = Workbench.of(training, [kind for kind in OBSERVATION_TYPES if True in space[kind]])
        rules = Rules(self.population, self.breeders, self.mutation, self.elite, self.newcomers, self.seed)
        data = sha256(ascii([(p.texts, p.same) for p in training.problems]).encode()).hexdigest()
        budget = Budget(self.generations, self.seconds, self.patience)
        checkpoint = Path(self.checkpoint) if self.checkpoint else None
        with Workers(bench, self.jobs) as workers:
            fitness = Fitness(training, workers, self.seed, redraws=not self.paper)
            search = Search(space, rules, fitness, data + " paper" * self.paper, plain=self.paper)
            genes, history = search.run(budget, checkpoint, self.resume)
        history.space = float(space_size(space))
        return genes, history, bench if training is whole else None


@dataclass(eq=False, kw_only=True)
class FineGrained(Searching[FittedFineGrained]):
    name = "fine-grained"
    fitted_type = FittedFineGrained

    @classmethod
    def summary(cls) -> str:
        return f"Moreau et al. (2014): a genetic search among {space_size():,} ({space_size():.1e}) configurations."

    def _fit(self, training: Training) -> FittedFineGrained:
        return self._fit_fine_grained(training)

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        return self.fitted_.judge(problems)

    def describe(self) -> list[str]:
        return self.fitted_.describe()

    def configuration(self) -> Configuration:
        return self.fitted_.configuration
