"""The report on a concordance."""

from dataclasses import asdict, fields

from samehand.jobs.concordance import MOST_LINES_A_SIDE, Concordance, Tally
from samehand.jobs.shared.lines import Line
from samehand.report import plain, reasons
from samehand.report.html import render
from samehand.report.jobs.base import Report, Summary, columns, json_of
from samehand.report.wording import left_out_lines, rate_text
from samehand.text.language import length_unit

_HOW_READ = {
    "habit": "a listed habit, in the texts as they are weighed",
    "phrase": "a word or phrase: whole words, in any letter case, with any kind of quote or dash",
    "regex": "a regular expression, in which letter case counts",
}


def report(result: Concordance) -> Report:
    unit = length_unit(result.language)
    tables = {
        "By side": _table("Side", result.by_side, unit),
        "By file": _table("File", result.by_file, unit),
        "By reference writer": _table("Writer", result.by_writer, unit),
    }
    explanation = f"The pattern was read as {_HOW_READ[result.read_as]}. Positions are in the text that was read "
    explanation += f"from each file, and count {unit} from 0."
    if result.more_lines:
        explanation += (
            f" Lines stop at {MOST_LINES_A_SIDE:,} a side, so {result.more_lines:,} uses are counted but not shown."
        )
    lists = {"Left out": left_out_lines(result.files)}
    summary = Summary("Concordance", _finding(result, unit), explanation, tables, result.warnings, lists)

    def html() -> str:
        lines = list(map(asdict, result.lines))
        return render("concordance", summary=summary, lines=lines, files=result.files)

    header, rows = columns(result.lines, *(each.name for each in fields(Line)))
    csv = [name.replace("offset", "character_offset") for name in header], rows
    return Report(json_of(result, finding=summary.finding), lambda: summary.text(*_lines(result)), html, csv)


def _finding(result: Concordance, unit: str) -> str:
    questioned, known = result.by_side[:2]
    kind = "regular expression" if result.read_as == "regex" else "word or phrase"
    subject = f"the habit: {result.habit}" if result.habit else f'the {kind} "{result.pattern}"'
    finding = (
        f"Uses of {subject}. The questioned text has {questioned.count:,} ({rate_text(questioned.rate)} per 1,000 "
        f"{unit}), and the known texts have {known.count:,} ({rate_text(known.rate)})."
    )
    if not result.by_writer:
        return finding
    others, users = result.by_side[2], sum(writer.count > 0 for writer in result.by_writer)
    among = f", by {users:,} of its {len(result.by_writer):,} writers" * (len(result.by_writer) > 1)
    return f"{finding} The reference has {others.count:,} ({rate_text(others.rate)}){among}."


def _table(title: str, tallies: list[Tally], unit: str) -> plain.Table:
    header = [title, "Side", "Uses", unit.capitalize(), "Per 1,000", "In texts"]
    rows: list[list[object]] = [
        [t.name, t.side, f"{t.count:,}", f"{t.words:,}", rate_text(t.rate), f"{t.texts_with:,} of {t.texts:,}"]
        for t in tallies
    ]
    return (header, rows) if title == "File" else ([title, *header[2:]], [[row[0], *row[2:]] for row in rows])


def _lines(result: Concordance) -> list[str]:
    """A block for each file, with the uses one below another."""
    files: dict[tuple[str, str], list[Line]] = {}
    for line in result.lines:
        files.setdefault((line.side, line.file), []).append(line)
    blocks = []
    for (side, name), lines in files.items():
        places = [reasons.position(vars(line)) for line in lines]
        widest, lead = max(map(len, places)), max(plain.width(line.before) for line in lines)
        rows = (
            f"  {place:{widest}}  {' ' * (lead - plain.width(line.before))}{line.before}[{line.match}]{line.after}"
            for place, line in zip(places, lines, strict=True)
        )
        blocks.append("\n".join(plain.isolated(plain.cell_text(row)) for row in (f"{name} ({side})", *rows)))
    return blocks
