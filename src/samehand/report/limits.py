"""The cautions that bear on one case, for its report and its statement."""

import math
from collections.abc import Iterator
from dataclasses import replace

from samehand.core.notices import cap_of
from samehand.jobs.verify import Verification
from samehand.models.card import Card
from samehand.report import wording

NOT_A_PROBABILITY = (
    "A likelihood ratio is not the probability of authorship, which also depends on everything else that is known."
)
_TAKEN_ON_TRUST = "It is taken on trust that the known texts were all written by the person they are said to be by."
_ONE_KIND = (
    "The comparison assumes that the questioned and the known texts are of one kind. Across two kinds it can say "
    "little, and it does not always notice that they are two."
)
_BY_DIRECTION = {
    "same": "Style cannot rule out deliberate imitation, dictation, or a shared editor or template.",
    "different": f"{wording.INNOCENT_EXPLANATIONS} A writer can also disguise their style, or have a tool rewrite it.",
    "neither": "A ratio near 1 neither points to the writer of the known texts nor excludes them.",
}
# Where the models' cards draw the line.
_WEAK_CLLR, _FEW_WRITERS = 0.9, 30


def was_compared(result: Verification) -> bool:
    return result.misleading.rate is not None


def limited_by_warning(result: Verification) -> bool:
    return result.at_bound and math.isclose(abs(result.log10_lr), cap_of(result.warnings), abs_tol=1e-6)


def bounds_sentence(result: Verification) -> str:
    lowest, highest = map(wording.ratio_text, result.model["log10_lr_bounds"])
    capped = any(math.isclose(abs(bound), cap_of(result.warnings)) for bound in result.model["log10_lr_bounds"])
    allows = "Validation and the warnings allow" if capped else "Validation allows"
    return f"{allows} such a case ratios from {lowest} to {highest} only."


def bound_sentence(result: Verification) -> str:
    if limited_by_warning(result):
        return "The ratio is held at this value by a warning."
    return "That is the bound for such a case: the evidence may be stronger than can be shown." * result.at_bound


def as_strong_and_right(result: Verification) -> tuple[int, int]:
    """Of the validation cases whose truth the evidence points to, how many got as much support, and their number."""
    assert result.case
    record = result.case.validation
    mirrored = replace(record, truth=~record.truth).misleading(result.log10_lr)
    return mirrored.misleading, mirrored.cases


def weak_validation_sentence(result: Verification) -> str:
    """Cllr is a mean over every result, so where this one takes a side, the tests of its own strength are given."""
    if not result.validation or (cllr := result.validation["cllr"]) <= _WEAK_CLLR:
        return ""
    if result.supports == "neither":
        return f"On the validation cases nearest to this one the method gave little usable evidence (Cllr {cllr:.2f})."
    right, cases = as_strong_and_right(result)
    return (
        f"Such texts are hard for the method (Cllr {cllr:.2f} over all results, strong and weak). Support as strong as "
        f"this was given in {right:,} of {cases:,} validation cases where it was right, and in "
        f"{result.misleading.misleading:,} of {result.misleading.cases:,} where it was wrong."
    )


def limits(result: Verification) -> list[str]:
    if not was_compared(result) or result.case is None:
        return []
    found = [weak_validation_sentence(result), _BY_DIRECTION[result.supports], _TAKEN_ON_TRUST]
    if all(notice.code != "different_kinds" for notice in result.warnings):
        found.append(_ONE_KIND)
    if not result.population.error_rates:
        found += [f"About this model: {caution}" for caution in _cautions(result.case.model.card, result.kind)]
    return list(filter(None, found))


def _cautions(card: Card, kind: str | None) -> Iterator[str]:
    """From a built-in card's figures, since its own cautions speak of every use of the model."""
    if not card.built_in or not card.breakdowns:
        return
    genres = next(iter(card.breakdowns.values()))
    if len(genres) == 1:
        yield "It was validated on one genre. On any other, expect more errors than it states."
    if card.authors < _FEW_WRITERS:
        yield f"Only {card.authors} writers stand behind it, so its bounds are narrow and its figures rough."
    # Where the kind is known, the case's own validation speaks for it, at the case's own length.
    if not kind and (weak := [genre for genre, rates in genres.items() if rates.cllr > _WEAK_CLLR]):
        yield f"Its ratios tend to stay near 1 (Cllr above {_WEAK_CLLR}) on: {'; '.join(weak)}."
