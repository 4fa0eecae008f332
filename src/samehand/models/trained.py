"""A trained method with its calibration, and how that is saved and loaded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from samehand.core.arrays import Array, sigmoid
from samehand.core.errors import InputError, about
from samehand.core.packing import pack, unpack
from samehand.core.problems import Problem
from samehand.core.version import __version__
from samehand.evaluation.calibrated import Calibrated
from samehand.evaluation.calibration import Context
from samehand.methods import is_storable, method_class
from samehand.methods.base import Method
from samehand.methods.own_code import CodeLike, attach_code
from samehand.models.archive import read_archive, reporting_damage, write_archive
from samehand.models.card import Card
from samehand.models.familiarity import Familiarity
from samehand.models.migration import migrate, require_reproducible
from samehand.reading.files import file_digest
from samehand.scoring.training import Judgement
from samehand.text.normalise import ANALYSIS_VERSION
from samehand.text.repeats import RepeatIndex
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
    reduced: dict[str, "Trained"] = field(default_factory=dict)
    """The models for texts without letter case or punctuation, by form."""

    @property
    def language(self) -> str:
        return self.card.language

    def judge(self, problems: Sequence[Problem]) -> tuple[Judgement, Context]:
        judged = self.method.judge(problems)
        return judged, Context(word_counts(problems, self.language), judged.signs)

    def weigh(self, problems: Sequence[Problem]) -> Weighed:
        """Each problem as it stands. The jobs cut long texts, choose the form and apply the warnings' limits."""
        return self.weighed(*self.judge(problems))

    def weighed(self, judged: Judgement, context: Context) -> Weighed:
        log10_lrs = self.calibrated.log10_lr(judged.scores, context)
        answers = sigmoid(log10_lrs * np.log(10)).round(6) if self.card.built_in else judged.answers
        untempered = replace(self.calibrated.calibration, ceiling=None)
        return Weighed(judged.scores, answers, log10_lrs, untempered.unbounded(judged.scores, context))

    def changed(self, change: Callable[[Method[Any]], Method[Any]]) -> "Trained":
        """In every form."""
        reduced = {form: model.changed(change) for form, model in self.reduced.items()}
        return replace(self, method=change(self.method), reduced=reduced)

    def with_jobs(self, jobs: int | None) -> "Trained":
        return self.changed(lambda method: replace(method, jobs=jobs).restore(method.learned()))

    def has_seen(self, problem: Problem) -> bool:
        return self.seen.has_any(problem.texts, self.language) or self.method.has_seen(problem)

    def settings(self) -> dict[str, Any]:
        return self.method.settings()

    @property
    def code(self) -> list[str]:
        """The names of the user's code that it runs."""
        return list(dict.fromkeys(member.code for member in self.method.own_members()))


def word_counts(problems: Sequence[Problem], language: str) -> Array:
    """Questioned and known, shape (problems, 2)."""
    counts = [[count_words(side, language) for side in (p.questioned, p.known)] for p in problems]
    return np.array(counts, np.int32).reshape(-1, 2)


def save_model(model: Trained, path: Path) -> None:
    require_storable(model.method, path)
    arrays: list[Array] = []
    with about(path):
        learned = _learned(model)
    manifest = {
        "samehand_version": __version__,
        "analysis_version": ANALYSIS_VERSION,
        "tagger_version": TAGGER_VERSION,
        "method": model.method.name,
        "settings": model.settings(),
        "language": model.language,
        "card": model.card,
        "seen": model.seen,
        **learned,
        "reduced": {form: _learned(own) for form, own in model.reduced.items()},
    }
    write_archive(path, pack(manifest, arrays), arrays)


def _learned(model: Trained) -> dict[str, Any]:
    """The parts that differ between forms."""
    calibrations = {"calibrated": model.calibrated, "reference_calibrated": model.reference_calibrated}
    return calibrations | {"familiarity": model.familiarity, "fitted": model.method.learned_for_file()}


def require_storable(method: Method[Any], path: Path) -> None:
    if not is_storable(method):
        raise InputError(
            f"{path}: a model file holds no code, so it cannot hold a subclass of samehand's methods. "
            "Write a class of your own with fit and decision_function, or train and predict in one Python process."
        )


def load_model(path: Path, code: CodeLike = None, *, probe: bool = True) -> Trained:
    """``probe`` weighs a small case, so that parts that do not fit together show at once."""
    model = read_model(path, probe=probe)
    if own := model.method.own_members():
        with about(path):
            attach_code(own, code)
    return model


def read_model(path: Path, *, probe: bool = True) -> Trained:
    """Enough for its card. If it names a user's code, it cannot score yet."""
    manifest, arrays = read_archive(path)
    with reporting_damage(path), np.errstate(all="ignore"):
        require_reproducible(path, manifest)
        migrate(manifest, arrays)
        # Only names from the product's own list: a model file must never choose what is imported.
        method = method_class(manifest["method"])()
        # Nor which files are read.
        if manifest["settings"].keys() & set(method.run_settings):
            raise ValueError("its settings include those of one run")
        method.set_params(**manifest["settings"])
        card, digest = unpack(Card, manifest["card"], arrays), file_digest(path)
        seen = unpack(RepeatIndex, manifest["seen"], arrays)

        def in_one_form(parts: dict[str, Any]) -> Trained:
            fitted = replace(method).restore(unpack(method.fitted_type, parts["fitted"], arrays))
            alone = unpack(Calibrated, parts["calibrated"], arrays)
            referenced = unpack(Calibrated | None, parts["reference_calibrated"], arrays)
            familiarity = unpack(Familiarity, parts["familiarity"], arrays)
            return Trained(fitted, card, alone, familiarity, seen, referenced, digest)

        model = in_one_form(manifest)
        model.reduced = {form: in_one_form(parts) for form, parts in manifest.get("reduced", {}).items()}
        if ":" in (members := model.settings().get("members", "")):
            from samehand.methods.own_members import code_named_in

            # Or fitting its method again would import what the user never named.
            if not code_named_in(members) <= set(model.code):
                raise ValueError("its settings name other code than its members")
        if probe and not model.code:
            for each in (model, *model.reduced.values()):
                _probe(each)
    return model


def _probe(model: Trained) -> None:
    model.familiarity.doubts(_PROBE)
    model.has_seen(_PROBE)
    if not np.isfinite(model.weigh([_PROBE])).all():
        raise ValueError("its scores are not numbers")
