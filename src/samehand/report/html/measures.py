"""The reports on a validation and a study."""

from typing import TYPE_CHECKING

from samehand.core.arrays import Array
from samehand.core.notices import Notice
from samehand.evaluation.record import Record
from samehand.report.html import charts, render
from samehand.report.measures import MEASURE_NAMES, RATES_HEADER, measures_row, rates_row
from samehand.report.plain import Table
from samehand.report.study import study_tables
from samehand.research.validate import Validation

if TYPE_CHECKING:
    from samehand.research.study import Study


def validation_html(result: Validation) -> str:
    tables = {"Measures": (list(MEASURE_NAMES.values()), [measures_row(result.measures)])}
    return _page("Validation report", result.title, tables, result.record, result.held_out.scores, result.warnings)


def study_html(study: "Study") -> str:
    subject = f"The differential method. Plots and results by length are for {study.analysed}, with all groups."
    return _page("Study report", subject, study_tables(study), study.record, study.scores, study.warnings)


def _page(
    title: str, subject: str, tables: dict[str, Table], record: Record, scores: Array, warnings: list[Notice]
) -> str:
    lengths = [[name, *rates_row(rates)] for name, rates in record.by_length().items()]
    return render(
        "measures",
        title=title,
        subject=subject,
        warnings=warnings,
        tables=tables | {"Results by text length": (["questioned words", *RATES_HEADER], lengths)},
        pair=[charts.roc(record, scores), charts.calibration(record)],
        tippett=charts.tippett(record),
    )
