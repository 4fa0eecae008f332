"""The report on an attribution."""

import numpy as np

from samehand.jobs.attribute import Attribution
from samehand.jobs.style_map import style_map
from samehand.report import wording
from samehand.report.html import charts
from samehand.report.html.charts import Axis, Chart, Series
from samehand.report.jobs.base import Report, Summary, columns
from samehand.report.wording import ratio_text
from samehand.text.language import length_unit


def report(result: Attribution) -> Report:
    unit = length_unit(result.language)
    first = result.candidates[0]
    finding = (
        f"The style is closest to {first.author}'s, with {first.strength} support and a clear margin over the others."
        if result.best
        else "No candidate has both enough support and a clear margin, so none is named."
    )
    rows: list[list[object]] = [
        [
            c.author,
            f"{c.score:.2f}",
            ratio_text(c.log10_lr),
            "neither" if c.supports == "neither" else f"{c.strength}, {'for' if c.supports == 'same' else 'against'}",
            f"{c.words:,}",
        ]
        for c in result.candidates
    ]
    explanation = (
        f"The author may be none of these. Each candidate was compared on stretches of "
        f"{result.stretch_words:,} {unit}, so having more text is no advantage. {wording.NOT_A_DETECTOR}"
    )
    tables = {"Candidates, closest first": (["author", "score", "ratio", "support", unit], rows)}
    csv = columns(result.candidates, "author", "score", "log10_lr", "supports", "strength", "texts", "words")
    summary = Summary("Attribution report", finding, explanation, tables, result.warnings)
    return summary.report(result, csv, _map)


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
