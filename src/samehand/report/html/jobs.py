"""The reports on an attribution, a scan and a screening."""

import math

import numpy as np

from samehand.jobs.attribute import Attribution
from samehand.jobs.scan import Scan
from samehand.jobs.screen import FLAG_AT, Screening
from samehand.jobs.style_map import style_map
from samehand.report.html import charts, render
from samehand.report.html.charts import Axis, Chart, Series
from samehand.report.html.verification import repeat_facts
from samehand.report.jobs import Result, summarise


def job_html(result: Result) -> str:
    summary, run = summarise(result), result.case
    facts = repeat_facts(result.model, run.request) | {"Compared with": result.population.description}
    facts |= {role: f"{corpus.source}; SHA-256 of its texts: {corpus.digest()}" for role, corpus in run.corpora.items()}
    if isinstance(result, Attribution):
        figure = _map(result)
    elif isinstance(result, Scan):
        # The plot says what the terminal's bars say.
        summary.tables = {
            title: (head[:-1], [row[:-1] for row in rows]) for title, (head, rows) in summary.tables.items()
        }
        figure = _course(result)
    else:
        figure = _ranks(result)
    files = [] if isinstance(result, Screening) else result.files
    return render("job", summary=summary, figure=figure, facts=facts, files=files, cautions=run.model.card.cautions)


def _map(result: Attribution) -> tuple[Chart, str]:
    places = style_map(result.case.model, result.case.texts)
    xs, ys = np.vstack(list(places.values())).T
    axes = [Axis("", v.min() - 0.08 * np.ptp(v), v.max() + 0.08 * np.ptp(v), {}) for v in (xs, ys)]
    questioned, *candidates = places.items()
    series = [
        Series(name, "same" if at == 0 else "guide", charts.points(*found.T), "dots", chr(ord("A") + at))
        for at, (name, found) in enumerate(candidates)
    ]
    series.append(Series("the questioned text", "different", charts.points(*questioned[1].T), "dots", "?"))
    caption = (
        "Each letter is a stretch of text by one of the closest candidates. Nearer means more alike. A flat map "
        "distorts, so the table decides."
    )
    return Chart("The texts, mapped by style", axes[0], axes[1], series, height=380), caption


def _course(result: Scan) -> tuple[Chart, str]:
    step = 10 ** math.floor(math.log10(result.words))
    step = step // 2 if result.words < 4 * step else step
    words = Axis("words from the start", 0, result.words, {at: f"{at:,}" for at in range(0, result.words + 1, step)})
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


def _ranks(result: Screening) -> tuple[Chart, str]:
    count, ratios = len(result.texts), [text.log10_lr for text in result.texts]
    ranks = Axis("texts, most doubtful first", 0, count + 1, {1: "1", count: f"{count:,}"})
    series = [
        Series("flagged at or below this line", "different", [(0, FLAG_AT), (count + 1, FLAG_AT)]),
        Series("", "same", charts.points(range(1, count + 1), ratios), "dots"),
    ]
    return Chart("Every text's ratio", ranks, charts.ratio_axis(ratios), series), "Each dot is one text."
