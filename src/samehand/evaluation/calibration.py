"""From raw scores to bounded likelihood ratios."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.evaluation.logistic import balanced, fit_logistic

_LN10 = np.log(10)
_THRESHOLDS = np.arange(1, 601) / 100
# With a ceiling, even small ratios are shrunk this much. Chosen so that no left-out English genre costs
# more than answering 1, on cases drawn with another seed than the benchmark's.
_TEMPER = 0.85


class Context(NamedTuple):
    """What a calibration may know of each case besides its score."""

    words: Array
    """Questioned and known, shape (cases, 2)."""
    signs: dict[str, Array]
    """What the method saw, by name."""

    @classmethod
    def of_lengths(cls, words: Array) -> Self:
        return cls(words, {})

    def sign(self, name: str) -> Array:
        return self.signs.get(name, np.zeros(len(self.words)))

    def columns(self, signs: Sequence[str]) -> Array:
        """Both lengths, their harmonic mean (which sets the sampling noise), and these signs."""
        words = np.maximum(self.words, 1.0, dtype=float)
        return np.column_stack([np.log(words), np.log(2 / (1 / words).sum(axis=1)), *map(self.sign, signs)])

    def at(self, positions: Array) -> "Context":
        return Context(self.words[positions], {name: sign[positions] for name, sign in self.signs.items()})


@dataclass
class Calibration:
    """ln LR = slope * score + intercept, where both are linear in the context.

    The context is clipped to the range seen in validation. ``lowest`` and ``highest`` are the widest log10 bounds.
    """

    slopes: Array
    intercepts: Array
    least: Array
    most: Array
    lowest: float = 0.0
    highest: float = 0.0
    ceiling: float | None = None
    """A log10 ratio to approach smoothly, where a whole kind of text may be off in one direction."""
    signs: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        sizes, count = [part.shape for part in (self.slopes, self.intercepts, self.least, self.most)], len(self.signs)
        if sizes != [(count + 4,)] * 2 + [(count + 3,)] * 2 or not -12 <= self.lowest <= 0 <= self.highest <= 12:
            raise ValueError("the calibration is malformed")

    @classmethod
    def fit(
        cls,
        scores: Array,
        context: Context,
        truth: Array,
        *,
        use_context: bool,
        weights: Array | None = None,
        signs: Sequence[str] = (),
    ) -> Self:
        """Logistic regression on held-out scores, without bounds yet."""
        columns, count = context.columns(signs), len(signs) + 4
        least, most = np.quantile(columns, [0.002, 0.998], axis=0)
        inputs = np.column_stack([scores, columns.clip(least, most)])
        mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
        scale = ratio(np.append(1, [use_context] * (count - 1)), np.where(spread > 1e-9, spread, 0))
        score, *terms = ((inputs - mean) * scale).T
        basis = np.column_stack([np.ones(len(scores)), *terms])
        # The context may move the intercept fairly freely, and the slope only on much evidence.
        penalty = np.diag([1e-3, *[5] * len(terms), 0.25, *[50] * len(terms)])
        design = np.hstack([basis, basis * score[:, None]])
        rising = np.arange(2 * count) == count
        fitted = fit_logistic(design, truth, penalty, non_negative=rising, case_weights=weights)
        # Undo the standardising, so that the stored numbers apply to plain inputs.
        plain = np.diag([1, *scale[1:]])
        plain[0, 1:] = -(mean * scale)[1:]
        slopes = plain @ fitted[count:] * scale[0]
        return cls(slopes, plain @ fitted[:count] - slopes * mean[0], least, most, signs=list(signs))

    def _log_lr(self, scores: Array, context: Context) -> Array:
        basis = np.column_stack([np.ones(len(scores)), context.columns(self.signs).clip(self.least, self.most)])
        return np.asarray(np.maximum(basis @ self.slopes, 0) * scores + basis @ self.intercepts)

    def unbounded(self, scores: Array, context: Context) -> Array:
        log10_lrs = self._log_lr(scores, context) / _LN10
        if self.ceiling:
            log10_lrs = self.ceiling * np.tanh(_TEMPER * log10_lrs / self.ceiling)
        return np.asarray(log10_lrs)

    def discount(self, context: Context) -> Array:
        """Nothing vouches for texts shorter than those validated, so their evidence shrinks in proportion."""
        return np.asarray(np.exp(np.minimum(context.columns(())[:, :2] - self.least[:2], 0).min(axis=1)))

    def adjusted(self, scores: Array, context: Context, truth: Array, authors: int, signs: Sequence[str] = ()) -> Self:
        """Rescaled, shifted and given these signs to fit new cases, the more so the more authors they come from."""
        added = context.columns(signs)[:, 3:]
        mean, spread = added.mean(axis=0), added.std(axis=0)
        inputs = np.column_stack([np.ones(len(scores)), self._log_lr(scores, context), ratio(added - mean, spread)])
        # Cases cut from one author's texts are worth about four independent ones. A guess.
        weights = balanced(truth) * min(1, 4 * authors / len(truth))
        rising, penalty = np.arange(inputs.shape[1]) == 1, np.diag([0.5, 4.0, *[2.0] * len(signs)])
        fitted = fit_logistic(inputs, truth, penalty, centre=rising * 1.0, non_negative=rising, case_weights=weights)
        scale, effects = fitted[1], ratio(fitted[2:], spread)
        intercepts = np.append(self.intercepts * scale, effects)
        intercepts[0] += fitted[0] - effects @ mean
        return replace(
            self,
            slopes=np.append(self.slopes * scale, np.zeros(len(signs))),
            intercepts=intercepts,
            least=np.append(self.least, added.min(axis=0)),
            most=np.append(self.most, added.max(axis=0)),
            signs=[*self.signs, *signs],
        )

    def at_prior(self, prior: float) -> Self:
        """Giving odds in place of ratios."""
        shift = np.log(prior / (1 - prior)) * (np.arange(len(self.intercepts)) == 0)
        return replace(self, intercepts=self.intercepts + shift)

    def most_of(self, sign: str) -> float:
        """The highest value of a sign that validation covered."""
        return float(self.most[3 + self.signs.index(sign)]) if sign in self.signs else np.inf


def elub(log10_lrs: Array, truth: Array, authors: int) -> float:
    """The empirical upper bound, in log10. Vergeer, van Es, de Jongh, Alberink and Stoel (2016).

    A ratio t is supported while deciding "same" above every threshold up to t costs less than ignoring
    the evidence: P(LR <= t | same) + t * P(LR > t | different) < 1. One misleading case is added among as
    many as there are independent authors, since any number of cases can be cut from a few people.
    """
    same, different = np.sort(log10_lrs[truth]), np.sort(log10_lrs[~truth])
    misses = np.searchsorted(same, _THRESHOLDS, side="right") / len(same)
    false_alarms = 1 - np.searchsorted(different, _THRESHOLDS, side="right") / len(different)
    count = min(authors, len(different))
    useful = misses + 10**_THRESHOLDS * (false_alarms * count + 1) / (count + 1) < 1
    return float(np.append(0, _THRESHOLDS)[np.cumprod(useful).sum()])
