"""Scores texts against all the candidates at once, in a space that is fitted to the candidates' own texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from samehand.core.arrays import Array, drawn_in
from samehand.core.progress import listening
from samehand.jobs.attribute.pieces import Work
from samehand.jobs.shared.group import Group, Rows
from samehand.jobs.shared.own_words import OwnWords
from samehand.methods.general.scorer import Scorer
from samehand.text.forms import Form

_FOLDS = 5
_PARTS_OF_AN_ONLY_WORK = 3
# These bound the time of the pair stage. It weighs each text against its closest candidates.
_MOST_TRIALS_A_FOLD, _CLOSEST = 40, 3
# The rest were chosen on the corpora of: python -m benchmarks.attribution --tune
_RIDGE, _RIDGE_AMONG_CANDIDATES = 0.1, 0.3
_OWN_WORDS_SHARE = 0.35
_PAIR_WEIGHT, _PAIR_LEVEL_SHARE = 0.03, 0.25


@dataclass
class Trials:
    """Known works that were asked about as if they were questioned."""

    authors: Array
    cosines: Array
    """Shape (works, candidates). Minus infinity for one who was not in the line-up."""


@dataclass
class Lineup:
    cosines: Array
    """Shape (questioned texts, candidates), as the pair stage corrected them."""
    present: Trials
    absent: Trials
    in_parts: Array
    """Which candidates have one work, so that only parts of it could be held out."""

    @classmethod
    def of(
        cls,
        scorer: Scorer,
        candidates: Sequence[Sequence[Work]],
        questioned: Sequence[Work],
        background: Sequence[Sequence[Work]] = (),
    ) -> Self:
        """``background`` is other writers' works, which only show how one person's texts vary."""
        writers, size = [*candidates, *background], len(candidates)
        group, likeness = _measured(scorer, [work for works in writers for work in works], questioned)
        authors = np.repeat(range(len(writers)), [sum(map(len, works)) for works in writers])
        units = np.concatenate([_units(works) for works in writers])
        pieces = [len(work) for works in writers for work in works]
        work_of = np.repeat(range(len(pieces)), pieces)

        def ask(kept: Array, texts: list[Array]) -> Array:
            known = np.flatnonzero(kept)
            noise = noise_of_means(likeness[np.ix_(known, known)], authors[kept], work_of[kept])
            found = cosines_to_centres(likeness, known, authors[kept], size, np.concatenate(texts), noise)
            means = np.array([rows.mean(axis=0) for rows in np.split(found, np.cumsum(list(map(len, texts)))[:-1])])
            own = [tuple(known[authors[kept] == who].tolist()) for who in range(size)]
            return np.asarray(means + _corrections(group, means, [tuple(rows.tolist()) for rows in texts], own))

        def trials(folds: list[Array]) -> Trials:
            found, truth = [np.zeros((0, size))], []
            for out in filter(np.any, folds):
                works = sorted(set(zip(authors[out], units[out], strict=True)))
                works = works[:: -(-len(works) // _MOST_TRIALS_A_FOLD)]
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


def scorer_of(writers: Sequence[Sequence[Work]], language: str, form: Form) -> Scorer:
    """From the writers' own pieces, where no model has one."""
    return Scorer.of_texts([" ".join(piece) for works in writers for work in works for piece in work], language, form)


def _measured(scorer: Scorer, known: Sequence[Work], questioned: Sequence[Work]) -> tuple[Group, Array]:
    """All the pieces, and the likeness of each two, by the scorer's features and by the texts' own words."""
    pieces, vocabulary = [piece for work in (*known, *questioned) for piece in work], scorer.space.vocabulary
    group = Group(scorer, np.array([vocabulary.count(piece) for piece in pieces]))
    vectors = scorer.space.shrunk_vectors(group.counts)
    words = OwnWords(pieces, vocabulary, sum(map(len, known)))
    return group, (1 - _OWN_WORDS_SHARE) * (vectors @ vectors.T) + _OWN_WORDS_SHARE * words.products()


def _corrections(group: Group, cosines: Array, texts: Sequence[Rows], candidates: Sequence[Rows]) -> Array:
    """What the pair stage adds to the cosines, which by themselves favour a candidate who wrote on the text's subject.

    Its level counts for less than its differences between candidates, since the level shifts with the kind of text.
    """
    closest = np.argsort(-cosines, axis=1, kind="stable")[:, : min(_CLOSEST, np.isfinite(cosines[0]).sum())]
    pairs = [(text, candidates[at]) for text, row in zip(texts, closest, strict=True) for at in row]
    # Or progress would start again for each fold.
    with listening(None):
        scores = drawn_in(group.pair_scores(pairs)).reshape(closest.shape)
    level, differences = scores.mean(axis=1, keepdims=True), np.zeros_like(cosines)
    np.put_along_axis(differences, closest, scores - level, axis=1)
    return np.asarray(_PAIR_WEIGHT * (differences + _PAIR_LEVEL_SHARE * level))


def _units(works: Sequence[Work]) -> Array:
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
