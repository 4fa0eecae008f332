"""The report on an attribution."""

import numpy as np

from samehand.jobs.attribute import Attribution
from samehand.jobs.attribute.held_out import HeldOut
from samehand.jobs.style_map import style_map
from samehand.report import wording
from samehand.report.blocks import Blocks, Details, Figure, Items, Table
from samehand.report.html import charts
from samehand.report.html.charts import Axis, Chart, Series
from samehand.report.jobs.base import TERMINAL_ROWS, Report, columns, ending, json_of, left_out, opening
from samehand.text.language import length_unit

_MOST_COLUMNS = 8


def report(result: Attribution) -> Report:
    csv = columns(
        result.candidates, "author", "score", "log10_lr", "supports", "strength", "texts", "words", "probability"
    )
    return Report("Attribution report", json_of(result, finding=_finding(result)), lambda: _describe(result), csv)


def _describe(result: Attribution) -> Blocks:
    unit = length_unit(result.language)
    rows: list[list[object]] = [[c.author, _percent(c.probability), f"{c.words:,}"] for c in result.candidates]
    above = sum(c.probability >= result.probability_none for c in result.candidates)
    rows.insert(above, ["(none of them)", _percent(result.probability_none), ""])
    explanation = (
        f"The probabilities start from a prior of {100 * result.prior_none:.3g}% that the author is none of these, "
        "with the rest shared equally. That prior can be changed. They hold for texts of one kind. An absent author "
        f"who writes much like a candidate can be mistaken for them. {wording.NOT_A_DETECTOR}"
    )
    yield from opening(result, _finding(result), explanation)
    yield Details(lambda: [_map(result)])
    yield Table("Candidates, closest first", ["author", "probability", unit], rows, most=TERMINAL_ROWS)
    yield _confusion(result.held_out)
    yield _habits(result)
    yield Items("How far to trust this line-up", _trust(result.held_out, len(result.candidates)))
    yield left_out(result)
    yield ending(result)


def _percent(probability: float) -> str:
    shown = f"{np.round(probability, 2):.0%}"
    return {"0%": "under 1%", "100%": "over 99%"}.get(shown, shown)


def _finding(result: Attribution) -> str:
    first, second = result.candidates[:2]
    own, other, none = map(_percent, (first.probability, second.probability, result.probability_none))
    if result.best:
        return (
            f"The style points to {first.author}, with a probability of {own}. Next is {second.author} ({other}), "
            f"and the probability of none of the candidates is {none}."
        )
    if result.probability_none >= result.named_from:
        return f"The author is probably none of the candidates ({none}). The closest is {first.author} ({own})."
    among = _percent(first.probability / (1 - result.probability_none))
    return (
        f"The closest is {first.author}, at {own}, but naming someone takes {result.named_from:.0%}. Next is "
        f"{second.author} ({other}), and the probability of none of them is {none}. If the author must be one of "
        f"these, {first.author} has {among}."
    )


def _confusion(held_out: HeldOut) -> Table:
    """A column for each candidate, or one cell for them all where there are many."""
    names = sorted({name for row in held_out.confusion for name in (row.author, *row.closest)})
    fits = len(names) <= _MOST_COLUMNS
    rows: list[list[object]] = []
    for row in held_out.confusion:
        listed = ", ".join(f"{name} {count}" for name, count in row.closest.items())
        closest: list[object] = [row.closest.get(name, 0) for name in names] if fits else [listed]
        rows.append([row.author + " (parts)" * row.in_parts, *closest, row.right, row.wrong, row.no_one])
    header = ["by", *(names if fits else ["closest to"]), "named rightly", "wrongly", "no one"]
    return Table(
        "Known works, held out: whom they were closest to, and who was named", header, rows, most=TERMINAL_ROWS
    )


def _trust(held_out: HeldOut, candidates: int) -> list[str]:
    rows = held_out.confusion
    right, wrong = sum(row.right for row in rows), sum(row.wrong for row in rows)
    tried = right + wrong + sum(row.no_one for row in rows)
    lines = [
        f"In {tried} trials on held-out known text, the right author was named in {right} and a wrong one in {wrong}."
        if tried
        else "No known text was held out, so this line-up was not tested.",
        f"With the author taken out, someone was named in {held_out.absent_named} of {held_out.absent_trials} trials."
        if held_out.absent_trials
        else "How often an absent author is named was not tested."
        + " That takes a third candidate." * (candidates == 2),
    ]
    if any(row.in_parts for row in rows):
        lines.append("Where a candidate has one work, parts of it were held out. That flatters the result.")
    return lines


def _habits(result: Attribution) -> Table:
    first, second = (candidate.author for candidate in result.candidates[:2])
    rows: list[list[object]] = []
    for habit in result.habits:
        nearer = first if abs(habit.questioned - habit.first) < abs(habit.questioned - habit.second) else second
        rows.append([habit.word, *(f"{rate:.1f}" for rate in (habit.first, habit.second, habit.questioned)), nearer])
    title = f"Habits that separate the first two, in each 1,000 {length_unit(result.language)}"
    return Table(title, ["word or mark", first, second, "questioned", "nearer to"], rows)


def _map(result: Attribution) -> Figure:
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
    return Figure(Chart("The texts, mapped by style", axes[0], axes[1], series, height=380), caption)
