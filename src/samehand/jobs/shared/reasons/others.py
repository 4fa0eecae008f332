"""How common a habit is among other writers: counted where their texts are at hand, else estimated."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.jobs.shared.reasons.groups import Group, Run
from samehand.text.ngrams import ngrams_by_order
from samehand.text.symbols import word_shapes
from samehand.text.tokens import tokenise
from samehand.text.views import Vocabulary

# Writers' rates vary by this squared coefficient of variation at one use in 1,000 words, and by less for commoner
# things. Chosen on other corpora than those reported by: python -m benchmarks.faithfulness --tune
VARIATION, FALL = 1.0, 0.4


def words_in(counts: Array, vocabulary: Vocabulary) -> float:
    """The shape view counts the words."""
    return float(counts[np.isin(np.concatenate(vocabulary.codes), ngrams_by_order(word_shapes(), 1, 1)[0])].sum())


def usual_rate(form: Group, usual: Array, vocabulary: Vocabulary) -> float:
    """``usual`` has other writers' uses a word of each feature. Several views may count one n-gram."""
    codes = np.concatenate(vocabulary.codes)
    own = np.flatnonzero(np.isin(codes, form.features()))
    return float(usual[own[np.unique(codes[own], return_index=True)[1]]].sum())


def at_least(uses: int, mean: float, variation: float) -> float:
    """The upper tail of a negative binomial whose variance is mean + variation * mean**2."""
    if mean <= 0:
        return float(uses <= 0)
    shape, before = 1 / variation, np.arange(uses - 1)
    steps = np.log((before + shape) / (before + 1) * mean / (mean + shape))
    logs = -shape * np.log1p(mean / shape) + np.append(0, np.cumsum(steps))
    return float(np.clip(1 - np.exp(logs[:uses]).sum(), 0, 1))


def estimated_share(
    uses: int, words: float, rate: float, seldom: bool, variation: float = VARIATION, fall: float = FALL
) -> float:
    """Of those who use it as often or, if ``seldom``, as seldom. ``rate`` is other writers' uses a word."""
    share = at_least(uses + seldom, rate * words, variation * max(1000 * rate, 0.01) ** -fall)
    return 1 - share if seldom else share


class Writers:
    """Other people's texts, counted as the concordance counts them. A text with no name counts as a writer."""

    def __init__(self, texts: Sequence[str], authors: Sequence[str | None], vocabulary: Vocabulary) -> None:
        tokens = [tokenise(vocabulary.as_read(text), vocabulary.language) for text in texts]
        numbers: dict[object, int] = {}
        self._writers = np.array([numbers.setdefault(name or at, len(numbers)) for at, name in enumerate(authors)])
        self._run, self._words = Run(tokens), np.bincount(self._writers, [each.words for each in tokens])

    def _counts(self, form: Group) -> Array:
        texts = np.searchsorted(self._run.firsts, np.flatnonzero(form.uses(self._run)), side="right") - 1
        return np.bincount(self._writers[texts], minlength=len(self._words))

    def rate(self, form: Group) -> float:
        return float(self._counts(form).sum() / self._words.sum())

    def share(self, form: Group, rate: float, seldom: bool) -> dict[str, Any]:
        counts = self._counts(form)
        rates = ratio(counts, self._words)
        alike = rates <= rate if seldom else rates >= rate
        return {"share": float(alike.mean()), "writers": len(counts), "using": int((counts > 0).sum())}
