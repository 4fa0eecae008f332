"""Cases with their held-out scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Array
from samehand.evaluation.calibration import Context
from samehand.evaluation.logistic import balanced
from samehand.scoring.fusion import Scores

# Few corpora have crossed cases or two kinds, but many users do.
_HARD_WEIGHT = 2.0
_WRONG_REFERENCE_WEIGHT = 2.0
_CASES_FOR_FULL_WEIGHT = 300
# Beside the scores of a case with a reference: whether that is of its genre.
RIGHT = "right reference"
# After the name of a genre, for its cases in which the stranger answered the known text's task and the writer another.
CROSSED = ", crossed"


@dataclass
class Trials:
    scores: Scores
    words: Array
    truth: Array
    writers: Array
    """The known writer's name."""
    folds: Array
    """The known writer's fold."""
    sets: Array
    """The name of the genre, or of the two kinds."""
    kinds: Array
    circles: Array
    """The fold in which the genre's circle is left out."""
    left_out: Array
    across_kinds: Array

    @classmethod
    def join(cls, parts: Sequence["Trials"]) -> "Trials":
        """A score that some parts lack, such as the share of a kind that they left out, is 0 there."""
        names = dict.fromkeys(name for part in parts for name in part.scores)
        scores = {name: np.concatenate([part.context.sign(name) for part in parts]) for name in names}
        return cls(scores, *map(np.concatenate, zip(*(list(vars(part).values())[1:] for part in parts), strict=True)))

    def at(self, rows: Array) -> "Trials":
        scores, *columns = vars(self).values()
        return Trials({name: score[rows] for name, score in scores.items()}, *(column[rows] for column in columns))

    @property
    def context(self) -> Context:
        return Context(self.words, self.scores)

    @property
    def crossed(self) -> Array:
        return np.char.endswith(self.sets, CROSSED)

    @property
    def ordinary(self) -> Array:
        return ~(self.crossed | self.across_kinds)

    def case_weights(self, left_out_weight: float) -> Array:
        """Each set counts equally under each condition, unless it is small, and so does each class within it."""
        weights = np.zeros(len(self.truth))
        cells = np.unique(self.sets, return_inverse=True)[1] * 2 + self.left_out
        for cell in np.unique(cells):
            count = (rows := cells == cell).sum()
            weights[rows] = balanced(self.truth[rows]) / count * min(1, count / _CASES_FOR_FULL_WEIGHT) ** 0.5
        weights[self.left_out] *= left_out_weight
        weights[~self.ordinary] *= _HARD_WEIGHT
        weights[self.scores.get(RIGHT, np.ones(len(weights))) == 0] *= _WRONG_REFERENCE_WEIGHT
        return weights / weights.mean()
