"""One verification, for a terminal and for JSON."""

from dataclasses import asdict, replace
from typing import Any

from samehand.core.results import Verification
from samehand.report import plain, wording

_HABITS_SHOWN = 3


def verification_json(result: Verification) -> dict[str, Any]:
    fields = asdict(replace(result, case=None))
    del fields["case"]
    return fields | {"finding": wording.finding(result), "caveat": wording.caveat(result)}


def verification_text(result: Verification) -> str:
    return plain.sections(
        plain.paragraph(wording.finding(result)),
        plain.facts(wording.facts(result)),
        plain.warnings(result.warnings),
        *(
            plain.bullets(title, map(wording.habit_text, result.evidence.get(side, [])[:_HABITS_SHOWN]))
            for side, title in wording.HABIT_TITLES.items()
        ),
        plain.paragraph(f"{wording.caveat(result)} {wording.NOT_A_DETECTOR}"),
    )
