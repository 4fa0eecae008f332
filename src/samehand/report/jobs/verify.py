"""The report on a verification."""

from samehand.jobs.verify import Verification
from samehand.report import plain, wording
from samehand.report.html.verification import verification_html
from samehand.report.jobs.base import Report, json_of
from samehand.text.language import length_unit

_HABITS_SHOWN = 3


def report(result: Verification) -> Report:
    json = json_of(result, finding=wording.finding(result), caveat=wording.caveat(result))
    return Report(json, lambda: _text(result), lambda: verification_html(result))


def _text(result: Verification) -> str:
    unit = length_unit(result.language)
    return plain.sections(
        plain.paragraph(wording.finding(result)),
        plain.facts(wording.facts(result)),
        plain.warnings(result.warnings),
        *(
            plain.bullets(title, (wording.habit_text(h, unit) for h in result.evidence.get(side, [])[:_HABITS_SHOWN]))
            for side, title in wording.HABIT_TITLES.items()
        ),
        plain.paragraph(f"{wording.caveat(result)} {wording.NOT_A_DETECTOR}"),
    )
