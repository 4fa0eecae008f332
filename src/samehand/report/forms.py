"""Rare forms that both sides share, and choices that they make in opposite ways."""

from collections.abc import Sequence
from typing import Any

from samehand.jobs.verify import Verification
from samehand.report.blocks import Blocks, Paragraph, Table

# With its heading, a form fits a line of 80 columns.
_COLUMNS = 76
# A guess: a short answer names only what at most one writer in twenty does.
_WORTH_SAYING = 0.05
# One use on a side is often chance.
_LEAST_OPPOSITE_USES = 2
_NAMED_IN_WORDS = {"spacing or punctuation"}


def main(result: Verification) -> Blocks:
    """At most three lines, or nothing."""
    shared = [each for each in result.shared_forms if _share(each["rarity"]) <= _WORTH_SAYING]
    shared = [each for each in shared if not each["rarity"]["old_prose"] or each["usual"]]
    opposite = [
        f'"{each["questioned"]["form"]}" against "{each["known"]["form"]}"'
        for each in result.opposite_forms
        if min(each["questioned"]["count"], each["known"]["count"]) >= _LEAST_OPPOSITE_USES
    ]
    lines = [
        _line("Both use", [f"{_name(each)} ({_briefly(each['rarity'])})" for each in shared]),
        _line("They differ in", opposite),
    ]
    if any(lines):
        yield from (Paragraph(line) for line in lines if line)
        yield Paragraph("Such forms are clues to check. They were not counted in the finding.", "soft")


def describe(result: Verification) -> Blocks:
    """The full tables, and where their figures come from."""
    yield Table(
        "Forms that both sides use, rarest first",
        ["Form", "Kind", "Others who use it", "Questioned", "Known"],
        [
            [
                _name(each) + (f' for "{each["usual"]}"' if each["usual"] else ""),
                each["kind"],
                _users(each["rarity"]),
                _uses(each["questioned"]),
                _uses(each["known"]),
            ]
            for each in result.shared_forms
        ],
    )
    sides = [(each["kind"], each["questioned"], each["known"]) for each in result.opposite_forms]
    yield Table(
        "Opposite choices, where neither side uses the other's form",
        ["Forms", "Kind", "Others who use each", "Questioned", "Known"],
        [
            [
                f'"{ours["form"]}" against "{theirs["form"]}"',
                kind,
                f"{_users(ours['rarity'])}; {_users(theirs['rarity'])}",
                _uses(ours),
                _uses(theirs),
            ]
            for kind, ours, theirs in sides
        ],
    )
    if listed := [*result.shared_forms, *(ours for _, ours, _ in sides)]:
        yield Paragraph(
            f"{_source(listed[0]['rarity'])} These forms add nothing to the ratio, which already counts much of the "
            "same spelling and punctuation. Two people can share a rare form, above all in long texts or if they share "
            "a first language, a teacher or a device, and one person can change a habit. A rare word can also pass "
            "for a misspelling, so read the examples.",
            "soft",
        )


def _share(rarity: dict[str, Any]) -> float:
    return float(rarity["used_by"] / rarity["among"])


def _name(shared: dict[str, Any]) -> str:
    if shared["kind"] in ("greeting", "sign-off"):
        return f'the {shared["kind"]} "{shared["form"]}"'
    return str(shared["form"] if shared["kind"] in _NAMED_IN_WORDS and " " in shared["form"] else f'"{shared["form"]}"')


def _line(opening: str, entries: Sequence[str]) -> str:
    """With as many entries as fit."""
    for shown in range(len(entries), 0, -1):
        more = f", and {len(entries) - shown} more" * (shown < len(entries))
        if len(line := f"{opening} {', '.join(entries[:shown])}{more}.") <= _COLUMNS:
            return line
    return f"{opening} forms that the details list." if entries else ""


def _briefly(rarity: dict[str, Any]) -> str:
    who = "old-time writers" if rarity["old_prose"] else f"other {rarity['unit']}"
    return f"{'at most ' * rarity['at_most']}{rarity['used_by']:,} of {rarity['among']:,} {who}"


def _users(rarity: dict[str, Any] | None) -> str:
    if rarity is None:
        return "not known"
    genre = f" of {rarity['genre']}" if rarity["genre"] else ""
    return f"{'at most ' * rarity['at_most']}{rarity['used_by']:,} of {rarity['among']:,} {rarity['unit']}{genre}"


def _uses(side: dict[str, Any]) -> str:
    line = side["example"]
    return f"{side['count']:,}×: {line['before']}{line['match']}{line['after']}"


def _source(rarity: dict[str, Any] | None) -> str:
    if rarity is None:
        return "There is no built-in count for this language. A reference would show how rare each form is."
    if rarity["source"] == "reference":
        return f"The other {rarity['unit']} are those of your reference."
    if rarity["old_prose"]:
        return (
            "The counts are built in, and rest mostly on old printed prose, so a form that is common today can look "
            "rare. A reference of texts like these would give better ones."
        )
    return (
        "The counts are built in, from up to about 5,000 words by each writer of the training texts. A form can be far "
        "commoner among the people in your case, which a reference would show."
    )
