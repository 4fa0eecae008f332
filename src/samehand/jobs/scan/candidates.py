"""Learns the candidates' styles, and how well a short block tells them apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.progress import track
from samehand.methods.general import General
from samehand.models.trained import Trained
from samehand.scoring.kind_space import VIEWS, KindSpace
from samehand.scoring.style_space import Embedding
from samehand.text.language import scaled
from samehand.text.tokens import tokenise
from samehand.text.views import Vocabulary

BLOCK_WORDS = 100
SAMPLE_WORDS = 500
# These bound time and memory.
_MOST_SAMPLES_EACH = 90
_MOST_SAMPLES = 1200
# On the benchmark's tuning writers, 0.1 named slightly more stretches rightly than 0.5, 2 or 10.
_RIDGE = 0.1
_FOLDS = 3
_BLOCKS_AT_ONCE = 500


@dataclass
class Space:
    """The model's measure of style if it needs no cohort, and else the candidates' own.

    On the tuning writers, a blend of the two gave more of a stranger's words to candidates.
    """

    vocabulary: Vocabulary
    measure: KindSpace | Embedding

    def place(self, counts: Array) -> Array:
        if isinstance(self.measure, Embedding):
            return self.measure.apply(counts, self.vocabulary)
        return self.measure.shrunk_vectors(counts)


@dataclass
class Profiles:
    """Ridge regression from a text to its candidate. With no intercept, a stranger's text can score low for all."""

    space: Space
    weights: Array
    """Shape (features, candidates)."""
    others: float
    gap: float
    """A held-out block's mean score for the other candidates, and how much higher it scores for its own."""
    separation: float
    """That gap in deviations."""

    @classmethod
    def fit(cls, works: Sequence[Sequence[str]], model: Trained) -> Self:
        """``works`` has each candidate's texts."""
        language, most = model.language, max(_FOLDS, min(_MOST_SAMPLES_EACH, _MOST_SAMPLES // len(works)))
        cut = [_samples(texts, most, language) for texts in works]
        samples, folds = [text for each in cut for text, _ in each], np.array([f for each in cut for _, f in each])
        authors = np.repeat(np.arange(len(cut)), list(map(len, cut)))
        panel = model.method.fitted_.kinds if isinstance(model.method, General) else None
        kinds, form = panel.space if panel else None, model.familiarity.vocabulary.form
        vocabulary = kinds.vocabulary if kinds else Vocabulary.choose(VIEWS, samples, language, form)
        counts = np.array([vocabulary.count([text]) for text in track(samples, "Counting", len(samples))])
        shares = 1 / np.bincount(authors)[authors] / len(cut)
        space = Space(vocabulary, kinds or Embedding.fit(counts, vocabulary, shares))
        vectors = space.place(counts)
        openings = (tokenise(text, language).excerpt(0, scaled(BLOCK_WORDS, language)) for text in samples)
        blocks = space.place(np.array([vocabulary.count([text]) for text in openings]))
        gram, across, targets = vectors @ vectors.T, blocks @ vectors.T, np.eye(len(cut))[authors]
        held_out = np.zeros(targets.shape)
        for fold in range(_FOLDS):
            out = folds == fold
            held_out[out] = across[np.ix_(out, ~out)] @ _solved(gram[np.ix_(~out, ~out)], targets[~out])
        means = np.array([held_out[authors == author].mean(axis=0) for author in range(len(cut))])
        own, others = np.diag(means), (means.sum(axis=0) - np.diag(means)) / (len(cut) - 1)
        spread = float((held_out - np.where(targets > 0, own, others)).std())
        gap = max(float((own - others).mean()), 1e-9)
        weights = vectors.T @ _solved(gram, targets).astype(np.float32)
        return cls(space, weights, float(others.mean()), gap, gap / (spread or np.inf))

    def standing(self, blocks: Sequence[str]) -> Array:
        """Shape (blocks, candidates): 1 is usual for a block by that candidate, and 0 for one by another."""
        count = self.space.vocabulary.count
        scores = [
            self.space.place(np.array([count([text]) for text in blocks[at : at + _BLOCKS_AT_ONCE]])) @ self.weights
            for at in range(0, len(blocks), _BLOCKS_AT_ONCE)
        ]
        return np.asarray((np.concatenate(scores) - self.others) / self.gap)


def _solved(gram: Array, targets: Array) -> Array:
    """Each candidate's mix of samples. All weigh the same and have one length, so more text is no advantage."""
    sizes = targets.sum(axis=0)
    mixes = np.linalg.solve(gram + np.diag(_RIDGE * targets @ sizes / sizes.mean()), targets)
    return np.asarray(mixes / np.sqrt(np.maximum((mixes * (gram @ mixes)).sum(axis=0), 1e-12)))


def _samples(texts: Sequence[str], most: int, language: str) -> list[tuple[str, int]]:
    """Samples spread over the texts, each with its fold. A work stays in one fold unless it is most of the text."""
    works = sorted((tokenise(text, language) for text in texts), key=lambda tokens: tokens.text)
    size = min(scaled(SAMPLE_WORDS, language), sum(work.words for work in works) // _FOLDS)
    # Messages are too short to be samples, so they are run together.
    short = [work.text for work in works if work.words < size]
    works = [work for work in works if work.words >= size] + [tokenise(" ".join(short), language)] * bool(short)
    spans = [(at, *span) for at, work in enumerate(works) for span in pairwise(range(0, work.words + 1, size))]
    spans = [spans[at] for at in np.linspace(0, len(spans) - 1, min(most, len(spans))).astype(int)]
    sources = np.array([at for at, _, _ in spans])
    by_work = np.bincount(sources % _FOLDS).max() <= 0.75 * len(spans)
    folds = sources % _FOLDS if by_work else np.arange(len(spans)) * _FOLDS // len(spans)
    return [(works[at].excerpt(start, end), int(fold)) for (at, start, end), fold in zip(spans, folds, strict=True)]
