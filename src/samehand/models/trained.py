"""A trained method with its calibration, and how that is saved and loaded."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from samehand.core.arrays import Array, sigmoid
from samehand.core.errors import InputError
from samehand.core.packing import pack, unpack
from samehand.core.problems import Problem
from samehand.core.version import __version__
from samehand.evaluation.calibration import Context
from samehand.evaluation.record import Calibrated
from samehand.methods import is_storable, method_class
from samehand.methods.base import Method
from samehand.models.archive import read_archive, reporting_damage, write_archive
from samehand.models.card import Card
from samehand.models.familiarity import Familiarity
from samehand.models.migration import migrate, require_reproducible
from samehand.text.normalise import ANALYSIS_VERSION
from samehand.text.repeats import RepeatIndex, fingerprint
from samehand.text.tagger import TAGGER_VERSION
from samehand.text.tokens import count_words

_PROBE = Problem("One short text, to see that the parts fit.", "And here is another; it is just as short.")


class Weighed(NamedTuple):
    scores: Array
    answers: Array
    log10_lrs: Array
    unbounded: Array
    """The ratios before bounds and tempering. They are never reported, but they order the cases that reach a bound."""


@dataclass
class Trained:
    method: Method[Any]
    card: Card
    calibrated: Calibrated
    familiarity: Familiarity
    seen: RepeatIndex
    """Fingerprints of the texts that it learned from."""
    reference_calibrated: Calibrated | None = None
    """For use when a user's reference is the cohort, if that was validated apart."""
    sha256: str | None = None
    """Of the file that it was loaded from."""

    @property
    def language(self) -> str:
        return self.card.language

    def weigh(self, problems: Sequence[Problem]) -> Weighed:
        scores, answers, novelty = self.method.judge(problems)
        context = Context(word_counts(problems, self.language), novelty)
        calibration = self.calibrated.calibration
        log10_lrs = calibration.log10_lr(scores, context)
        if self.card.built_in:
            answers = sigmoid(log10_lrs * np.log(10)).round(6)
        return Weighed(scores, answers, log10_lrs, replace(calibration, ceiling=None).unbounded(scores, context))

    def answers(self, problems: Sequence[Problem]) -> Array:
        """A built-in model's answers come from its calibration, which allows for length and genre."""
        return (self.weigh(problems) if self.card.built_in else self.method.judge(problems)).answers

    def with_jobs(self, jobs: int | None) -> "Trained":
        return replace(self, method=replace(self.method, jobs=jobs).restore(self.method.learned()))

    def has_seen(self, problem: Problem) -> bool:
        return any(len(self.seen.same_as(fingerprint(text, self.language))) for text in problem.texts)

    def settings(self) -> dict[str, Any]:
        return {k: value for k, value in self.method.get_params().items() if k not in self.method.run_settings}


def word_counts(problems: Sequence[Problem], language: str) -> Array:
    """Questioned and known, shape (problems, 2)."""
    counts = [[count_words(side, language) for side in (p.questioned, p.known)] for p in problems]
    return np.array(counts, np.int32).reshape(-1, 2)


def save_model(model: Trained, path: Path) -> None:
    require_storable(model.method, path)
    arrays: list[Array] = []
    manifest = {
        "samehand_version": __version__,
        "analysis_version": ANALYSIS_VERSION,
        "tagger_version": TAGGER_VERSION,
        "method": model.method.name,
        "settings": model.settings(),
        "language": model.language,
        "card": model.card,
        "calibrated": model.calibrated,
        "familiarity": model.familiarity,
        "seen": model.seen,
        "reference_calibrated": model.reference_calibrated,
        "fitted": model.method.learned(),
    }
    write_archive(path, pack(manifest, arrays), arrays)


def require_storable(method: Method[Any], path: Path) -> None:
    if not is_storable(method):
        raise InputError(
            f"{path}: a model file holds no code, so it cannot hold your own method. "
            "Use `samehand validate`, or train and predict in one Python process."
        )


def load_model(path: Path, *, probe: bool = True) -> Trained:
    """``probe`` weighs a small case, so that parts that do not fit together show at once."""
    manifest, arrays = read_archive(path)
    with reporting_damage(path), np.errstate(all="ignore"):
        require_reproducible(path, manifest)
        migrate(manifest, arrays)
        # Only names from the product's own list: a model file must never choose what is imported.
        method = method_class(manifest["method"])().set_params(**manifest["settings"])
        model = Trained(
            method.restore(unpack(method.fitted_type, manifest["fitted"], arrays)),
            unpack(Card, manifest["card"], arrays),
            unpack(Calibrated, manifest["calibrated"], arrays),
            unpack(Familiarity, manifest["familiarity"], arrays),
            unpack(RepeatIndex, manifest["seen"], arrays),
            unpack(Calibrated | None, manifest["reference_calibrated"], arrays),
            _digest(path),
        )
        if probe:
            _probe(model)
    return model


def _probe(model: Trained) -> None:
    model.familiarity.doubts(_PROBE)
    model.has_seen(_PROBE)
    if not np.isfinite(model.weigh([_PROBE])).all():
        raise ValueError("its scores are not numbers")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
