"""The record of a run, from which it can be repeated: its program, model, options and files."""

from collections.abc import Sequence
from typing import Any

from samehand.core.spelling import in_terminal, option
from samehand.jobs.shared.request import Request
from samehand.reading.remarks import NOTES
from samehand.report.blocks import Break, Code, Facts, Section, Table, Tagged, Text
from samehand.report.wording import left_out_text

TITLE = "To repeat this analysis"


def section(facts: dict[str, str], files: Sequence[dict[str, Any]], title: str = TITLE) -> Section:
    rows = [[file["role"], file_cell(file)] for file in files]
    return Section(title, [Facts(facts), Table("", ["Role", "File, and its SHA-256"], rows)])


def facts(model: dict[str, Any], request: Request, prior: float | None = None) -> dict[str, str]:
    options = [] if prior is None else [f"--prior {in_terminal(f'{prior:g}', f'{100 * prior:g}%')}"]
    found = {
        "Program": f"samehand {model['samehand_version']}",
        "Model": f"{model['name']} (method {model['method']}, language {model['language']})",
        "Model SHA-256": model["sha256"] or "not saved to a file",
        "Options": options_text([*options, *request.options]),
    }
    if request.reference:
        found["Reference"] = f"{request.reference.source}; SHA-256 of its texts: {request.reference.digest()}"
    return found


def options_text(options: Sequence[str]) -> str:
    """Each of ``options`` is a flag and any value."""
    parts = (each.partition(" ") for each in options)
    return in_terminal(" ", "; ").join(option(flag) + space + value for flag, space, value in parts) or "none"


def file_name(name: str) -> str:
    """A path reads from left to right, whatever its script."""
    return Tagged(name, "bdi", {"dir": "ltr"})


def file_cell(file: dict[str, Any], *notes: str) -> Text:
    lines = [Code(file["sha256"]) if file["sha256"] else "No hash was recorded"]
    if file["left_out"]:
        lines.append(f"Left out: {left_out_text(file['left_out'])}")
    lines += [*(f"Warning: {NOTES.get(code, code)}" for code in file["flaws"]), *notes]
    return file_name(file["name"]), *(part for line in lines for part in (Break(), line))
