"""Checks each text of a class against its author's other texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from samehand.casework.case import require_authors
from samehand.casework.doubts import kind_notices, limited
from samehand.casework.references import ENOUGH_AUTHORS, adjusted_to, as_reference
from samehand.casework.request import Request, Run
from samehand.casework.summaries import corpus_summaries, model_summary
from samehand.casework.weighing import Pieces, in_pieces, longest_pieces, weigh_cases
from samehand.core.notices import Notice, cap_of
from samehand.core.problems import Corpus, Document, Problem
from samehand.core.results import Population
from samehand.evaluation.scale import strength, supports
from samehand.jobs.screen.classroom import Classroom, NotChecked
from samehand.jobs.screen.shared_passages import SharedPassage
from samehand.models.trained import Trained
from samehand.reading.remarks import NOTES, limit_of
from samehand.text.tokens import count_words

# A ratio of 1 to 4.
FLAG_AT = -0.6
_MOST_CALIBRATION_TEXTS = 300
_MOST_MATCHED = 50
_NO_FLAGS = Notice(
    "no_flags_possible",
    "These texts support no ratio as low as 1/4, so none can be flagged. Their order may be a guide.",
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


@dataclass
class Screening:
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
    case: Run = field(repr=False, compare=False)


def screen(corpus: Corpus, known: Corpus | None, request: Request, name_matches: bool) -> Screening:
    """Texts are pooled whole, never cut, so that each is analysed once."""
    require_authors(corpus)
    language = request.language_for(corpus.documents, known.documents if known else (), has_reference=True)
    group = Classroom(corpus, known, language)
    own = as_reference(corpus, group.current + group.earlier)
    serial = replace(request, jobs=1)
    prepared = serial.prepare(language) if request.reference else serial.prepare_on_own(own, language, validate=False)
    model, population, most_known = prepared.model, prepared.population, longest_pieces(prepared.model)[1]
    cases = []
    for document in group.current:
        if texts := group.known_for(document, document.author or "", most_known):
            cases.append((document, texts))
        else:
            group.not_checked.append(
                NotChecked(document.author, document.place, "its author has no other text to compare it with.")
            )
    # How often honest texts are flagged must come from cases whose truth is known, and so not from this class.
    honest = model.calibrated.record
    if not request.reference and len({document.author for document, _ in cases}) >= ENOUGH_AUTHORS:
        model = adjusted_to(model, _calibration_cases(cases, group, most_known))
        population = replace(population, error_rates=model.calibrated.record.error_rates())
    weighed = weigh_cases(model, [in_pieces(model, [document.text], texts) for document, texts in cases])
    order = sorted(
        range(len(cases)), key=lambda at: (weighed[at].log10_lr, weighed[at].unbounded.mean(), cases[at][0].text)
    )
    limit = cap_of([notice for notice in prepared.notices if notice.code == "own_cohort"])
    checked = [_checked(*cases[at], weighed[at], model, group, limit) for at in order]
    if name_matches:
        for at, text in zip(order[:_MOST_MATCHED], checked, strict=False):
            text.closer_match = _closer_match(cases[at][0], text.score, model, group) if text.flagged else None
    no_flags = model.calibrated.calibration.lowest > FLAG_AT or -limit > FLAG_AT
    chances = [
        honest.near(text.words, text.known_words).misleading(max(FLAG_AT, honest.log10_lrs.min())).rate or 0
        for text in checked
    ]
    return Screening(
        texts=checked,
        not_checked=group.not_checked,
        flags=sum(text.flagged for text in checked),
        expected_flags=0.0 if no_flags else float(sum(chances)),
        shared_passages=group.shared_passages,
        language=language,
        model=model_summary(model),
        population=population,
        warnings=group.notices + prepared.notices + [_NO_FLAGS] * no_flags,
        files=[
            *corpus_summaries(corpus, "text"),
            *corpus_summaries(known, "known"),
            *corpus_summaries(request.reference, "reference"),
        ],
        case=Run(model, request, {"Texts": corpus} | ({"Known texts": known} if known else {})),
    )


def _calibration_cases(cases: Sequence[tuple[Document, list[str]]], group: Classroom, most_known: int) -> list[Problem]:
    """Each text against its stated author, taken on trust, and against a classmate."""
    rng, problems = np.random.default_rng(0), []
    authors = sorted({document.author or "" for document, _ in cases})
    by_content = sorted(cases, key=lambda case: case[0].text)
    for document, texts in (by_content[at] for at in rng.permutation(len(cases))[:_MOST_CALIBRATION_TEXTS]):
        author = document.author or ""
        # Neighbours in a ring, so that folds can keep most authors apart.
        other = authors[(authors.index(author) + rng.choice([-2, -1, 1, 2])) % len(authors)]
        if theirs := group.known_for(document, other, most_known):
            for name, known in ((author, texts), (other, theirs[: len(texts)])):
                problems.append(Problem(document.text, known, name == author, authors=(author, name)))
    return problems


def _checked(
    document: Document, known: list[str], pieces: Pieces, model: Trained, group: Classroom, limit: float
) -> Checked:
    doubts = kind_notices(model, [pieces])
    used = set(known)
    theirs = limit_of([other for other in group.works[document.author or ""] if other.text in used])
    cap = min(limit_of([document]), theirs, limit)
    ratio = float(np.clip(limited(pieces.log10_lr, doubts), -cap, cap))
    notes = ["seems to be another kind of text"] * any(doubt.code == "different_kinds" for doubt in doubts)
    notes += [NOTES[flaw.code] for flaw in group.flaws[document.place] if flaw.code in NOTES]
    notes += ["its known texts have flaws"] * (theirs < np.inf)
    if any(twin.author != document.author for twin in group.twins[document.text]):
        notes.append("much of it is also in a text under another name")
    sizes = (count_words(side, model.language) for side in ([document.text], known))
    return Checked(
        document.author or "",
        document.place,
        ratio,
        pieces.score,
        ratio <= FLAG_AT,
        supports(ratio),
        strength(ratio),
        next(sizes),
        next(sizes),
        notes,
    )


def _closer_match(document: Document, own_score: float, model: Trained, group: Classroom) -> str | None:
    most_known = longest_pieces(model)[1]
    others = {
        name: texts
        for name in group.works
        if name != document.author and (texts := group.known_for(document, name, most_known))
    }
    weighed = weigh_cases(model, [in_pieces(model, [document.text], texts) for texts in others.values()])
    closer = [
        (pieces.score, name)
        for name, pieces in zip(others, weighed, strict=True)
        if supports(pieces.log10_lr) == "same"
    ]
    return max(closer)[1] if closer and max(closer)[0] > own_score else None
