"""Checks each text of a class against its author's other texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from samehand.core.errors import InputError
from samehand.core.notices import Notice, cap_of
from samehand.core.outcome import Outcome
from samehand.core.problems import Corpus, Document
from samehand.core.results import Population
from samehand.core.spelling import option
from samehand.evaluation.scale import strength, supports
from samehand.jobs.screen.classroom import NOTHING_TO_COMPARE, Classroom, NotChecked
from samehand.jobs.screen.copies import Copy
from samehand.jobs.screen.judging import Judged, by_class, by_model
from samehand.jobs.screen.roll import Roll
from samehand.jobs.screen.shared_passages import SharedPassage
from samehand.jobs.shared.case import require_authors
from samehand.jobs.shared.reasons import Reasons
from samehand.jobs.shared.references import ENOUGH_AUTHORS, OWN_COHORT, as_reference
from samehand.jobs.shared.request import Request, Run
from samehand.jobs.shared.summaries import corpus_summaries, model_summary
from samehand.jobs.shared.weighing import longest_pieces
from samehand.models.trained import Trained
from samehand.reading.remarks import NOTES, limit_of
from samehand.text.tokens import count_words

FLAG_RATE = 0.05
_MOST_FLAG_RATE = 0.5
_MOST_WRONG_NAMES = 0.05
NO_FLAGS = Notice(
    "no_flags_possible",
    "No text here could be flagged at this rate of false flags, whoever wrote it. Their order may be a guide.",
)
_MODEL_RATES = Notice(
    "rates_from_model",
    "The error rates come from the model's validation, not from this class, and may not hold for it.",
)


@dataclass
class Checked:
    author: str
    path: str
    log10_lr: float
    score: float
    flagged: bool
    supports: str
    strength: str
    words: int
    known_words: int
    notes: list[str]
    closer_match: str | None = None
    assignment: str | None = None
    date: str | None = None
    error_rate: float = 1.0
    """The share of honest texts that would score this low or lower."""
    place: int = 1
    """The stated author's rank for this text, from 1, among ``classmates`` writers that include the author."""
    classmates: int = 1
    closer_match_log10_lr: float | None = None


@dataclass
class ScreeningRun(Run):
    reasons: dict[tuple[str, str], Callable[[], Reasons]] = field(default_factory=dict)
    """By author and path."""


@dataclass
class Screening(Outcome):
    texts: list[Checked]
    """Most doubtful first."""
    not_checked: list[NotChecked]
    flags: int
    expected_flags: float
    """If every text were by its stated author."""
    shared_passages: list[SharedPassage]
    language: str
    model: dict[str, Any]
    population: Population
    warnings: list[Notice]
    files: list[dict[str, Any]]
    """Those that have a flaw, or of which something was left out."""
    flag_rate: float
    can_flag: bool
    chance_of_any_flag: float
    """If every text were by its stated author, and taking the texts as independent."""
    wrong_name_rate: float | None
    """How often the rule for naming would name a classmate for the unflagged texts. None unless names were asked."""
    roll: Roll
    copies: list[Copy]
    case: ScreeningRun = field(repr=False, compare=False)
    history: dict[str, Any] | None = None
    """Of a class file: each student's texts across assignments, and the teacher's decisions."""
    checked_now: list[str] = field(default_factory=list)
    """Of a class file's texts, those whose results were not on record."""


def require_rate(flag_rate: float) -> None:
    if not 0 < flag_rate <= _MOST_FLAG_RATE:
        raise InputError(
            f"{option('--flag-rate')} must be above 0 and at most {_MOST_FLAG_RATE}, such as 0.05, not {flag_rate}."
        )


def screen(
    corpus: Corpus,
    known: Corpus | None,
    request: Request,
    name_matches: bool,
    flag_rate: float = FLAG_RATE,
    others: Sequence[Document] = (),
) -> Screening:
    """Texts are pooled whole, never cut, so that each is analysed once."""
    require_authors(corpus)
    language = request.language_for(corpus.documents, known.documents if known else (), has_reference=True)
    group = Classroom(corpus, known, language, others)
    own = as_reference(corpus, sorted(group.current + group.earlier, key=lambda document: document.text))
    serial = replace(request, jobs=1)
    if request.reference:
        prepared = serial.prepare(language)
    elif _is_judged_by_class(group, request) and not request.has_only_own_texts(language):
        prepared = replace(serial.prepare(language), population=Population(f"the class's {len(own.documents):,} texts"))
    else:
        prepared = serial.prepare_on_own(own, language, validate=False)
    model, limit = prepared.model, cap_of([notice for notice in prepared.notices if notice is OWN_COHORT])
    judged, remarks = _judged(model, group, request)
    judged.sort(key=lambda each: (each.error_rate, each.score, each.document.text))
    rows = [_checked(each, group, limit, flag_rate) for each in judged]
    checked, at_risk = [row for row, _ in rows], sum(could for _, could in rows)
    reasons = {(row.author, row.path): each.reasons for row, each in zip(checked, judged, strict=True)}
    return Screening(
        texts=checked,
        not_checked=group.not_checked,
        flags=sum(text.flagged for text in checked),
        expected_flags=flag_rate * at_risk,
        shared_passages=group.shared_passages,
        language=language,
        model=model_summary(model),
        population=prepared.population,
        warnings=group.notices + prepared.notices + (remarks if at_risk else [NO_FLAGS]),
        files=[
            *corpus_summaries(corpus, "text"),
            *corpus_summaries(known, "known"),
            *corpus_summaries(request.reference, "reference"),
        ],
        flag_rate=flag_rate,
        can_flag=at_risk > 0,
        chance_of_any_flag=1 - (1 - flag_rate) ** at_risk,
        wrong_name_rate=name_classmates(checked, judged) if name_matches else None,
        roll=group.roll,
        copies=group.copies,
        case=ScreeningRun(
            model, request, {"Texts": corpus} | ({"Known texts": known} if known else {}), reasons=reasons
        ),
    )


def habits_of(result: Screening, row: Checked) -> dict[str, Any]:
    """The evidence behind one row. Its baseline and views add up to the row's score.

    A result on record has none, once its student has no other known writing.
    """
    reasons = result.case.reasons.get((row.author, row.path))
    return reasons().evidence() if reasons else {}


def _is_judged_by_class(group: Classroom, request: Request) -> bool:
    """A reference, or a model of another method, is the user's own choice of how to score."""
    if request.reference or (request.model and not request.model.method.scorer):
        return False
    return len({d.author for d in group.current if group.known_for(d, d.author or "", 0)}) >= ENOUGH_AUTHORS


def _judged(model: Trained, group: Classroom, request: Request) -> tuple[list[Judged], list[Notice]]:
    most_known, documents = longest_pieces(model)[1], []
    for document in group.current:
        if group.known_for(document, document.author or "", most_known):
            documents.append(document)
        else:
            group.not_checked.append(NotChecked(document.author, document.place, NOTHING_TO_COMPARE))
    documents.sort(key=lambda document: document.text)
    if _is_judged_by_class(group, request):
        return by_class(model, documents, group.works, group.twins, group.current), []

    def known_for(document: Document) -> dict[str, list[str]]:
        return {name: texts for name in group.works if (texts := group.known_for(document, name, most_known))}

    return by_model(model, documents, known_for), [_MODEL_RATES]


def _checked(judged: Judged, group: Classroom, limit: float, flag_rate: float) -> tuple[Checked, bool]:
    """The row, and whether any score could have flagged it."""
    document, used = judged.document, set(judged.known)
    theirs = limit_of([other for other in group.works[document.author or ""] if other.text in used])
    cap = min(limit_of([document]), theirs, limit)
    ratio = float(np.clip(judged.log10_lr, -cap, cap))
    could = strength(cap) != "neither" and not document.trusted and judged.least_error_rate <= flag_rate
    flagged = could and judged.error_rate <= flag_rate
    notes = judged.notes + [NOTES[flaw.code] for flaw in group.flaws[document.place] if flaw.code in NOTES]
    notes += ["its known texts have flaws"] * (theirs < np.inf)
    if any(twin.author != document.author for twin in group.twins[document.text]):
        notes.append("much of it is also in a text under another name")
    if flagged and len(used) == 1 and any(d.text in used and not d.trusted for d in group.current):
        notes.append("its author has only one other text, and either may be the odd one")
    row = Checked(
        document.author or "",
        document.place,
        ratio,
        judged.score,
        flagged,
        supports(ratio),
        strength(ratio),
        count_words([document.text], group.language),
        count_words(judged.known, group.language),
        notes,
        assignment=document.assignment,
        date=document.sent.isoformat() if document.sent else None,
        error_rate=judged.error_rate,
        place=judged.place,
        classmates=judged.classmates,
    )
    return row, could


def name_classmates(rows: Sequence[Checked], judged: Sequence[Judged]) -> float | None:
    """Name the likeliest classmate for flagged rows, and return the rate of wrong names.

    The ratio must outweigh the number of classmates, one of whom is always the closest. Any name for an unflagged text
    would be wrong, so those texts raise the bar and measure the rate, by Laplace's rule of succession.
    """
    wrong = np.array([each.rival_log10_lr for row, each in zip(rows, judged, strict=True) if not row.flagged])
    if not len(wrong):
        return None
    writers = max(row.classmates for row in rows)
    bar = max(np.log10(max(writers, 10)), np.quantile(wrong, 1 - _MOST_WRONG_NAMES, method="higher"))
    for row, each in zip(rows, judged, strict=True):
        if row.flagged and row.place > 1 and each.rival_log10_lr > bar:
            row.closer_match = each.rival
            row.closer_match_log10_lr = min(each.rival_log10_lr, float(np.log10(max(writers, 10) + 1)))
    return (int((wrong > bar).sum()) + 1) / (len(wrong) + 2)
