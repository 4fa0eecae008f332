"""The common words and marks that best separate two candidates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Array
from samehand.jobs.attribute.pieces import Piece
from samehand.text.tokens import tokenise
from samehand.text.views import Vocabulary

_COMMONEST, _SHOWN, _LEAST_GAP = 120, 10, 2.0


@dataclass
class Habit:
    """Rates are for each 1,000 words."""

    word: str
    first: float
    second: float
    questioned: float


def separating_habits(
    first: Sequence[Piece], second: Sequence[Piece], questioned: Sequence[Piece], vocabulary: Vocabulary
) -> list[Habit]:
    """By Welch's t between the candidates' pieces. The questioned text has no say in which are shown."""
    sides = [[_rates(piece, vocabulary) for piece in side] for side in (first, second, questioned)]
    # Roots, so that a name which fills a few pieces does not count as common.
    overall: dict[str, float] = {}
    for side in sides[:2]:
        for word, rate in (pair for rates in side for pair in rates.items()):
            overall[word] = overall.get(word, 0) + rate**0.25 / len(side)
    words = sorted(overall, key=lambda word: (-overall[word], word))[:_COMMONEST]
    tables = [np.array([[rates.get(word, 0) for word in words] for rates in side]) for side in sides]
    means = np.array([table.mean(axis=0) for table in tables])
    gaps = np.abs(means[0] - means[1]) / np.sqrt(_variance_of_mean(tables[0]) + _variance_of_mean(tables[1]))
    best = np.argsort(-gaps, kind="stable")[:_SHOWN]
    return [Habit(words[at], *means[:, at].tolist()) for at in best if gaps[at] >= _LEAST_GAP]


def _variance_of_mean(table: Array) -> Array:
    """At least that of chance counts in 1,000 words, since one piece shows no variance."""
    return np.asarray(np.maximum(table.var(axis=0), table.mean(axis=0)) / len(table))


def _rates(piece: Piece, vocabulary: Vocabulary) -> dict[str, float]:
    texts = [tokenise(vocabulary.as_read(text), vocabulary.language) for text in piece]
    words = max(1, sum(tokens.words for tokens in texts))
    counts = Counter(form.lower() for tokens in texts for form in tokens.forms())
    return {word: 1000 * count / words for word, count in counts.items()}
