"""The report on a screening."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace

from samehand.jobs.screen import Checked, Screening
from samehand.jobs.screen.copies import Copy
from samehand.jobs.screen.roll import Roll
from samehand.report import plain, wording
from samehand.report.html import charts
from samehand.report.html.charts import Axis, Chart, Series
from samehand.report.jobs.base import Report, Summary, columns, json_of
from samehand.report.jobs.rows import count, in_words, open_row, over_time, percent, rows_named
from samehand.report.plain import Table
from samehand.report.wording import left_out_lines, ratio_text
from samehand.text.language import length_unit

EXPLANATION = f"A flag is a reason to look and not a finding. {wording.INNOCENT_EXPLANATIONS} {wording.NOT_A_DETECTOR}"
NO_FLAG_POSSIBLE = "None of {} could have been flagged for style, whoever wrote them, so this clears nobody."
_QUOTED_CHARACTERS = 90
_MOST_COPIES_IN_THE_HEADLINE = 5
_MOST_NAMES = 40


def report(result: Screening, opened: Sequence[str] = ()) -> Report:
    """``opened`` names the rows whose reasons are wanted. The page also gives those of every flagged row."""
    unit, asked, finding = length_unit(result.language), rows_named(result, opened), _finding(result)
    header = ["row", "flag", "author", "text", "ratio", "error rate", unit, "notes"]
    rows: list[list[object]] = [
        [at, "look" * t.flagged, t.author, t.path, ratio_text(t.log10_lr), percent(t.error_rate), f"{t.words:,}", note]
        for at, (t, note) in enumerate(zip(result.texts, _notes(result), strict=True), 1)
    ]
    for row, text in zip(rows, result.texts, strict=True):
        row[-1] = "; ".join(filter(None, [text.assignment and f"for {text.assignment}", str(row[-1])]))
    lists = {
        "Copies": [f"{_copy_text(copy)} {'; '.join(copy.paths + copy.earlier_paths)}" for copy in result.copies],
        "Not checked": [f"{text.path}: {text.reason}" for text in result.not_checked],
        "Passages that several authors share, which were left out": [
            f'{passage.authors} authors, {passage.words:,} {unit}: "{_opening(passage.text)}"'
            for passage in result.shared_passages
        ],
        "Left out": left_out_lines(result.files),
    }
    tables = {"Texts, most doubtful first": (header, rows)}
    summary = Summary("Screening report", finding, EXPLANATION, tables, result.warnings, lists)
    reasons, roll = {at: open_row(result, at) for at in asked}, _roll(result.roll)
    json = json_of(result, finding=finding)
    if reasons:
        json["opened"] = [{"row": at + 1} | asdict(row) for at, row in reasons.items()]

    def text() -> str:
        return summary.text(plain.facts(roll), *(row.text() for row in reasons.values()))

    def html() -> str:
        flagged = {at: open_row(result, at) for at, t in enumerate(result.texts) if t.flagged and at not in reasons}
        by_student: dict[str, list[Checked]] = defaultdict(list)
        for checked in result.texts:
            by_student[checked.author].append(checked)
        lines = {name: line for name, own in sorted(by_student.items()) if (line := over_time(own, result.texts))}
        more = {"roll": roll, "texts": result.texts, "reasons": flagged | reasons, "asked": asked, "lines": lines}
        return replace(summary, template="screen").html(result, _ranks(result), result.files, **more)

    return Report(json, text, html, spreadsheet(result))


def spreadsheet(result: Screening) -> Table:
    header, checked = columns(result.texts, "author", "path", "log10_lr", "flagged", "words", "known_words")
    copied = copied_paths(result)
    rows: list[list[object]] = [
        [*row, note, in_words(result, t) + "; repeats another text" * (t.path in copied), t.error_rate]
        for row, note, t in zip(checked, _notes(result), result.texts, strict=True)
    ]
    for missed in result.not_checked:
        words = "not checked" + "; repeats another text" * (missed.path in copied)
        rows.append([missed.author or "", missed.path, "", "", "", "", f"not checked: {missed.reason}", words, ""])
    return [*header, "notes", "result", "error_rate"], rows


def copied_paths(result: Screening) -> set[str]:
    return {path for copy in result.copies for path in copy.paths}


def _finding(result: Screening) -> str:
    sentences = list(map(_copy_text, result.copies[:_MOST_COPIES_IN_THE_HEADLINE]))
    if more := len(result.copies) - len(sentences):
        sentences.append(f"The list of copies has {more:,} more.")
    if not result.texts:
        return " ".join([*sentences, "No text could be checked."])
    if result.can_flag:
        sentences.append(
            f"{result.flags:,} of {count(len(result.texts), 'text')} {'is' if result.flags == 1 else 'are'} worth a "
            f"look{' for style' * bool(sentences)}. If every text were by its stated author, about "
            f"{result.expected_flags:.1f} would be flagged by chance, and the chance of at least one flag would be "
            f"{percent(result.chance_of_any_flag)}."
        )
    else:
        sentences.append(NO_FLAG_POSSIBLE.format(count(len(result.texts), "text")))
    if result.not_checked:
        sentences.append(f"{count(len(result.not_checked), 'text')} could not be checked.")
    return " ".join(sentences)


def _copy_text(copy: Copy) -> str:
    who = _listed(copy.authors)
    if copy.kind == "same_hand_in":
        return f"{who} handed in largely the same text."
    if copy.kind == "own_earlier":
        return f"{who} handed in largely the same text as for another assignment."
    return f"{who} handed in a text that largely repeats earlier work by {_listed(copy.earlier_authors)}."


def _roll(roll: Roll) -> dict[str, str]:
    facts = {
        "Students": f"{len(roll.students):,} ({roll.form}): {_listed(list(roll.students))}",
        "Assignments": _listed([f"{name} ({count(texts, 'text')})" for name, texts in roll.assignments.items()]),
        "No earlier work": _listed(roll.unmatched),
        "Earlier names left over": _listed(roll.left_over),
    }
    return {name: value for name, value in facts.items() if value}


def _listed(names: list[str]) -> str:
    if len(names) > _MOST_NAMES:
        names = [*names[:_MOST_NAMES], f"{len(names) - _MOST_NAMES:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _notes(result: Screening) -> list[str]:
    def match(text: Checked) -> list[str]:
        if not text.closer_match or text.closer_match_log10_lr is None or result.wrong_name_rate is None:
            return []
        ratio, wrong = ratio_text(text.closer_match_log10_lr), percent(result.wrong_name_rate)
        return [f"closer to {text.closer_match} (ratio {ratio}; {wrong} of unflagged texts would get a name too)"]

    return ["; ".join([*text.notes, *match(text)]) for text in result.texts]


def _opening(text: str) -> str:
    return text[:_QUOTED_CHARACTERS] + "..." * (len(text) > _QUOTED_CHARACTERS)


def _ranks(result: Screening) -> tuple[Chart, str]:
    total, ratios = len(result.texts), [text.log10_lr for text in result.texts]
    ranks = Axis("texts, most doubtful first", 0, total + 1, {1: "1", total: f"{total:,}"})
    series = [
        Series(name, style, [(at, t.log10_lr) for at, t in enumerate(result.texts, 1) if t.flagged == flagged], "dots")
        for name, style, flagged in (("flagged", "different", True), ("not flagged", "same", False))
    ]
    return Chart("Every text's ratio", ranks, charts.ratio_axis(ratios), series), "Each dot is one text."
