"""Weighs one case."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from samehand.core.notices import Notice, cap_of
from samehand.core.outcome import Outcome
from samehand.core.problems import Document
from samehand.core.results import Misleading, Population, Words
from samehand.evaluation.record import Record
from samehand.evaluation.scale import posterior, strength, supports
from samehand.jobs.shared.case import Case
from samehand.jobs.shared.reasons import Reasons
from samehand.jobs.shared.request import Request
from samehand.jobs.shared.summaries import corpus_summaries, file_summaries, model_summary
from samehand.jobs.shared.validation import Trials, reach_notices, trial_table, validation_summary
from samehand.jobs.shared.weighing import Pieces, weigh_cases
from samehand.jobs.verify.forms import Forms
from samehand.jobs.verify.rank import line_up, lineup_notices
from samehand.jobs.verify.steps import Ready, require_text
from samehand.models.trained import Trained


@dataclass
class WeighedCase:
    case: Case
    model: Trained
    pieces: Pieces
    reasons: Reasons | None
    request: Request
    validation: Record
    """The trials on a labelled reference, or else the model's own cases of this kind and about this length."""
    drawn: Trials | None = None
    referenced: bool = False

    def trials(self) -> tuple[list[str], list[list[object]]]:
        """A header, and a row for each case in ``validation``."""
        return trial_table(self.validation, self.drawn, self.request.reference, self.case.language)


@dataclass
class Verification(Outcome):
    """The evidence in one case, as `verify` returns it.

    Attributes
    ----------
    score : float
        The method's raw score, which only ranks.
    log10_lr : float
        The calibrated, bounded likelihood ratio. Above 0 it supports one author.
    probability, prior : float
        The probability of one author after and before this evidence.
    supports : {"same", "different", "neither"}
        The direction of the evidence.
    strength : str
        Its name on a verbal scale adapted from ENFSI's.
    language : str
        The code of the language analysed.
    words : Words
        The length of each side.
    model : dict
        What identifies the model.
    population : Population
        The other writers against whom the case was weighed.
    misleading : Misleading
        How often evidence this strong pointed the wrong way in validation.
    pieces : list of float
        The log10 ratio of each pair of pieces. ``log10_lr`` is their mean, unless a warning limits it.
    files : list of dict
        What was read, with what was ``left_out`` of each file and the codes of its ``flaws``.
    warnings : list of Notice
        Each has a ``code`` and a ``message``.
    evidence : dict
        The reasons for the score.
    case : WeighedCase or None
        The texts and model behind the result, for a report.
    kind : str or None
        What the texts were taken for, if the model tells kinds apart.
    at_bound : bool
        Whether the ratio is the most that validation, or a warning, allows for such a case.
    exhibits : list of dict
        Each questioned file's ``name``, ``words``, ``sha256`` and own ``log10_lr``, or None and the ``reason``.
    without_known : list of dict
        The same for each of several known files, with the ratio that the case gets without it.
    validation : dict or None
        The trials behind the ratio: their ``source`` ("reference" or "model"), ``cases``, ``writers``, ``words``,
        ``auc``, ``cllr`` and ``cllr_interval``. ``case.trials()`` lists them.
    lineup : dict or None
        With a labelled reference, the known writer's ``rank`` among ``writers`` for this text, and the ``entries``.
    shared_forms : list of dict
        Rare forms that both sides use, rarest first: the ``form``, its ``kind``, the ``usual`` one, its ``rarity``,
        a ``count`` and an ``example`` under ``questioned`` and ``known``, and the ``pattern`` and ``read_as`` that
        find it in a concordance. They do not move the ratio.
    opposite_forms : list of dict
        Choices made in opposite ways: the ``kind``, and each side's ``form``, ``count``, ``example`` and ``rarity``.

    Examples
    --------
    >>> result = samehand.verify(Path("essay.txt"), Path("known"))
    >>> result.supports, result.log10_lr > 0
    ('same', True)
    """

    score: float
    log10_lr: float
    probability: float
    prior: float
    supports: str
    strength: str
    language: str
    words: Words
    model: dict[str, Any]
    population: Population
    misleading: Misleading
    pieces: list[float]
    files: list[dict[str, Any]]
    warnings: list[Notice] = field(default_factory=list)
    evidence: dict[str, Any] = field(default_factory=dict)
    case: WeighedCase | None = field(default=None, repr=False, compare=False)
    kind: str | None = None
    at_bound: bool = False
    exhibits: list[dict[str, Any]] = field(default_factory=list)
    without_known: list[dict[str, Any]] = field(default_factory=list)
    validation: dict[str, Any] | None = None
    lineup: dict[str, Any] | None = None
    shared_forms: list[dict[str, Any]] = field(default_factory=list)
    opposite_forms: list[dict[str, Any]] = field(default_factory=list)


def verify(questioned: list[Document], known: list[Document], request: Request, prior: float) -> Verification:
    require_text(questioned, known)
    language = request.language_for(questioned, known)
    ready = Ready.of(questioned, known, language, request)
    case, model, prepared = ready.case, ready.model, ready.given.prepared
    (pieces,) = weigh_cases(model, [ready.in_pieces()])
    found = ready.conclude(pieces)
    log10_lr, compared, warnings = found.log10_lr, found.compared, found.warnings
    bounds = model.calibrated.bounds(pieces.context).mean(axis=1).clip(-cap_of(warnings), cap_of(warnings))
    validation = model.calibrated.record if prepared.trials else model.calibrated.like(pieces.context)
    lineup = line_up(model, prepared.reference, *ready.sides, warnings) if compared and prepared.reference else None
    warnings += lineup_notices(lineup, log10_lr)
    if compared and prepared.trials:
        warnings += reach_notices(validation, pieces.context.words[0], language)
    reasons = (
        Reasons.of(model, pieces.problems, case.questioned, case.known, prepared.reference, (questioned, known))
        if compared
        else None
    )
    # Masks hide the kind of a text, and would pass for rare spellings.
    readable = compared and not request.masks_texts
    kind = model.calibrated.kind(pieces.context) if readable else None
    forms = Forms(case, (questioned, known), prepared.reference, kind) if readable else None
    return Verification(
        score=pieces.score,
        log10_lr=log10_lr,
        probability=posterior(log10_lr, prior),
        prior=prior,
        supports=supports(log10_lr),
        strength=strength(log10_lr),
        language=case.language,
        words=found.words,
        model=model_summary(model) | {"log10_lr_bounds": bounds.tolist()},
        population=prepared.population,
        misleading=validation.misleading(log10_lr) if compared else Misleading(0, 0, None),
        pieces=pieces.log10_lrs.tolist(),
        files=[
            *file_summaries(questioned, "questioned"),
            *file_summaries(known, "known"),
            *corpus_summaries(request.reference, "reference"),
        ],
        warnings=warnings,
        evidence=reasons.evidence() if reasons else {},
        case=WeighedCase(case, model, pieces, reasons, request, validation, prepared.trials, bool(prepared.reference)),
        kind=kind,
        at_bound=compared and bool(np.isclose(bounds, log10_lr).any()),
        exhibits=found.exhibits,
        without_known=found.without_known,
        validation=validation_summary(validation, prepared.trials) if compared else None,
        lineup=lineup,
        shared_forms=forms.shared() if forms else [],
        opposite_forms=forms.opposite() if forms else [],
    )
