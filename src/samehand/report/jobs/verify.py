"""The report on a verification."""

from samehand.jobs.verify import Verification
from samehand.report import limits, plain, reasons, validation, wording
from samehand.report.html.verification import verification_html
from samehand.report.jobs.base import Report, json_of
from samehand.report.spreadsheet import csv_text
from samehand.report.statement import Particulars, statement
from samehand.text.language import length_unit


def report(result: Verification, particulars: Particulars | None = None) -> Report:
    json = json_of(result, finding=wording.finding(result), caveat=wording.caveat(result))
    views = Report(json, lambda: _text(result), lambda: verification_html(result))
    if case := result.case:
        views.files["statement.docx"] = lambda: statement(result, particulars or Particulars())
        if why := case.reasons:
            views.files["features.csv"] = lambda: csv_text(*why.features())
            views.files["trials.csv"] = lambda: csv_text(*case.trials())
    return views


def _figures(result: Verification) -> dict[str, str]:
    if not limits.was_compared(result):
        return {"Likelihood ratio": "1, since nothing was compared"}
    ratio = f"{wording.ratio_text(result.log10_lr)}: {wording.ratio_meaning(result.log10_lr)}"
    after = wording.percent_text(result.probability)
    return {
        "Likelihood ratio": f"{ratio}. {limits.bound_sentence(result)}".rstrip(". "),
        "How often wrong": wording.how_often_wrong(result),
        "Probability": f"{after} for one author, from {result.prior * 100:g}% beforehand",
    }


def _text(result: Verification) -> str:
    return plain.sections(
        plain.paragraph(wording.finding(result)),
        plain.facts(_figures(result) | wording.circumstances(result)),
        plain.warnings(result.warnings),
        plain.paragraph(limits.weak_validation_sentence(result)),
        validation.text(result),
        reasons.text(result.evidence, length_unit(result.language)),
        plain.paragraph(f"{wording.caveat(result)} {wording.NOT_A_DETECTOR}"),
    )
