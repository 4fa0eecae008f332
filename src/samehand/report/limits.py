"""The cautions that bear on one case, for its report and its statement."""

import math

from samehand.core.notices import cap_of
from samehand.jobs.verify import Verification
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
# A card speaks of every use of its model. These cautions of its are made above, by a warning, or for other cases.
_GENERAL = ("Essays on a set topic", "Across two kinds", "A writer who disguises", "It knows only old", "No model")
# Where the models' cards draw the line.
_WEAK_CLLR = 0.9
_WEAK_ON = "It gives little usable evidence"
# How a card's names for corpora show their kind, where they do not contain its name.
_SIGNS_OF_KIND = {
    "e-mail": ("mail",),
    "fiction": ("novel", "narration", "stories"),
    "legal writing": ("court",),
    "speeches": ("speech", "president"),
    "student essays": ("essay", "reflection"),
}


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


def weak_validation_sentence(result: Verification) -> str:
    if not result.validation or (cllr := result.validation["cllr"]) <= _WEAK_CLLR:
        return ""
    return (
        f"On the validation cases nearest to this one the method gave little usable evidence (Cllr {cllr:.2f}), so "
        "the ratio deserves caution."
    )


def limits(result: Verification) -> list[str]:
    if not was_compared(result) or result.case is None:
        return []
    found = [weak_validation_sentence(result), _BY_DIRECTION[result.supports], _TAKEN_ON_TRUST]
    if all(notice.code != "different_kinds" for notice in result.warnings):
        found.append(_ONE_KIND)
    if not result.population.error_rates:
        cautions = (_for_kind(caution, result.kind) for caution in result.case.model.card.cautions)
        found += [f"About this model: {caution}" for caution in cautions if caution]
    return list(filter(None, found))


def _for_kind(caution: str, kind: str | None) -> str:
    if not caution.startswith(_WEAK_ON) or kind is None:
        return "" if caution.startswith(_GENERAL) else caution
    opening, _, listed = caution.removesuffix(".").partition(": ")
    signs = _SIGNS_OF_KIND.get(kind, (kind.removesuffix("s"),))
    alike = [name for name in listed.split(", ") if any(sign in name for sign in signs)]
    return f"{opening}: {', '.join(alike)}." if alike else ""
