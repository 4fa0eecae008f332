"""Selects and normalises a group's features, and takes the difference between a problem's sides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Problem
from samehand.evaluation.groups import numbered_texts
from samehand.methods.differential.groups import SENTENCE_PERCENTILES, count_group, sentence_lengths

Difference = Literal["abs", "rel"]


@dataclass
class GroupFeatures:
    group: str
    language: str
    codes: Array
    cuts: Array

    def counts(self, text: str) -> Array:
        return count_group(self.group, text, self.language, self.cuts).of(self.codes)

    def differences(
        self, problems: Sequence[Problem], kind: Difference, counts: Callable[[str], Array] | None = None
    ) -> Array:
        """|f(u) - mean f(K)|, and for ``rel`` that over f(u). Shape (problems, features)."""
        counts = counts or self.counts
        rows = np.zeros((len(problems), len(self.codes)))
        for row, problem in zip(rows, problems, strict=True):
            found = np.array([counts(text) for text in problem.texts], float)
            totals = np.ones((len(found), 1)) if self.group == "WR" else found.sum(axis=1, keepdims=True)
            shares, split = ratio(found, totals), len(problem.questioned)
            questioned = shares[:split].mean(axis=0)
            row[:] = np.abs(questioned - shares[split:].mean(axis=0))
            if kind == "rel":
                # The paper divides by 0 where u lacks a feature. Here u is taken to have half an occurrence.
                row /= np.where(questioned > 0, questioned, 0.5 / max(1, totals[:split].sum()))
        return rows


class Selector:
    """Counts a group once in a set of problems, then selects features anew for any part of them."""

    def __init__(self, group: str, problems: Sequence[Problem], language: str, keep: int | None) -> None:
        self.group, self.problems, self.language, self.keep = group, problems, language, keep
        self.row_of = numbered_texts(problems)
        self.cuts: Array | None = None

    def select(self, training: Array, kinds: Sequence[Difference]) -> tuple[GroupFeatures, list[Array]]:
        """The features that the problems at ``training`` choose, and every problem's differences."""
        texts = {text for at in training for text in self.problems[at].texts}
        cuts = np.zeros(0)
        if self.group == "SG":
            lengths = np.concatenate([[], *(sentence_lengths(text, self.language) for text in texts)])
            cuts = np.percentile(lengths, SENTENCE_PERCENTILES, method="lower") if len(lengths) else cuts
        if self.cuts is None or not np.array_equal(cuts, self.cuts):
            self._count(cuts)
        totals = np.isin(range(len(self.row_of)), [self.row_of[text] for text in texts]) @ self.table
        candidates = np.flatnonzero(totals)
        if self.keep and len(candidates) > self.keep:
            candidates = np.flatnonzero(totals >= np.partition(totals[candidates], -self.keep)[-self.keep])
        columns = np.sort(candidates[np.argsort(-totals[candidates], kind="stable")[: self.keep]])
        columns = columns if len(columns) else np.zeros(1, int)
        features = GroupFeatures(self.group, self.language, self.codes[columns], cuts)
        counts = self.table[:, columns].toarray()
        return features, [features.differences(self.problems, kind, lambda t: counts[self.row_of[t]]) for kind in kinds]

    def _count(self, cuts: Array) -> None:
        from scipy.sparse import csc_array

        found = [count_group(self.group, text, self.language, cuts) for text in self.row_of]
        # Code 0 is always there, so that a group which never occurs still has one constant feature.
        self.codes, columns = np.unique(
            np.concatenate([np.zeros(1, np.uint64), *(c.codes for c in found)]), return_inverse=True
        )
        rows = np.repeat(np.arange(len(found)), [len(c.codes) for c in found])
        values = np.concatenate([c.counts for c in found]).astype(float)
        self.table = csc_array((values, (rows, columns[1:])), shape=(len(found), len(self.codes)))
        self.cuts = cuts
