"""The report on a verification."""

import math

from samehand.core.notices import cap_of
from samehand.evaluation.scale import supports
from samehand.jobs.verify import Verification
from samehand.jobs.verify.exhibits import weighed
from samehand.report import forms, limits, reasons, validation, wording
from samehand.report.answer import Answer
from samehand.report.blocks import Blocks, Facts, InTerminal, Items, OnPage, Paragraph, Section
from samehand.report.jobs import verify_page as page
from samehand.report.jobs.base import Report, cannot_show, json_of
from samehand.report.spreadsheet import csv_text
from samehand.report.statement import Particulars, statement
from samehand.text.language import length_unit

_ADVICE = {
    "same": "Weigh this with what else you know. It is not proof, and does not show that the text was written unaided.",
    "different": "Ask how the text was written, and look at drafts. This is not proof: another kind of text, "
    "an editor, a writing aid or the years can change one person's style.",
    "neither": "Draw no conclusion. More text, or other people's texts of the same kind as a reference, may help.",
}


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


def _answer(result: Verification) -> Answer:
    finding = wording.finding(result)
    if not limits.was_compared(result):
        advice = "Put right what the warnings name. More of the same texts would not help."
        return Answer(finding, advice=advice, warnings=result.warnings, style=result.supports)
    if result.supports != "neither":
        likelier, rarer = ("one writer", "two") if result.supports == "same" else ("two writers", "one")
        times = wording.ratio_text(abs(result.log10_lr))
        finding += f" Such a result is {times} times as likely from {likelier} as from {rarer}."
        if result.at_bound and not limits.limited_by_warning(result):
            finding += " That is the most that its tests can back."
    if result.case and result.case.request.prior_given:
        after = wording.percent_text(result.probability)
        finding += f" Your {result.prior * 100:g}% chance of one writer becomes {after}."
    return Answer(
        finding + _analysis(result),
        how_often_wrong=_in_tests(result),
        reasons=_main_reasons(result),
        advice=_ADVICE[result.supports],
        warnings=result.warnings,
        style=result.supports,
    )


def _analysis(result: Verification) -> str:
    """Said only where it is not the usual one."""
    assert result.case
    request = result.case.request
    method = f" This is the opinion of the {request.method.name} method." if request.method else ""
    return method + " Content words were masked." * request.content_masked


def _main_reasons(result: Verification) -> Blocks:
    if any(notice.code == "exhibits_disagree" for notice in result.warnings):
        files = weighed(result.exhibits)
        # From each end in turn, so that a list that is cut still shows the disagreement.
        turns = [file for ends in zip(files, reversed(files), strict=True) for file in ends][: len(files)]
        lines = [f"{wording.brief(file['name'])}: {'; '.join(validation.ratio_cells(file))}" for file in turns]
        yield Items("Each questioned file's own ratio and support", lines)
        # The habits are those of the files pooled, so they wait for the details.
        return
    yield from reasons.main(result.evidence, result.supports, length_unit(result.language))
    yield Section("", list(forms.main(result)))


def _in_tests(result: Verification) -> str:
    assert result.case
    found, lengths = result.misleading, wording.other_lengths(result)
    source = "your reference" if result.population.error_rates else found.kind or "other people's writing"
    tests = f"In tests on {source}" + f" of other lengths ({lengths})" * bool(lengths)
    if result.supports == "neither":
        answers = list(map(supports, result.case.validation.log10_lrs))
        return f"It takes no side. {tests}, {answers.count('neither'):,} of {len(answers):,} cases ended this way."
    truth = "two different people were taken for one" if result.supports == "same" else "one person was taken for two"
    return (
        f"{tests}, {truth} at least this strongly in {found.misleading:,} of {found.cases:,} cases. "
        f"With {found.authors:,} writers tested, the true rate could be up to {found.high:.0%}."
        + " The warnings mean that it may be higher here."
        * (cap_of(result.warnings) < math.inf)
    )


def _describe(result: Verification) -> Blocks:
    yield from _answer(result).opening()
    yield OnPage(lambda: page.names(result))
    yield InTerminal([Facts(_figures(result) | wording.circumstances(result))])
    yield OnPage(lambda: page.strength(result))
    yield InTerminal([Paragraph(validation.validation_sentence(result))])
    yield from validation.checks(result)
    yield OnPage(lambda: page.among_cases(result))
    why = reasons.describe(result.evidence, length_unit(result.language))
    yield Section("The reasons", [*why, OnPage(lambda: page.in_context(result))])
    yield from forms.describe(result)
    yield InTerminal([cannot_show(limits.limits(result))])
    yield OnPage(lambda: page.ending(result))
