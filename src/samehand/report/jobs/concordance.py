"""The report on a concordance."""

from dataclasses import fields

from samehand.jobs.concordance import MOST_LINES_A_SIDE, Concordance, Tally
from samehand.jobs.shared.lines import Line
from samehand.report import plain, reasons, record
from samehand.report.answer import Answer
from samehand.report.blocks import Blocks, InTerminal, Items, OnPage, Paragraph, Table
from samehand.report.jobs.base import TERMINAL_ROWS, Report, columns, json_of, left_out
from samehand.report.wording import brief, rate_text
from samehand.text.language import length_unit

_CONTEXT_CHARACTERS = 28
_HOW_READ = {
    "habit": "a listed habit, in the texts as they are weighed",
    "phrase": "a word or phrase: whole words, in any letter case, with any kind of quote or dash",
    "regex": "a regular expression, in which letter case counts",
}


def report(result: Concordance) -> Report:
    header, rows = columns(result.lines, *(each.name for each in fields(Line)))
    csv = [name.replace("offset", "character_offset") for name in header], rows
    json = json_of(result, finding=_finding(result, length_unit(result.language)))
    return Report("Concordance", json, lambda: _describe(result), csv)


def _answer(result: Concordance, unit: str) -> Answer:
    def trimmed(words: str) -> str:
        return words if len(words) <= _CONTEXT_CHARACTERS else words[:_CONTEXT_CHARACTERS].rsplit(" ", 1)[0]

    def uses(side: str) -> list[str]:
        return [
            f"...{trimmed(line.before[::-1])[::-1]}[{brief(line.match)}]{trimmed(line.after)}..."
            for line in result.lines
            if line.side == side
        ]

    return Answer(
        _finding(result, unit),
        reasons=[Items("In the questioned text", uses("questioned")), Items("In the known texts", uses("known"))],
        advice="Read the uses in context, and check how many other writers do the same. These are counts, and one "
        "habit does not show who wrote a text.",
        warnings=result.warnings,
    )


def _describe(result: Concordance) -> Blocks:
    unit = length_unit(result.language)
    explanation = f"The pattern was read as {_HOW_READ[result.read_as]}. Positions are in the text that was read "
    explanation += f"from each file, and count {unit} from 0."
    if result.more_lines:
        explanation += (
            f" Lines stop at {MOST_LINES_A_SIDE:,} a side, so {result.more_lines:,} uses are counted but not shown."
        )
    yield from _answer(result, unit).opening()
    yield Paragraph(explanation)
    yield InTerminal(_lines(result))
    yield _table("By side", "Side", result.by_side, unit)
    yield _table("By file", "File", result.by_file, unit, sides=True)
    yield _table("By reference writer", "Writer", result.by_writer, unit)
    yield left_out(result)
    yield OnPage(lambda: [reasons.line_table("In context", list(map(vars, result.lines)))])
    yield OnPage(lambda: [record.section({}, result.files, "The files")])


def _finding(result: Concordance, unit: str) -> str:
    questioned, known = result.by_side[:2]
    kind = "regular expression" if result.read_as == "regex" else "word or phrase"
    subject = f"the habit: {result.habit}" if result.habit else f'the {kind} "{brief(result.pattern)}"'
    finding = (
        f"Uses of {subject}. The questioned text has {questioned.count:,} ({rate_text(questioned.rate)} per 1,000 "
        f"{unit}), and the known texts have {known.count:,} ({rate_text(known.rate)})."
    )
    if not result.by_writer:
        return finding
    others, users = result.by_side[2], sum(writer.count > 0 for writer in result.by_writer)
    among = f", by {users:,} of its {len(result.by_writer):,} writers" * (len(result.by_writer) > 1)
    return f"{finding} The reference has {others.count:,} ({rate_text(others.rate)}){among}."


def _table(title: str, of: str, tallies: list[Tally], unit: str, *, sides: bool = False) -> Table:
    header = [of, *["Side"] * sides, "Uses", unit.capitalize(), "Per 1,000", "In texts"]
    rows = [
        [
            t.name,
            *[t.side] * sides,
            f"{t.count:,}",
            f"{t.words:,}",
            rate_text(t.rate),
            f"{t.texts_with:,} of {t.texts:,}",
        ]
        for t in tallies
    ]
    return Table(title, header, rows, most=TERMINAL_ROWS)


def _lines(result: Concordance) -> Blocks:
    """A block for each file, with the uses one below another."""
    files: dict[tuple[str, str], list[Line]] = {}
    for line in result.lines:
        files.setdefault((line.side, line.file), []).append(line)
    for (side, name), lines in files.items():
        places = [reasons.position(vars(line)) for line in lines]
        widest, lead = max(map(len, places)), max(plain.width(line.before) for line in lines)
        rows = [
            f"{place:{widest}}  {' ' * (lead - plain.width(line.before))}{line.before}[{line.match}]{line.after}"
            for place, line in zip(places, lines, strict=True)
        ]
        yield Items(f"{name} ({side})", rows, aligned=True)
