"""Consistency, distinctiveness, confidence and distance: sections 3.2 and 3.3 of the paper."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.methods.moreau.space import SPACE, VALUES, Configuration
from samehand.methods.moreau.statistics import ProblemStatistics, ReferenceStatistics

# The genes that decide which observations of a type come first.
RANKING_GENES = (
    *("least count in a text", "least share of reference texts", "least share of known texts"),
    *("consistency", "distinctiveness", "confidence"),
)
# A few known texts can agree by chance, so their deviation is at least this share of the reference's.
_DEVIATION_FLOOR = 0.25


class Ranked(NamedTuple):
    """Each problem's best observations, best first. Places that it cannot fill have confidence 0."""

    consistency: Array
    distinctiveness: Array
    confidence: Array
    questioned: Array
    mean: Array
    deviation: Array
    reference_mean: Array
    reference_deviation: Array


def consistency(measure: str, known: ProblemStatistics) -> Array:
    """From 0 to 1, and 0 where there is one known text."""
    if measure == "deviation":
        return np.asarray(ratio(known.mean, known.mean + known.deviation) * known.several)
    return np.asarray((known.least_over_most if measure == "range" else known.quartile_ratio) * known.several)


def known_deviation(known: ProblemStatistics, reference: ReferenceStatistics) -> Array:
    floor = np.where(known.several, np.float32(_DEVIATION_FLOOR), np.float32(1)) * reference.deviation
    return np.asarray(np.maximum(known.deviation, floor + 1e-9))


def distinctiveness(measure: str, known: ProblemStatistics, reference: ReferenceStatistics) -> Array:
    """For normal distributions, Bhattacharyya's D = (m1 - m2)^2 / 4v + ln(v / (2 s1 s2)) / 2, v = s1^2 + s2^2."""
    if measure == "difference of means":
        return np.asarray(np.abs(known.mean - reference.mean))
    if measure == "difference of medians":
        return np.asarray(np.abs(known.median - reference.median))
    ours, theirs = known_deviation(known, reference), reference.deviation + 1e-9
    variance = ours**2 + theirs**2
    distance = np.maximum(
        (known.mean - reference.mean) ** 2 / (4 * variance) + _rounded(np.log, variance / (2 * ours * theirs)) / 2, 0
    )
    if measure == "Bhattacharyya distance":
        return np.asarray(distance)
    apart = -_rounded(np.expm1, -distance)
    return np.asarray(apart if measure == "Bhattacharyya coefficient" else np.sqrt(apart))


def confidence(measure: str, steady: Array, distinct: Array, weight: float) -> Array:
    match measure:
        case "product":
            return np.asarray(steady * distinct)
        case "mean":
            return np.asarray((steady + ratio(distinct, distinct.max(axis=1, keepdims=True))) / 2)
        case "geometric mean":
            return np.asarray(np.sqrt(steady * distinct))
        case "weighted product":
            return np.asarray(_rounded(np.power, steady, weight) * _rounded(np.power, distinct, 1 - weight))
        case "ranks":
            return np.asarray((_ranks(steady) + _ranks(distinct)) / 2)
    return distinct


def similarity(measure: str, best: Ranked, weights: Array, *, relative: bool) -> Array:
    """The paper's "distance", higher for texts that are alike.

    ``relative`` measures frequencies in the reference's deviations: from its mean for the cosine, and from 0
    for Jaccard. The likelihood then becomes its share of the sum with the reference's own.
    """
    ours, theirs = best.questioned, best.mean
    if measure == "normal likelihood":
        likelihood = _bell(ours - theirs, best.deviation)
        if relative:
            narrowness = ratio(best.deviation, best.reference_deviation)
            other = _bell(ours - best.reference_mean, best.reference_deviation) * narrowness
            likelihood = ratio(likelihood, likelihood + other)
        return ratio((weights * likelihood).sum(axis=1), weights.sum(axis=1))
    if relative:
        origin = best.reference_mean if measure == "cosine" else 0
        ours, theirs = (ratio(side - origin, best.reference_deviation) for side in (ours, theirs))
    if measure == "Jaccard":
        return ratio(*((weights * extreme(ours, theirs)).sum(axis=1) for extreme in (np.minimum, np.maximum)))
    lengths = (weights * ours**2).sum(axis=1) * (weights * theirs**2).sum(axis=1, dtype=float)
    return ratio((weights * ours * theirs).sum(axis=1), np.sqrt(lengths))


def _bell(gap: Array, deviation: Array) -> Array:
    return _rounded(np.exp, -(np.minimum(np.abs(ratio(gap, deviation)), 10) ** 2) / 2)


def _rounded(function: np.ufunc, values: Array, *more: float) -> Array:
    """Worked in double precision. In single, the last bit depends on the processor, and a search magnifies it."""
    return np.asarray(function(values, *more, dtype=float), values.dtype)


def rank(genes: Configuration, known: ProblemStatistics, reference: ReferenceStatistics) -> Ranked:
    """The most observations that any configuration keeps, so that one ranking serves them all."""
    if not len(reference.mean):
        return Ranked(*np.zeros((len(Ranked._fields), len(known.several), 1), np.float32))
    passing = known.share >= genes["least share of known texts"]
    distinct = distinctiveness(genes["distinctiveness"], known, reference) * passing
    steady = consistency(genes["consistency"], known) * passing
    sure = distinct
    if known.several.any():
        combined = confidence(genes["confidence"], steady, distinct, genes["consistency weight"])
        sure = np.where(known.several, combined, distinct)
    sure = (sure + np.float32(1e-12)) * passing
    usual = (np.broadcast_to(values, sure.shape) for values in (reference.mean, reference.deviation))
    everything = Ranked(steady, distinct, sure, known.questioned, known.mean, known_deviation(known, reference), *usual)
    return _best(everything, max(SPACE["observations kept"]))


def features(genes: Configuration, rankings: Sequence[Ranked]) -> Array:
    """The regressor's inputs, shape (problems, features)."""
    kept = genes["observations kept"]
    chosen = [Ranked(*(values[:, :kept] for values in ranked)) for ranked in rankings]
    if genes["layout"] == "global" and len(chosen) > 1:
        chosen = [_best(Ranked(*map(np.hstack, zip(*chosen, strict=True))), kept)]
    columns = []
    for best in chosen:
        filled = (best.confidence > 0).astype(np.float32)
        for value in VALUES[:-1]:
            if genes[f"use {value}"]:
                columns.append(ratio((getattr(best, value) * filled).sum(axis=1), filled.sum(axis=1)))
        if genes["use distance"]:
            weighting = genes["distance weighting"]
            scaled = ratio(best.confidence, best.confidence[:, :1])
            weights = filled if weighting == "none" else scaled if weighting == "confidence" else np.sqrt(scaled)
            relative = genes["frequencies compared"] != "as they are"
            columns.append(similarity(genes["distance"], best, weights, relative=relative))
    return np.array(columns, float).T


def _best(ranked: Ranked, count: int) -> Ranked:
    # Each key is a confidence's bits and then its column, so a plain sort is quick and breaks ties one way.
    rows, width = ranked.confidence.shape
    keys = ranked.confidence.astype(np.float32).view(np.int32).astype(np.int64) << 32 | np.arange(width)
    places = (np.sort(keys, axis=1)[:, : -count - 1 : -1] & 0xFFFFFFFF) + np.arange(rows)[:, None] * width
    return Ranked(*(values.take(places) for values in ranked))


def _ranks(values: Array) -> Array:
    """The share of each row that is at most as large."""
    order = np.argsort(values, axis=1)
    ordered = np.take_along_axis(values, order, axis=1)
    width = values.shape[1]
    last_of_tie = np.where(
        np.diff(ordered, axis=1, append=np.inf) > 0, np.arange(1, width + 1, dtype=np.float32), width
    )
    ranks = np.empty(values.shape, np.float32)
    np.put_along_axis(ranks, order, np.minimum.accumulate(last_of_tie[:, ::-1], axis=1)[:, ::-1] / width, axis=1)
    return ranks
