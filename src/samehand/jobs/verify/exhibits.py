"""Weighs a case again in parts: each questioned file alone, and the whole without each known file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from samehand.core.errors import InputError
from samehand.core.notices import WEAK_AT_MOST, Notice, cap_of
from samehand.core.problems import Document, Problem
from samehand.evaluation.scale import supports
from samehand.jobs.shared.case import LEAST_WORDS, by_file, distinct, names_of, texts_of
from samehand.jobs.shared.doubts import kind_notices, limited
from samehand.jobs.shared.forms import form_of, in_its_form
from samehand.jobs.shared.population import Prepared
from samehand.jobs.shared.request import Request
from samehand.jobs.shared.weighing import in_pieces, weigh_cases
from samehand.reading.remarks import reading_notices
from samehand.text.language import length_unit, scaled
from samehand.text.tokens import count_words

# Each part costs about as much as the case, so these keep either list to a few seconds.
_MOST_WORDS = 300_000
_MOST_FILES = 50
_ALWAYS_EXHIBITS = 5
# Ratios on either side of 1 disagree from about 6 to 1 apart. Measured with: python -m benchmarks.casework exhibits
_DISAGREE_FROM = 0.8
# A guess. Of many short files by one writer, a few point weakly the other way by chance.
_STRAY_SHARE = 0.15
NOT_COMPARED = "nothing was compared"
TOO_MUCH_WORK = "not weighed, to bound the work on a large case"

Part = dict[str, Any]


@dataclass
class Reweighing:
    """A case as it was given, and the model that was prepared for the whole of it."""

    questioned: list[Document]
    known: list[Document]
    language: str
    request: Request
    prepared: Prepared

    def exhibits(self, pooled: float | None) -> list[Part]:
        """``pooled`` is None if nothing was compared."""
        files = by_file(self.questioned)
        if len(files) == 1:
            return [self._part(self.questioned, pooled, NOT_COMPARED)]
        kept = by_file(distinct(self.questioned, self.language, []))
        least = scaled(LEAST_WORDS, self.language)
        reasons = {name: "repeats another questioned file" for name in files if name not in kept}
        short = f"too short to weigh alone (under {least} {length_unit(self.language)})"
        reasons |= {name: short for name, file in files.items() if self._words(file) < least}
        most = max(_ALWAYS_EXHIBITS, _MOST_WORDS // self._words(self.known))
        chosen = self._longest({name: file for name, file in files.items() if name not in reasons}, most)
        return [
            self._part(file, *self._weigh(file, self.known))
            if name in chosen
            else self._part(file, None, reasons.get(name, TOO_MUCH_WORK))
            for name, file in files.items()
        ]

    def without_known(self, disagreement: Sequence[Notice] = ()) -> list[Part]:
        """Each is a pooled ratio, so the exhibits' ``disagreement`` limits it as it does the whole case's."""
        files = by_file(self.known)
        if len(files) == 1:
            return []
        chosen = self._longest(files, _MOST_WORDS // self._words(self.questioned + self.known))
        parts = [
            self._part(file, *self._weigh(self.questioned, [d for d in self.known if d.name != name]))
            if name in chosen
            else self._part(file, None, TOO_MUCH_WORK)
            for name, file in files.items()
        ]
        for part in weighed(parts):
            part["log10_lr"] = limited(part["log10_lr"], disagreement)
        return parts

    def _words(self, documents: Sequence[Document]) -> int:
        return count_words(texts_of(documents), self.language)

    def _longest(self, files: dict[str, list[Document]], most: int) -> list[str]:
        order = sorted(files, key=lambda name: (-self._words(files[name]), texts_of(files[name])))
        return order[: min(most, _MOST_FILES)]

    def _part(self, file: list[Document], log10_lr: float | None, reason: str) -> Part:
        found = {"name": file[0].name, "log10_lr": log10_lr, "words": self._words(file), "sha256": file[0].sha256}
        return found | {"reason": reason if log10_lr is None else None}

    def _weigh(self, questioned: list[Document], known: list[Document]) -> tuple[float | None, str]:
        """The ratio that `verify` gives these texts, or why there is none."""
        try:
            case = self.request.case(questioned, known, self.language)
        except InputError:
            return None, "too little text is left, once any that repeats or is copied is left out"
        if not case.comparable:
            return None, "the two sides are then in different languages"
        problem = Problem(texts_of(case.questioned), texts_of(case.known))
        sides = {"questioned text": problem.questioned, "known text": problem.known}
        model, notices = self.prepared.model, self.prepared.notices
        if self.request.reference is not None:
            # Preparing a reference again would take as long as the whole case did.
            model, said = in_its_form(model, sides, self.request.kind)
            notices = notices + said
        elif form_of(sides, self.language)[1] or {"reduced_form", "shared_form"} & {n.code for n in notices}:
            own = self.request.prepare(self.language, case=problem)
            model, notices = own.model, own.notices
        (pieces,) = weigh_cases(model, [in_pieces(model, *sides.values())])
        doubts = [*reading_notices(questioned), *reading_notices(known), *case.notices, *kind_notices(model, [pieces])]
        limits = notices + doubts
        return (limited(pieces.log10_lr, limits), "") if cap_of(limits) else (None, NOT_COMPARED)


def weighed(parts: Sequence[Part]) -> list[Part]:
    """Those that have a ratio, lowest first."""
    return sorted((part for part in parts if part["log10_lr"] is not None), key=lambda part: part["log10_lr"])


def point_opposite_ways(exhibits: Sequence[Part]) -> bool:
    return {"same", "different"} <= {supports(exhibit["log10_lr"]) for exhibit in weighed(exhibits)}


def _only_strays(ranked: Sequence[Part]) -> bool:
    """Whether one way has only a small share of the words, and only weak support."""
    ways = ([part for part in ranked if supports(part["log10_lr"]) == way] for way in ("same", "different"))
    return any(
        sum(part["words"] for part in way) < _STRAY_SHARE * sum(part["words"] for part in ranked)
        and all(abs(part["log10_lr"]) <= WEAK_AT_MOST for part in way)
        for way in ways
    )


def exhibit_notices(exhibits: Sequence[Part]) -> list[Notice]:
    if not (ranked := weighed(exhibits)):
        return []
    low, high = ranked[0], ranked[-1]
    if point_opposite_ways(ranked):
        message = (
            f"The questioned files point opposite ways: alone, {high['name']} supports one author and {low['name']} "
            "different authors. The pooled ratio assumes that one person wrote them all"
        )
        if _only_strays(ranked):
            return [Notice("exhibits_disagree", f"{message}, and does not hold for each.")]
        return [
            Notice("exhibits_disagree", f"{message}, so it is limited to weak. Report each file's own.", WEAK_AT_MOST)
        ]
    if low["log10_lr"] <= 0 <= high["log10_lr"] and high["log10_lr"] - low["log10_lr"] >= _DISAGREE_FROM:
        clear, silent, view = (
            (high, low, "one author") if supports(high["log10_lr"]) == "same" else (low, high, "different authors")
        )
        message = (
            f"The questioned files disagree: alone, {clear['name']} supports {view} and {silent['name']} does not. "
            "The pooled ratio assumes that one person wrote them all, and does not hold for each."
        )
        return [Notice("exhibits_disagree", message)]
    return []


def deciding_notices(without_known: Sequence[Part], log10_lr: float) -> list[Notice]:
    deciding = [Document("", part["name"]) for part in weighed(without_known) if part["log10_lr"] * log10_lr <= 0]
    if not deciding or supports(log10_lr) == "neither":
        return []
    message = (
        f"{names_of(deciding)}: without {'this known file' if len(deciding) == 1 else 'any one of these known files'} "
        "the ratio no longer points the same way. Make sure of who wrote it, and that it is typical of them."
    )
    return [Notice("one_known_decides", message)]
