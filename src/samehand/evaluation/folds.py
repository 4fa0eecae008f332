"""Cross-validation folds with no text or author on both sides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.core.notices import Notice
from samehand.core.problems import Problem
from samehand.evaluation.groups import author_groups
from samehand.text.language import language_of

DEFAULT_FOLDS = 5
# A fold gives up tested problems until it can train on this share of each class. A guess: with less,
# its scores say little about the model that is trained on everything.
_LEAST_TRAINING_SHARE = 0.25

Split = tuple[Array, Array]


@dataclass
class Folds:
    splits: list[Split]
    """For each fold, the positions to train on and the positions to test."""
    notices: list[Notice] = field(default_factory=list)


@dataclass(frozen=True)
class AuthorFolds:
    """A scikit-learn splitter over a list of problems that keeps each author on one side.

    Parameters
    ----------
    n_splits : int, default 5
        The folds wanted. There are fewer where the problems share too many authors.
    seed : int, default 0
        Fixes how authors are dealt to folds.

    Examples
    --------
    >>> folds = samehand.AuthorFolds(n_splits=3)  # for cross_val_score(..., cv=folds)
    >>> folds.get_n_splits()
    3
    """

    n_splits: int = DEFAULT_FOLDS
    seed: int = 0

    def split(self, problems: Sequence[Problem], y: object = None, groups: object = None) -> Iterator[Split]:
        labelled = with_truth(problems, y)
        pairs = author_groups(labelled, language_of(labelled)).of_problem
        yield from deal_folds(pairs, truth_of(labelled), self.n_splits, self.seed).splits

    def get_n_splits(self, problems: Sequence[Problem] = (), y: object = None, groups: object = None) -> int:
        return sum(1 for _ in self.split(problems, y)) if len(problems) else self.n_splits


def with_truth(problems: Sequence[Problem], y: object = None) -> list[Problem]:
    """The problems with ``y`` as their truth, or else with their own, which each must have."""
    if y is not None:
        return [replace(p, same=bool(same)) for p, same in zip(problems, np.asarray(y), strict=True)]
    if missing := [problem.id for problem in problems if problem.same is None]:
        raise InputError(f"problem {missing[0]!r} has no known answer. Add it to the truth file.")
    return list(problems)


def truth_of(problems: Sequence[Problem]) -> Array:
    return np.array([problem.same for problem in problems], bool)


def deal_folds(pairs: Array, truth: Array, count: int = DEFAULT_FOLDS, seed: int = 0) -> Folds:
    """Split the author groups in ``pairs``, and drop the problems that straddle a split.

    A problem is tested in the fold of its known author, and that fold trains on nothing by either of
    its authors. Where that would starve training, the problem is not tested at all.
    """
    if count < 2:
        raise InputError(f"--folds must be at least 2, not {count}.")
    rng = np.random.default_rng(seed)
    homes = _homes(pairs, truth, count, rng)
    candidates = (_split(pairs, truth, homes == fold) for fold in np.unique(homes[pairs[:, 1]]))
    splits = [split for split in candidates if len(split[1])]
    tested = truth[np.concatenate([test for _, test in splits])] if splits else truth[:0]
    if tested.all() or not tested.any():
        return _plain_folds(truth, count, rng)
    notices = []
    if len(tested) < len(truth) or len(splits) < count:
        message = (
            f"These problems share so many texts and authors that keeping authors apart leaves "
            f"{len(splits)} folds, which test {len(tested)} of the {len(truth)} problems."
        )
        notices.append(Notice("few_groups", message))
    return Folds(splits, notices)


def leave_one_out(count: int) -> Folds:
    return Folds([(np.delete(np.arange(count), at), np.array([at])) for at in range(count)])


def _homes(pairs: Array, truth: Array, count: int, rng: "np.random.Generator") -> Array:
    """A fold for each group. Groups that meet in problems stay together where there is room."""
    size = int(pairs.max()) + 1
    load = np.zeros((size, 2))
    np.add.at(load, (pairs[:, 1], truth.astype(int)), 1)
    neighbours: list[list[int]] = [[] for _ in range(size)]
    for first, second in rng.permutation(pairs).tolist():
        neighbours[first].append(second)
        neighbours[second].append(first)
    clusters, unplaced = [], np.ones(size, bool)
    for start in rng.permutation(size):
        cluster, queue, weight = [], [start], 0.0
        while queue and weight < len(pairs) / count:
            if unplaced[group := queue.pop(0)]:
                unplaced[group] = False
                cluster.append(group)
                queue += neighbours[group]
                weight += load[group].sum()
        if cluster:
            clusters.append(cluster)
    homes, filled = np.zeros(size, int), np.zeros((min(count, size), 2))
    for cluster in sorted(clusters, key=lambda groups: -load[groups].sum()):
        homes[cluster] = fold = (filled @ load[cluster].sum(axis=0)).argmin()
        filled[fold] += load[cluster].sum(axis=0)
    return homes


def _split(pairs: Array, truth: Array, at_home: Array) -> Split:
    test = at_home[pairs[:, 1]]
    while test.any():
        train = np.asarray(~np.isin(pairs, pairs[test]).any(axis=1))
        if min(train[truth].mean(), train[~truth].mean()) >= _LEAST_TRAINING_SHARE:
            return np.flatnonzero(train), np.flatnonzero(test)
        guests = np.unique(pairs[test & ~at_home[pairs[:, 0]], 0])
        if not len(guests):
            break
        test &= pairs[:, 0] != guests[np.bincount(pairs.ravel())[guests].argmax()]
    return np.zeros(0, int), np.zeros(0, int)


def _plain_folds(truth: Array, count: int, rng: "np.random.Generator") -> Folds:
    if min(truth.sum(), (~truth).sum()) < 2:
        raise InputError("has too few problems. At least two same-author and two different-author are needed.")
    order = np.lexsort((rng.random(len(truth)), truth))
    tests = [np.sort(order[fold::count]) for fold in range(min(count, len(truth)))]
    message = (
        "There are too few independent authors to keep them apart, so these folds share authors and "
        "their figures are optimistic."
    )
    splits = [(np.setdiff1d(order, test), test) for test in tests]
    return Folds(splits, [Notice("authors_not_separated", message)])
