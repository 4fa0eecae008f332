"""A researcher's own estimator, run through samehand's folds, calibration and measures."""

import sys
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import numpy as np

from samehand.core.arrays import Array, sigmoid
from samehand.core.errors import InputError, unknown_choice
from samehand.core.problems import Problem
from samehand.methods.base import Method
from samehand.reading.files import parse_json
from samehand.scoring.training import Judgement, Training


@dataclass(eq=False, kw_only=True)
class Foreign(Method[Any]):
    """Wraps an object with ``fit(problems, y)``, and ``decision_function`` or ``predict_proba`` or both."""

    name = "own method"

    estimator: Any

    def __post_init__(self) -> None:
        scores = hasattr(self.estimator, "decision_function") or hasattr(self.estimator, "predict_proba")
        if not (hasattr(self.estimator, "fit") and scores):
            kind = type(self.estimator).__name__
            raise InputError(f"{kind} is not a method. It needs fit, and decision_function or predict_proba.")

    def set_params(self, **settings: object) -> Self:
        """``seed`` and ``jobs`` are samehand's. The other keys go to the estimator."""
        super().set_params(**{key: settings.pop(key) for key in ("seed", "jobs") if key in settings})
        valid = _settings_of(self.estimator)
        if unknown := settings.keys() - valid.keys():
            raise unknown_choice(f"{type(self.estimator).__name__} setting", min(unknown), ["seed", *valid])
        if settings:
            typed = {key: _typed(value) for key, value in settings.items()}
            self.estimator = deepcopy(self.estimator).set_params(**typed)
        return self

    def _fit(self, training: Training) -> Any:
        estimator = deepcopy(self.estimator)
        if unseeded := [key for key in ("seed", "random_state") if _settings_of(estimator).get(key, 0) is None]:
            estimator.set_params(**dict.fromkeys(unseeded, self.seed))
        estimator.fit(training.problems, training.truth.astype(int))
        return estimator

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        found = [
            self._checked(getattr(self.fitted_, name)(problems), len(problems), name)
            for name in ("decision_function", "predict_proba")
            if hasattr(self.fitted_, name)
        ]
        return Judgement.of(found[0], found[-1] if hasattr(self.fitted_, "predict_proba") else sigmoid(found[0]))

    def _checked(self, values: object, count: int, name: str) -> Array:
        column = np.asarray(values, float)
        column = column[:, -1] if column.ndim == 2 else column
        if column.shape != (count,) or not np.isfinite(column).all():
            raise InputError(f"{type(self.estimator).__name__}.{name} must give one finite value for each problem.")
        return column


def import_estimator(name: str) -> Any:
    """An instance of ``module:Class``. The module may be in the current folder."""
    module, _, attribute = name.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return getattr(import_module(module), attribute)()
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise InputError(f"--method {name}: cannot be loaded ({error}). Write it as module:Class.") from error


def _settings_of(estimator: Any) -> dict[str, Any]:
    return dict(estimator.get_params()) if hasattr(estimator, "get_params") else {}


def _typed(value: object) -> object:
    """`--set` gives strings, and an estimator wants 3 where it says "3"."""
    parsed = parse_json(value) if isinstance(value, str) else None
    return value if parsed is None else parsed
