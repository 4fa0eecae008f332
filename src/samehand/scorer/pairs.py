"""The pair stage: one small network gives a term for each feature that either side uses, and the terms add up."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from samehand.core.arrays import Array
from samehand.scorer.background import Background, Sides
from samehand.scorer.features import view_totals
from samehand.scorer.vectors import Located, VectorStage
from samehand.text.views import Vocabulary

NETWORK_FILE = Path(__file__).parent / "network.npz"
# Traits, and the numbers that each feature learns, are stored as whole steps of these sizes.
TRAIT_STEP, OWN_STEP = 1 / 8, 1 / 32
# With this added, the root of a small Poisson count is near the root of its mean.
_ROOT_SHIFT = 0.15
# The mean of log(1 + chi-square / 2) when uses fall on the two sides by chance.
_UNEVEN_BY_CHANCE = 0.36


class Evidence(NamedTuple):
    """What one case shows of the features that either side uses. It is the same whichever side comes first."""

    features: Array
    inputs: Array
    """For the network, shape (features, inputs)."""
    factors: Array
    """What the network's outputs multiply: two kinds of agreement, the sides' unevenness, and a constant."""
    lengths: Array


@dataclass
class Network:
    """Shared by all features, in every language. A layer's last row is its bias, where it has one."""

    traits: Array
    about: Array
    own: Array
    lengths: Array
    inputs: Array
    hidden: Array
    outputs: Array

    @classmethod
    def shared(cls) -> Self:
        """As the English model learned it."""
        with np.load(NETWORK_FILE) as layers:
            return cls(**layers)


@dataclass
class PairStage:
    network: Network
    traits: Array
    """Shape (traits, features), in whole steps."""
    own: Array
    """Each feature's two learned numbers, shape (2, features), in whole steps."""

    @classmethod
    def untaught(cls, traits: Array) -> Self:
        """The shared network, which judges features by their traits alone until they have numbers of their own."""
        return cls(Network.shared(), traits, np.zeros((2, traits.shape[1]), np.int8))

    @cached_property
    def _about(self) -> Array:
        """What each feature brings to the network's first layer, whatever the case."""
        network = self.network
        traits, own = (part.T * np.float32(step) for part, step in ((self.traits, TRAIT_STEP), (self.own, OWN_STEP)))
        return np.asarray(_through(network.traits, traits).clip(0) @ network.about + own @ network.own)

    def terms(self, found: Evidence) -> Array:
        """One for each of the evidence's features. Their sum is the score."""
        network, first = self.network, self._about.take(found.features, axis=0)
        first += found.inputs @ network.inputs
        first += _through(network.lengths, found.lengths)
        outputs = _rectified_through(network.outputs, _rectified_through(network.hidden, first.T))
        return np.asarray(np.einsum("ji,ij->i", outputs, found.factors))


def _rectified_through(layer: Array, columns: Array) -> Array:
    """With a column for each feature, and in place, which is much quicker for so narrow a layer."""
    found: Array = layer[:-1].T @ np.maximum(columns, 0, out=columns)
    found += layer[-1:].T
    return found


def _through(layer: Array, inputs: Array) -> Array:
    return np.asarray(inputs @ layer[:-1] + layer[-1])


def expected_counts(sides: Sides, vocabulary: Vocabulary) -> Array:
    return np.asarray(sides.rates * view_totals(sides.counts, vocabulary) + np.float32(1e-4))


def readings(sides: Sides, stage: VectorStage, located: Located) -> Array:
    """What the pair stage reads of each side, shape (sides, 4, features).

    They are the counts, those expected, and the vector in two parts: what shrinking leaves, and what it takes.
    """
    taken, scale = stage.taken(located), (np.sqrt(stage.vocabulary.size) / located.norms[:, None]).astype(np.float32)
    read = np.empty((len(taken), 4, stage.vocabulary.size), np.float32)
    read[:, 0], read[:, 1] = sides.counts, expected_counts(sides, stage.vocabulary)
    np.multiply(located.vectors - taken, scale, out=read[:, 2])
    np.multiply(taken, scale, out=read[:, 3])
    return read


def evidence(one_side: Array, other_side: Array) -> Evidence:
    """From the two sides' readings."""
    features = np.flatnonzero(one_side[0] + other_side[0] > 0)
    first, usual_first, left_first, taken_first = one_side.take(features, axis=1)
    second, usual_second, left_second, taken_second = other_side.take(features, axis=1)
    sizes = np.array([first.sum(), second.sum()]) + 1
    share, both = sizes[0] / sizes.sum(), first + second
    one, other = _surprise(first, usual_first), _surprise(second, usual_second)
    uneven = np.log1p((first - both * share) ** 2 / (2 * share * (1 - share) * both)) - _UNEVEN_BY_CHANCE
    agreement, product = np.tanh(one) * np.tanh(other), 4 * np.tanh(left_first * left_second / 4)
    inputs = [
        one + other,
        np.abs(one - other),
        (one - other) * (2 * share - 1),
        2 * agreement,
        np.log(usual_first * usual_second) / 6,
        np.log(both) / 2,
        2 * uneven,
        first * second > 0,
        (left_first + left_second) / 3,
        product / 2,
        taken_first + taken_second,
        np.abs(taken_first - taken_second),
    ]
    factors = np.array([4 * agreement, product / 2, uneven * (both > 1), np.full_like(both, 0.2)])
    lengths = np.sort(np.log(sizes / 15_000).clip(-3.5, 4.5) / 2)
    return Evidence(features, np.array(inputs, np.float32).T, factors.T / (both.size + 1) ** 0.5, lengths)


def _surprise(counts: Array, expected: Array) -> Array:
    gap = np.sqrt(counts + _ROOT_SHIFT) - np.sqrt(expected + _ROOT_SHIFT)
    return np.asarray(gap / np.sqrt(1 + np.abs(gap) / 2))


def traits_of(background: Background, sample: Sides, makeup: Array) -> Array:
    """Each feature's frequency, dispersion, burstiness, spread between genres, makeup and view, in whole steps."""
    vocabulary, counts = background.vocabulary, sample.counts
    usual = expected_counts(sample, vocabulary)
    rates, uses = background.rates, counts.sum(axis=0)
    # Taken as if the sample had a few more texts in which the feature fell by chance.
    dispersion = (((counts - usual) ** 2 / (1 + usual / 4)).sum(axis=0) + 3) / ((usual / (1 + usual / 4)).sum(0) + 3)
    burstiness = (-np.expm1(-usual).sum(axis=0) + 3) / ((counts > 0).sum(axis=0) + 3) * (uses + 3) / (usual.sum(0) + 3)
    measured = np.column_stack([np.log(rates.mean(axis=0)), np.log(dispersion), np.log(burstiness)])
    standard = (measured - measured.mean(axis=0)) / (measured.std(axis=0) + 1e-6) if len(measured) else measured
    views = np.repeat(np.eye(len(vocabulary.codes)), list(map(len, vocabulary.codes)), axis=0)
    traits = np.column_stack([standard.clip(-4, 4), np.log(rates).std(axis=0), 2 * makeup, views])
    return np.rint(traits.T / TRAIT_STEP).astype(np.int8)
