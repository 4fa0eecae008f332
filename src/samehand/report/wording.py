"""The sentences that every view of a result shares."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from samehand.jobs.verify import Verification
from samehand.jobs.verify.exhibits import point_opposite_ways, weighed
from samehand.text.language import length_unit

INNOCENT_EXPLANATIONS = (
    "One person's texts can also differ because of another genre, an editor or a writing aid, translation, "
    "or years of change."
)
NOT_UNAIDED = "Support for one author does not mean that the text was written unaided."
NO_EVIDENCE = "That is not a finding either way. More text, or a reference of similar texts, may help."
NOT_COMPARED = "The warnings say why, and more of the same texts would not help."
NOT_A_DETECTOR = "samehand does not detect plagiarism or machine-written text, and its evidence is never proof."
_MOST_FILES_LISTED, _LONGEST_NAME = 5, 32


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def brief(name: str) -> str:
    """A name for a sentence. Names that differ often do so at the end, so the middle goes."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def ratio_text(log10_lr: float) -> str:
    size = 10 ** abs(log10_lr)
    # Never rounded up across a step of the verbal scale.
    shown = f"{int(size * 10 + 1e-9) / 10:g}" if size < 10 else f"{int(size + 1e-9):,}"
    return f"1/{shown}" if log10_lr < 0 and shown != "1" else shown


def finding(result: Verification) -> str:
    if result.misleading.rate is None:
        return "Nothing was compared, so there is no evidence either way."
    if result.supports == "neither":
        found = "style of these texts supports neither one author nor different authors."
    else:
        who = "the same person wrote" if result.supports == "same" else "different people wrote"
        found = f"style gives {result.strength} support for the view that {who} the questioned and the known texts."
    if not any(notice.code == "exhibits_disagree" for notice in result.warnings):
        return f"The {found}"
    how = "point opposite ways" if point_opposite_ways(weighed(result.exhibits)) else "disagree"
    return f"The questioned files {how}, so read each one's own ratio. If one person wrote them all, the {found}"


def ratio_meaning(log10_lr: float) -> str:
    if ratio_text(log10_lr) == "1":
        return "these texts are as likely from one author as from two"
    likelier, rarer = ("one author", "two") if log10_lr > 0 else ("two authors", "one")
    return f"these texts are {ratio_text(abs(log10_lr))} times as likely from {likelier} as from {rarer}"


def caveat(result: Verification) -> str:
    if result.misleading.rate is None:
        return NOT_COMPARED
    return {"same": NOT_UNAIDED, "different": INNOCENT_EXPLANATIONS, "neither": NO_EVIDENCE}[result.supports]


def how_often_wrong(result: Verification) -> str:
    found = result.misleading
    if found.rate is None or found.words is None:
        return "no rate applies, since the texts were not compared"
    truth, view = ("different-author", "one author") if result.log10_lr >= 0 else ("same-author", "two authors")
    length = other_lengths(result)
    length = f"the nearest lengths ({length})" if length else "about this length"
    source = "the reference" if result.population.error_rates else found.kind
    cases = f"{found.cases:,} {truth} validation cases of {length}{f', from {source},' if source else ''}"
    doubt = f"With {found.authors:,} writers behind them, the true rate could be"
    if not found.misleading:
        return f"none of {cases} got this much support for {view}. {doubt} {found.high:.1%}"
    return (
        f"{found.misleading:,} of {cases} got this much support for {view}, or more: {found.rate:.1%}. "
        f"{doubt} {found.low:.1%} to {found.high:.1%}"
    )


def other_lengths(result: Verification) -> str:
    """Those of the tests behind the error rate, if they are far from this case's."""
    tested, own = result.misleading.words, (result.words.questioned, result.words.known)
    if not tested or len(result.pieces) > 1:
        return ""
    near = all(0.5 <= theirs / ours <= 2 for theirs, ours in zip(tested, own, strict=True))
    return "" if near else "about {:,} and {:,} {}".format(*tested, length_unit(result.language))


def percent_text(chance: float) -> str:
    """Never rounded to certainty."""
    if chance < 0.001:
        return "under 0.1%"
    return "over 99.9%" if chance > 0.999 else f"{chance:.{0 if 0.02 < chance < 0.98 else 1}%}"


def pieces(result: Verification) -> str:
    if len(result.pieces) < 2 or result.misleading.rate is None:
        return ""
    spread = f"{ratio_text(min(result.pieces))} to {ratio_text(max(result.pieces))}"
    return f"long texts were weighed in {len(result.pieces)} pairs of pieces, with ratios from {spread}"


def circumstances(result: Verification) -> dict[str, str]:
    found = {
        length_unit(result.language).title(): f"{result.words.questioned:,} questioned, {result.words.known:,} known"
    }
    if result.kind:
        found["Kind"] = result.kind + (
            "" if result.case and result.case.request.kind else " (the nearest that it knows)"
        )
    if in_pieces := pieces(result):
        found["Pieces"] = in_pieces
    found |= {"Model": result.model["name"], "Compared with": result.population.description}
    if (rates := result.population.error_rates) and result.misleading.rate is not None:
        found["On the reference"] = (
            f"in {rates.cases} test cases, {rates.false_support:.0%} of different-author cases got a ratio above 1 "
            f"and {rates.false_opposition:.0%} of same-author cases one below 1 "
            f"(AUC {rates.auc:.2f}, Cllr {rates.cllr:.2f})"
        )
    if removed := left_out_lines(result.files):
        found["Left out"] = "; ".join(removed)
    return found


def left_out_lines(files: Sequence[dict[str, Any]]) -> list[str]:
    """A line a file. Of many files, those that lost most, and then the others' total."""
    cut = [file for file in files if file["left_out"]]
    rest: list[dict[str, Any]] = []
    if len(cut) > _MOST_FILES_LISTED + 1:
        cut.sort(key=lambda file: -sum(file["left_out"].values()))
        cut, rest = cut[:_MOST_FILES_LISTED], cut[_MOST_FILES_LISTED:]
    total: Counter[str] = sum((Counter(file["left_out"]) for file in rest), Counter())
    lines = [f"{file['name']}: {left_out_text(file['left_out'])}" for file in cut]
    return lines + [f"{len(rest):,} more files: {left_out_text(total)}"] * bool(rest)


def left_out_text(left_out: dict[str, int]) -> str:
    return ", ".join(f"{kind} ({count(words, 'word')})" for kind, words in left_out.items())


def rate_text(rate: float) -> str:
    return f"{rate:.0f}" if rate >= 9.95 or rate == 0 else f"{rate:.1f}" if rate >= 0.05 else "under 0.1"
