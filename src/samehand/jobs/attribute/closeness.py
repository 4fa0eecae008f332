"""Scores texts against all the candidates at once, in a space that is fitted to the candidates' own texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.methods.general.scorer import Scorer
from samehand.scorer.vectors import VectorStage
from samehand.text.forms import Form
from samehand.text.language import scaled
from samehand.text.passages import even_pieces
from samehand.text.tokens import count_words

# Round figures. The limits keep the matrices small whatever the size of the corpus.
_SHORT_PIECE, _LONG_PIECE = 500, 1500
_LEAST_WORK = 200
_MOST_PIECES, _MOST_OF_A_CANDIDATE, _MOST_OF_A_TEXT = 1000, 60, 24
_FOLDS = 5
_PARTS_OF_AN_ONLY_WORK = 3
# 0.5 and 2 named the right author less often on the corpora of: python -m benchmarks.attribution --tune
_RIDGE = 0.1
# 1 and 3 did so too.
_RIDGE_AMONG_CANDIDATES = 0.3

Piece = list[str]
Work = list[Piece]


def piece_words(questioned_words: int, language: str) -> int:
    long = scaled(_LONG_PIECE, language)
    return long if questioned_words >= long else scaled(_SHORT_PIECE, language)


def cut(texts: Sequence[str], words: int, language: str, most: int = _MOST_OF_A_TEXT) -> Work:
    """Pieces of about ``words`` words."""
    total = count_words(texts, language)
    return even_pieces(texts, ceil(total / max(1, round(total / words))), language, most)


def pieces_each(writers: int) -> int:
    return min(_MOST_OF_A_CANDIDATE, max(2, _MOST_PIECES // writers))


def cut_works(texts: Sequence[str], words: int, language: str, most: int) -> list[Work]:
    """One writer's works, in an order that depends only on their content. Short messages are pooled."""
    works: list[list[str]] = []
    wanted = 0
    for text in sorted(texts):
        if wanted <= 0:
            works.append([])
            wanted = scaled(_LEAST_WORK, language)
        works[-1].append(text)
        wanted -= count_words([text], language)
    chosen = np.linspace(0, len(works) - 1, min(most, len(works))).astype(int)
    return [cut(works[at], words, language, most // len(chosen)) for at in chosen]


def placed(works: Sequence[Work], stages: Sequence[VectorStage]) -> list[Array]:
    """Each work's pieces as unit vectors, a row each, in which every stage counts alike."""
    pieces = [piece for work in works for piece in work]
    parts = [stage.shrunk_vectors(np.array([stage.vocabulary.count(piece) for piece in pieces])) for stage in stages]
    return np.split(np.hstack(parts) / np.float32(len(stages) ** 0.5), np.cumsum(list(map(len, works)))[:-1])


def stages_for(works: Sequence[Work], language: str, form: Form, scorer: Scorer | None) -> list[VectorStage]:
    """The candidates' own commonest features, which may be rare elsewhere, and the model's if it has a scorer."""
    own = Scorer.of_texts(["\n\n".join(piece) for work in works for piece in work], language, form)
    return [own.space, *([scorer.space] if scorer else [])]


@dataclass
class Trials:
    """Known works that were asked about as if they were questioned."""

    authors: Array
    cosines: Array
    """Shape (works, candidates). Minus infinity for one who was not in the line-up."""


@dataclass
class Lineup:
    cosines: Array
    """Shape (questioned texts, candidates)."""
    present: Trials
    absent: Trials
    in_parts: Array
    """Which candidates have one work, so that only parts of it could be held out."""

    @classmethod
    def of(
        cls,
        candidates: Sequence[Sequence[Array]],
        questioned: Sequence[Array],
        background: Sequence[Sequence[Array]] = (),
    ) -> Self:
        """``background`` is other writers' works, which only show how one person's texts vary."""
        writers, size = [*candidates, *background], len(candidates)
        vectors = np.vstack([*(work for works in writers for work in works), *questioned])
        likeness = (vectors @ vectors.T).astype(float)
        authors = np.repeat(range(len(writers)), [sum(map(len, works)) for works in writers])
        units = np.concatenate([_units(works) for works in writers])
        pieces = [len(work) for works in writers for work in works]
        work_of = np.repeat(range(len(pieces)), pieces)

        def ask(kept: Array, texts: list[Array]) -> Array:
            known = np.flatnonzero(kept)
            noise = noise_of_means(likeness[np.ix_(known, known)], authors[kept], work_of[kept])
            found = cosines_to_centres(likeness, known, authors[kept], size, np.concatenate(texts), noise)
            return np.array([rows.mean(axis=0) for rows in np.split(found, np.cumsum(list(map(len, texts)))[:-1])])

        def trials(folds: list[Array]) -> Trials:
            found, truth = [np.zeros((0, size))], []
            for out in filter(np.any, folds):
                works = sorted(set(zip(authors[out], units[out], strict=True)))
                # No more of a work is shown than the questioned text has.
                texts = [np.flatnonzero((authors == who) & (units == unit))[:shown] for who, unit in works]
                found.append(ask(~out, texts))
                truth += [who for who, _ in works]
            return Trials(np.array(truth, int), np.vstack(found))

        lengths = list(map(len, questioned))
        shown = int(np.median(lengths))
        asked = np.split(len(authors) + np.arange(sum(lengths)), np.cumsum(lengths)[:-1])
        can_spare = np.isin(authors, authors[units > 0]) & (authors < size)
        return cls(
            ask(np.ones(len(authors), bool), asked),
            trials([can_spare & (units % _FOLDS == fold) for fold in range(_FOLDS)]),
            trials([(authors < size) & (authors % _FOLDS == fold) for fold in range(_FOLDS * (size > 2))]),
            np.array([len(works) == 1 for works in candidates]),
        )


def _units(works: Sequence[Array]) -> Array:
    """For each piece, a number that it shares with those that are held out with it."""
    lengths = list(map(len, works))
    if len(works) > 1:
        return np.repeat(range(len(works)), lengths)
    return np.arange(lengths[0]) * min(lengths[0], _PARTS_OF_AN_ONLY_WORK) // lengths[0]


def noise_of_means(likeness: Array, authors: Array, works: Array) -> Array:
    """The squared error to expect in each author's mean, from having few pieces and few works."""
    halved = (np.diag(likeness)[:, None] + np.diag(likeness)) / 2 - likeness
    one_work = works[:, None] == works
    within, between = (
        halved[one_work & ~np.eye(len(works), dtype=bool)],
        halved[(authors[:, None] == authors) & ~one_work],
    )
    of_piece = next((pairs.mean() for pairs in (within, between) if len(pairs)), 0)
    of_work = max(0, between.mean() - of_piece) if len(between) else 0
    groups = np.unique(authors, return_inverse=True)[1]
    sizes = np.bincount(groups)
    return np.asarray(of_piece / sizes + of_work * np.bincount(groups, one_work.sum(axis=1)) / sizes**2)


def cosines_to_centres(likeness: Array, known: Array, authors: Array, size: int, asked: Array, noise: Array) -> Array:
    """Each asked row's cosine with what sets each of the first ``size`` authors' means apart from the other means.

    Directions along which one author's pieces vary are shrunk first: within-class covariance normalisation
    (Hatch, Kajarekar and Stolcke 2006), solved on the matrix of likenesses.
    """
    present, groups, sizes = np.unique(authors, return_inverse=True, return_counts=True)
    means = (groups == np.arange(len(present))[:, None]) / sizes[:, None]

    def deviations(rows: Array) -> Array:
        return np.asarray(rows - (means @ rows)[groups])

    among, across = likeness[np.ix_(known, known)], likeness[np.ix_(known, asked)]
    centres = means[present < size]
    origin = centres.mean(axis=0)
    centres = centres - origin
    own = likeness[asked, asked] - 2 * origin @ across + origin @ among @ origin
    across = across - (among @ origin)[:, None]
    sides = deviations(np.hstack([across, among @ centres.T]))
    solved = np.linalg.solve(deviations(deviations(among).T) + _RIDGE * np.eye(len(known)), sides)
    between = centres @ among @ centres.T
    lengths = np.diag(between)
    squares = np.append(own, lengths) - (sides * solved).sum(axis=0)
    norms, count = np.sqrt(np.maximum(squares, 1e-6)), len(asked)
    products = (centres @ across).T - sides[:, :count].T @ solved[:, count:]
    # A noisy mean drags the origin with it, and so seems further from every text. That would favour more text.
    drag = noise[present < size] / len(centres)
    products += (drag - drag.mean()) * norms[count:] ** 2 / np.maximum(lengths, 1e-6)
    found = np.full((count, size), -np.inf)
    overlaps = (between - sides[:, count:].T @ solved[:, count:]) / norms[count:, None] / norms[count:]
    found[:, present[present < size]] = products / norms[:count, None] / norms[count:] @ _set_apart(overlaps)
    return found


def _set_apart(overlaps: Array) -> Array:
    """For each candidate, a column that mixes the means by ridge regression of one against the rest, to length 1.

    A stranger who shares a period or a subject with several candidates is then close to none of them.
    """
    mixes = np.linalg.inv(overlaps + _RIDGE_AMONG_CANDIDATES * np.eye(len(overlaps)))
    return np.asarray(mixes / np.sqrt(np.maximum(np.diag(mixes @ overlaps @ mixes), 1e-6)))
