"""The report on a scan."""

import math

from samehand.jobs.scan import Scan
from samehand.report import wording
from samehand.report.html import charts
from samehand.report.html.charts import Axis, Chart, Series
from samehand.report.jobs.base import Report, Summary, columns
from samehand.report.wording import ratio_text
from samehand.text.language import length_unit


def report(result: Scan) -> Report:
    unit = length_unit(result.language)
    places = ", ".join(f"{offset:,}" for offset in result.changes)
    finding = (
        f"The style changes near {unit[:-1]} {places} of {result.words:,}, "
        "by more than is usual within one writer's text."
        if result.changes
        else f"No change of hand was found in these {result.words:,} {unit}."
    )
    explanation = (
        "A change of style can also be a change of subject, speaker or genre, or a long quotation. Single windows "
        "stray by chance, so read their run and not one alone. Parts of one document share a subject, which makes "
        f"them look alike. {wording.NOT_A_DETECTOR}"
    )
    rows: list[list[object]] = [
        [f"{w.start:,}", f"{w.end:,}", ratio_text(w.log10_lr), _bar(w.log10_lr)] for w in result.windows
    ]
    tables = {f"Each window against {result.against}": (["from", "to", "ratio", "two authors | one author"], rows)}
    changes = [f'{unit[:-1]} {point.offset:,}: "...{point.before} || {point.after}..."' for point in result.points]
    csv = columns(result.windows, "start", "end", "log10_lr")
    lists = {"Where the style changes": changes}
    summary = Summary("Scan report", finding, explanation, tables, result.warnings, lists)
    # The plot says what the terminal's bars say.
    page = {title: (head[:-1], [row[:-1] for row in rows]) for title, (head, _) in tables.items()}
    return summary.report(result, csv, _course, page)


def _bar(log10_lr: float) -> str:
    size = min(10, round(abs(log10_lr) * 10))
    return f"{'#' * size * (log10_lr < 0):>12}|{'#' * size * (log10_lr > 0)}"


def _course(result: Scan) -> tuple[Chart, str]:
    step = 10 ** math.floor(math.log10(result.words))
    step = step // 2 if result.words < 4 * step else step
    words = Axis(
        f"{length_unit(result.language)} from the start",
        0,
        result.words,
        {at: f"{at:,}" for at in range(0, result.words + 1, step)},
    )
    course = charts.points(((w.start + w.end) / 2 for w in result.windows), (w.log10_lr for w in result.windows))
    series = [
        Series("no evidence", "guide", [(0, 0), (result.words, 0)]),
        Series("windows", "same", course),
        Series("", "same", course, "dots"),
    ]
    marks = dict.fromkeys(map(float, result.changes), "change" if len(result.changes) < 6 else "")
    caption = f"Each window against {result.against}. Above the dotted line it supports one author, and below it two."
    return Chart(
        "The evidence along the document", words, charts.ratio_axis(y for _, y in course), series, marks
    ), caption
