"""Gives each of many pairs the ratio and warnings of `verify`, without its reasons, and a batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from samehand.core.errors import InputError
from samehand.core.problems import Document, grouped
from samehand.evaluation.scale import strength, supports
from samehand.jobs.shared.case import texts_of
from samehand.jobs.shared.request import Request
from samehand.jobs.shared.weighing import Pieces, weigh_cases
from samehand.jobs.verify.steps import Ready, require_text
from samehand.models.builtin import builtin_model
from samehand.models.trained import Trained
from samehand.reading.checks import checked_if_built
from samehand.reading.documents import Reader
from samehand.reading.memory import Pair
from samehand.reading.pairs import PairLine
from samehand.reading.sides import read_side
from samehand.text.cache import CACHE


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
    ready: dict[int, tuple[str, Ready]] = {}
    for at, item in enumerate(items):
        try:
            pair = Pair.of(item.parse()) if isinstance(item, PairLine) else item
            ready[at] = pair.id, _ready(pair, models)
        except InputError as error:
            name = item.salvaged_id() if isinstance(item, PairLine) else item.id
            rows[at] = Row(name, warnings=["bad_record"], reason=str(error))
    # Each language and form has a model, and so a calibration, of its own.
    for places in grouped(ready, lambda at: id(ready[at][1].model.calibrated)).values():
        cases = [ready[at][1] for at in places]
        weighed = weigh_cases(cases[0].model, [case.in_pieces() for case in cases])
        rows |= {at: _row(*ready[at], pieces) for at, pieces in zip(places, weighed, strict=True)}
    return [rows[at] for at in range(len(items))]


def _ready(pair: Pair, models: Models) -> Ready:
    if pair.fault:
        raise InputError(pair.fault)
    questioned, known = _read(pair.questioned, "questioned"), _read(pair.known, "known")
    require_text(questioned, known)
    model = models.for_case(questioned, known, pair.language)
    return Ready.of(questioned, known, model.language, Request(model))


def _read(side: Sequence[object], role: str) -> list[Document]:
    def read() -> list[Document]:
        return checked_if_built(read_side(side, role, Reader()))

    if not all(isinstance(text, str) for text in side):
        return read()
    # Tables often set one text against many others.
    return CACHE.get(("side", role, *side), read, lambda documents: 2 * sum(map(len, texts_of(documents))))


def _row(id: str, ready: Ready, pieces: Pieces) -> Row:
    found = ready.conclude(pieces)
    log10_lr, codes = found.log10_lr, list(dict.fromkeys(notice.code for notice in found.warnings))
    return Row(id, log10_lr, supports(log10_lr), strength(log10_lr), codes, None, pieces.score, ready.case.language)
