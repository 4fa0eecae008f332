"""An editable Word statement on one case, in the order of the ENFSI guideline."""

from dataclasses import dataclass

from samehand.core.spelling import spelled_by
from samehand.jobs.verify import Verification


@dataclass(frozen=True)
class Particulars:
    """What only the examiner knows. The statement marks what is missing, and never fills it in."""

    case: str = ""
    examiner: str = ""
    suspect: str = ""
    """Who wrote the known texts."""
    population: str = ""
    """Who else could have written the questioned text."""


def statement(result: Verification, particulars: Particulars) -> bytes:
    """The bytes of a .docx file."""
    from samehand.report.statement import word
    from samehand.report.statement.sections import Statement

    if result.case is None:
        raise ValueError("A statement needs the case behind the result.")
    tidy = Particulars(*(" ".join(value.split()) for value in vars(particulars).values()))
    # It tells another examiner which command to run, so it names flags wherever it was asked for.
    with spelled_by(None):
        blocks = Statement(result, result.case, tidy).describe()
        return word.draw("Statement on authorship", blocks, tidy.case, tidy.examiner)
