"""Learns the candidates' styles, and tries them on their own held-out text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.parallel import batches
from samehand.core.progress import track
from samehand.jobs.shared.group import models_scorer
from samehand.methods.general.scorer import Scorer
from samehand.models.trained import Trained
from samehand.scorer.vectors import VectorStage
from samehand.text.language import scaled
from samehand.text.tokens import Tokens, tokenise

BLOCK_WORDS = 100
SAMPLE_WORDS = 500
# These bound time and memory.
_MOST_SAMPLES_EACH = 90
_MOST_SAMPLES = 1200
# On the benchmark's tuning writers, 0.1 named slightly more stretches rightly than 0.5, 2 or 10.
_RIDGE = 0.1
# A profile from less text is more noise, and loses stretches to the others. On the tuning writers, scaling by this
# power of the number of samples about halved that pull. It was tried up to a fourfold difference.
_SIZE_POWER, _MOST_SIZE_RATIO = -0.25, 4
_FOLDS = 3
_SAMPLES_A_TRIAL = 4
_TEXTS_AT_ONCE = 500


@dataclass
class Trial:
    """Stretches of the candidates' own texts, each judged without the work that it is from."""

    stretches: int
    wrong: int
    """Those that were closest to another candidate."""
    whole_works: bool
    """False if some candidate has too few works, so that parts of one were held out. That flatters the result."""


@dataclass
class Profiles:
    """Ridge regression from a text to its candidate. With no intercept, a stranger's text can score low for all."""

    space: VectorStage
    weights: Array
    """Shape (features, candidates)."""
    others: float
    """A held-out stretch's mean score for the other candidates."""
    trial: Trial

    @classmethod
    def fit(cls, works: Sequence[Sequence[str]], model: Trained) -> Self:
        """``works`` has each candidate's texts."""
        language, most = model.language, max(_FOLDS, min(_MOST_SAMPLES_EACH, _MOST_SAMPLES // len(works)))
        cut, by_work = zip(*(_samples(texts, most, language) for texts in works), strict=True)
        samples, folds = [text for each in cut for text, _ in each], np.array([f for each in cut for _, f in each])
        authors = np.repeat(np.arange(len(cut)), list(map(len, cut)))
        form = model.familiarity.vocabulary.form
        space = (models_scorer(model, language, form) or Scorer.of_texts(samples, language, form)).space
        counts = np.array([space.vocabulary.count([text]) for text in track(samples, "Counting", len(samples))])
        vectors = space.shrunk_vectors(counts)
        gram, targets = vectors @ vectors.T, np.eye(len(cut))[authors]
        runs = [rows for at in range(len(cut) * _FOLDS) for rows in _runs(authors * _FOLDS + folds == at)]
        firsts = np.array([rows[0] for rows in runs])
        across = space.shrunk_vectors(np.array([counts[rows].sum(axis=0) for rows in runs])) @ vectors.T
        held_out = np.zeros((len(runs), len(cut)))
        for fold in range(_FOLDS):
            out, kept = folds[firsts] == fold, folds != fold
            held_out[out] = across[np.ix_(out, kept)] @ _solved(gram[np.ix_(kept, kept)], targets[kept])
        trial = Trial(len(runs), int((held_out.argmax(axis=1) != authors[firsts]).sum()), all(by_work))
        weights = vectors.T @ _solved(gram, targets).astype(np.float32)
        return cls(space, weights, float(held_out[targets[firsts] == 0].mean()), trial)

    def standing(self, tokens: Tokens, offsets: Sequence[int], spans: Sequence[tuple[int, int]]) -> Array:
        """Shape (spans of blocks, candidates): the cosine with each profile, less what is usual for another's text."""
        count, texts = self.space.vocabulary.count, (tokens.excerpt(offsets[a], offsets[b]) for a, b in spans)
        counts = (np.array([count([text]) for text in some]) for some in batches(texts, _TEXTS_AT_ONCE))
        return np.concatenate([self.space.shrunk_vectors(some) @ self.weights - self.others for some in counts])


def _runs(chosen: Array) -> list[Array]:
    rows = np.flatnonzero(chosen)
    return np.array_split(rows, max(1, round(len(rows) / _SAMPLES_A_TRIAL))) if len(rows) else []


def _solved(gram: Array, targets: Array) -> Array:
    """Each candidate's mix of samples. All weigh the same, and those with less text are made a little longer."""
    sizes = targets.sum(axis=0)
    mixes = np.linalg.solve(gram + np.diag(_RIDGE * targets @ sizes / sizes.mean()), targets)
    sizes = sizes.clip(sizes.max() / _MOST_SIZE_RATIO)
    lengths = (sizes / sizes.mean()) ** _SIZE_POWER
    return np.asarray(lengths * mixes / np.sqrt(np.maximum((mixes * (gram @ mixes)).sum(axis=0), 1e-12)))


def _samples(texts: Sequence[str], most: int, language: str) -> tuple[list[tuple[str, int]], bool]:
    """Samples spread over the texts, each with its fold. The flag says that each work stays in one fold."""
    works = sorted((tokenise(text, language) for text in texts), key=lambda tokens: tokens.text)
    size = min(scaled(SAMPLE_WORDS, language), sum(work.words for work in works) // _FOLDS)
    # Messages are too short to be samples, so they are run together.
    short = [work.text for work in works if work.words < size]
    works = [work for work in works if work.words >= size] + [tokenise(" ".join(short), language)] * bool(short)
    spans = [(at, *span) for at, work in enumerate(works) for span in pairwise(range(0, work.words + 1, size))]
    spans = [spans[at] for at in np.linspace(0, len(spans) - 1, min(most, len(spans))).astype(int)]
    sources = np.array([at for at, _, _ in spans])
    by_work = bool(np.bincount(sources % _FOLDS).max() <= 0.75 * len(spans))
    folds = sources % _FOLDS if by_work else np.arange(len(spans)) * _FOLDS // len(spans)
    texts = [works[at].excerpt(start, end) for at, start, end in spans]
    return list(zip(texts, folds.tolist(), strict=True)), by_work
