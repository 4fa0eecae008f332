"""The scorer for a job on many texts, such as a class or a set of candidates."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array
from samehand.core.parallel import batches
from samehand.core.progress import track
from samehand.methods.general.scorer import Scorer
from samehand.models.trained import Trained
from samehand.scorer.background import Sides
from samehand.scorer.pairs import evidence, readings
from samehand.scorer.vectors import blocks
from samehand.text.forms import Form

# As many as a class of 25 has, so that its sides are read once.
_PAIRS_AT_ONCE, _SIDES_AT_ONCE = 625, 160

Rows = tuple[int, ...]
"""The texts of one side, by their places in the group."""


def models_scorer(model: Trained | None, language: str, form: Form) -> Scorer | None:
    """None if the model has none for this language and form."""
    if model is None or model.language != language:
        return None
    reader = model if form == model.familiarity.vocabulary.form else model.reduced.get(form)
    return reader.method.scorer if reader else None


class Group:
    def __init__(self, scorer: Scorer, counts: Array) -> None:
        self.scorer, self.counts = scorer, counts
        self._scores: dict[tuple[Rows, Rows], float] = {}

    def _placed(self, counts: Array) -> Sides:
        """Where the texts are the scorer's reference, each row against a background that lacks it."""
        return self.scorer.background.place(counts, reference=self.scorer.reference_rates(counts))

    @cached_property
    def vectors(self) -> Array:
        parts = (self._placed(self.counts[rows]) for rows in blocks(len(self.counts)))
        return np.concatenate(list(map(self.scorer.space.vectors_of, parts)))

    def pair_scores(self, pairs: Sequence[tuple[Rows, Rows]]) -> Array:
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._scores]
        parts = list(batches(new, _PAIRS_AT_ONCE))
        for some in track(parts, "Scoring", len(parts)):
            self._scores.update(zip(some, (float(terms.sum()) for _, terms in self._terms(some)), strict=True))
        return np.array([self._scores[pair] for pair in pairs])

    def by_feature(self, first: Rows, second: Rows) -> Array:
        """Terms that add up to the pair's score."""
        return np.bincount(*next(self._terms([(first, second)])), self.counts.shape[1])

    def _read(self, sides: Sequence[Rows]) -> Iterator[tuple[Rows, Array]]:
        space, placed = self.scorer.space, self._placed(np.array([self.counts[list(own)].sum(axis=0) for own in sides]))
        return zip(sides, readings(placed, space, space.located(space.vectors_of(placed))), strict=True)

    def _terms(self, pairs: Sequence[tuple[Rows, Rows]]) -> Iterator[tuple[Array, Array]]:
        sides, stage = list({side: None for pair in pairs for side in pair}), self.scorer.pairs
        if len(sides) > _SIDES_AT_ONCE:
            yield from self._terms(pairs[: len(pairs) // 2])
            yield from self._terms(pairs[len(pairs) // 2 :])
            return
        assert stage
        read = {side: row for rows in blocks(len(sides)) for side, row in self._read(sides[rows])}
        for found in (evidence(read[first], read[second]) for first, second in pairs):
            yield found.features, stage.terms(found)
