"""Turns a line-up's cosines into probabilities, for each candidate and for none of them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from samehand.core.arrays import Array, drawn_in
from samehand.jobs.attribute.closeness import Lineup

PRIOR_NONE = 0.25
# `python -m benchmarks.attribution --tune` writes it.
RULES_FILE = Path(__file__).with_name("odds.json")
# A line-up's own strangers raise that threshold, halfway once there are this many trials of them.
_STRANGERS_NAMED, _WORTH_IN_STRANGERS = 0.07, 30
# The tuning cases are too few to vouch for longer odds than about 100 to 1.
_LEFT_TO_THE_PRIOR, _MOST_LOG10_LR = 0.01, 2
# Stands in where few works can be held out. A guess.
_USUAL_SPREAD, _WORTH_IN_WORKS = 0.06, 4
# The probability beforehand that two candidates write alike. A guess, on the safe side.
_PRIOR_ALIKE = 0.2
# How far a work's score for its author is above that for another, in round figures from the tuning corpora: the mean
# and variance over pairs of writers, and the variance of one trial, tripled since trials share their works.
_USUAL_MARGIN, _MARGINS_VARY, _TRIALS_VARY = 3.5, 2.25, 6


@dataclass
class Rule:
    """For line-ups from one size up."""

    least_candidates: int
    named_from: float
    """The lowest probability that names an absent author no more often than _STRANGERS_NAMED in the tuning corpora."""
    presence: list[float]
    author: list[float]
    """The weights of `signs_of_presence`, and those of `signs_of_author`."""


@cache
def rules() -> list[Rule]:
    return [Rule(**rule) for rule in json.loads(RULES_FILE.read_text("utf-8"))]


def rule_for(candidates: int) -> Rule:
    return [rule for rule in rules() if rule.least_candidates <= candidates][-1]


@dataclass
class Scale:
    """What the candidates' own works say about the size of a cosine in this line-up."""

    spread: float
    """Of a work's cosines with those who did not write it."""
    usual: list[float]
    """The true author's score, the first's score and lead when the author is absent, the share with one work, and
    the mean of all scores, which is high for a kind of text whose writers all look alike to the model."""
    standing: Array
    """How far above the usual each candidate's own works score."""
    alike: Array
    """For each two candidates, the probability that only chance tells their works apart."""
    strangers: Array
    """The cosines of known works whose author was taken out."""

    @classmethod
    def of(cls, lineup: Lineup) -> Self:
        trials = lineup.present
        own = trials.authors[:, None] == np.arange(len(lineup.in_parts))
        variance = trials.cosines[~own].var() if len(own) else 0
        pooled = (len(own) * variance + _WORTH_IN_WORKS * _USUAL_SPREAD**2) / (len(own) + _WORTH_IN_WORKS)
        scale = cls(float(np.sqrt(pooled)), [], np.zeros(0), np.zeros(0), lineup.absent.cosines)
        scores = scale.scores(trials.cosines)
        seen = scores[own], *_first_and_lead(scale.scores(lineup.absent.cosines)), lineup.in_parts, scores
        scale.usual = [float(values.mean()) if len(values) else 0.0 for values in seen]
        scale.standing = (seen[0] - scale.usual[0]) @ own / (own.sum(axis=0) + _WORTH_IN_WORKS)
        scale.alike = _alike(own.T @ (seen[0][:, None] - scores), own.sum(axis=0))
        return scale

    def scores(self, cosines: Array) -> Array:
        """In spreads, with large ones drawn in, since the tails are heavy."""
        return drawn_in(cosines / self.spread)

    def signs_of_presence(self, cosines: Array) -> Array:
        constants = np.tile([*self.usual, np.log(cosines.shape[1]), 1], (len(cosines), 1))
        standing = self.standing[cosines.argmax(axis=1)]
        return np.column_stack([*_first_and_lead(self.scores(cosines)), cosines.max(axis=1), standing, constants])

    def signs_of_author(self, cosines: Array) -> Array:
        """Shape (texts, candidates, 2). A lead is worth less among candidates who have one work, and so one subject."""
        return np.asarray(self.scores(cosines)[..., None] * [1 - self.usual[3], self.usual[3]])

    def evened(self, shares: Array) -> Array:
        """The first two share equally, as far as they write alike."""
        rows, (second, first) = np.arange(len(shares)), np.argsort(shares, axis=1)[:, -2:].T
        moved, evened = self.alike[first, second] * (shares[rows, first] - shares[rows, second]) / 2, shares.copy()
        evened[rows, first] -= moved
        evened[rows, second] += moved
        return evened

    def probabilities(self, cosines: Array, prior_none: float = PRIOR_NONE, cap: float = np.inf) -> Array:
        """Shape (texts, candidates + 1), with none of them last. No likelihood is over 10**cap times another."""
        rule = rule_for(cosines.shape[1])
        there = np.isfinite(cosines)
        size = there.sum(axis=1, keepdims=True)
        logits = np.where(there, self.signs_of_author(np.where(there, cosines, 0)) @ rule.author, -np.inf)
        shares = self.evened(_normalised(np.exp(logits - logits.max(axis=1, keepdims=True))))
        ratios = np.exp(self.signs_of_presence(cosines) @ rule.presence)[:, None] * size * shares
        return from_ratios(ratios, prior_none, cap, there)

    def named_from(self, prior_none: float = PRIOR_NONE) -> float:
        """Higher where the candidates pass for each other, as colleagues on one subject do."""
        trials, size = self.strangers.shape
        least = rule_for(size).named_from
        if not trials or not prior_none:
            return least
        reached = np.quantile(self.probabilities(self.strangers)[:, :-1].max(axis=1), 1 - _STRANGERS_NAMED)
        return round(float(least + max(0, reached - least) * trials / (trials + _WORTH_IN_STRANGERS)), 2)


def from_ratios(ratios: Array, prior_none: float, cap: float, there: Array | None = None) -> Array:
    """Probabilities from each text's likelihood ratios. The candidates who are ``there`` share their prior equally."""
    there = np.ones(ratios.shape) if there is None else there
    likelihoods = np.column_stack([ratios, np.ones(len(ratios))])
    likelihoods = np.maximum(likelihoods, likelihoods.max(axis=1, keepdims=True) / 10**cap)
    prior = np.column_stack([_normalised(there) * (1 - prior_none), np.full(len(ratios), prior_none)])
    return np.asarray((1 - _LEFT_TO_THE_PRIOR) * _normalised(prior * likelihoods) + _LEFT_TO_THE_PRIOR * prior)


def ratios_of(probabilities: Array, most: float = _MOST_LOG10_LR) -> Array:
    """Each candidate's log10 ratio against none of them, from one text's probabilities at the usual prior."""
    *candidates, none = probabilities
    prior_odds = (1 - PRIOR_NONE) / len(candidates) / PRIOR_NONE
    return np.asarray(np.log10(np.array(candidates) / none / prior_odds).clip(-_MOST_LOG10_LR, most))


def by_bayes(log10_lrs: Array, prior_none: float) -> Array:
    """The probabilities that such ratios give, with none of them last."""
    return _normalised(np.append(10**log10_lrs * (1 - prior_none) / len(log10_lrs), prior_none)[None])


def named(probabilities: Array, least: float) -> Array:
    """Each row's named candidate, or -1. It goes by the whole percentage, which is what a reader sees."""
    own = probabilities[:, :-1]
    return np.where(own.max(axis=1).round(2) >= least, own.argmax(axis=1), -1)


def _alike(margins: Array, works: Array) -> Array:
    """Bayes's rule on two normal models of a pair's mean margin. ``margins`` sums each row's held-out ``works``."""
    trials = np.maximum(works[:, None] + works, 1e-6)
    # Scores add up to about 0, so in a small line-up one's gain is the other's loss.
    mean, by_chance = (margins + margins.T) / trials, _TRIALS_VARY * len(works) / (len(works) - 1) / trials
    if_apart = by_chance + _MARGINS_VARY
    for_alike = np.log(if_apart / by_chance) + (mean - _USUAL_MARGIN) ** 2 / if_apart - mean.clip(0) ** 2 / by_chance
    return np.asarray((1 + np.tanh((np.log(_PRIOR_ALIKE / (1 - _PRIOR_ALIKE)) + for_alike / 2) / 2)) / 2)


def _first_and_lead(scores: Array) -> tuple[Array, Array]:
    second, first = np.sort(scores, axis=1)[:, -2:].T
    return first, first - second


def _normalised(rows: Array) -> Array:
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))
