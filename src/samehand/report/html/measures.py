"""The pages on a validation and a study."""

from typing import TYPE_CHECKING

from samehand.report import html
from samehand.report.measures import describe_validation
from samehand.report.study import describe_study
from samehand.research.validate import Validation

if TYPE_CHECKING:
    from samehand.research.study import Study


def validation_html(result: Validation) -> str:
    return html.draw("Validation report", describe_validation(result))


def study_html(study: "Study") -> str:
    return html.draw("Study report", describe_study(study))
