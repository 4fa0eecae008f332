"""The reasons behind a score."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, Literal

from samehand.report.blocks import (
    Bars,
    Blocks,
    Brief,
    Details,
    Items,
    Paragraph,
    Quoted,
    Section,
    Strong,
    Table,
    Tagged,
)
from samehand.report.wording import rate_text
from samehand.text.naming import UNSPACED

Evidence = Mapping[str, Any]
TITLES = {"for": "Habits that point to one author", "against": "Habits that point to different authors"}
IN_CONTEXT = "The habits in context"
_FAMILY_NOTES = {
    "shared avoidance": "Shared avoidance is what neither side uses, and any two texts have much of it.",
    "normalising": "Normalising allows for how alike other writers' texts are.",
}
_LAYOUT_VIEW = "punctuation and capitals"
_PLACEHOLDERS = {
    "[word]": " In a pattern, [word] is any less common word.",
    "[character]": " [character] is any character in a layout, and any less common one in a pattern.",
}


def main(evidence: Evidence, supports: str, unit: str) -> Blocks:
    """The few reasons of a short answer."""
    side = "against" if supports == "different" else "for"
    yield Items(TITLES[side], [_habit_text(habit, unit) for habit in evidence.get(side, [])[:3]])


def describe(evidence: Evidence, unit: str) -> Blocks:
    if not evidence:
        return
    yield from _families(evidence)
    for side, title in TITLES.items():
        yield Brief([Items(title, [_habit_text(habit, unit) for habit in evidence[side]])])
    yield Paragraph(summary(evidence))
    yield Details(lambda: (_habit_table(title, evidence[side], unit) for side, title in TITLES.items()))
    yield Paragraph(_habit_note(evidence, unit), "soft")


def uses(evidence: Evidence, fold: Literal["open", "closed"]) -> Blocks:
    for habit in (habit for side in TITLES for habit in evidence.get(side, [])):
        lines, more = habit["lines"], habit["more_lines"]
        share = f" ({len(lines)} of {len(lines) + more:,}; the concordance gives the rest)" if more else ""
        yield Section(f"Uses of {habit['habit']}{share}", [line_table("", lines)], fold=fold)


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def summary(evidence: Evidence) -> str:
    if not (coverage := evidence["coverage"]):
        return "This method's score does not split into single features, so no habits are listed."
    if not evidence["for"] and not evidence["against"]:
        return "No habit is used often enough to be listed. The score rests on many small features."
    shares = [
        f"{_percent(own['share'])} of the weight of all features that {verb} the score "
        f"({abs(own['listed']):.2f} of {abs(own['all']):.2f})"
        for own, verb in ((coverage["for"], "raise"), (coverage["against"], "lower"))
    ]
    return f"The listed habits cover {shares[0]}, and {shares[1]}. The rest is spread over many other features."


def _families(evidence: Evidence) -> Blocks:
    every = evidence["families"]
    listed = [each for each in every if each["share"] is not None or abs(each["contribution"]) >= 0.005]
    rows = [
        [each["name"], f"{each['contribution']:+.2f}", "" if each["share"] is None else f"{each['share']:.0%}"]
        for each in listed
    ]
    rows.append([Strong("raw score"), Strong(f"{sum(each['contribution'] for each in every):+.2f}"), ""])
    widest = max((abs(each["contribution"]) for each in listed), default=0) or 1
    sizes = [0 if each["share"] is None else each["contribution"] / widest for each in listed]
    header = ["Family" if evidence["coverage"] else "Part of the method", "Adds", "Share of weight"]
    yield Table("", header, rows, bars=Bars("lowers", "raises", [*sizes, 0]))
    notes = [_FAMILY_NOTES[each["name"]] for each in listed if each["name"] in _FAMILY_NOTES]
    yield Paragraph(" ".join([*notes, "A share counts weight in either direction."]), "soft")


def _habit_note(evidence: Evidence, unit: str) -> str:
    """What the habits' figures mean."""
    if not (habits := [*evidence["for"], *evidence["against"]]):
        return ""
    source = {
        "estimate": "an estimate from the model's average rates, and can be well out; a reference gives a count",
        "reference": "counted in the reference",
        "cohort": "counted in the model's own cohort",
        "class": "counted in the class",
    }[habits[0]["other_writers"]["source"]]
    keys = [key for placeholder, key in _PLACEHOLDERS.items() if any(placeholder in h["habit"] for h in habits)]
    if any(habit["view"] == _LAYOUT_VIEW for habit in habits):
        keys.append(" A layout keeps only letter case and marks.")
    return (
        f"Other writers have a habit if they use it as often, in about as many {unit}, as both sides do or, where the "
        f"sides differ, as the side that uses it more. Their share is {source}.{''.join(keys)}"
    )


def _share_text(habit: Evidence) -> str:
    others = habit["other_writers"]
    if others["source"] != "estimate":
        return f"{others['share']:.0%} of {others['writers']:,}"
    return "an estimated " + ("5% or less" if others["share"] < 0.075 else f"{5 * round(20 * others['share'])}%")


def _habit_table(title: str, habits: list[Evidence], unit: str) -> Table:
    header = ["Habit", "Adds", f"Questioned uses (per 1,000 {unit})", "Known uses (per 1,000)", "In known texts"]
    rows = [
        [
            habit["habit"],
            f"{habit['contribution']:+.2f}",
            *(f"{habit['counts'][role]:,} ({rate_text(habit[role])})" for role in ("questioned", "known")),
            "{with:,} of {of:,}".format_map(habit["known_texts"]),
            _share_text(habit),
        ]
        for habit in habits
    ]
    return Table(title, [*header, "Other writers who have it"], rows, shares=(46, 15, 26, 23, 20, 30))


def position(line: Evidence) -> str:
    within = [f"{name} {line[name]}" for name in ("row", "message") if line[name] is not None]
    unspaced = UNSPACED.search(line["before"] + line["match"] + line["after"])
    last = f"character {line['offset']}" if unspaced else f"word {line['word']}"
    return ", ".join([*(within or [f"line {line['line']}"]), last])


def use(before: str, match: str, after: str) -> Quoted:
    return Quoted((before, Strong(match), after))


def source(path: str, *within: str) -> str:
    """A file's own name, with its whole path as a tip."""
    return Tagged(", ".join([PurePath(path).name, *within]), "span", {"title": path})


def line_table(title: str, lines: list[Evidence]) -> Table:
    rows = [
        [line["side"], use(line["before"], line["match"], line["after"]), source(line["file"], position(line))]
        for line in lines
    ]
    return Table(title, ["Side", "Use", "Place"], rows, style="context", shares=(22, 87, 51))


def _habit_text(habit: Evidence, unit: str) -> str:
    counts, texts = habit["counts"], habit["known_texts"]
    spread = f", in {texts['with']:,} of {texts['of']:,} texts" * (texts["of"] > 1 and texts["with"] > 0)
    return (
        f"{habit['habit']} ({habit['contribution']:+.2f}): {counts['questioned']:,} here and {counts['known']:,} known"
        f"{spread} ({rate_text(habit['questioned'])} and {rate_text(habit['known'])} per 1,000 {unit}); "
        f"other writers who have it: {_share_text(habit)}"
    )
