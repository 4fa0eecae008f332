"""Follows the evidence along one document, and says which candidate wrote which stretch."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from samehand.core.errors import InputError
from samehand.core.notices import Notice
from samehand.core.outcome import Outcome
from samehand.core.problems import Corpus, Document, Problem
from samehand.core.results import Population
from samehand.core.spelling import command
from samehand.jobs.scan.blocks import Blocks
from samehand.jobs.scan.candidates import Trial
from samehand.jobs.scan.changes import BLOCK_WORDS, LEAST_BLOCKS, OWN_COHORT_THRESHOLD, THRESHOLD, threshold
from samehand.jobs.scan.division import Division, Share, Stretch, candidates_for, divided
from samehand.jobs.scan.known import question
from samehand.jobs.scan.ranges import ChangePoint
from samehand.jobs.shared.candidates import familiar_notices
from samehand.jobs.shared.case import names_of, require_words, texts_of
from samehand.jobs.shared.doubts import kind_notices, limited
from samehand.jobs.shared.references import as_reference
from samehand.jobs.shared.request import Request, Run
from samehand.jobs.shared.summaries import corpus_summaries, file_summaries, model_summary
from samehand.jobs.shared.weighing import in_pieces, longest_pieces, weigh_cases
from samehand.reading.remarks import reading_notices
from samehand.text.forms import lacks
from samehand.text.language import length_unit, scaled
from samehand.text.passages import even_pieces
from samehand.text.tokens import Tokens, count_words, tokenise

WINDOW_WORDS = 600
MOST_SCANNED_WORDS = 1_000_000
_MOST_WINDOWS = 250
_PRECEDING_WORDS = 2000
_MOST_KNOWN_STRETCHES = 3
KNOWN_TEXTS = "the known texts"


@dataclass
class Window:
    start: int
    end: int
    log10_lr: float


@dataclass
class Scan(Outcome):
    windows: list[Window]
    changes: list[int]
    """Offsets in words, counting from 0."""
    points: list[ChangePoint]
    threshold: float
    against: str
    words: int
    language: str
    model: dict[str, Any]
    population: Population
    files: list[dict[str, Any]]
    warnings: list[Notice]
    case: Run = field(repr=False, compare=False)
    stretches: list[Stretch] = field(default_factory=list)
    """The whole document in order, cut at the changes. Without candidates, no stretch has an author."""
    samples: list[Stretch] = field(default_factory=list)
    """The passages that are also among a candidate's texts."""
    candidates: list[Share] = field(default_factory=list)
    can_find_changes: bool = True
    trial: Trial | None = None


def scan(document: list[Document], known: list[Document], request: Request, candidates: Corpus | None = None) -> Scan:
    require_words(document, "questioned")
    language = request.language_for(
        document, [*known, *(candidates.documents if candidates else ())], has_reference=True
    )
    tokens, warnings, others = tokenise("\n\n".join(texts_of(document)), language), [], known
    least, unit = (
        scaled(WINDOW_WORDS // 2 if known or candidates else 2 * WINDOW_WORDS, language),
        length_unit(language),
    )
    if not least <= tokens.words <= MOST_SCANNED_WORDS:
        raise InputError(
            f"{names_of(document)}: has {tokens.words:,} {unit}, and a scan takes from {least:,} to "
            f"{MOST_SCANNED_WORDS:,}. Split a longer text. For a shorter one, use {command('verify')}."
        )
    if known:
        require_words(known, "known", language)
        case = request.case(document, known, language)
        if not case.comparable:
            raise InputError(
                f"{names_of(known)}: is in another language than {names_of(document)}, so nothing was compared. "
                "Scan it without known texts."
            )
        warnings, others = case.notices, case.known
    remarks: list[Notice] = []
    works = candidates_for(tokens, candidates, remarks) if candidates else {}
    theirs = [each for documents in works.values() for each in documents]
    middle = tokens.words // 2
    sample = Problem(tokens.excerpt(0, middle), tokens.excerpt(middle, tokens.words))
    if others:
        sample = Problem(tokens.excerpt(0, max(middle, scaled(WINDOW_WORDS, language))), texts_of(others))
    if works:
        # One candidate's texts in capitals, say, must be enough to have all read without case.
        sample = Problem(tokens.text, max(map(texts_of, works.values()), key=lambda own: len(lacks(own, language))))
    if request.has_only_own_texts(language):
        whole = replace(document[0], text=tokens.text, author=None)
        own = as_reference(candidates or Corpus(names_of(document), "list"), theirs or [whole])
        prepared = request.prepare_on_own(own, language, sample if works else None)
    else:
        prepared = request.prepare(language, texts_of(document + known), sample)
    model, spans = prepared.model, _spans(tokens.words, language)
    if doubt := question(known, model):
        warnings, others = [doubt], []
    compared, longest = texts_of(others), longest_pieces(model)[1]
    if count_words(compared, language) > _MOST_KNOWN_STRETCHES * longest:
        compared = [text for each in even_pieces(compared, longest, language, _MOST_KNOWN_STRETCHES) for text in each]
    if not others and len(spans) == 1:
        spans = [(0, middle), (middle, tokens.words)]
    cases = [in_pieces(model, [tokens.excerpt(*s)], compared or _neighbour(tokens, *s, language)) for s in spans]
    warnings = [*reading_notices(document), *reading_notices(known), *warnings]
    weighed = weigh_cases(model, cases)
    warnings += [*prepared.notices, *kind_notices(model, weighed)]
    blocks = Blocks(model, tokens)
    base = OWN_COHORT_THRESHOLD if request.has_only_own_texts(language) else THRESHOLD
    count = len(blocks.offsets) - 1
    if works:
        division = divided(tokens, works, model, remarks)
        remarks += familiar_notices(request.given_model(language), works, request.excluded)
    else:
        points = blocks.changes(base)
        bounds = pairwise([0, *(point.offset for point in points), tokens.words])
        division = Division([Stretch(*span, None) for span in bounds], points=points)
    if not (can_find_changes := bool(works) or count >= 2 * LEAST_BLOCKS):
        side = scaled(LEAST_BLOCKS * BLOCK_WORDS, language)
        message = f"A change of hand needs {side:,} {unit} on each side, so none could be found."
        warnings.append(Notice("short_text", message))
    return Scan(
        windows=[Window(*span, limited(each.log10_lr, warnings)) for span, each in zip(spans, weighed, strict=True)],
        changes=[point.offset for point in division.points],
        points=division.points,
        threshold=threshold(count, base),
        against=KNOWN_TEXTS if others else "the text before it",
        words=tokens.words,
        language=language,
        model=model_summary(model),
        population=prepared.population,
        files=[
            *file_summaries(document, "document"),
            *file_summaries(known, "known"),
            *corpus_summaries(candidates, "candidate"),
            *corpus_summaries(request.reference, "reference"),
        ],
        warnings=[*warnings, *remarks],
        case=Run(model, request, {"Candidates": candidates} if candidates else {}, {"": texts_of(document)}),
        stretches=division.stretches,
        samples=division.samples,
        candidates=division.shares,
        can_find_changes=can_find_changes,
        trial=division.trial,
    )


def _spans(words: int, language: str) -> list[tuple[int, int]]:
    """Windows that overlap by half, and grow in a long document so that there are not too many."""
    size = min(words, max(scaled(WINDOW_WORDS, language), min(scaled(2000, language), 2 * words // _MOST_WINDOWS)))
    starts = np.linspace(0, words - size, -(-2 * (words - size) // size) + 1).astype(int).tolist()
    return [(start, start + size) for start in starts]


def _neighbour(tokens: Tokens, start: int, end: int, language: str) -> list[str]:
    """The text before a window or, at the opening, after it."""
    reach = scaled(_PRECEDING_WORDS, language)
    if start >= min(scaled(WINDOW_WORDS, language), tokens.words - end):
        return [tokens.excerpt(max(0, start - reach), start)]
    return [tokens.excerpt(end, end + reach)]
