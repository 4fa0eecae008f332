"""Every text of a class against every writer in it, at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Document
from samehand.scorer.vectors import VectorStage
from samehand.scoring.explanation import Explanation
from samehand.scoring.style_space import Embedding
from samehand.text.views import Vocabulary

# Chosen on the writers that `python -m benchmarks.screening tuning` draws from.
_RIDGE = 2.0
_KIND_SHARE = 0.7
_LEAST_TO_CENTRE = 5
# A row's or column's spread counts the whole table's as this many more cases.
_POOLED_CASES = 20


class Likenesses:
    """How alike each two texts are once all the others have explained what they can: partial correlations.

    What many texts share, such as a subject, drops out. No name is used, so a wrong one cannot spoil it.
    """

    def __init__(self, documents: Sequence[Document], vocabulary: Vocabulary, space: VectorStage | None) -> None:
        assignments = {d.text: d.assignment or "" for d in sorted(documents, key=lambda d: d.assignment or "")}
        self.rows = {text: at for at, text in enumerate(sorted(assignments))}
        self.vocabulary = vocabulary
        self.documents = {document.text: document for document in documents}
        counts = np.array([vocabulary.count([text]) for text in self.rows])
        self._usual = counts.sum(axis=0)
        own = Embedding.fit(counts, vocabulary).apply(counts, vocabulary)
        self._vectors = [own * (1 - _KIND_SHARE) ** 0.5, space.vectors(counts) * _KIND_SHARE**0.5] if space else [own]
        _, groups, sizes = np.unique([assignments[text] for text in self.rows], return_inverse=True, return_counts=True)
        for vectors in self._vectors:
            for group in np.flatnonzero(sizes >= _LEAST_TO_CENTRE):
                vectors[groups == group] -= vectors[groups == group].mean(axis=0)
        gram = np.sum([vectors @ vectors.T for vectors in self._vectors], axis=0, dtype=float)
        self._inverse = np.linalg.inv(gram + _RIDGE * np.eye(len(gram)))
        self._scales = np.diag(self._inverse) ** -0.5
        self.table = -self._inverse * self._scales * self._scales[:, None]

    def by_feature(self, text: str, others: Sequence[str]) -> Array:
        """Terms that add up to the sum of the text's likenesses to the others."""
        first, second = (
            self._scales * np.isin(np.arange(len(self.rows)), [self.rows[each] for each in side])
            for side in ([text], others)
        )
        terms = sum(
            (first @ part) * (self._inverse @ second @ part) + (second @ part) * (self._inverse @ first @ part)
            for part in self._vectors
        )
        return np.asarray(terms / (2 * _RIDGE))

    def explanation(self, terms: Array, score: float) -> Explanation:
        views = zip(self.vocabulary.views, self.vocabulary.slices, strict=True)
        parts = {view.name: float(terms[place].sum()) for view, place in views}
        return Explanation(parts, score - sum(parts.values()), terms, self.vocabulary, self._usual)


@dataclass
class Lineup:
    """Shapes are (texts, writers)."""

    scores: Array
    """In deviations above what other writers score. NaN where a writer has nothing to compare."""
    scales: Array
    """What a unit of summed likeness adds to each score."""

    @classmethod
    def of(
        cls,
        likenesses: Likenesses,
        texts: Sequence[str],
        stated: Array,
        works: Sequence[Sequence[str]],
        barred: Mapping[str, Sequence[str]],
    ) -> "Lineup":
        """``stated`` are positions in ``works``. No text is compared with itself, or with those ``barred`` for it."""
        rows = likenesses.rows
        owners, usable = np.zeros((len(rows), len(works))), np.ones((len(texts), len(rows)))
        for writer, own in enumerate(works):
            owners[[rows[text] for text in own], writer] = 1
        for at, text in enumerate(texts):
            usable[at, [rows[other] for other in (text, *barred.get(text, ()))]] = 0
        roots = np.sqrt(usable @ owners)
        raw = ratio((likenesses.table[[rows[text] for text in texts]] * usable) @ owners, roots)
        others = (roots > 0) & (stated[:, None] != np.arange(len(works)))
        scores, scales = raw - raw.mean(where=others), np.ones_like(raw)
        for axis in (0, 1):
            pooled, cases = scores.var(where=others) + 1e-12, others.sum(axis=axis, keepdims=True) + _POOLED_CASES
            scores = scores - scores.sum(axis=axis, where=others, keepdims=True) / cases
            spread = np.sqrt(((scores**2).sum(axis=axis, where=others, keepdims=True) + _POOLED_CASES * pooled) / cases)
            scores, scales = scores / spread, scales / spread
        return cls(np.where(roots > 0, scores, np.nan), ratio(scales, roots))
