"""The report on an attribution."""

import numpy as np

from samehand.core.spelling import option
from samehand.jobs.attribute import Attribution
from samehand.jobs.attribute.held_out import HeldOut
from samehand.jobs.style_map import style_map
from samehand.report.answer import Answer
from samehand.report.blocks import Blocks, Figure, Items, OnPage, Paragraph, Table
from samehand.report.html import charts
from samehand.report.html.charts import Axis, Chart, Series
from samehand.report.jobs.base import TERMINAL_ROWS, Report, columns, ending, json_of, left_out
from samehand.report.wording import brief
from samehand.text.language import length_unit

_MOST_COLUMNS, _MOST_IN_THE_ANSWER = 8, 4
# python -m benchmarks.retrieval
_IN_NEWS = "Among 1,069 journalists, a third of its names were wrong."


def report(result: Attribution) -> Report:
    csv = columns(
        result.candidates, "author", "score", "log10_lr", "supports", "strength", "texts", "words", "probability"
    )
    return Report("Attribution report", json_of(result, finding=_finding(result)), lambda: _describe(result), csv)


def _answer(result: Attribution) -> Answer:
    first, second = (brief(candidate.author) for candidate in result.candidates[:2])
    ranking = [[brief(name), chance] for name, chance, _ in _ranking(result, _MOST_IN_THE_ANSWER)]
    habits = [
        f"“{h.word}”: {h.questioned:.1f} in this text, {h.first:.1f} for {first}, {h.second:.1f} for {second}"
        for h in result.habits[:3]
    ]
    title = f"What most separates the closest two, in uses per 1,000 {length_unit(result.language)}"
    advice = (
        "Check that everyone who could have written it is a candidate: a missing writer can be taken for a similar "
        "one. This is not proof."
        if result.best
        else "Name no one on this evidence. Add any missing candidates, and more texts of the same kind by each."
    )
    return Answer(
        _finding(result),
        how_often_wrong=_in_tests(result),
        reasons=[Table("", ["Who wrote it", "probability"], ranking), Items(title, habits)],
        advice=advice,
        warnings=result.warnings,
    )


def _ranking(result: Attribution, most: int | None = None) -> list[list[str]]:
    """Likeliest first, with none of them in its place, and then those past ``most`` together."""
    shown = result.candidates[:most]
    rows = [[c.author, _percent(c.probability), f"{c.words:,}"] for c in shown]
    above = sum(c.probability >= result.probability_none for c in shown)
    rows.insert(above, ["none of them", _percent(result.probability_none), ""])
    if rest := result.candidates[len(shown) :]:
        rows.append([f"{len(rest):,} more, together", _percent(sum(c.probability for c in rest)), ""])
    return rows


def _describe(result: Attribution) -> Blocks:
    unit, rows = length_unit(result.language), _ranking(result)
    explanation = (
        f"The probabilities start from a prior of {100 * result.prior_none:.3g}% that the author is none of these, "
        f"with the rest shared equally. {option('--prior-none')} changes that prior. They hold for texts of one kind. "
        "An absent author who writes much like a candidate can be mistaken for them."
    )
    if search := result.search:
        explanation += (
            f" The {search.shortlisted} closest by their vectors were weighed in full, and the rest by those alone."
        )
    yield from _answer(result).opening()
    yield Paragraph(explanation)
    yield OnPage(lambda: [_map(result)])
    yield Table("Candidates, closest first", ["author", "probability", unit], rows, most=TERMINAL_ROWS)
    yield _confusion(result.held_out)
    yield _habits(result)
    yield left_out(result)
    yield from ending(result)


def _percent(probability: float) -> str:
    shown = f"{np.round(probability, 2):.0%}"
    return {"0%": "under 1%", "100%": "over 99%"}.get(shown, shown)


def _finding(result: Attribution) -> str:
    closest = result.candidates[0]
    name, own, none = brief(closest.author), _percent(closest.probability), _percent(result.probability_none)
    if result.best:
        return f"The style points to {name}, with a probability of {own}. That of none of the candidates is {none}."
    if result.probability_none >= result.named_from:
        return f"The author is probably none of the candidates ({none}). The closest is {name} ({own})."
    return (
        f"The style names no one. The closest is {name}, at {own}, but naming someone takes {result.named_from:.0%}. "
        f"The probability of none of them is {none}."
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


def _in_tests(result: Attribution) -> str:
    if search := result.search:
        tests, who = search.tests, "samehand" if result.case.model.card.built_in else "the built-in model, not yours,"
        return (
            f"It was not tested on these {search.writers:,} candidates. In {tests.texts:,} searches among other "
            f"writers of English, {who} named the right one in {tests.right:,} and a wrong one in {tests.wrong:,}. "
            f"With the true writer taken off the list, it named someone in {tests.absent_named:,}. {_IN_NEWS}"
        )
    held_out, rows = result.held_out, result.held_out.confusion
    right, wrong = sum(row.right for row in rows), sum(row.wrong for row in rows)
    tried = right + wrong + sum(row.no_one for row in rows)
    if not tried:
        return "That is not known, since it could not be tested on these candidates' own texts."
    absent = (
        f"With the true writer taken off the list, it named someone in {held_out.absent_named} of "
        f"{held_out.absent_trials}."
        if held_out.absent_trials
        else "How often it names someone when the writer is missing was not tested."
        + " That takes a third candidate." * (len(result.candidates) == 2)
    )
    return (
        f"In {tried} tests on the candidates' own texts, samehand named the right writer in {right} and a wrong one in "
        f"{wrong}. {absent}"
        + " These tests are too easy where a candidate has only one text."
        * any(row.in_parts for row in rows)
    )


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
