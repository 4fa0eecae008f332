"""The fine-grained strategy: the best configuration that a genetic search finds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError, about
from samehand.core.parallel import Workers
from samehand.core.problems import Problem
from samehand.evaluation.groups import numbered_texts
from samehand.methods.base import Method
from samehand.methods.moreau.characteristics import Ranked, features, rank
from samehand.methods.moreau.fitness import Fitness
from samehand.methods.moreau.observations import OBSERVATION_TYPES
from samehand.methods.moreau.scoring import SELECTED_ON_THESE, Scorer, says_something, score_in_folds
from samehand.methods.moreau.search import Budget, History, Rules, Search
from samehand.methods.moreau.space import SPACE, Configuration, check_configuration, in_words, paper_space, space_size
from samehand.methods.moreau.statistics import Counted, ProblemStatistics
from samehand.methods.moreau.workbench import Observed, Workbench
from samehand.reading.files import parse_json, read_text
from samehand.scoring.training import HeldOut, Judgement, Training

Fitted = TypeVar("Fitted")

# The search's time and memory grow with its problems, so on a larger corpus it uses a sample.
MOST_SEARCH_PROBLEMS = 300
_MAYBE_SELECTED = replace(
    SELECTED_ON_THESE,
    message="If this configuration was found by a search on these problems, these figures are optimistic. "
    "Ratios are limited to weak.",
)


@dataclass
class Finalist:
    configuration: Configuration
    observed: list[Observed]
    scorer: Scorer

    def __post_init__(self) -> None:
        check_configuration(self.configuration)


@dataclass
class FittedFineGrained(Finalist):
    """The winner, with what all finalists share."""

    language: str
    stop_words: Array
    history: History
    others: list[Finalist] = field(default_factory=list)
    """Averaged with the winner."""

    def judge(self, problems: Sequence[Problem]) -> Judgement:
        finalists, row_of = [self, *self.others], numbered_texts(problems)

        @cache
        def counted(kind: str) -> Counted:
            codes = [each.codes for finalist in finalists for each in finalist.observed if each.kind == kind]
            return Counted.of(kind, list(row_of), self.language, self.stop_words, np.unique(np.concatenate(codes)))

        @cache
        def known(kind: str, least_count: int) -> ProblemStatistics:
            return ProblemStatistics.of(counted(kind).frequencies(least_count), problems, row_of)

        def ranked(genes: Configuration, observed: Observed) -> Ranked:
            columns = np.searchsorted(counted(observed.kind).codes, observed.codes)
            return rank(genes, known(observed.kind, genes["least count in a text"]).at(columns), observed.reference)

        found = [
            each.scorer.judge(features(each.configuration, [ranked(each.configuration, o) for o in each.observed]))
            for each in finalists
        ]
        return Judgement.of(*np.mean([each[:2] for each in found], axis=0))

    def describe(self) -> list[str]:
        searched = f"searched {self.history.configurations:,} in {len(self.history.best)} generations"
        size = self.history.space or space_size()
        origin = f"one of {size:.1e} configurations; {searched if self.history.best else 'given, not searched'}"
        averaged = [f"the mean of {len(self.others) + 1} finalists, of which the winner is:"] if self.others else []
        return [*averaged, origin, *in_words(self.configuration)]

    def exported(self) -> Configuration:
        if self.others:
            raise InputError("averages many configurations, so it has none to export. Train it without average=true.")
        return self.configuration


@dataclass(eq=False, kw_only=True)
class Searching(Method[Fitted]):
    """The settings and the run of a genetic search. The rates are those of the authors' later system."""

    run_settings = ("jobs", "config", "checkpoint", "resume")

    paper: bool = False
    """Keep to the paper: no gene of ours, no tags for Greek, and none of the later system's guards on the search."""
    average: bool = False
    """Draw every generation anew, and answer with the mean of the finalists in place of the winner."""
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
        if self.config and (self.average or self.paper):
            raise InputError("average and paper are settings of the search, and config skips it. Leave one out.")
        found, history, bench = ([self._given(self.config)], History(), None) if self.config else self._search(training)
        found = found if self.average else found[:1]
        bench = bench or Workbench.of(training, [kind for kind in OBSERVATION_TYPES if any(g[kind] for g in found)])
        folds, finalists, held_out = training.folds(self.seed), [], []
        for genes in found:
            if says_something(inputs := bench.inputs(genes)):
                observed = [bench.observed(kind, genes) for kind in bench.kinds(genes)]
                finalists.append(Finalist(genes, observed, Scorer.fit(genes, inputs, training.truth)))
                held_out.append(score_in_folds(genes, inputs, training.truth, folds))
        if not finalists:
            raise InputError(
                "no observation passes the configuration's thresholds. Use longer texts, or --method robust."
            )
        scores, answers = np.mean([(each.scores, each.answers) for each in held_out], axis=0)
        selected = _MAYBE_SELECTED if self.config else SELECTED_ON_THESE
        self.held_out_ = HeldOut(held_out[0].positions, scores, answers, [*folds.notices, selected])
        best, *others = finalists
        return FittedFineGrained(
            best.configuration, best.observed, best.scorer, training.language, bench.stop_words, history, others
        )

    @staticmethod
    def _given(file: str) -> Configuration:
        with about(file):
            return check_configuration(parse_json(read_text(Path(file))))

    def _search(self, whole: Training) -> tuple[list[Configuration], History, Workbench | None]:
        """The finalists, the search's history, and its workbench if that covers every problem."""
        if self.population < 4 or self.breeders > 0.5 or max(self.mutation, self.elite, self.newcomers) > 1:
            raise InputError("the search needs population 4 or more, breeders at most 0.5, and other rates at most 1.")
        sample = np.random.default_rng(self.seed).permutation(len(whole.truth))[:MOST_SEARCH_PROBLEMS]
        training = whole if len(sample) == len(whole.truth) else whole.subset(np.sort(sample))
        space = paper_space(training.language) if self.paper else SPACE
        bench = Workbench.of(training, [kind for kind in OBSERVATION_TYPES if True in space[kind]])
        rules = Rules(self.population, self.breeders, self.mutation, self.elite, self.newcomers, self.seed)
        if self.average:
            # Bred finalists are near copies of the winner, so their mean keeps its errors.
            rules = replace(rules, elite=0, newcomers=1)
        data = sha256(ascii([(p.texts, p.same) for p in training.problems]).encode()).hexdigest()
        budget = Budget(self.generations, self.seconds, self.patience)
        checkpoint = Path(self.checkpoint) if self.checkpoint else None
        with Workers(bench, self.jobs) as workers:
            fitness = Fitness(training, workers, self.seed, redraws=not self.paper)
            search = Search(space, rules, fitness, data + " paper" * self.paper, plain=self.paper)
            finalists, history = search.run(budget, checkpoint, self.resume)
        history.space = float(space_size(space))
        return finalists, history, bench if training is whole else None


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
        return self.fitted_.exported()
