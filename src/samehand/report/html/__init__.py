"""Self-contained HTML reports. Jinja escapes every value, and users' text is never a template."""

import re
from datetime import date
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from samehand.core.version import __version__
from samehand.reading.remarks import NOTES
from samehand.report import reasons, wording
from samehand.report.plain import cell_text, harmless, isolated, numeric_columns
from samehand.text.language import length_unit

if TYPE_CHECKING:
    from jinja2 import Environment

# A longer run of characters is taken for a path or a hash.
_LONGEST_WORD = 28
# A path breaks between its folders, and within a name only once that is longer than any word.
_PATH_BREAK = re.compile(rf"(?<=[/\\_])|(?<=[^\s/\\_]{{{_LONGEST_WORD}}})(?=\w)")


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined
    from markupsafe import Markup, escape

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: isolated(harmless(value)) if type(value) is str else value,
    )
    environment.filters |= {"cell": cell_text, "ratio": wording.ratio_text, "rate": wording.rate_text}
    environment.filters["numeric_columns"] = numeric_columns
    environment.filters["path"] = lambda text: Markup("<wbr>").join(_PATH_BREAK.split(isolated(harmless(text))))
    environment.tests["long"] = lambda text: any(len(run) > _LONGEST_WORD for run in text.split())
    # For a passage whose element takes its direction from the text.
    environment.filters["passage"] = lambda text: escape(harmless(text))
    environment.globals |= {"wording": wording, "notes": NOTES, "length_unit": length_unit}
    environment.globals["reason_wording"] = reasons
    return environment


def render(template: str, **values: object) -> str:
    shared = {"version": __version__, "today": date.today().isoformat()}
    return _environment().get_template(f"{template}.html").render(shared | values)
