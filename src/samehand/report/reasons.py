"""The reasons in words and tables, for every view."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from samehand.report import plain
from samehand.report.wording import rate_text
from samehand.text.naming import UNSPACED

Evidence = Mapping[str, Any]
TITLES = {"for": "Habits that point to one author", "against": "Habits that point to different authors"}
_FAMILY_NOTES = {
    "shared avoidance": "Shared avoidance is what neither side uses, and any two texts have much of it.",
    "normalising": "Normalising allows for how alike other writers' texts are.",
}
_KEYS = {
    "[word]": " In a pattern, [word] is any less common word.",
    "[character]": " [character] is any character in a layout, and any less common one in a pattern.",
    'the layout "': " A layout keeps only letter case and marks.",
}


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def summary(evidence: Evidence) -> str:
    if not evidence:
        return ""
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


def family_table(evidence: Evidence) -> plain.Table:
    families = evidence["families"]
    rows: list[list[object]] = [
        [each["name"], f"{each['contribution']:+.2f}", "" if each["share"] is None else f"{each['share']:.0%}"]
        for each in families
        if each["share"] is not None or abs(each["contribution"]) >= 0.005
    ]
    rows.append(["raw score", f"{sum(each['contribution'] for each in families):+.2f}", ""])
    return ["Family" if evidence["coverage"] else "Part of the method", "Adds", "Share of weight"], rows


def family_note(evidence: Evidence) -> str:
    notes = [_FAMILY_NOTES[str(row[0])] for row in family_table(evidence)[1] if row[0] in _FAMILY_NOTES]
    return " ".join([*notes, "A share counts weight in either direction."])


def habit_note(evidence: Evidence, unit: str) -> str:
    """What the habits' figures mean."""
    if not (habits := [*evidence["for"], *evidence["against"]]):
        return ""
    source = {
        "estimate": "an estimate from the model's average rates, and can be well out; a reference gives a count",
        "reference": "counted in the reference",
        "cohort": "counted in the model's own cohort",
        "class": "counted in the class",
    }[habits[0]["other_writers"]["source"]]
    keys = (key for start, key in _KEYS.items() if any(start in habit["habit"] for habit in habits))
    return (
        f"Other writers have a habit if they use it as often, in about as many {unit}, as both sides do or, where the "
        f"sides differ, as the side that uses it more. Their share is {source}.{''.join(keys)}"
    )


def _share_text(habit: Evidence) -> str:
    others = habit["other_writers"]
    if others["source"] != "estimate":
        return f"{others['share']:.0%} of {others['writers']:,}"
    return "an estimated " + ("5% or less" if others["share"] < 0.075 else f"{5 * round(20 * others['share'])}%")


def habit_table(evidence: Evidence, side: str, unit: str) -> plain.Table:
    header = ["Habit", "Adds", f"Questioned uses (per 1,000 {unit})", "Known uses (per 1,000)", "In known texts"]
    rows: list[list[object]] = [
        [
            habit["habit"],
            f"{habit['contribution']:+.2f}",
            *(f"{habit['counts'][role]:,} ({rate_text(habit[role])})" for role in ("questioned", "known")),
            "{with:,} of {of:,}".format_map(habit["known_texts"]),
            _share_text(habit),
        ]
        for habit in evidence[side]
    ]
    return [*header, "Other writers who have it"], rows


def position(line: Evidence) -> str:
    within = [f"{name} {line[name]}" for name in ("row", "message") if line[name] is not None]
    unspaced = UNSPACED.search(line["before"] + line["match"] + line["after"])
    last = f"character {line['offset']}" if unspaced else f"word {line['word']}"
    return ", ".join([*(within or [f"line {line['line']}"]), last])


def place(line: Evidence) -> str:
    return f"{PurePath(line['file']).name}, {position(line)}"


def line_table(habit: Evidence) -> plain.Table:
    rows = [[line["side"], place(line), line["before"], line["match"], line["after"]] for line in habit["lines"]]
    return ["Side", "Place", "Before", "Use", "After"], rows


def habit_text(habit: Evidence, unit: str) -> str:
    counts, texts = habit["counts"], habit["known_texts"]
    spread = f", in {texts['with']:,} of {texts['of']:,} texts" * (texts["of"] > 1 and texts["with"] > 0)
    return (
        f"{habit['habit']} ({habit['contribution']:+.2f}): {counts['questioned']:,} here and {counts['known']:,} known"
        f"{spread} ({rate_text(habit['questioned'])} and {rate_text(habit['known'])} per 1,000 {unit}); "
        f"other writers who have it: {_share_text(habit)}"
    )


def text(evidence: Evidence, unit: str) -> str:
    if not evidence:
        return ""
    return plain.sections(
        f"{plain.table(*family_table(evidence))}\n{plain.paragraph(family_note(evidence))}",
        *(plain.bullets(title, (habit_text(h, unit) for h in evidence[side])) for side, title in TITLES.items()),
        plain.paragraph(f"{summary(evidence)} {habit_note(evidence, unit)}".strip()),
    )
