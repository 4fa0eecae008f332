"""Gives each of many pairs the ratio and warnings of `verify`, without its reasons, and a batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from samehand.core.errors import InputError
from samehand.core.notices import cap_of
from samehand.core.problems import Document, Problem, grouped
from samehand.core.results import Words
from samehand.evaluation.scale import strength, supports
from samehand.jobs.shared.case import Case, pooled_notices, require_words, texts_of
from samehand.jobs.shared.doubts import disagreement_notices, kind_notices, length_notices, limited
from samehand.jobs.shared.request import Request
from samehand.jobs.shared.weighing import Pieces, in_pieces, weigh_cases
from samehand.jobs.verify.exhibits import Reweighing, deciding_notices, exhibit_notices
from samehand.models.builtin import builtin_model
from samehand.models.trained import Trained
from samehand.reading.checks import checked_if_built
from samehand.reading.documents import Reader
from samehand.reading.memory import Pair
from samehand.reading.pairs import PairLine
from samehand.reading.remarks import reading_notices
from samehand.reading.sides import read_side
from samehand.text.cache import CACHE
from samehand.text.tokens import count_words

# A side of this many characters is long enough to tell its language, so its words are counted only once.
_PLAINLY_LONG = 2000


@dataclass
class Row:
    """One pair's result. A pair that `verify` would refuse has a ``reason``, and no numbers."""

    id: str
    log10_lr: float | None = None
    supports: str | None = None
    strength: str | None = None
    warnings: list[str] = field(default_factory=list)
    reason: str | None = None
    # Not "score" and "language", which a user's own table often has, so that the two can be joined.
    raw_score: float | None = None
    model_language: str | None = None


@dataclass
class Models:
    """The model for all pairs or, without one, the built-in model for each pair's language."""

    given: Trained | None
    language: str | None
    _loaded: dict[str, Trained] = field(default_factory=dict)
    """Kept for the whole table, since its languages may take turns."""

    def for_case(self, questioned: list[Document], known: list[Document], stated: str | None) -> Trained:
        language = Request(self.given, self.language or stated).language_for(questioned, known)
        if self.given is None and language not in self._loaded:
            self._loaded[language] = builtin_model(language)
        return self.given or self._loaded[language]


def weigh_rows(models: Models, items: Sequence[Pair | PairLine]) -> list[Row]:
    rows: dict[int, Row] = {}
    ready: dict[int, tuple[str, Case, Reweighing]] = {}
    for at, item in enumerate(items):
        try:
            pair = Pair.of(item.parse()) if isinstance(item, PairLine) else item
            ready[at] = pair.id, *_prepared(pair, models)
        except InputError as error:
            name = item.salvaged_id() if isinstance(item, PairLine) else item.id
            rows[at] = Row(name, warnings=["bad_record"], reason=str(error))
    # Each language and form has a model, and so a calibration, of its own.
    for places in grouped(ready, lambda at: id(ready[at][2].prepared.model.calibrated)).values():
        model = ready[places[0]][2].prepared.model
        cases = [in_pieces(model, *_sides(ready[at][1])) for at in places]
        for at, pieces in zip(places, weigh_cases(model, cases), strict=True):
            rows[at] = _concluded(*ready[at], pieces)
    return [rows[at] for at in range(len(items))]


def _sides(case: Case) -> tuple[list[str], list[str]]:
    return texts_of(case.questioned), texts_of(case.known)


def _prepared(pair: Pair, models: Models) -> tuple[Case, Reweighing]:
    if pair.fault:
        raise InputError(pair.fault)
    questioned, known = _read(pair.questioned, "questioned"), _read(pair.known, "known")
    sides = {"questioned": questioned, "known": known}
    for role, side in sides.items():
        if sum(map(len, texts_of(side))) < _PLAINLY_LONG:
            require_words(side, role)
    model = models.for_case(questioned, known, pair.language)
    request, language = Request(model), model.language
    for role, side in sides.items():
        require_words(side, role, language)
    case = request.case(questioned, known, language)
    prepared = request.prepare(language, texts_of(questioned + known), Problem(*_sides(case)), whole_case=True)
    return case, Reweighing(questioned, known, language, request, prepared)


def _read(side: Sequence[object], role: str) -> list[Document]:
    def read() -> list[Document]:
        return checked_if_built(read_side(side, role, Reader()))

    if not all(isinstance(text, str) for text in side):
        return read()
    # Tables often set one text against many others.
    return CACHE.get(("side", role, *side), read, lambda documents: 2 * sum(map(len, texts_of(documents))))


def _concluded(id: str, case: Case, parts: Reweighing, pieces: Pieces) -> Row:
    model, language = parts.prepared.model, case.language
    words = Words(*(count_words(side, language) for side in _sides(case)))
    warnings = [*reading_notices(parts.questioned), *reading_notices(parts.known), *case.notices]
    warnings += [*pooled_notices(parts.questioned), *length_notices(words, language), *parts.prepared.notices]
    if case.comparable:
        warnings += kind_notices(model, [pieces]) + disagreement_notices(model, case.known)
    compared = case.comparable and cap_of(warnings) > 0
    disagreement = exhibit_notices(parts.exhibits(limited(pieces.log10_lr, warnings) if compared else None))
    warnings += disagreement
    log10_lr = limited(pieces.log10_lr, warnings) if case.comparable else 0.0
    if compared and supports(log10_lr) != "neither":
        warnings += deciding_notices(parts.without_known(disagreement), log10_lr)
    codes = list(dict.fromkeys(notice.code for notice in warnings))
    return Row(id, log10_lr, supports(log10_lr), strength(log10_lr), codes, None, pieces.score, language)
