"""LambdaG (Nini, Halvani, Graner, Gherardi and Ishihara): a ratio of grammar models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, spans
from samehand.core.errors import InputError
from samehand.core.notices import Notice
from samehand.core.problems import Problem
from samehand.methods.base import Method
from samehand.methods.fused import Fused, Panel
from samehand.scoring.cohort import CohortTexts, Reference, Roster
from samehand.scoring.explanation import Explanation
from samehand.scoring.fusion import Fusion, Member, Scores
from samehand.scoring.kneser_ney import END, SentenceTable
from samehand.scoring.training import Judgement, Training
from samehand.text.language import get_language
from samehand.text.symbols import Source, symbols
from samehand.text.tagger import has_tagger
from samehand.text.tokens import tokenise
from samehand.text.views import common_tokens

# Bounds the model file and the shared tables. It is about 7,000 sentences.
MOST_REFERENCE_TOKENS = 150_000
MOST_ORDER = 20
RAW = "lambda G"


def masked_sentences(texts: Sequence[str], language: str, kept: Array) -> Array:
    """Function words and marks, with tags for the rest, and END after each sentence.

    Without a tagger, every word outside ``kept`` gets one mask.
    """
    source: Source = "grammar" if has_tagger(language) else "masked"
    parts = [np.insert(symbols(t, language, source, kept), tokenise(t, language).sentence_ends(), END) for t in texts]
    return np.concatenate(parts) if any(map(len, parts)) else np.array([END])


@dataclass
class Grammars(Member):
    """Other people's sentences, masked and shuffled, from which reference grammars are drawn."""

    language: str
    kept: Array
    alphabet: Array
    letters: Array
    groups: Array
    """The author group of each sentence."""
    roster: Roster
    order: int = 10
    discount: float = 0.75
    samples: int = 30
    seed: int = 0

    def __post_init__(self) -> None:
        if not (0 < self.order <= MOST_ORDER and 0 < self.discount <= 1 and 0 < self.samples <= 1000):
            raise InputError(f"lambdag needs order at most {MOST_ORDER}, discount at most 1 and samples at most 1000.")

    @classmethod
    def of(cls, members: CohortTexts, language: str, seed: int) -> "Grammars":
        kept = np.zeros(0, np.uint64) if has_tagger(language) else common_tokens(members.texts, language, 150)
        parts = [masked_sentences([text], language, kept) for text in members.texts]
        groups = np.repeat(members.roster.groups, [(part == END).sum() for part in parts])
        return cls(language, kept, *_shuffled(np.concatenate(parts), groups, seed), members.roster, seed=seed)

    def revised(self, reference: Reference) -> "Grammars":
        roster, sentences = self.roster.without(reference.excluded), self.table
        kept = np.isin(self.groups, roster.groups) & (not reference.replaces)
        parts, groups = [sentences.symbols[spans(sentences.starts[kept], sentences.lengths[kept])]], [self.groups[kept]]
        if reference.texts:
            members = CohortTexts.of_reference(reference, self.language)
            roster = roster.joined(members.roster) if reference.blend else members.roster
            for text, group in zip(members.texts, roster.groups[-len(members.texts) :], strict=True):
                parts.append(masked_sentences([text], self.language, self.kept))
                groups.append(np.full((parts[-1] == END).sum(), group))
        alphabet, letters, shuffled = _shuffled(np.concatenate(parts), np.concatenate(groups), self.seed)
        return replace(self, alphabet=alphabet, letters=letters, groups=shuffled, roster=roster)

    @cached_property
    def table(self) -> SentenceTable:
        return SentenceTable(self.alphabet[self.letters], self.order)

    def score(self, problems: Sequence[Problem]) -> Scores:
        """Lambda G grows with length, and its spread with the root of the length, so that is what is fused."""
        whole, tokens = self.scores(problems).T
        return {RAW: whole, "lambdag": whole / np.sqrt(tokens)}

    def scores(self, problems: Sequence[Problem]) -> Array:
        """Each problem's lambda G, and its number of questioned tokens. Shape (problems, 2)."""
        usable = self.roster.usable(problems, self.language)
        ratios = [
            self._by_token(problem, self.roster.groups[row]) for problem, row in zip(problems, usable, strict=True)
        ]
        return np.array([[each.sum(), len(each)] for each in ratios])

    def _by_token(self, problem: Problem, groups: Array) -> Array:
        text, known = (
            SentenceTable(masked_sentences(side, self.language, self.kept), self.order)
            for side in (problem.questioned, problem.known)
        )
        others = np.flatnonzero(np.isin(self.groups, groups))
        others = others if len(others) else np.arange(len(self.groups))
        rng, size = np.random.default_rng(self.seed), len(known.lengths)
        samples = np.array([rng.choice(others, size, replace=size > len(others)) for _ in range(self.samples)])
        own = known.log10_probabilities(np.arange(size)[None], text, self.discount)[0]
        return np.asarray(own - self.table.log10_probabilities(samples, text, self.discount).mean(axis=0))


def _shuffled(stream: Array, groups: Array, seed: int) -> tuple[Array, Array, Array]:
    sentences = SentenceTable(stream, 1)
    order = np.random.default_rng(seed).permutation(len(groups))
    order = order[: np.searchsorted(np.cumsum(sentences.lengths[order]), MOST_REFERENCE_TOKENS) + 1]
    alphabet, letters = np.unique(stream[spans(sentences.starts[order], sentences.lengths[order])], return_inverse=True)
    return alphabet, letters.astype(np.min_scalar_type(len(alphabet))), groups[order]


@dataclass
class FittedLambdaG(Panel):
    grammars: Grammars


@dataclass(eq=False, kw_only=True)
class LambdaG(Fused[FittedLambdaG]):
    """Nini et al.: how much likelier the questioned grammar is under the known texts than under other people's."""

    name = "lambdag"
    fitted_type = FittedLambdaG

    order: int = 10
    discount: float = 0.75
    samples: int = 30

    def _fit(self, training: Training) -> FittedLambdaG:
        grammars = Grammars.of(training.cohort(), training.language, self.seed)
        panel = FittedLambdaG(replace(grammars, order=self.order, discount=self.discount, samples=self.samples))
        scores = panel.score_all(training.problems)
        panel.fusion, held_out = Fusion.fit_and_validate({"lambdag": 1}, scores, training, self.seed)
        self.held_out_ = replace(held_out, scores=scores[RAW][held_out.positions])
        return panel

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        scores = self.fitted_.score(problems)
        return Judgement.of(scores[RAW], self.fitted_.fusion.judge(scores).answers)

    def explain(self, problem: Problem) -> Explanation:
        """The raw score is the paper's, not the fused one."""
        return Method.explain(self, problem)

    @property
    def roster(self) -> Roster:
        return self.fitted_.grammars.roster

    def cautions(self, training: Training) -> list[Notice]:
        message = f"There is no tagger for {get_language(training.language).name}, so all rarer words got one mask."
        return [] if has_tagger(training.language) else [Notice("no_tagger", message)]

    def describe(self) -> list[str]:
        return [f"{len(self.fitted_.grammars.groups):,} reference sentences", *self.fitted_.fusion.describe()]
