"""Weighs one case."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from samehand.core.errors import about
from samehand.core.notices import Notice
from samehand.core.problems import Corpus, Document
from samehand.core.results import Verification, Words
from samehand.core.version import __version__
from samehand.evaluation.record import Record
from samehand.evaluation.scale import posterior, strength, supports
from samehand.models.builtin import builtin_path
from samehand.models.trained import Trained
from samehand.text.language import detect_language
from samehand.text.tokens import count_words
from samehand.workflows.case import Case, build_case, names_of, require_words, texts_of
from samehand.workflows.doubts import disagreement_notices, kind_notices, length_notices, limited
from samehand.workflows.population import Setting, prepare
from samehand.workflows.reasons import Reasons
from samehand.workflows.weighing import Pieces, in_pieces, weigh_cases


@dataclass
class Request:
    """What every job on real texts may be told."""

    model: Trained | None = None
    language: str | None = None
    reference: Corpus | None = None
    excluded: Sequence[str] = ()
    jobs: int | None = 1
    options: Sequence[str] = ()
    """The options that can change a result, as the command line spells them."""

    def language_for(self, documents: Sequence[Document], *, has_reference: bool = False) -> str:
        if self.model:
            return self.model.language
        language = self.language or detect_language(texts_of(documents))
        if self.reference is None and not has_reference:
            with about(names_of(documents)):
                builtin_path(language)
        return language

    def setting(self, language: str, own_texts: Sequence[str] = (), **choices: bool) -> Setting:
        return prepare(self.model, language, self.reference, self.excluded, own_texts, self.jobs, **choices)


@dataclass
class Run:
    """What stands behind a job's result, for its report."""

    model: Trained
    request: Request
    corpora: dict[str, Corpus] = field(default_factory=dict)
    texts: dict[str, list[str]] = field(default_factory=dict)
    """To map, by writer, with the questioned text first."""


@dataclass
class WeighedCase:
    case: Case
    model: Trained
    pieces: Pieces
    reasons: Reasons | None
    request: Request
    validation: Record
    """The validation cases of about this length."""


def verify(questioned: list[Document], known: list[Document], request: Request, prior: float) -> Verification:
    posterior(0, prior)
    require_words(questioned, "questioned")
    require_words(known, "known")
    case = build_case(questioned, known, request.language_for(questioned))
    setting = request.setting(case.language, texts_of(questioned + known))
    model, sides = setting.model, (texts_of(case.questioned), texts_of(case.known))
    (pieces,) = weigh_cases(model, [in_pieces(model, *sides)])
    words = Words(*(count_words(side, case.language) for side in sides))
    warnings: list[Notice] = [*case.notices, *length_notices(words), *setting.notices]
    if case.comparable:
        warnings += kind_notices(model, pieces.problems) + disagreement_notices(model, case.known)
    log10_lr = limited(pieces.log10_lr, warnings) if case.comparable else 0.0
    piece_words = (
        count_words(side, case.language) for side in (pieces.problems[0].questioned, pieces.problems[0].known)
    )
    validation = model.calibrated.record.near(*piece_words)
    reasons = Reasons.of(model, pieces.problems, *sides) if case.comparable else None
    return Verification(
        score=pieces.score,
        log10_lr=log10_lr,
        probability=posterior(log10_lr, prior),
        prior=prior,
        supports=supports(log10_lr),
        strength=strength(log10_lr),
        language=case.language,
        words=words,
        model=model_summary(model),
        population=setting.population,
        misleading=validation.misleading(log10_lr),
        pieces=pieces.log10_lrs.tolist(),
        files=[*file_summaries(questioned, "questioned"), *file_summaries(known, "known")],
        warnings=warnings,
        evidence=reasons.evidence() if reasons else {},
        case=WeighedCase(case, model, pieces, reasons, request, validation),
    )


def model_summary(model: Trained) -> dict[str, Any]:
    calibration = model.calibrated.calibration
    return {
        "name": model.card.name,
        "method": model.method.name,
        "language": model.language,
        "built_in": model.card.built_in,
        "sha256": model.sha256,
        "log10_lr_bounds": [calibration.lowest, calibration.highest],
        "samehand_version": __version__,
    }


def file_summaries(documents: Sequence[Document], role: str) -> list[dict[str, Any]]:
    files: dict[str, dict[str, Any]] = {}
    for document in documents:
        blank = {"role": role, "name": document.name, "sha256": document.sha256, "left_out": Counter()}
        files.setdefault(document.name, blank)["left_out"].update(document.left_out)
    return [file | {"left_out": dict(file["left_out"])} for file in files.values()]
