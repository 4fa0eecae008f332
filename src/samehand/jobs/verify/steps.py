"""The steps from a case's texts to its ratio and warnings, for `verify` and for each row of a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from samehand.core.notices import Notice, cap_of
from samehand.core.problems import Document, Problem
from samehand.core.results import Words
from samehand.evaluation.scale import supports
from samehand.jobs.shared.case import LEAST_WORDS, Case, pooled_notices, require_words, texts_of
from samehand.jobs.shared.doubts import disagreement_notices, kind_notices, length_notices, limited
from samehand.jobs.shared.request import Request
from samehand.jobs.shared.weighing import Pieces, in_pieces
from samehand.jobs.verify.exhibits import Part, Reweighing, deciding_notices, exhibit_notices
from samehand.models.trained import Trained
from samehand.reading.remarks import reading_notices
from samehand.text.tokens import count_words

_OPENING_CHARACTERS = 2000


def require_text(questioned: list[Document], known: list[Document]) -> None:
    """Enough on each side to tell the language. Words are counted only where that is in doubt."""
    for role, side in (("questioned", questioned), ("known", known)):
        chunks = (chunk for document in side[:1] for chunk in document.text[:_OPENING_CHARACTERS].split())
        if sum(map(str.isalpha, chunks)) < 2 * LEAST_WORDS:
            require_words(side, role)


@dataclass
class Ready:
    """A case that only needs its pieces weighed, which a table does for many cases at once."""

    case: Case
    given: Reweighing

    @classmethod
    def of(cls, questioned: list[Document], known: list[Document], language: str, request: Request) -> Self:
        require_words(questioned, "questioned", language)
        require_words(known, "known", language)
        case = request.case(questioned, known, language)
        problem = Problem(texts_of(case.questioned), texts_of(case.known))
        prepared = request.prepare(language, texts_of(questioned + known), problem, whole_case=True)
        return cls(case, Reweighing(questioned, known, language, request, prepared))

    @property
    def model(self) -> Trained:
        return self.given.prepared.model

    @property
    def sides(self) -> tuple[list[str], list[str]]:
        return texts_of(self.case.questioned), texts_of(self.case.known)

    def in_pieces(self) -> list[Problem]:
        return in_pieces(self.model, *self.sides)

    def conclude(self, pieces: Pieces) -> "Conclusion":
        case, given = self.case, self.given
        words = Words(*(count_words(side, case.language) for side in self.sides))
        warnings = [*reading_notices(given.questioned), *reading_notices(given.known), *case.notices]
        warnings += [*pooled_notices(given.questioned), *length_notices(words, case.language), *given.prepared.notices]
        if case.comparable:
            warnings += kind_notices(self.model, [pieces]) + disagreement_notices(self.model, case.known)
        compared = case.comparable and cap_of(warnings) > 0
        exhibits = given.exhibits(limited(pieces.log10_lr, warnings) if compared else None)
        warnings += exhibit_notices(exhibits)
        log10_lr = limited(pieces.log10_lr, warnings) if case.comparable else 0.0
        found = Conclusion(log10_lr, compared, words, warnings, exhibits, given)
        if supports(log10_lr) != "neither":
            found.warnings += deciding_notices(found.without_known, log10_lr)
        return found


@dataclass
class Conclusion:
    log10_lr: float
    compared: bool
    """False where the sides' languages, or a warning, allow no ratio but 1."""
    words: Words
    warnings: list[Notice]
    exhibits: list[Part]
    given: Reweighing

    @cached_property
    def without_known(self) -> list[Part]:
        """Weighed on demand, since it is slow and no warning needs it for a ratio that supports neither view."""
        return self.given.without_known(exhibit_notices(self.exhibits)) if self.compared else []
