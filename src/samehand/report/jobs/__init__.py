"""The report on each job's result, one module a job."""

from collections.abc import Callable
from typing import Any, get_type_hints

from samehand.report.jobs import attribute, concordance, contrast, explore, scan, screen, verify
from samehand.report.jobs.base import Report

_REPORTS: dict[type, Callable[[Any], Report]] = {
    get_type_hints(job.report)["result"]: job.report
    for job in (verify, attribute, scan, screen, explore, contrast, concordance)
}


def report_on(result: object) -> Report:
    """From the module whose ``report`` takes this type of result."""
    if isinstance(result, Report):
        return result
    if type(result) not in _REPORTS:
        raise TypeError(f"There is no report on a {type(result).__name__}.")
    return _REPORTS[type(result)](result)
