"""The report on a contrast."""

from decimal import Decimal
from pathlib import PurePath

from samehand.jobs.contrast import LEAST_USES, SIGNIFICANCE, Contrast, Marker
from samehand.report import reasons, record
from samehand.report.answer import Answer
from samehand.report.blocks import Blocks, Facts, Figure, InTerminal, Items, OnPage, Paragraph, Section, Table
from samehand.report.html.bars import opposed_bars
from samehand.report.jobs.base import Report, cannot_show, json_of, left_out
from samehand.report.spreadsheet import Sheet
from samehand.report.wording import brief, count, rate_text
from samehand.text.language import length_unit

_ROWS_IN_A_TERMINAL, _ROWS_ON_A_PAGE, _BARS, _NAMED = 8, 15, 15, 4
# Each list's title, kind of marker and order.
_LISTS = (
    ("Words", "word", "keyness"),
    ("Words", "word", "Zeta"),
    ("Patterns", "pattern", "keyness"),
    ("Names and other capitalised words", "capitalised", "Zeta"),
)
_ROLES = ("first", "second")
_LIMIT = (
    "The test takes segments as independent. It speaks of these texts, and not of all that their writers wrote: see "
    "how many texts hold each word."
)


def report(result: Contrast) -> Report:
    json = json_of(result, finding=_finding(result))
    return Report("Contrast report", json, lambda: _describe(result), _spreadsheet(result))


def _answer(result: Contrast) -> Answer:
    if _in_two_languages(result):
        return Answer(_finding(result), advice="Give two sets in one language.", warnings=result.warnings)
    if not result.significant:
        return Answer(_finding(result), advice="Add more text: small differences need it.", warnings=result.warnings)
    return Answer(
        _finding(result),
        how_often_wrong="If the sets did not really differ, chance would give such a list about one time in "
        f"{1 / SIGNIFICANCE:.0f}. It happens more often when a few texts supply most of the uses.",
        reasons=[_preferred(result, *roles) for roles in (_ROLES, _ROLES[::-1])],
        advice="Read these words in context. Subject, genre, date and edition make differences too, so none of this "
        "shows who wrote a text.",
        warnings=result.warnings,
    )


def _preferred(result: Contrast, role: str, other: str) -> Items:
    own, theirs = (brief(getattr(result, each).name) for each in (role, other))
    lines = [
        f"“{brief(m.text)}”: {rate_text(getattr(m, role).per_10000)} in {own}, against "
        f"{rate_text(getattr(m, other).per_10000)} in {theirs}"
        for m in _leading(result)
        if m.preferred_by == role
    ]
    return Items(f"{own} prefers (uses per 10,000 {length_unit(result.language)})", lines)


def _in_two_languages(result: Contrast) -> bool:
    return any(notice.code == "language_mismatch" for notice in result.warnings)


def _describe(result: Contrast) -> Blocks:
    unit = length_unit(result.language)
    explanation = (
        f"Rates are per 10,000 {unit}, with counts in brackets. Zeta is the share of {result.first.name}'s segments "
        f"of {result.segment_words:,} {unit} that hold the word, less the share of {result.second.name}'s. Keyness "
        "is the log-likelihood G2, reduced where uses come in clumps, and p is corrected for the number tested. "
        "Subject, genre, date and edition make differences too, so none of this shows who wrote a text."
    )
    sets = {
        f"{role.capitalize()} set": f"{each.name}: {count(each.texts, 'text')}, {each.words:,} {unit}, "
        + count(each.segments, "segment")
        for role, each in zip(_ROLES, (result.first, result.second), strict=True)
    }
    quoted = [
        f"{e.before}[{e.match}]{e.after} ({PurePath(e.path).name})" for m in _leading(result) for e in m.examples[:1]
    ]
    facts = {"Language": result.language, "Options": record.options_text(result.case.options)}
    yield from _answer(result).opening()
    yield Paragraph(explanation)
    yield Facts(sets)
    yield InTerminal(_table(result, *each) for each in _lists(result, _ROWS_IN_A_TERMINAL).items())
    yield InTerminal([Items("In context", quoted)])
    yield OnPage(lambda: _in_full(result))
    yield left_out(result)
    yield cannot_show([_LIMIT])
    yield OnPage(lambda: [record.section(facts, result.files)])


def _in_full(result: Contrast) -> Blocks:
    yield from (_plot(result, order) for order in ("keyness", "Zeta"))
    for at, (title, markers) in enumerate(_lists(result, _ROWS_ON_A_PAGE).items()):
        rows = [
            [m.text, reasons.use(e.before, e.match, e.after), reasons.source(e.path)]
            for m in markers
            for e in m.examples
        ]
        yield _table(result, title, markers)
        yield Section("In context", [Table("", [], rows, style="context")], fold="open" if at < 2 else "closed")


def _ranked(result: Contrast, role: str, kind: str, order: str) -> list[Marker]:
    markers = [m for m in result.markers if m.preferred_by == role and m.kind == kind]
    if order == "keyness":
        return markers
    sign = 1 if role == "first" else -1
    return sorted((m for m in markers if sign * m.zeta > 0), key=lambda m: -sign * m.zeta)


def _lists(result: Contrast, most: int) -> dict[str, list[Marker]]:
    return {
        f"{title} that {getattr(result, role).name} prefers, by {order}": markers[:most]
        for title, kind, order in _LISTS
        for role in _ROLES
        if (markers := _ranked(result, role, kind, order))
    }


def _leading(result: Contrast) -> list[Marker]:
    """Each set's strongest that pass the test: its words, or failing those whatever does."""
    leading = []
    for role in _ROLES:
        passed = [m for m in result.markers if m.preferred_by == role and m.p_value < SIGNIFICANCE]
        leading += ([m for m in passed if m.kind == "word"] or passed)[:_NAMED]
    return leading


def _finding(result: Contrast) -> str:
    first, second = brief(result.first.name), brief(result.second.name)
    if _in_two_languages(result):
        return f"{first} and {second} are in different languages, so their habits cannot be compared."
    if not result.tested:
        return f"No word or pattern is used {LEAST_USES} times, so there is too little text to compare."
    if not result.significant:
        return (
            f"None of the {result.tested:,} words and patterns tested differs between {first} and {second} by more "
            "than chance would explain. That does not show that they have one writer."
        )
    leading = _leading(result)
    habits = [
        f"{more} uses {', '.join(f'“{text}”' for text in texts)} more than {less} does."
        if (texts := [brief(m.text) for m in leading if m.preferred_by == role])
        else f"{more} uses nothing clearly more than {less} does."
        for role, (more, less) in zip(_ROLES, ((first, second), (second, first)), strict=True)
    ]
    return (
        f"{' '.join(habits)} In these texts, {result.significant:,} of "
        f"{result.tested:,} words and patterns differ{'s' * (result.significant == 1)} by more than chance would "
        "explain."
    )


def _table(result: Contrast, title: str, markers: list[Marker]) -> Table:
    rows: list[list[object]] = [
        [
            m.text,
            *(f"{use.per_10000:.1f} ({use.count:,})" for use in (m.first, m.second)),
            f"{m.first.texts}/{result.first.texts}, {m.second.texts}/{result.second.texts}",
            f"{m.zeta:+.2f}",
            f"{m.keyness:.1f}",
            "<0.001" if m.p_value < 0.001 else f"{m.p_value:.3f}",
        ]
        for m in markers
    ]
    return Table(title, ["", result.first.name, result.second.name, "in texts", "Zeta", "keyness", "p"], rows)


def _plot(result: Contrast, order: str) -> Figure:
    title = f"The words that each set prefers, by {order}"
    sides = {
        getattr(result, role).name: [
            (m.text, m.keyness if order == "keyness" else abs(m.zeta), m.p_value < SIGNIFICANCE)
            for m in _ranked(result, role, "word", order)[:_BARS]
        ]
        for role in _ROLES
    }
    caption = "A filled bar passes the keyness test. A hollow one may be chance."
    return Figure(opposed_bars(title, sides, ".1f" if order == "keyness" else ".2f"), caption)


def _spreadsheet(result: Contrast) -> Sheet:
    uses = [(role, name) for name in ("count", "per_10000", "segment_share", "texts") for role in _ROLES]
    figures = ["zeta", "log_ratio", "log_likelihood", "keyness"]
    rows: list[list[object]] = [
        [
            *(m.text, m.kind, getattr(result, m.preferred_by).name),
            *(getattr(getattr(m, role), name) for role, name in uses),
            *(getattr(m, name) for name in figures),
            # A float would be rounded to 0.
            Decimal(f"{m.p_value:.4g}"),
            "{0.before}[{0.match}]{0.after}".format(m.examples[0]),
        ]
        for m in result.markers
    ]
    header = ["text", "kind", "preferred_by", *(f"{role}_{name}" for role, name in uses), *figures]
    return [*header, "p_value", "example"], rows
