"""Rich Text Format. striprtf gives the text; this marks the parts that are not the author's."""

import re

from striprtf.striprtf import rtf_to_text

from samehand.core.errors import InputError
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment

_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ASIDE = re.compile(
    r"\{(?:\\\*)?\\(header|footer|footnote|annotation)[lrf]?\b|\{(?:\\[a-z]+-?\d* ?){0,20}?\\(deleted)\b"
)
_KINDS = {"header": f.FURNITURE, "footer": f.FURNITURE, "footnote": f.NOTES, "annotation": f.COMMENTS}
# Private characters put in where a paragraph is indented, or hangs as a list item or reference does.
_INDENT, _HANG = "\ue000", "\ue001"
_LAYOUT = re.compile(r"\\(?:(li(?:[4-9]\d\d|\d{4,}))|fi-\d+)(?![a-z\d]) ?")


def read_rtf(data: bytes) -> list[Fragment]:
    body, asides = _split(data.decode("cp1252", errors="replace"))
    code_page = re.search(r"\\ansicpg\d+", body)
    marked = _LAYOUT.sub(lambda match: f"{match[0]}{{{_INDENT if match[1] else _HANG}}}", body)
    paragraphs = [
        Fragment(
            re.sub(f"[{_INDENT}{_HANG}]", "", line) + f.BREAK,
            f.INDENTED if _INDENT in line and _HANG not in line else f.OWN,
        )
        for line in _text(marked).split("\n")
    ]
    start = r"{\rtf1" + (code_page[0] if code_page else "") + " "
    return f.indented_as_quotations(paragraphs) + [
        Fragment(_text(start + source) + f.BREAK, kind) for source, kind in asides
    ]


def _text(source: str) -> str:
    try:
        text: str = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, OverflowError) as error:
        raise InputError("is damaged. Open it in a word processor and save it again.") from error
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _split(source: str) -> tuple[str, list[Fragment]]:
    """The body without its headers, notes and deletions, and the source of each of those."""
    body, asides, done, depth = [], [], 0, 0
    opened: tuple[re.Match[str], int] | None = None
    for brace in _BRACE.finditer(source):
        if brace[0] == "{":
            if (depth := depth + 1) > f.MAX_DEPTH:
                raise InputError(f"is nested more than {f.MAX_DEPTH} levels deep. Save it as plain text.")
            if not opened and (aside := _ASIDE.match(source, brace.start())):
                opened = aside, depth
        elif brace[0] == "}":
            if opened and opened[1] == depth:
                body.append(source[done : opened[0].start()])
                asides.append(Fragment(source[opened[0].end() : brace.end()], _KINDS.get(opened[0][1], f.DELETIONS)))
                done, opened = brace.end(), None
            depth -= 1
    if depth > 0:
        raise InputError("is cut short. Open it in a word processor and save it again, or ask for a new copy.")
    return "".join(body) + source[done:], asides
