"""One screened text's reasons, and a student's texts over time."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from samehand.core.errors import InputError
from samehand.core.names import folded, natural_order
from samehand.core.problems import Corpus
from samehand.jobs.screen import Checked, Screening, habits_of
from samehand.report import reasons, wording
from samehand.report.blocks import Blocks, Facts, Figure, OnPage, Paragraph, Section
from samehand.report.html import charts
from samehand.report.html.charts import Axis, Chart, Series
from samehand.text.language import length_unit

_MOST_TICKS = 6
_NO_HABIT_DECIDES = Paragraph("No single habit decides, and every honest text has some on each side.", "soft")


@dataclass
class Opened:
    title: str
    facts: dict[str, str]
    habits: dict[str, list[dict[str, Any]]]
    unit: str
    evidence: dict[str, Any]

    def main_reasons(self, text: Checked) -> Blocks:
        return reasons.main(self.evidence, "different" if text.flagged else text.supports, self.unit)

    def describe(self) -> Blocks:
        yield Facts(self.facts)
        yield from reasons.describe(self.evidence, self.unit)
        yield OnPage(lambda: [Section(reasons.IN_CONTEXT, reasons.uses(self.evidence, "closed")), _NO_HABIT_DECIDES])


def open_row(result: Screening, row: int, *, examples: bool = True) -> Opened:
    text, unit = result.texts[row], length_unit(result.language)
    facts = {
        "Result": in_words(result, text),
        "Ratio": wording.ratio_text(text.log10_lr),
        "Error rate": f"{percent(text.error_rate)} of honest texts would score this low or lower",
        "Place": f"its stated author is number {text.place} of {text.classmates} writers, closest first",
        "Length": f"{text.words:,} {unit}, against {text.known_words:,} known",
    }
    evidence = habits_of(result, text)
    if not evidence:
        del facts["Place"]
    unquoted: dict[str, Any] = {} if examples else {"examples": {}, "lines": []}
    habits = {side: [habit | unquoted for habit in evidence.get(side, [])] for side in ("against", "for")}
    return Opened(f"{text.author}: {text.path}", facts, habits, unit, evidence and evidence | habits)


def rows_named(result: Screening, names: Sequence[str]) -> list[int]:
    rows: set[int] = set()
    for name in names:
        found = [at for at in range(len(result.texts)) if name == str(at + 1)] or [
            at for at, text in enumerate(result.texts) if _is_called(name, text.author, text.path)
        ]
        if not found:
            raise _no_row(name, len(result.texts))
        rows.update(found)
    return sorted(rows)


def in_words(result: Screening, text: Checked) -> str:
    if text.flagged:
        return "worth a look"
    return "not flagged" if result.can_flag else "no flag was possible"


def in_a_sentence(result: Screening, text: Checked, notes: str) -> str:
    said = f"{wording.brief(PurePath(text.path).name)}: {in_words(result, text)}"
    if text.flagged:
        said += f". Of honest texts, {percent(text.error_rate)} stand out this much"
    return f"{said}." + f" Note: {notes}." * bool(notes)


def percent(share: float) -> str:
    return "under 0.1%" if share < 0.001 else "over 99%" if share > 0.99 else f"{100 * share:.2g}%"


def over_time(texts: Sequence[Checked], every: Sequence[Checked]) -> list[Figure]:
    """One student's ratios, on the whole class's scale, if the texts can be put in order."""
    dated = all(text.date for text in texts)
    labels = [str(text.date if dated else text.assignment or "") for text in texts]
    if len(texts) < 2 or not all(labels):
        return []
    order = sorted(range(len(texts)), key=lambda at: natural_order(labels[at]))
    points = [(float(x), texts[at].log10_lr) for x, at in enumerate(order)]
    ticks = {float(x): labels[at][-14:] for x, at in list(enumerate(order))[:: len(order) // (_MOST_TICKS + 1) + 1]}
    flagged = [point for point, at in zip(points, order, strict=True) if texts[at].flagged]
    series = [Series("", "same", points), Series("", "same", points, "dots"), Series("", "different", flagged, "dots")]
    across = Axis("date" if dated else "assignment", -0.5, len(texts) - 0.5, ticks)
    heights = charts.ratio_axis(text.log10_lr for text in every)
    caption = "In order of date." if dated else "In order of the assignments' names, as not every text has a date."
    return [Figure(Chart(texts[0].author, across, heights, series, height=220), caption)]


def _no_row(name: str, rows: int) -> InputError:
    return InputError(f"{name}: is no checked row. Give a number from 1 to {rows}, or a row's file or author.")


def _is_called(name: str, author: str, path: str) -> bool:
    parts = PurePath(name).parts
    return name.casefold() == author.casefold() or PurePath(path).parts[-len(parts) :] == parts


def student_named(name: str, names: Sequence[str]) -> str:
    for student in names:
        if folded(student) == folded(name):
            return student
    raise InputError(f"{name}: is not in this class. Choose from: {', '.join(names[:50])}.")


def require_in_class(corpus: Corpus, student: str | None, rows: Sequence[str]) -> None:
    """Before the class is screened, which takes far longer than reading it."""
    names = sorted({*corpus.by_author(), *corpus.skipped_authors.values()})
    if student:
        student_named(student, names)
    for name in rows:
        texts = enumerate(corpus.documents, 1)
        if not any(name == str(at) or _is_called(name, text.author or "", text.place) for at, text in texts):
            raise _no_row(name, len(corpus.documents))
