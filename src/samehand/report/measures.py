"""The reports on scores, predictions and validations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from samehand.core.arrays import Array
from samehand.core.results import ErrorRates
from samehand.evaluation.measures import Measures
from samehand.evaluation.record import Record
from samehand.report import answer, plain
from samehand.report.answer import Answer
from samehand.report.blocks import Block, Blocks, Figure, Items, Paragraph, Section, Table, Warnings
from samehand.report.html import charts
from samehand.research.predict import Prediction
from samehand.research.score import Difference, Scored
from samehand.research.validate import Validation

MEASURE_NAMES = {
    "n": "n",
    "auc": "AUC",
    "c_at_1": "c@1",
    "final": "AUC x c@1",
    "f1": "F1",
    "f05u": "F0.5u",
    "brier": "Brier",
    "overall_2020": "overall 2020",
    "overall": "overall 2021",
    "cllr": "Cllr",
}
RATES_HEADER = ["cases", "AUC", "Cllr", "two authors: LR > 1", "> 10", "one author: LR < 1", "< 1/10"]


def measures_json(measures: Measures) -> dict[str, Any]:
    return asdict(measures) | {"overall_2020": measures.overall_2020}


def measures_row(measures: Measures) -> list[object]:
    return [getattr(measures, key) for key in MEASURE_NAMES]


def measures_table(title: str, measures: Measures) -> Table:
    return Table(title, list(MEASURE_NAMES.values()), [measures_row(measures)])


def _rates_row(rates: ErrorRates) -> list[object]:
    """A dash stands for a threshold that no case reached."""
    above, below = rates.reached or (rates.different_above_10 > 0, rates.same_below_tenth > 0)
    different = f"{rates.false_support:.0%}", f"{rates.different_above_10:.1%}" if above else "-"
    same = f"{rates.false_opposition:.0%}", f"{rates.same_below_tenth:.1%}" if below else "-"
    return [rates.cases, rates.auc, rates.cllr, *different, *same]


def rates_table(title: str, by: str, rows: dict[str, ErrorRates]) -> Table:
    return Table(title, [by, *RATES_HEADER], [[name, *_rates_row(rates)] for name, rates in rows.items()])


def held_out(record: Record, scores: Array) -> Blocks:
    """The details of a validation or a study."""
    yield rates_table("Results by text length", "questioned words", record.by_length())
    roc = Figure(
        charts.roc(record, scores), "The nearer the curve comes to the top left, the better the scores rank the cases."
    )
    calibration = Figure(
        charts.calibration(record), "At even odds beforehand. Near the diagonal, the ratios mean what they say."
    )
    tippett = Figure(
        charts.tippett(record),
        "The further apart the curves, the stronger the evidence. The dashed curve's height at a ratio of 1 is how "
        "often two authors were taken for one.",
    )
    yield Section("Plots", [Section("", [roc, calibration], "columns"), tippett])


def scores_json(systems: Sequence[Scored], gaps: Sequence[Difference]) -> dict[str, Any]:
    """The first file's measures stay at the top level, however many files there are."""
    each = [measures_json(s.measures) | {"name": s.name, "warnings": list(map(asdict, s.warnings))} for s in systems]
    return each[0] | ({"systems": each, "differences": list(map(asdict, gaps))} if gaps else {})


def describe_scores(systems: Sequence[Scored], gaps: Sequence[Difference]) -> Blocks:
    tables, warnings = [measures_table("", systems[0].measures)], systems[0].warnings
    if gaps:
        rows = [
            [g.name, MEASURE_NAMES[g.measure], f"{g.difference:+.3f}", f"{g.low:+.3f} to {g.high:+.3f}"] for g in gaps
        ]
        tables = [
            Table("", ["answers", *MEASURE_NAMES.values()], [[s.name, *measures_row(s.measures)] for s in systems]),
            Table("", ["against the first", "measure", "difference", "95% paired bootstrap interval"], rows),
        ]
        warnings = [replace(n, message=f"{s.name}: {n.message}") for s in systems for n in s.warnings]
    blocks: list[Block] = [*tables, Warnings(warnings)]
    if answer.fits(blocks):
        return [Section("", blocks)]
    ranked = sorted(systems, key=lambda system: -system.measures.overall)
    listed = Items("Highest first", [f"{system.name}: {system.measures.overall:.3f}" for system in ranked])
    finding = "These are PAN's overall scores, where 1 is perfect. A small difference may be chance."
    return [*Answer(finding, reasons=[listed], warnings=warnings).opening(), *tables]


def scores_text(systems: Sequence[Scored], gaps: Sequence[Difference], *, details: bool = False) -> str:
    return answer.text(describe_scores(systems, gaps), details=details)


def prediction_json(result: Prediction) -> dict[str, Any]:
    counts = {key: getattr(result, key) for key in ("path", "n", "bad_records", "resumed")}
    rows = {} if result.path else {"rows": list(map(asdict, result.rows))}
    return counts | {"warnings": list(map(asdict, result.warnings))} | rows


def describe_prediction(result: Prediction) -> Blocks:
    if not result.path:
        views = Counter(row.supports or "no ratio" for row in result.rows)
        codes = Counter(code for row in result.rows for code in row.warnings)
        tables = [
            Table("", [name, "pairs"], list(map(list, counts.most_common())))
            for name, counts in (("supports", views), ("warning", codes))
            if counts
        ]
        line = f"Weighed {result.n - result.bad_records:,} of {result.n:,} pairs. to_frame() lists them."
        return [Paragraph(line, "line"), *tables, Warnings(result.warnings)]
    bad = f" Bad records, answered 0.5: {result.bad_records:,}." if result.bad_records else ""
    return [Paragraph(f"Wrote {result.n:,} answers to {result.path}.{bad}", "line"), Warnings(result.warnings)]


def prediction_text(result: Prediction) -> str:
    return plain.draw(describe_prediction(result))


def validation_json(result: Validation) -> dict[str, Any]:
    return measures_json(result.measures) | {
        "title": result.title,
        "language": result.language,
        "by_length": {name: asdict(rates) for name, rates in result.record.by_length().items()},
        "warnings": list(map(asdict, result.warnings)),
    }


def describe_validation(result: Validation) -> Blocks:
    rates = result.record.error_rates()
    wrong = (
        f"It leaned towards one writer in {rates.false_support:.0%} of the cases with two, and towards two writers in "
        f"{rates.false_opposition:.0%} of the cases with one."
    )
    # These measures are what the command is run for.
    measures = measures_table("", result.measures)
    yield from Answer(result.title, how_often_wrong=wrong, reasons=[measures], warnings=result.warnings).opening()
    yield from held_out(result.record, result.held_out.scores)


def validation_text(result: Validation, *, details: bool = False) -> str:
    return answer.text(describe_validation(result), details=details)
