"""One verification, for a terminal and for JSON."""

from dataclasses import asdict, replace
from typing import Any

from samehand.core.results import Verification
from samehand.report import plain, wording


def verification_json(result: Verification) -> dict[str, Any]:
    fields = asdict(replace(result, case=None))
    del fields["case"]
    return fields | {"finding": wording.finding(result), "caveat": wording.caveat(result)}


def verification_text(result: Verification) -> str:
    return plain.sections(
        plain.paragraph(wording.finding(result)),
        plain.facts(wording.facts(result)),
        plain.warnings(result.warnings),
        plain.paragraph(f"{wording.caveat(result)} {wording.NOT_A_DETECTOR}"),
    )
