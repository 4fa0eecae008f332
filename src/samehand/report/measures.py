"""Measures and error rates, for a terminal and for JSON."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from samehand.core.results import ErrorRates
from samehand.evaluation.measures import Measures
from samehand.report import plain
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


def measures_text(measures: Measures) -> str:
    return plain.table(list(MEASURE_NAMES.values()), [measures_row(measures)])


def rates_row(rates: ErrorRates) -> list[object]:
    """A dash stands for a threshold that no case reached."""
    above, below = rates.reached or (rates.different_above_10 > 0, rates.same_below_tenth > 0)
    different = f"{rates.false_support:.0%}", f"{rates.different_above_10:.1%}" if above else "-"
    same = f"{rates.false_opposition:.0%}", f"{rates.same_below_tenth:.1%}" if below else "-"
    return [rates.cases, rates.auc, rates.cllr, *different, *same]


def rates_text(title: str, rows: dict[str, ErrorRates]) -> str:
    return plain.table([title, *RATES_HEADER], ([name, *rates_row(rates)] for name, rates in rows.items()))


def scores_json(systems: Sequence[Scored], gaps: Sequence[Difference]) -> dict[str, Any]:
    """The first file's measures stay at the top level, however many files there are."""
    each = [measures_json(s.measures) | {"name": s.name, "warnings": list(map(asdict, s.warnings))} for s in systems]
    return each[0] | ({"systems": each, "differences": list(map(asdict, gaps))} if gaps else {})


def scores_text(systems: Sequence[Scored], gaps: Sequence[Difference]) -> str:
    if not gaps:
        return plain.sections(measures_text(systems[0].measures), plain.warnings(systems[0].warnings))
    rows = [[g.name, MEASURE_NAMES[g.measure], f"{g.difference:+.3f}", f"{g.low:+.3f} to {g.high:+.3f}"] for g in gaps]
    return plain.sections(
        plain.table(["answers", *MEASURE_NAMES.values()], ([s.name, *measures_row(s.measures)] for s in systems)),
        plain.table(["against the first", "measure", "difference", "95% paired bootstrap interval"], rows),
        plain.warnings(replace(n, message=f"{s.name}: {n.message}") for s in systems for n in s.warnings),
    )


def prediction_text(result: Prediction) -> str:
    bad = f" Bad records, answered 0.5: {result.bad_records:,}." if result.bad_records else ""
    summary = plain.harmless(f"Wrote {result.n:,} answers to {result.path}.{bad}")
    return plain.sections(summary, plain.warnings(result.warnings))


def validation_json(result: Validation) -> dict[str, Any]:
    return measures_json(result.measures) | {
        "title": result.title,
        "language": result.language,
        "by_length": {name: asdict(rates) for name, rates in result.record.by_length().items()},
        "warnings": list(map(asdict, result.warnings)),
    }


def validation_text(result: Validation) -> str:
    return plain.sections(plain.harmless(result.title), measures_text(result.measures), plain.warnings(result.warnings))
