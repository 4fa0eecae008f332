"""OpenDocument texts."""

from typing import Any

from samehand.core.errors import InputError
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment, TreeRules, fragments_of, local_name
from samehand.reading.formats.package import Package, attribute
from samehand.reading.formats.unread import ENCRYPTED

_KINDS = {"annotation": f.COMMENTS, "tracked-changes": f.DELETIONS, "note": f.NOTES}
_KINDS |= {"bibliography": f.REFERENCES, "table-of-content": f.CONTENTS, "placeholder": "placeholder text"}
_KINDS |= dict.fromkeys(["alphabetical-index", "illustration-index", "table-index"], f.CONTENTS)
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_WITHOUT_TEXT = ("creator", "date", "note-citation", "binary-data", "title", "desc", "hidden-text", "math")
# XML cannot hold this character, so no text is mistaken for the start or end of a change.
_CHANGE = "\0"


def read_odt(package: Package) -> list[Fragment]:
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise InputError(ENCRYPTED)
    content, shared = package.xml("content.xml"), package.xml("styles.xml")
    body = content.find("{*}body/{*}text")
    if body is None:
        raise InputError("is a spreadsheet or presentation. Save a table as CSV, or a text as .odt or .txt.")
    defined = {attribute(style, "name"): style for part in (shared, content) for style in part.iter("{*}style")}
    parents = {name: attribute(style, "parent-style-name") for name, style in defined.items()}
    styles = f.kinds_of_styles({name: name for name in defined}, parents)
    indented = {attribute(style, "name") for style in content.iter("{*}style") if _is_indented(style)}
    hidden = {
        name for name, style in defined.items() if attribute(style.find("{*}text-properties"), "display") == "none"
    }
    inserters = {
        attribute(change.getparent(), "id"): change.findtext(".//{*}creator") or f.UNNAMED
        for change in body.iter("{*}insertion")
    }

    def kind_of(element: Any) -> str | None:
        name, style = local_name(element), attribute(element, "style-name")
        if name in _WITHOUT_TEXT or style in hidden:
            return None
        if name == "p" and local_name(element.getparent()) != "list-item":
            return styles.get(style) or f.kind_of_style(style) or (f.INDENTED if style in indented else f.OWN)
        return _KINDS.get(name, f.OWN)

    def change(element: Any) -> list[Fragment]:
        name = local_name(element)
        if name in ("change-start", "change-end") and (writer := inserters.get(attribute(element, "change-id"))):
            return [Fragment(_CHANGE + writer * (name == "change-start"))]
        return []

    written, writer = [], ""
    for fragment in fragments_of(body, TreeRules(frozenset("ph"), kind_of, _CHARACTERS, embedded=change)):
        if fragment.text.startswith(_CHANGE):
            writer = fragment.text[1:]
        else:
            written.append((fragment, writer))
    creator = package.xml("meta.xml").findtext(".//{*}initial-creator") or ""
    others = f.kinds_of_insertions(((writer, fragment.text.strip()) for fragment, writer in written), creator)
    found = [Fragment(fragment.text, others.get(writer) or fragment.kind) for fragment, writer in written]
    for page in shared.iterfind("{*}master-styles/{*}master-page"):
        found += fragments_of(page, TreeRules(frozenset("ph"), kind_of, _CHARACTERS), f.FURNITURE)
    return f.settle_layout(found)


def _is_indented(style: Any) -> bool:
    layout = style.find("{*}paragraph-properties")
    hangs = attribute(layout, "text-indent").startswith("-")
    return not hangs and f.points(attribute(layout, "margin-left")) >= f.LEAST_QUOTE_INDENT_POINTS
