"""Follows the evidence along one document."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from samehand.casework.case import build_case, names_of, require_words, texts_of
from samehand.casework.doubts import kind_notices, limited
from samehand.casework.references import as_reference
from samehand.casework.request import Request, Run
from samehand.casework.summaries import corpus_summaries, file_summaries, model_summary
from samehand.casework.weighing import longest_pieces, weigh_cases
from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.core.notices import Notice
from samehand.core.problems import Corpus, Document, Problem
from samehand.core.results import Population
from samehand.jobs.scan.changes import BLOCK_WORDS, LEAST_BLOCKS, REACH, find_changes, threshold
from samehand.models.trained import Trained
from samehand.reading.remarks import reading_notices
from samehand.text.language import length_unit, scaled
from samehand.text.passages import equal_windows
from samehand.text.tokens import Tokens, tokenise

WINDOW_WORDS = 600
MOST_SCANNED_WORDS = 1_000_000
_MOST_WINDOWS = 250
_PRECEDING_WORDS = 2000
_MOST_KNOWN_STRETCHES = 3
_QUOTED_WORDS = 14


@dataclass
class Window:
    start: int
    end: int
    log10_lr: float


@dataclass
class ChangePoint:
    offset: int
    contrast: float
    before: str
    after: str


@dataclass
class Scan:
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


def scan(document: list[Document], known: list[Document], request: Request) -> Scan:
    require_words(document, "questioned")
    language = request.language_for(document, known, has_reference=True)
    tokens, warnings, others = tokenise("\n\n".join(texts_of(document)), language), [], known
    least, unit = scaled(WINDOW_WORDS // 2 if known else 2 * WINDOW_WORDS, language), length_unit(language)
    if not least <= tokens.words <= MOST_SCANNED_WORDS:
        raise InputError(
            f"{names_of(document)}: has {tokens.words:,} {unit}, and a scan takes from {least:,} to "
            f"{MOST_SCANNED_WORDS:,}. Use `verify` on a shorter text, and split a longer one."
        )
    if known:
        require_words(known, "known", language)
        case = build_case(document, known, language)
        if not case.comparable:
            raise InputError(
                f"{names_of(known)}: is in another language than {names_of(document)}, so nothing was compared. "
                "Scan it without known texts."
            )
        warnings, others = case.notices, case.known
    middle = tokens.words // 2
    sample = Problem(tokens.excerpt(0, middle), texts_of(others) or tokens.excerpt(middle, tokens.words))
    if request.has_only_own_texts(language):
        own = as_reference(Corpus(names_of(document), "list"), [replace(document[0], text=tokens.text, author=None)])
        prepared = request.prepare_on_own(own, language)
    else:
        prepared = request.prepare(language, texts_of(document + known), sample)
    model, spans = prepared.model, _spans(tokens.words, language)
    stretches = (
        equal_windows(texts_of(others), longest_pieces(model)[1], _MOST_KNOWN_STRETCHES, language) if known else []
    )
    cases = [
        [Problem(tokens.excerpt(*span), other) for other in stretches or [_neighbour(tokens, *span, language)]]
        for span in spans
    ]
    warnings = [*reading_notices(document), *reading_notices(known), *warnings]
    weighed = weigh_cases(model, cases)
    warnings += [*prepared.notices, *kind_notices(model, weighed)]
    blocks = Blocks(model, tokens)
    if len(blocks.affinity) < 2 * LEAST_BLOCKS:
        side = scaled(LEAST_BLOCKS * BLOCK_WORDS, language)
        message = f"A change of hand needs {side:,} {unit} on each side, so none could be found."
        warnings.append(Notice("short_text", message))
    points = blocks.changes()
    return Scan(
        windows=[
            Window(*span, limited(pieces.log10_lr, warnings)) for span, pieces in zip(spans, weighed, strict=True)
        ],
        changes=[point.offset for point in points],
        points=points,
        threshold=threshold(len(blocks.affinity)),
        against="the known texts" if known else "the text before it",
        words=tokens.words,
        language=language,
        model=model_summary(model),
        population=prepared.population,
        files=[
            *file_summaries(document, "document"),
            *file_summaries(known, "known"),
            *corpus_summaries(request.reference, "reference"),
        ],
        warnings=warnings,
        case=Run(model, request),
    )


@dataclass
class Blocks:
    """A document cut into blocks, as a model sees it."""

    model: Trained
    tokens: Tokens

    @cached_property
    def offsets(self) -> list[int]:
        count = self.tokens.words // scaled(BLOCK_WORDS, self.model.language)
        return list(map(int, np.linspace(0, self.tokens.words, count + 1)))

    @cached_property
    def affinity(self) -> Array:
        return self.model.method.affinities([self._text(at, at + 1) for at in range(len(self.offsets) - 1)], 2 * REACH)

    def weigh_sides(self, start: int, point: int, end: int) -> float:
        return float(self.model.weigh([Problem(self._text(start, point), self._text(point, end))]).unbounded[0])

    def changes(self) -> list[ChangePoint]:
        found = find_changes(self.affinity, self.weigh_sides)
        return [_point(self.tokens, self.offsets[block], contrast, self.model.language) for block, contrast in found]

    def _text(self, start: int, end: int) -> str:
        return self.tokens.excerpt(self.offsets[start], self.offsets[end])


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


def _point(tokens: Tokens, offset: int, contrast: float, language: str) -> ChangePoint:
    """At the nearest start of a sentence, if there is one within half a block."""
    starts = np.cumsum(tokens.is_word)[tokens.sentence_ends() - 1]
    nearest = int(starts[np.abs(starts - offset).argmin()])
    offset = nearest if abs(nearest - offset) < scaled(BLOCK_WORDS // 2, language) else offset
    quoted = scaled(_QUOTED_WORDS, language)
    return ChangePoint(
        offset, contrast, tokens.excerpt(offset - quoted, offset), tokens.excerpt(offset, offset + quoted)
    )
