"""A researcher's own estimator, run through samehand's folds, calibration and measures."""

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, Self

import numpy as np

from samehand.core.arrays import Array, sigmoid
from samehand.core.errors import InputError, unknown_choice
from samehand.core.notices import Notice
from samehand.core.parallel import batches, parallel_map
from samehand.core.problems import Problem
from samehand.evaluation.folds import Folds, Split
from samehand.evaluation.measures import auc
from samehand.methods.base import ANSWER_DECIMALS, BATCH_PROBLEMS, Method
from samehand.methods.own_code import Code, OwnMember, name_of
from samehand.methods.own_state import from_plain, to_plain, with_attributes
from samehand.reading.files import parse_json
from samehand.scoring.fusion import Fusion, Scores
from samehand.scoring.training import HeldOut, Judgement, Training

_SCORERS = ("decision_function", "predict_proba")
_SCORE = "own score"
# With more folds, a fit for each two of them costs more than five inner folds for each.
_MOST_PAIRED_FOLDS = 10
# Chance alone seldom gives so low an AUC on a hundred problems.
_BACKWARDS_AUC = 0.35
_BACKWARDS = Notice(
    "scores_backwards",
    "The method's held-out scores are higher for two authors than for one, so they earn no answers. "
    "If they are distances, return their negatives.",
)
_SENTENCES = (
    "It was late, and the rain had not stopped; we waited by the door. ",
    "Nobody came - so I wrote to them again (twice!), but what's the use of that? ",
)
_PROBES = [Problem(_SENTENCES[0] * 40, _SENTENCES[1] * 40), Problem("".join(_SENTENCES) * 20, _SENTENCES[0] * 30)]


@dataclass
class Estimated(OwnMember):
    """A fitted estimator. The fields after ``code`` are filled for a model file only."""

    settings: dict[str, Any] = field(default_factory=dict)
    state: dict[str, Any] = field(default_factory=dict)
    arrays: list[Array] = field(default_factory=list)
    probed: list[float] = field(default_factory=list)
    """Its scores of two fixed problems, which show whether the code has changed."""

    def running(self, estimator: Any) -> Self:
        self.estimator = estimator
        return self

    @property
    def source(self) -> Code:
        return type(self.estimator)

    def score(self, problems: Sequence[Problem]) -> Scores:
        scorer = next(name for name in _SCORERS if hasattr(self.estimator, name))
        return {self.code: self.column(scorer, problems)}

    def column(self, scorer: str, problems: Sequence[Problem]) -> Array:
        column = np.asarray(getattr(self.estimator, scorer)([problem.blind() for problem in problems]), float)
        column = column[:, -1] if column.ndim == 2 else column
        if column.shape != (len(problems),) or not np.isfinite(column).all():
            raise InputError(f"{type(self.estimator).__name__}.{scorer} must give one finite value for each problem.")
        return column

    def stored(self) -> Self:
        kind, hooked = type(self.estimator), hasattr(self.estimator, "get_state")
        arrays: list[Array] = []

        def plain(values: dict[str, Any], owner: str) -> dict[str, Any]:
            return {key: to_plain(value, arrays, f"{owner}.{key}") for key, value in values.items()}

        settings: dict[str, Any] = {}
        for key, value in _settings_of(self.estimator, deep=False).items():
            # One that is not plain is also an attribute, which is refused below or left to the hooks.
            with suppress(InputError):
                settings |= plain({key: value}, kind.__name__)
        try:
            state = self.estimator.get_state() if hooked else getattr(self.estimator, "__dict__", {})
            if hooked and not (isinstance(state, dict) and hasattr(kind, "set_state")):
                raise InputError(f"{kind.__name__} has get_state without a dict from it, or without set_state")
            state = plain(state, kind.__name__ + ".get_state()" * hooked)
            copy = replace(self, settings=settings, state=state, arrays=arrays, probed=self._probe())
            if not copy._restores(kind):
                raise InputError(f"{kind.__name__} scores differently when it is rebuilt from what would be saved")
        except InputError as error:
            raise InputError(
                f"cannot be saved, since {error}. A model file holds no code and no pickle. Keep what fit learns in "
                "numbers, strings, lists, dicts and NumPy arrays, or give the class get_state(), which returns a dict "
                "of those, and set_state(state)."
            ) from error
        return copy

    def attach(self, code: Any) -> None:
        kind = code if isinstance(code, type) else type(as_estimator(code))
        try:
            restored = self._restores(kind)
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            raise InputError(f"{self.code} cannot take the saved state ({error!r}). Train it again.") from error
        if not restored:
            raise self.changed_code()

    def describe(self) -> str:
        settings = _settings_of(self.estimator, deep=False) if hasattr(self, "estimator") else self.settings
        shown = [f"{key}={value}" for key, value in settings.items() if isinstance(value, str | int | float)]
        return super().describe() + f" with {', '.join(shown)}" * bool(shown)

    def _restores(self, kind: type) -> bool:
        settings = {key: from_plain(value, self.arrays) for key, value in self.settings.items()}
        state = {key: from_plain(value, self.arrays) for key, value in self.state.items()}
        if hasattr(kind, "set_state"):
            try:
                self.running(kind(**settings)).estimator.set_state(state)
            except (TypeError, LookupError):
                return False
        else:
            self.running(with_attributes(kind, state))
        now = self._probe()
        return not self.probed or (len(now) == len(self.probed) and np.allclose(now, self.probed, 1e-3, 1e-5))

    def _probe(self) -> list[float]:
        # A method may rightly refuse these texts, for their language or length.
        with suppress(Exception):
            return list(self.score(_PROBES)[self.code].tolist())
        return []


@dataclass
class FittedForeign:
    member: Estimated
    calibration: Fusion | None


@dataclass(eq=False, kw_only=True)
class Foreign(Method[FittedForeign]):
    """Wraps an object with ``fit(problems, y)``, and ``decision_function`` or ``predict_proba`` or both."""

    name = "own method"
    fitted_type = FittedForeign
    run_settings = ("jobs", "estimator", "code")

    estimator: Any = None
    code: str = ""
    """How the user named it. Default: its class's name."""
    calibrate: bool | None = None
    """Default: unless the estimator gives answers of its own, with ``predict_proba``."""

    @property
    def _calibrates(self) -> bool:
        return not hasattr(self.estimator, "predict_proba") if self.calibrate is None else self.calibrate

    def set_params(self, **settings: object) -> Self:
        """``seed`` and ``jobs`` are samehand's, and ``calibrate`` unless the estimator has it."""
        valid = _settings_of(self.estimator)
        ours = {"seed", "jobs"} | ({"calibrate"} - valid.keys())
        super().set_params(**{key: settings.pop(key) for key in ours & settings.keys()})
        if unknown := settings.keys() - valid.keys():
            raise unknown_choice(f"{type(self.estimator).__name__} setting", min(unknown), ["seed", *valid])
        if settings:
            typed = {key: _typed(value) for key, value in settings.items()}
            self.estimator = deepcopy(self.estimator).set_params(**typed)
        return self

    @property
    def spelling(self) -> str:
        return self.code or name_of(type(self.estimator))

    def own_members(self) -> list[OwnMember]:
        return [self.fitted_.member]

    def learned_for_file(self) -> FittedForeign:
        return replace(self.fitted_, member=self.fitted_.member.stored())

    def describe(self) -> list[str]:
        return self.fitted_.calibration.describe() if self.fitted_.calibration else []

    def member(self, training: Training) -> Estimated:
        if self.estimator is None:
            raise InputError("A loaded method of your own cannot be fitted again. Train its class anew.")
        estimator = deepcopy(self.estimator)
        if unseeded := [key for key in ("seed", "random_state") if _settings_of(estimator).get(key, 0) is None]:
            estimator.set_params(**dict.fromkeys(unseeded, self.seed))
        estimator.fit(training.problems, training.truth.astype(int))
        return Estimated(self.spelling).running(estimator)

    def member_and_scores(self, training: Training) -> tuple[Estimated, Array]:
        """With a score for each problem from a fit without its authors, or the mean if no fold tests it."""
        splits, scores = training.folds(self.seed).splits, np.full(len(training.problems), np.nan)
        scores[np.concatenate([test for _, test in splits])] = np.concatenate(self._scores(training, splits))
        return self.member(training), np.nan_to_num(scores, nan=np.nanmean(scores))

    def cross_validate(self, training: Training, folds: Folds) -> HeldOut:
        """A fold's calibration comes from fits without that fold. One fit without two folds serves them both."""
        if not self._calibrates:
            return super().cross_validate(training, folds)
        truth, splits = training.truth, folds.splits
        pairs = list(combinations(range(len(splits)), 2)) if len(splits) <= _MOST_PAIRED_FOLDS else []
        inner = [(np.intersect1d(splits[a][0], splits[b][0]), np.union1d(splits[a][1], splits[b][1])) for a, b in pairs]
        tested = np.concatenate([test for _, test in splits])
        rows = [np.intersect1d(train, tested) for train, _ in splits]
        if not pairs or any(len(set(truth[each])) < 2 for each in (*rows, *(train for train, _ in inner))):
            return _with_doubts(super().cross_validate(training, folds), truth)
        found = self._scores(training, [*splits, *inner])
        without = np.zeros((len(splits), len(truth)))
        for pair, (_, test), scores in zip(pairs, inner, found[len(splits) :], strict=True):
            for fold, other in (pair, pair[::-1]):
                without[fold, splits[other][1]] = scores[np.searchsorted(test, splits[other][1])]
        parts = [_answered(_calibration(without[fold, own], truth[own]), found[fold]) for fold, own in enumerate(rows)]
        return _with_doubts(HeldOut.gather(folds, parts), truth)

    def _fit(self, training: Training) -> FittedForeign:
        if not self._calibrates:
            return FittedForeign(self.member(training), None)
        member, scores = self.member_and_scores(training)
        folds, truth = training.folds(self.seed), training.truth
        parts = [_answered(_calibration(scores[train], truth[train]), scores[test]) for train, test in folds.splits]
        self.held_out_ = held_out = _with_doubts(HeldOut.gather(folds, parts), truth)
        return FittedForeign(member, _calibration(held_out.scores, truth[held_out.positions]))

    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        member, calibration = self.fitted_.member, self.fitted_.calibration
        scores = member.score(problems)[member.code]
        if calibration:
            return _answered(calibration, scores)
        own = hasattr(member.estimator, "predict_proba")
        return Judgement.of(scores, member.column("predict_proba", problems) if own else sigmoid(scores))

    def _scores(self, training: Training, splits: list[Split]) -> list[Array]:
        return parallel_map(_run_split, (self.for_fold(), training), splits, self.jobs, "Validating")


def as_estimator(found: Any) -> Any:
    """``found``, or what it makes if it is a class or a function."""
    made, name = found, getattr(found, "__name__", type(found).__name__)
    if isinstance(found, type) or (callable(found) and not hasattr(found, "fit")):
        try:
            made = found()
        except TypeError as error:
            fix = "Give its arguments defaults."
            if not isinstance(found, type):
                fix = "If it turns texts into vectors, use samehand.from_encoder, or write encoder:module:function."
            raise InputError(f"{name} cannot be loaded as a method ({error}). {fix}") from error
    if not isinstance(made, Method) and not (hasattr(made, "fit") and any(hasattr(made, each) for each in _SCORERS)):
        raise InputError(f"{name} is not a method. It needs fit, and decision_function or predict_proba.")
    return made


def _run_split(shared: tuple[Foreign, Training], split: Split) -> Array:
    method, training = shared
    member, tested = method.member(training.subset(split[0])), training.subset(split[1]).problems
    return np.concatenate([member.score(batch)[member.code] for batch in batches(tested, BATCH_PROBLEMS)])


def _calibration(scores: Array, truth: Array) -> Fusion:
    return Fusion.fit({_SCORE: 1.0}, {_SCORE: scores}, truth)


def _answered(calibration: Fusion, scores: Array) -> Judgement:
    return Judgement.of(scores, calibration.judge({_SCORE: scores}).answers.round(ANSWER_DECIMALS))


def _with_doubts(held_out: HeldOut, truth: Array) -> HeldOut:
    backwards = auc(truth[held_out.positions], held_out.scores) < _BACKWARDS_AUC
    return replace(held_out, notices=held_out.notices + [_BACKWARDS] * bool(backwards))


def _settings_of(estimator: Any, *, deep: bool = True) -> dict[str, Any]:
    settings = dict(estimator.get_params()) if hasattr(estimator, "get_params") else {}
    return {key: value for key, value in settings.items() if deep or "__" not in key}


def _typed(value: object) -> object:
    """`--set` gives strings, and an estimator wants 3 where it says "3"."""
    parsed = parse_json(value) if isinstance(value, str) else None
    return value if parsed is None else parsed
