"""Attribution among hundreds or thousands: vectors give a shortlist, which the pair stage then weighs."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from samehand.core.arrays import Array
from samehand.jobs.attribute.index import PIECE_WORDS, Index, counts_of, pieces_of
from samehand.jobs.attribute.pieces import cut
from samehand.jobs.shared.group import Group
from samehand.methods.general.scorer import Scorer
from samehand.text.language import scaled

MOST_IN_A_LINEUP, SHORTLIST = 100, 32
# `python -m benchmarks.retrieval --tune` writes it.
RULE_FILE = Path(__file__).with_name("search.json")
# 0.25 and 1 found the author less often on that command's corpora.
_PAIR_WEIGHT = 0.5
_MOST_PIECES_ASKED = 4
_SEPARATIONS_TESTED = 1, 4


@dataclass
class Tests:
    """How the rule fared on corpora that it was not fitted on. Each text was also asked without its author."""

    texts: int
    right: int
    wrong: int
    absent_named: int


@dataclass
class Rule:
    named_from: float
    author: list[float]
    presence: list[float]
    """The weights of `signs_of_author`, and those of `signs_of_presence`."""
    tests: Tests

    def ratios(self, scores: Array, separation: float) -> Array:
        """Each writer's likelihood ratio against none of them."""
        shares = np.exp(signs_of_author(separation) @ self.author * (scores - scores.max()))
        return np.asarray(np.exp(signs_of_presence(scores, separation) @ self.presence) * shares / shares.mean())


def signs_of_author(separation: float) -> Array:
    """A high score is worth more where the corpus's own writers are easy to tell apart."""
    return np.array([np.clip(separation, *_SEPARATIONS_TESTED), 1])


def signs_of_presence(scores: Array, separation: float) -> Array:
    """The best of many strangers scores high by chance, so their number counts against the first."""
    tested = signs_of_author(separation)[0]
    # Where writers lie further apart than any that were tested, a match must be closer in proportion.
    first = scores.max() * tested / max(separation, tested)
    return np.array([first * tested, tested, np.log(len(scores)), 1])


@cache
def rule() -> Rule:
    stored = json.loads(RULE_FILE.read_text("utf-8"))
    return Rule(**stored | {"tests": Tests(**stored["tests"])})


@dataclass
class Searched:
    writers: int
    shortlisted: int
    tests: Tests


@dataclass
class Query:
    index: Index
    scorer: Scorer
    texts: Sequence[str]

    @cached_property
    def _counts(self) -> Array:
        language = self.scorer.space.vocabulary.language
        return counts_of(cut(self.texts, scaled(PIECE_WORDS, language), language), self.scorer.space)

    def _vector(self, counts: Array) -> Array:
        return np.asarray(self.index.evened(self.scorer.space.shrunk_vectors(counts).mean(axis=0, keepdims=True))[0])

    @cached_property
    def _own_vector(self) -> Array:
        return self._vector(self._counts)

    @cached_property
    def cosines(self) -> Array:
        return self.index.cosines(self._own_vector)

    def shortlist(self) -> list[str]:
        return [self.index.names[at] for at in np.argsort(-self.cosines, kind="stable")[:SHORTLIST]]

    def scores(self, listed: Mapping[str, Sequence[str]], changed: Sequence[str] = ()) -> Array:
        """For every writer. ``changed`` are those ``listed`` whose texts are no longer as the index has them."""
        space, cosines = self.scorer.space, self.cosines.copy()
        places = {name: at for at, name in enumerate(self.index.names)}
        counts = {name: counts_of(pieces_of(texts, space.vocabulary.language), space) for name, texts in listed.items()}
        for name in changed:
            cosines[places[name]] = self._vector(counts[name]) @ self._own_vector
        weighed = self._pair_scores(np.array([own.sum(axis=0) for own in counts.values()]))
        pairs = np.full(len(cosines), np.median(weighed))
        pairs[[places[name] for name in listed]] = weighed
        # Without the highest, which may be the questioned text's own.
        others = np.sort(cosines)[:-1]
        return np.asarray((cosines - others.mean()) / (others.std() + 1e-9) + _PAIR_WEIGHT * pairs)

    def _pair_scores(self, known: Array) -> Array:
        asked = self._counts[:: -(-len(self._counts) // _MOST_PIECES_ASKED)]
        pairs = [((piece,), (len(asked) + writer,)) for piece in range(len(asked)) for writer in range(len(known))]
        scores = Group(self.scorer, np.vstack([asked, known])).pair_scores(pairs)
        return np.asarray(scores.reshape(len(asked), -1).mean(axis=0))
