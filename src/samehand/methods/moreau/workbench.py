"""Observations counted once, from which any configuration's features come by array operations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.problems import Problem
from samehand.core.progress import track
from samehand.evaluation.folds import Folds
from samehand.evaluation.groups import numbered_texts
from samehand.methods.moreau.characteristics import RANKING_GENES, Ranked, features, rank
from samehand.methods.moreau.observations import OBSERVATION_TYPES, STOP_WORDS, USUAL_STOP_WORDS, needs_tags
from samehand.methods.moreau.scoring import fitness
from samehand.methods.moreau.space import Configuration
from samehand.methods.moreau.statistics import Counted, ProblemStatistics, ReferenceStatistics
from samehand.scoring.training import Training
from samehand.text.cache import Cache
from samehand.text.ngrams import commonest, pool, tally
from samehand.text.tagger import has_tagger
from samehand.text.tokens import tokenise

_CACHE_BYTES = 400 * 2**20


@dataclass
class Observed:
    """What a model keeps of one observation type."""

    kind: str
    codes: Array
    reference: ReferenceStatistics


@dataclass
class Workbench:
    """The reference corpus is every training text, each problem's own included, as in the paper's footnote 8."""

    problems: list[Problem]
    truth: Array
    stop_words: Array
    counted: dict[str, Counted]
    _cache: Cache | None = field(default=None, repr=False)
    _observed: dict[tuple[str, int, float], Observed] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, training: Training, kinds: Sequence[str] = OBSERVATION_TYPES) -> Self:
        language, texts = training.language, list(numbered_texts(training.problems))
        words = pool(tally((tokens := tokenise(text, language)).codes[tokens.is_word]) for text in texts)
        stop_words = commonest(words, STOP_WORDS.get(language, USUAL_STOP_WORDS))
        usable = [kind for kind in kinds if has_tagger(language) or not needs_tags(kind)]
        tracked = track(usable, "Counting observations", len(usable))
        counted = {kind: Counted.of(kind, texts, language, stop_words) for kind in tracked}
        return cls(training.problems, training.truth, stop_words, counted)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_cache": None}

    def kinds(self, genes: Configuration) -> list[str]:
        return [kind for kind in self.counted if genes[kind]]

    def inputs(self, genes: Configuration) -> Array:
        return features(genes, [self._ranked(kind, genes) for kind in self.kinds(genes)])

    def fitness(self, task: tuple[list[Configuration], list[Folds]]) -> list[float]:
        return [fitness(genes, self.inputs(genes), self.truth, task[1]) for genes in task[0]]

    def observed(self, kind: str, genes: Configuration) -> Observed:
        """Finalists with the same thresholds share one, which a model file then holds once."""
        least_count, least_share = genes["least count in a text"], genes["least share of reference texts"]
        if (key := (kind, least_count, least_share)) not in self._observed:
            _, reference = self._statistics(kind, least_count)
            columns = np.flatnonzero(reference.share >= least_share)
            self._observed[key] = Observed(kind, self.counted[kind].codes[columns], reference.at(columns))
        return self._observed[key]

    @property
    def cache(self) -> Cache:
        self._cache = self._cache or Cache(_CACHE_BYTES)
        return self._cache

    def _statistics(self, kind: str, least_count: int) -> tuple[ProblemStatistics, ReferenceStatistics]:
        def compute() -> tuple[ProblemStatistics, ReferenceStatistics]:
            frequencies = self.counted[kind].frequencies(least_count)
            known = ProblemStatistics.of(frequencies, self.problems, numbered_texts(self.problems))
            return known, ReferenceStatistics.of(frequencies)

        return self.cache.get((kind, least_count), compute, lambda both: 7 * both[0].mean.nbytes)

    def _ranked(self, kind: str, genes: Configuration) -> Ranked:
        def compute() -> Ranked:
            known, reference = self._statistics(kind, genes["least count in a text"])
            columns = np.flatnonzero(reference.share >= genes["least share of reference texts"])
            return rank(genes, known.at(columns), reference.at(columns))

        weight = genes["consistency weight"] if genes["confidence"] == "weighted product" else None
        key = (kind, weight, *(genes[gene] for gene in RANKING_GENES))
        return self.cache.get(key, compute, lambda ranked: sum(values.nbytes for values in ranked))
