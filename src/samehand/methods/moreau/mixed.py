"""The strategy that the authors submitted: robust with one known text, and otherwise fine-grained."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.problems import Problem
from samehand.methods.moreau.fine_grained import FittedFineGrained, Searching
from samehand.methods.moreau.robust import FittedRobust, fit_robust
from samehand.methods.moreau.space import Configuration
from samehand.scoring.training import Judgement, Training


@dataclass
class FittedMixed:
    strategy: FittedRobust | FittedFineGrained


@dataclass(eq=False, kw_only=True)
class Mixed(Searching[FittedMixed]):
    """Moreau et al. (2014): robust where the median problem has one known text, else fine-grained."""

    name = "mixed"
    fitted_type = FittedMixed

    def _fit(self, training: Training) -> FittedMixed:
        if np.median([len(problem.known) for problem in training.problems]) > 1:
            return FittedMixed(self._fit_fine_grained(training))
        robust, self.held_out_ = fit_robust(training, self.seed)
        return FittedMixed(robust)

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        return self.fitted_.strategy.judge(problems)

    def describe(self) -> list[str]:
        chosen = "robust" if isinstance(self.fitted_.strategy, FittedRobust) else "fine-grained"
        return [f"strategy: {chosen}", *self.fitted_.strategy.describe()]

    def configuration(self) -> Configuration:
        strategy = self.fitted_.strategy
        return strategy.exported() if isinstance(strategy, FittedFineGrained) else super().configuration()
