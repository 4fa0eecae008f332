"""The report on a verification."""

from samehand.jobs.verify import Verification
from samehand.report import limits, reasons, validation, wording
from samehand.report.blocks import Blocks, Brief, Details, Facts, Paragraph, Section, Warnings
from samehand.report.jobs import verify_page as page
from samehand.report.jobs.base import Report, json_of
from samehand.report.spreadsheet import csv_text
from samehand.report.statement import Particulars, statement
from samehand.text.language import length_unit


def report(result: Verification, particulars: Particulars | None = None) -> Report:
    json = json_of(result, finding=wording.finding(result), caveat=wording.caveat(result))
    views = Report("Authorship report", json, lambda: _describe(result))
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


def _describe(result: Verification) -> Blocks:
    yield Details(lambda: page.names(result))
    yield Paragraph(wording.finding(result), f"finding {result.supports}")
    yield Brief([Facts(_figures(result) | wording.circumstances(result))])
    yield Details(lambda: [Paragraph(wording.caveat(result))])
    yield Warnings(result.warnings)
    yield Details(lambda: page.strength(result))
    yield Brief([Paragraph(limits.weak_validation_sentence(result))])
    yield from validation.checks(result)
    # In short, a model's own cases are left to "How often wrong".
    if result.validation and result.validation["source"] == "reference":
        yield Brief([Paragraph(validation.validation_sentence(result))])
    yield Details(lambda: page.among_cases(result))
    why = reasons.describe(result.evidence, length_unit(result.language))
    yield Section("The reasons", [*why, Details(lambda: page.in_context(result))])
    yield Brief([Paragraph(f"{wording.caveat(result)} {wording.NOT_A_DETECTOR}")])
    yield Details(lambda: page.ending(result))
