"""The reasons behind a score."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, Literal

from samehand.core.spelling import in_terminal
from samehand.jobs.shared.reasons import NORMALISING, SIDES
from samehand.report.blocks import (
    Bars,
    Blocks,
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
_MAIN = 3
_EXAMPLE_CHARACTERS = 34
_SOURCES = {
    "estimate": "estimated from the model's average rates, and can be well out. A reference gives a count",
    "reference": "counted in the reference, over all of each writer's texts",
    "class": "counted in the class, over all of each writer's texts",
}


def main(evidence: Evidence, supports: str, unit: str) -> Blocks:
    """The few reasons of a short answer. Habits that may come from the subject are left to the details."""
    plain = {side: [h for h in evidence.get(side, []) if not h["follows_subject"]] for side in TITLES}
    if supports == "neither":
        for side, title in TITLES.items():
            yield Items(title, [sentence(habit, unit) for habit in plain[side][:1]])
    else:
        side = "for" if supports == "same" else "against"
        yield Items(TITLES[side], [sentence(habit, unit) for habit in plain[side][:_MAIN]])


def sentence(habit: Evidence, unit: str) -> str:
    """A habit as one would say it, with how common it is and an example from each side."""
    thing, (asked, known) = f'"{habit["word"]}"' if habit["word"] else "them", (habit[side] for side in SIDES)
    if habit["contribution"] < 0:
        side = "the questioned text uses" if asked > known else "the known texts use"
        more, less = map(rate_text, sorted([asked, known], reverse=True))
        said = f"{side} {thing} more, {more} against {less} in 1,000 {unit}"
    elif habit["other_writers"]["seldom"]:
        said = f"both use {thing} less than others do"
    else:
        said = f"both use {thing} " + (
            "more than others do" if min(asked, known) > habit["others"] else "about as much"
        )
    examples = [f'{side.title()}: "{_clipped(**example)}"' for side, example in habit["examples"].items()]
    return " ".join([f"{habit['family'].capitalize()}: {said}.", _commonness(habit), *examples])


def _commonness(habit: Evidence) -> str:
    others = habit["other_writers"]
    share, how = others["share"], "as seldom" if others["seldom"] else "as often"
    if others["source"] != "estimate":
        some = round(share * others["writers"])
        return f"Of {others['writers']:,} other writers, {some:,} {'does' if some == 1 else 'do'} so {how}."
    if share > 0.6:
        return f"Most writers do so {how}."
    # The estimate cannot tell smaller shares apart.
    return f"{f'About 1 writer in {1 / share:.0f}' if share > 0.1 else 'At most about 1 writer in 10'} does so {how}."


def _clipped(before: str, match: str, after: str) -> str:
    """Whole words on each side of the match, where the script has spaces."""
    room = max(0, _EXAMPLE_CHARACTERS - len(match)) // 2
    if len(before) > room:
        before = before[-room:].partition(" ")[2] if " " in before[-room:] else before[len(before) - room :]
    return before + match + (after[:room].rpartition(" ")[0] or after[:room] if len(after) > room else after)


def describe(evidence: Evidence, unit: str) -> Blocks:
    if evidence:
        yield from (_habit_table(title, evidence[side], unit) for side, title in TITLES.items())
        yield Paragraph(summary(evidence))
        yield Paragraph(_habit_note(evidence), "soft")
        yield from _families(evidence)


def uses(evidence: Evidence, fold: Literal["open", "closed"]) -> Blocks:
    for habit in (habit for side in TITLES for habit in evidence.get(side, [])):
        lines, more = habit["lines"], habit["more_lines"]
        rest = in_terminal("; the concordance gives the rest")
        share = f" ({len(lines)} of {len(lines) + more:,}{rest})" if more else ""
        yield Section(f"Uses of {habit['habit']}{share}", [line_table("", lines)], fold=fold)


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def summary(evidence: Evidence) -> str:
    if not (coverage := evidence["coverage"]):
        return "This method's score does not split into single features, so no habits are listed."
    if not evidence["for"] and not evidence["against"]:
        return "No habit is used often enough to be listed. The score rests on many small features."
    towards, against = (_percent(coverage[side]["share"]) for side in TITLES)
    return (
        f"The listed habits cover {towards} of the weight of the families that raise the score, and {against} of the "
        "weight of those that lower it."
    )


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
    notes = ["A share counts weight in either direction."]
    notes += ["Normalising allows for how alike other writers' texts are."] * any(r[0] == NORMALISING for r in rows)
    if "unused" in evidence:
        notes.append(
            f"Features that neither side uses add {evidence['unused']:+.2f}. Any two texts have many, so they are "
            "counted with the words and letters that only one side uses, which take weight away."
        )
    yield Paragraph(" ".join(notes), "soft")


def _habit_note(evidence: Evidence) -> str:
    if not (habits := [*evidence["for"], *evidence["against"]]):
        return ""
    return (
        "Where a habit names a word, the counts are of that word, and what it adds is that of its whole family. Other "
        "writers do the same if they go as far as both sides do or, where the sides differ, as the side with more. "
        f"Their share is {_SOURCES[habits[0]['other_writers']['source']]}."
    )


def _share_text(habit: Evidence) -> str:
    others = habit["other_writers"]
    if others["source"] != "estimate":
        return f"{round(others['share'] * others['writers']):,} of {others['writers']:,} ({others['using']:,} use it)"
    return "an estimated " + ("5% or less" if others["share"] < 0.075 else f"{5 * round(20 * others['share'])}%")


def _habit_table(title: str, habits: list[Evidence], unit: str) -> Table:
    header = ["Habit", "Adds", f"Questioned uses (per 1,000 {unit})", "Known uses (per 1,000)", "In known texts"]
    rows = [
        [
            habit["habit"] + ", seldom" * habit["other_writers"]["seldom"],
            f"{habit['contribution']:+.2f}",
            *(f"{habit['counts'][role]:,} ({rate_text(habit[role])})" for role in ("questioned", "known")),
            "{with:,} of {of:,}".format_map(habit["known_texts"]),
            _share_text(habit),
        ]
        for habit in habits
    ]
    return Table(title, [*header, "Others who do the same"], rows, shares=(46, 15, 26, 23, 20, 30))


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
