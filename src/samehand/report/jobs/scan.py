"""The report on a scan."""

import math

from samehand.core.spelling import command
from samehand.jobs.scan import KNOWN_TEXTS, Scan
from samehand.jobs.scan.candidates import Trial
from samehand.jobs.scan.division import Stretch
from samehand.report.answer import Answer
from samehand.report.blocks import Bars, Blocks, Figure, Items, OnPage, Paragraph, Table, Text
from samehand.report.html import charts
from samehand.report.html.charts import Axis, Chart, Series
from samehand.report.jobs.base import TERMINAL_ROWS, Report, ending, json_of, left_out
from samehand.report.jobs.scan_page import NO_ONE, band, document, link
from samehand.report.spreadsheet import Sheet
from samehand.report.wording import brief, ratio_text
from samehand.text.language import length_unit

_MOST_IN_A_HEADLINE = 5
# python -m benchmarks.scanning candidates
_ERRORS = (
    "In tests on novels about one word in fourteen went to the wrong candidate. A writer who is not a candidate can be "
    "taken for one."
)
# python -m benchmarks.scanning changes
_MISSES = "In tests on novels, about one change of writer in eight was missed."
_FALSE_CHANGES = (
    "In tests on novels, a change was found in about one in eleven passages of 3,000 to 6,000 words that had one "
    "writer. A longer text has more room for such errors."
)
_CAVEAT = "A change of style can also be a change of subject, speaker or genre, or a long quotation."


def report(result: Scan) -> Report:
    json = json_of(result, finding=f"{_finding(result)} {_in_tests(result)}".rstrip())
    return Report("Scan report", json, lambda: _describe(result), _csv(result))


def _answer(result: Scan) -> Answer:
    unit = length_unit(result.language)
    places: list[Text]
    if result.candidates:
        title = "Who wrote what"
        places = [
            (
                link(f"{unit} {s.start:,} to {s.end:,}", s.start),
                f": {brief(s.author or NO_ONE)}",
                "" if s.probability is None else f" (probability {s.probability:.0%})",
            )
            for s in result.stretches
        ]
    else:
        title = "Where the style changes (at the ||)"
        places = [
            (link(f"near {unit[:-1]} {p.offset:,}", p.offset), f': "...{p.before} || {p.after}..."')
            for p in result.points
        ]
    if result.changes:
        advice = f"Read the text around each change. {_CAVEAT}"
    elif result.candidates or result.against == KNOWN_TEXTS:
        advice = "Weigh this with what else you know. It is not proof, and a short passage by another would not show."
    else:
        advice = "If you doubt one passage, compare it with the writer's other texts. A short one would not show here."
    return Answer(
        _finding(result),
        how_often_wrong=_in_tests(result),
        reasons=[Items(title, places)],
        advice=advice,
        warnings=result.warnings,
    )


def _in_tests(result: Scan) -> str:
    if result.candidates:
        judged = any(share.words > share.sample_words for share in result.candidates)
        return (_ERRORS + (f" {_trust(result.trial)}" if result.trial else "")) * judged
    if result.changes:
        return _FALSE_CHANGES
    if _parts_unlike_the_known(result):
        return f"That was not measured for a scan. To get an error rate, use {command('verify')}."
    return _MISSES * result.can_find_changes


def _parts_unlike_the_known(result: Scan) -> int:
    """Their number, if they are most of the document."""
    away = sum(window.log10_lr < 0 for window in result.windows)
    return away if result.against == KNOWN_TEXTS and 2 * away > len(result.windows) else 0


def _describe(result: Scan) -> Blocks:
    unit = length_unit(result.language)
    explanation = (
        f"A stretch goes to no one if it fits no candidate, or two about as well. {_CAVEAT} A short or jointly "
        "written passage goes with its surroundings."
        if result.candidates
        else f"{_CAVEAT} Single windows stray by chance, so read their run and not one alone. Parts of one document "
        "share a subject, which makes them look alike."
    )
    changes = [
        (
            link(f"{unit[:-1]} {point.offset:,}", point.offset),
            f' (90% range {point.earliest:,} to {point.latest:,}): "...{point.before} || {point.after}..."',
        )
        for point in result.points
    ]
    yield from _answer(result).opening()
    yield Paragraph(explanation)
    if result.candidates:
        yield OnPage(lambda: [band(result)])
        yield from _stretch_tables(result)
    yield Items("Where the style changes", changes)
    if not result.candidates or result.against == KNOWN_TEXTS:
        yield OnPage(lambda: [_course(result)])
        yield _windows(result)
    yield left_out(result)
    yield OnPage(lambda: [document(result)])
    yield from ending(result)


def _finding(result: Scan) -> str:
    unit = length_unit(result.language)
    whole = f"{result.words:,} {unit}"
    said = [_shares(result, whole)] if result.candidates else []
    if any(notice.code == "candidates_alike" for notice in result.warnings):
        said.append("These candidates are hard to tell apart, so much of the text may go to the wrong one.")
    if any(notice.code == "several_known_authors" for notice in result.warnings):
        said.append("The known texts may be by several people, so they were not used.")
    if away := _parts_unlike_the_known(result):
        count = f"{away} of {len(result.windows)} parts point" if len(result.windows) > 1 else "The text points"
        said.append(f"{count} away from the known writer.")
    if result.candidates:
        return " ".join(said)
    if result.changes:
        places = ", ".join(f"{offset:,}" for offset in result.changes)
        where = f"near {unit[:-1]} {places} of {result.words:,}"
        where = where if len(result.changes) <= _MOST_IN_A_HEADLINE else f"at {len(result.changes)} places in {whole}"
        said.append(f"The style changes {where}, by more than is usual within one writer's text.")
    elif not result.can_find_changes:
        said.append(f"These {whole} are too few to look for a change of writer.")
    elif away:
        said.append(f"That may hold for all {whole}, since no one place stands out as a join.")
    else:
        said.append(f"No change of writer was found in these {whole}.")
    return " ".join(said)


def _shares(result: Scan, whole: str) -> str:
    """Of the words that were judged: a sample is the user's claim, and no finding."""
    sampled = sum(share.sample_words for share in result.candidates)
    judged = result.words - sampled
    if not judged:
        return f"All {whole} are among the candidates' own texts, so nothing was left to judge."
    whole = (
        f"the {judged:,} {length_unit(result.language)} that you did not give as a candidate's"
        if sampled
        else f"these {whole}"
    )
    given = sorted(((s.words - s.sample_words, brief(s.author)) for s in result.candidates), key=lambda pair: -pair[0])
    if not (named := [(words, author) for words, author in given if words]):
        return f"No stretch of {whole} could be given to any of the {len(given)} candidates."
    if len(named) > _MOST_IN_A_HEADLINE:
        rest = named[_MOST_IN_A_HEADLINE - 1 :]
        named[_MOST_IN_A_HEADLINE - 1 :] = [(sum(words for words, _ in rest), f"{len(rest)} other candidates")]
    parts = [f"{_percent(words, judged)} to {author}" for words, author in named]
    if left := judged - sum(words for words, _ in named):
        parts.append(f"{_percent(left, judged)} to {NO_ONE}")
    listed = f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
    return f"Of {whole}, the style gives {listed}."


def _trust(trial: Trial) -> str:
    doubt = "a new text can do much worse" if trial.whole_works else "that test is too easy, as some have too few texts"
    return f"Of {trial.stretches} passages of these candidates' own, {trial.wrong} went to the wrong one, but {doubt}."


def _percent(part: int, whole: int) -> str:
    return f"{part / whole if part in (0, whole) else min(0.99, max(0.01, part / whole)):.0%}"


def _support(stretch: Stretch) -> str:
    if stretch.probability is None:
        return "" if stretch.author else f"too low; closest is {stretch.closest}"
    return f"{stretch.probability:.0%}"


def _stretch_tables(result: Scan) -> Blocks:
    unit = length_unit(result.language)
    rows: list[list[object]] = []
    for stretch in result.stretches:
        sampled = sum(s.end - s.start for s in result.samples if stretch.start <= s.start < stretch.end)
        row = [
            link(f"{stretch.start:,}", stretch.start),
            f"{stretch.end:,}",
            stretch.author or NO_ONE,
            _support(stretch),
        ]
        rows.append([*row, *[f"{sampled:,}"] * bool(result.samples)])
    shares: list[list[object]] = [
        [share.author, f"{share.words:,}", _percent(share.words, result.words), f"{share.known_words:,}"]
        for share in result.candidates
    ]
    header = ["from", "to", "given to", "probability", *[f"sample {unit}"] * bool(result.samples)]
    yield Table("Stretches", header, rows, most=TERMINAL_ROWS)
    header = ["author", unit + ", with samples" * bool(result.samples), "share", f"known {unit}"]
    yield Table("Candidates", header, shares, most=TERMINAL_ROWS)


def _csv(result: Scan) -> Sheet:
    """The windows come first, and the other rows have no ratio. A change runs over its range."""
    rows: list[list[object]] = [[w.start, w.end, w.log10_lr, "window", "", ""] for w in result.windows]
    rows += [[point.earliest, point.latest, "", "change", point.offset, ""] for point in result.points]
    for name, stretches in (("stretch", result.stretches if result.candidates else []), ("sample", result.samples)):
        rows += [[stretch.start, stretch.end, "", name, "", stretch.author or ""] for stretch in stretches]
    return ["start", "end", "log10_lr", "row", "offset", "author"], rows


def _windows(result: Scan) -> Table:
    rows = [[f"{w.start:,}", f"{w.end:,}", ratio_text(w.log10_lr)] for w in result.windows]
    bars = Bars("two authors", "one author", [min(1, max(-1, w.log10_lr)) for w in result.windows])
    return Table(f"Each window against {result.against}", ["from", "to", "ratio"], rows, bars=bars, most=TERMINAL_ROWS)


def _course(result: Scan) -> Figure:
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
    ratios = charts.ratio_axis(y for _, y in course)
    return Figure(Chart("The evidence along the document", words, ratios, series, marks), caption)
