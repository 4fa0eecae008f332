"""What a calibration knows of kinds: which one a case is, and whether its sides are of two."""

from dataclasses import dataclass, field

import numpy as np

from samehand.core.arrays import Array, sigmoid
from samehand.evaluation.calibration import Calibration, Context

# The signs that a method with kinds gives, besides those that only its calibrations name.
LIKENESS, GAP, FAMILIAR, MISFIT = "likeness within the kind", "gap", "familiar", "misfit"
NOVELTY = ("least novelty", "most novelty")
# On set topics the first is much the better, so a labelled reference may weigh these two anew.
ADJUSTABLE = ("likeness against the cohort", "likeness within the kind, against the cohort")
TWO_KINDS = "two kinds of text"
_LN10 = np.log(10)


def share_of(kind: str) -> str:
    return f"share of {kind}"


@dataclass
class AcrossKinds:
    """One writer's texts of two kinds differ as much as two writers' texts of one, so each gets its own ratio.

    With p the chance of two kinds if the writers differ, LR = (1 - p) LR within a kind + p LR across kinds.
    """

    gate: Calibration
    """From the gap to the ratio for two kinds against one."""
    calibration: Calibration
    prior: float
    unseen_in: dict[str, float] = field(default_factory=dict)
    """Kinds in which a change of task can be a change of kind that the gate misses, with a factor on the odds."""

    def log_odds(self, context: Context) -> Array:
        """Of two kinds against one, as far as the texts show."""
        return np.asarray(
            self.gate.unbounded(context.sign(GAP), context) * _LN10 + np.log(self.prior / (1 - self.prior))
        )

    def mixed(self, log10_lrs: Array, context: Context) -> Array:
        across = self.calibration.log10_lr(context.sign(LIKENESS), context)
        # Nothing vouches for kinds further apart than those validated.
        across = across * np.clip(3 - 2 * context.sign(GAP) / max(self.calibration.most_of(GAP), 1e-9), 0, 1)
        unseen = sum(context.sign(share_of(kind)) * np.log(factor) for kind, factor in self.unseen_in.items())
        chance = sigmoid(self.log_odds(context) + unseen)
        return np.asarray(np.log10((1 - chance) * 10 ** log10_lrs.clip(-4, 4) + chance * 10**across))
