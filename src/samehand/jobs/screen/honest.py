"""How honest texts score in a class, learned from texts of which some may not be honest."""

from math import erf

import numpy as np

from samehand.core.arrays import Array, drawn_in

# Chosen on classes of 8 to 100 from the writers that `python -m benchmarks.screening tuning` draws from.
_BEND = 4.5
_USUAL_SPREAD, _SPREAD_DOUBT = 1.2, 0.08
# Texts that are checked against each other are of several tasks, and a swapped one drags its author's others down.
_SPREAD_TOGETHER = 1.45
_WIDER, _USUAL_CASES = 1.05, 30
# Earlier texts are judged on one known text fewer, so they score this much lower. The model counts as so many of them.
_EARLIER_LOWER, _MODELS_WORTH = 0.25, 10
_MEAN_DOUBT_WITHOUT_EARLIER, _LEAST_MEAN_DOUBT = 1.0, 0.4
_LENGTH_POWER = 0.13
_SWAPPED = {0.03: 0.2, 0.1: 0.4, 0.2: 0.35, 0.4: 0.05}

_STEPS = np.linspace(-9, 9, 1801)
_NORMAL_BELOW = np.array([(1 + erf(step / 2**0.5)) / 2 for step in _STEPS])


def _evened(scores: Array) -> Array:
    """One writer's scores spread out as they rise. This makes them about normal, with one spread."""
    return drawn_in(scores, _BEND)


def _density(values: Array, mean: Array | float, spread: Array | float) -> Array:
    return np.asarray(np.exp(-0.5 * ((values - mean) / spread) ** 2) / spread + 1e-12)


def _likely_spread(earlier: Array, usual: float) -> float:
    """Earlier work shows how much these writers vary, whatever was swapped this time."""
    squares = len(earlier) * _evened(earlier).var() if len(earlier) else 0
    return float(np.sqrt((_WIDER**2 * squares + _USUAL_CASES * usual**2) / (len(earlier) + _USUAL_CASES)))


def _likely_mean(expected: float, earlier: Array) -> tuple[float, float]:
    """The honest mean that the model and the earlier work suggest, and how far off that may be."""
    models_share = _MODELS_WORTH / (_MODELS_WORTH + len(earlier))
    mean = models_share * expected + (1 - models_share) * (earlier.mean() + _EARLIER_LOWER if len(earlier) else 0)
    variance = models_share * _MEAN_DOUBT_WITHOUT_EARLIER**2 + (1 - models_share) * _LEAST_MEAN_DOUBT**2
    return float(mean), float(np.sqrt(variance))


class HonestScores:
    """A mixture: each text scores as its writer's do, or as the texts set against a classmate do.

    The honest mean and spread, and the share swapped, are averaged over a grid by their posterior. Each text is
    judged by the others alone. ``expected`` is the mean that the model's validation suggests, which a small class
    leans on. ``words`` are questioned and known, shape (texts, 2). ``earlier`` are the scores of earlier work.
    ``together`` says that the texts are each other's known writing.
    """

    def __init__(
        self,
        own: Array,
        others: Array,
        words: Array,
        trusted: Array,
        expected: float,
        earlier: Array,
        together: bool = False,
    ) -> None:
        grid = np.meshgrid(np.arange(0.2, 7, 0.15), np.linspace(-2.5, 2.5, 9), np.arange(len(_SWAPPED)))
        mean, step, share = (axis.ravel() for axis in grid)
        swapped, chances = np.array(list(_SWAPPED.items()))[share.astype(int)].T
        lengths = np.log(words).sum(axis=1)
        self._own, self._others = _evened(own), (float(_evened(others).mean()), float(_evened(others).std()) + 1e-6)
        self._means = _evened(mean * np.exp(_LENGTH_POWER * (lengths - np.median(lengths)))[:, None])
        spread = _likely_spread(earlier, _SPREAD_TOGETHER if together else _USUAL_SPREAD)
        self._spreads = spread * np.exp(_SPREAD_DOUBT * step)
        swapped = swapped * ~trusted[:, None]
        fits = np.log(
            (1 - swapped) * _density(self._own[:, None], self._means, self._spreads)
            + swapped * _density(self._own[:, None], *self._others)
        )
        likely, doubt = _likely_mean(expected, earlier)
        prior = np.log(chances) - 0.5 * step**2 - 0.5 * ((mean - likely) / doubt) ** 2
        posterior = prior + fits.sum(axis=0) - fits
        weights = np.exp(posterior - posterior.max(axis=1, keepdims=True))
        self._weights = weights / weights.sum(axis=1, keepdims=True)

    def error_rates(self) -> Array:
        """For each text, the share of honest ones of its lengths that would score as low or lower."""
        below = np.interp((self._own[:, None] - self._means) / self._spreads, _STEPS, _NORMAL_BELOW)
        return np.asarray((self._weights * below).sum(axis=1))

    def log10_lrs(self, scores: Array) -> Array:
        """For a score of each text, unbounded. Both sides get one spread, so that the ratio rises with the score."""
        mean, (other, other_spread) = (self._weights * self._means).sum(axis=1), self._others
        variance = (self._weights * (self._spreads**2 + (self._means - mean[:, None]) ** 2)).sum(axis=1)
        slope = 2 * np.maximum(mean - other, 0) / (variance + other_spread**2)
        return np.asarray(slope * (_evened(scores) - (mean + other) / 2) / np.log(10))
