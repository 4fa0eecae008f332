"""Weighs one case."""

from dataclasses import dataclass

from samehand.casework.case import Case, build_case, require_words, texts_of
from samehand.casework.doubts import disagreement_notices, kind_notices, length_notices, limited
from samehand.casework.reasons import Reasons
from samehand.casework.request import Request
from samehand.casework.summaries import file_summaries, model_summary
from samehand.casework.weighing import Pieces, in_pieces, weigh_cases
from samehand.core.notices import Notice
from samehand.core.problems import Document
from samehand.core.results import Verification, Words
from samehand.evaluation.record import Record
from samehand.evaluation.scale import posterior, strength, supports
from samehand.models.trained import Trained
from samehand.text.tokens import count_words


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
    prepared = request.prepare(case.language, texts_of(questioned + known))
    model, sides = prepared.model, (texts_of(case.questioned), texts_of(case.known))
    (pieces,) = weigh_cases(model, [in_pieces(model, *sides)])
    words = Words(*(count_words(side, case.language) for side in sides))
    warnings: list[Notice] = [*case.notices, *length_notices(words), *prepared.notices]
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
        population=prepared.population,
        misleading=validation.misleading(log10_lr),
        pieces=pieces.log10_lrs.tolist(),
        files=[*file_summaries(questioned, "questioned"), *file_summaries(known, "known")],
        warnings=warnings,
        evidence=reasons.evidence() if reasons else {},
        case=WeighedCase(case, model, pieces, reasons, request, validation),
    )
