"""The report on a screening."""

from samehand.jobs.screen import FLAG_AT, Screening
from samehand.report import wording
from samehand.report.html import charts
from samehand.report.html.charts import Axis, Chart, Series
from samehand.report.jobs.base import Report, Summary, columns
from samehand.report.wording import ratio_text
from samehand.text.language import length_unit

_QUOTED_CHARACTERS = 90


def report(result: Screening) -> Report:
    unit = length_unit(result.language)
    finding = (
        f"{result.flags:,} of {_count(len(result.texts), 'text')} {'is' if result.flags == 1 else 'are'} worth a look. "
        f"If every text were by its stated author, about {result.expected_flags:.1f} would be flagged by chance."
    )
    explanation = (
        f"A flag, at a ratio of 1/{10**-FLAG_AT:.0f} or lower, is a reason to look and not a finding. "
        f"{wording.INNOCENT_EXPLANATIONS} {wording.NOT_A_DETECTOR}"
    )
    notes = ["; ".join([*t.notes, *([f"closer to {t.closer_match}"] if t.closer_match else [])]) for t in result.texts]
    rows: list[list[object]] = [
        ["look" * t.flagged, t.author, t.path, ratio_text(t.log10_lr), f"{t.words:,}", note]
        for t, note in zip(result.texts, notes, strict=True)
    ]
    lists = {
        "Not checked": [f"{text.path}: {text.reason}" for text in result.not_checked],
        "Passages that several authors share, which were left out": [
            f'{passage.authors} authors, {passage.words:,} {unit}: "{_opening(passage.text)}"'
            for passage in result.shared_passages
        ],
    }
    header, checked = columns(result.texts, "author", "path", "log10_lr", "flagged", "words", "known_words")
    unchecked: list[list[object]] = [
        [t.author or "", t.path, "", "", "", "", f"not checked: {t.reason}"] for t in result.not_checked
    ]
    csv = [*header, "notes"], [[*row, note] for row, note in zip(checked, notes, strict=True)] + unchecked
    tables = {"Texts, most doubtful first": (["flag", "author", "text", "ratio", unit, "notes"], rows)}
    finding = finding if result.texts else "No text could be checked."
    summary = Summary("Screening report", finding, explanation, tables, result.warnings, lists)
    return summary.report(result, csv, _ranks)


def _opening(text: str) -> str:
    return text[:_QUOTED_CHARACTERS] + "..." * (len(text) > _QUOTED_CHARACTERS)


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def _ranks(result: Screening) -> tuple[Chart, str]:
    count, ratios = len(result.texts), [text.log10_lr for text in result.texts]
    ranks = Axis("texts, most doubtful first", 0, count + 1, {1: "1", count: f"{count:,}"})
    series = [
        Series("flagged at or below this line", "different", [(0, FLAG_AT), (count + 1, FLAG_AT)]),
        Series("", "same", charts.points(range(1, count + 1), ratios), "dots"),
    ]
    return Chart("Every text's ratio", ranks, charts.ratio_axis(ratios), series), "Each dot is one text."
