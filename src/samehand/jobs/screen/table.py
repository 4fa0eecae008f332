"""Every text of a class against the writers in it, with the class as the background."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Document
from samehand.jobs.shared.group import Group, Rows
from samehand.jobs.shared.own_words import OwnWords
from samehand.methods.general.scorer import Scorer
from samehand.scoring.explanation import Explanation

# Chosen on the writers that `python -m benchmarks.screening tuning` draws from.
_RIDGE, _OWN_WORDS_WEIGHT = 0.6, 2.0
_PAIR_SHARE = 0.45
# A row's or column's spread counts the whole table's as this many more cases.
_POOLED_CASES = 20
_LEAST_CLASSMATES = 3
_RARER_WORDS = "rarer words and word pairs"


class Likenesses:
    """How alike each two texts' vectors are once all the others have explained what they can: partial correlations.

    What many texts share, such as a subject, drops out. No name of a writer, a file or a task is used.
    """

    def __init__(self, documents: Sequence[Document], scorer: Scorer) -> None:
        self.documents = {document.text: document for document in documents}
        self.rows = {text: at for at, text in enumerate(sorted(self.documents))}
        self.vocabulary = scorer.space.vocabulary
        counts = np.array([self.vocabulary.count([text]) for text in self.rows])
        self.group = Group(scorer.among(counts), counts)
        self._words = OwnWords([[text] for text in self.rows], self.vocabulary, len(self.rows))
        products = self.group.vectors @ self.group.vectors.T + _OWN_WORDS_WEIGHT * self._words.products()
        self._inverse = np.linalg.inv(products + _RIDGE * np.eye(len(self.rows)))
        self._scales = np.diag(self._inverse) ** -0.5

    @cached_property
    def table(self) -> Array:
        return np.asarray(-self._inverse * self._scales * self._scales[:, None])

    def places(self, texts: Sequence[str]) -> Rows:
        return tuple(self.rows[text] for text in texts)

    def by_feature(self, text: str, others: Sequence[str]) -> tuple[Array, float]:
        """The sum of the text's likenesses to the others: a term for each feature, and one for all rarer words."""
        sides = [self._scales * np.isin(np.arange(len(self.rows)), self.places(side)) for side in ([text], others)]
        mixes = np.array([*sides, *(self._inverse @ side for side in sides)], np.float32)

        def terms_of(mixed: Array) -> Array:
            first, second, first_left, second_left = mixed
            return np.asarray((first * second_left + second * first_left) / (2 * _RIDGE), float)

        of_words = _OWN_WORDS_WEIGHT * terms_of(self._words.mixed(mixes))
        listed = self._words.on_features(of_words)
        return terms_of(mixes @ self.group.vectors) + listed, float(of_words.sum() - listed.sum())

    def explanation(self, text: str, known: Sequence[str], scales: Array, score: float) -> Explanation:
        terms, rarer = self.by_feature(text, known)
        terms = scales[0] * terms + scales[1] * self.group.by_feature(self.places([text]), self.places(known))
        views = zip(self.vocabulary.views, self.vocabulary.slices, strict=True)
        unsplit = {_RARER_WORDS: float(scales[0] * rarer)}
        parts = {view.name: float(terms[place].sum()) for view, place in views} | unsplit
        usual = self.group.counts.sum(axis=0)
        return Explanation(parts, score - sum(parts.values()), terms, self.vocabulary, usual, unsplit)


@dataclass
class Table:
    """Shapes are (texts, writers)."""

    scores: Array
    """In deviations above what other writers score. NaN where a text and a writer were not compared."""
    usual: Array
    """Which scores are of a classmate who was not chosen for being alike."""
    scales: Array
    """What a unit of summed likeness, and one of the pair stage, add to each score. The first axis has those two."""

    @classmethod
    def of(
        cls,
        likenesses: Likenesses,
        texts: Sequence[str],
        stated: Array,
        works: Sequence[Sequence[str]],
        barred: Mapping[str, Sequence[str]],
        most_pairs: int,
    ) -> "Table":
        """``stated`` are positions in ``works``. No text is compared with itself, or with those ``barred`` for it.

        In a large class, the pair stage weighs each text against a few classmates and the one whom it is most like.
        """
        rows, writers = likenesses.rows, np.arange(len(works))
        owners, usable = np.zeros((len(rows), len(works))), np.ones((len(texts), len(rows)))
        for writer, own in enumerate(works):
            owners[list(likenesses.places(own)), writer] = 1
        for at, text in enumerate(texts):
            usable[at, list(likenesses.places([text, *barred.get(text, ())]))] = 0
        roots = np.sqrt(usable @ owners)
        others = (roots > 0) & (stated[:, None] != writers)
        alike, per_likeness = _centred(
            ratio((likenesses.table[list(likenesses.places(texts))] * usable) @ owners, roots), others
        )
        near = (writers - stated[:, None]) % len(works) <= max(_LEAST_CLASSMATES, most_pairs // len(texts))
        weighed = (roots > 0) & (near | (writers == np.where(others, alike, -np.inf).argmax(axis=1)[:, None]))
        cells = sorted(np.argwhere(weighed).tolist(), key=lambda cell: stated[cell[0]])
        pairs = np.zeros_like(alike)
        pairs[tuple(np.array(cells, int).reshape(-1, 2).T)] = likenesses.group.pair_scores(
            [((rows[texts[at]],), tuple(np.flatnonzero(usable[at] * owners[:, who]).tolist())) for at, who in cells]
        )
        pairs, per_pair = _centred(pairs, others & near)
        scores = (1 - _PAIR_SHARE) * alike + _PAIR_SHARE * pairs
        spread = scores.std(where=others & near) + 1e-12
        scales = np.array([(1 - _PAIR_SHARE) * ratio(per_likeness, roots), _PAIR_SHARE * per_pair])
        return cls(np.where(weighed, scores / spread, np.nan), others & near, scales / spread)


def _centred(raw: Array, others: Array) -> tuple[Array, Array]:
    """In deviations of each column and then each row among the ``others``, and what a raw unit is worth there."""
    scores, scales = raw - raw.mean(where=others), np.ones_like(raw)
    for axis in (0, 1):
        pooled, cases = scores.var(where=others) + 1e-12, others.sum(axis=axis, keepdims=True) + _POOLED_CASES
        scores = scores - scores.sum(axis=axis, where=others, keepdims=True) / cases
        spread = np.sqrt(((scores**2).sum(axis=axis, where=others, keepdims=True) + _POOLED_CASES * pooled) / cases)
        scores, scales = scores / spread, scales / spread
    return scores, scales
