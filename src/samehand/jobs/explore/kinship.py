"""The probability that two texts of a corpus are by one author, from their style and the corpus's shape alone."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from samehand.core.arrays import Array, ratio, unit
from samehand.core.progress import track
from samehand.jobs.explore.likeness import within_corpus
from samehand.scorer.vectors import VectorStage
from samehand.text.tokens import tokenise
from samehand.text.views import Vocabulary

# `python -m benchmarks.exploring fit` writes it.
RULES = Path(__file__).with_name("kinship.json")
# The range of the texts and corpora that the rules were fitted on.
FEWEST_WORDS, MOST_WORDS, MOST_TEXTS = 200, 5000, 240
_PASSAGES = 5
_SUREST = 0.99


@dataclass
class Rule:
    """A logistic regression over ``clues``, and the probability above which groups are joined."""

    weights: list[float]
    threshold: float

    def probabilities(self, vectors: Array, counts: Array, words: Array, vocabulary: Vocabulary) -> Array:
        terms = zip(self.weights, clues(vectors, counts, words, vocabulary), strict=True)
        log_odds = sum(weight * clue for weight, clue in terms)
        return np.asarray(np.minimum((1 + np.tanh(log_odds / 2)) / 2, _SUREST))


def rule_for(has_space: bool) -> Rule:
    return Rule(**json.loads(RULES.read_text("utf-8"))["model" if has_space else "corpus"])


def kinship(texts: Sequence[str], counts: Array, words: Array, space: VectorStage, rule: Rule) -> Array:
    """For each two texts. Of those longer than the rule knows, it is the mean over evenly spaced passages."""
    vocabulary, found = space.vocabulary, np.zeros((len(counts),) * 2)
    long, turns = np.flatnonzero(words > MOST_WORDS).tolist(), min(-(-int(words.max()) // MOST_WORDS), _PASSAGES)
    for turn in track(range(turns), "Grouping", turns):
        own = counts.copy() if long else counts
        for row in long:
            start = (int(words[row]) - MOST_WORDS) * (2 * turn + 1) // (2 * turns)
            own[row] = vocabulary.count([tokenise(texts[row], vocabulary.language).excerpt(start, start + MOST_WORDS)])
        found += rule.probabilities(space.shrunk_vectors(own), own, words, vocabulary)
    return np.asarray((found + found.T) / (2 * turns))


def clues(vectors: Array, counts: Array, words: Array, vocabulary: Vocabulary) -> Iterator[Array]:
    """Tables for all pairs.

    Likeness within a corpus cannot tell one writer from many, so the clues include some that need no other text.
    """
    texts, centred = len(vectors), within_corpus(vectors)
    others = ~np.eye(texts, dtype=bool)

    def of_both(values: Array) -> Array:
        return np.asarray(np.add.outer(values, values) / 2)

    # Centring alone makes the mean likeness -1 / (texts - 1).
    relative = (centred @ centred.T + 1 / (texts - 1)) * others
    plain, excess = (vectors @ vectors.T).astype(float), _excess(counts[:, vocabulary.slice_of("common words")])
    spread = np.sqrt(of_both(relative.var(axis=1, where=others))) + 1e-3
    lengths = np.log(words.clip(FEWEST_WORDS, MOST_WORDS) / 1000)
    # Shrinking hides a writer who has a large part of the texts.
    unshrunk = unit(vectors - vectors.mean(axis=0))
    unshrunk = (unshrunk @ unshrunk.T + 1 / (texts - 1)) * others
    signs = [
        np.ones_like(plain),
        relative,
        np.tanh(relative / spread / 4),
        relative - of_both(relative.max(axis=1)),
        np.tanh(ratio(relative @ relative, texts * spread**2) * 2),
        spread,
        unshrunk,
        unit(unshrunk) @ unit(unshrunk).T,
        # Not its level, which is high for any texts of a kind that the model does not know.
        plain - of_both(plain.mean(axis=1, where=others)),
        excess,
        of_both(excess.mean(axis=1, where=others)),
    ]
    for setting in (1, of_both(lengths), min(texts, MOST_TEXTS) ** -0.5):
        yield from (sign * setting for sign in signs)


def _excess(counts: Array) -> Array:
    """How far two texts' common words differ, in logs, over what sampling from one source would give."""
    totals = counts.sum(axis=1, dtype=float) + 1
    roots, present = np.sqrt(counts / totals[:, None]), (counts > 0).sum(axis=1)
    products = roots @ roots.T
    squared = np.add.outer(np.diag(products), np.diag(products)) - 2 * products
    chance = np.add.outer(1 / totals, 1 / totals) * (np.add.outer(present, present) + 1) / 8
    return np.asarray(np.log(np.maximum(squared / chance, 0.5)))
