"""Draws blocks as a self-contained page. Every value is escaped, and users' text is never a template."""

import re
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup

from samehand.core.version import __version__
from samehand.report.blocks import Blocks, Break, Code, Quoted, Strong, Tagged, chosen
from samehand.report.html.terms import explained
from samehand.report.plain import cell_text, harmless, isolated, numeric_columns

if TYPE_CHECKING:
    from jinja2 import Template

# A longer run of characters is taken for a path or a hash.
_LONGEST_WORD = 28
# A path breaks between its folders, and within a name only once that is longer than any word.
_PATH_BREAK = re.compile(rf"(?<=[/\\_])|(?<=[^\s/\\_]{{{_LONGEST_WORD}}})(?=\w)")
_MARKUP: dict[type, str] = {Strong: "<b>{}</b>", Code: "<code>{}</code>", Break: "<br>"}


def draw(title: str, blocks: Blocks) -> str:
    return _template().render(
        title=title, blocks=explained(blocks), version=__version__, today=date.today().isoformat()
    )


@cache
def _template() -> "Template":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: isolated(harmless(value)) if type(value) is str else value,
    )
    environment.filters |= {"inline": _inline, "numeric_columns": numeric_columns}
    environment.filters |= {"chosen": partial(chosen, on_page=True), "kind": lambda value: type(value).__name__}
    environment.tests["long"] = _is_long
    return environment.get_template("page.html")


def _is_long(value: object) -> bool:
    return any(len(run) > _LONGEST_WORD for run in cell_text(value).split())


def _inline(text: object, paths: bool = False) -> Markup:
    """``paths`` is for a place where the text may be a file's name, which needs somewhere to break."""
    drawn = []
    for part in text if isinstance(text, tuple) else [text]:
        # A passage's element takes its direction from the text, so it needs no fences.
        words = harmless(str(part)) if isinstance(text, Quoted) else isolated(cell_text(part))
        if paths and _is_long(part) and not isinstance(text, Quoted) and not isinstance(part, Code):
            words = Markup("<wbr>").join(_PATH_BREAK.split(words))
        if isinstance(part, Tagged):
            attributes = Markup().join(Markup(' {}="{}"').format(k, cell_text(v)) for k, v in part.attributes.items())
            drawn.append(Markup("<{0}{1}>{2}</{0}>").format(part.tag, attributes, words))
        else:
            drawn.append(Markup(_MARKUP.get(type(part), "{}")).format(words))
    return Markup().join(drawn)
