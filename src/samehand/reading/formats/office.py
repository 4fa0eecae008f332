"""Word and OpenDocument files."""

import io
import re
import zipfile
from typing import Any

from samehand.core.errors import InputError
from samehand.reading.archives import ZIP_DAMAGE
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment, TreeRules, fragments_of, kind_of_style, local_name
from samehand.reading.formats.markup import parse_xml

MAX_UNPACKED_BYTES = 300 * 2**20
# A parsed tree takes about ten times its file's size. A 500,000-word novel has 5 to 30 MB of markup.
MAX_MARKUP_BYTES = 100 * 2**20
LEAST_QUOTE_INDENT_POINTS = 20

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_PARTS = {"header": f.FURNITURE, "footer": f.FURNITURE, "comments": f.COMMENTS}
_WORD_PARTS |= {"footnotes": f.NOTES, "endnotes": f.NOTES}
_WORD_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ODF_KINDS = {"annotation": f.COMMENTS, "tracked-changes": f.DELETIONS, "note": f.NOTES}
_ODF_KINDS |= {"bibliography": f.REFERENCES, "table-of-content": f.CONTENTS}
_ODF_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_POINTS = {"in": 72, "cm": 28.35, "mm": 2.835, "pt": 1}
_DAMAGED = "is damaged or cut short. Open it in a word processor and save it again, or ask for a new copy."


def read_office(data: bytes) -> list[Fragment]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            markup = sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels")))
            if sum(sizes.values()) > MAX_UNPACKED_BYTES or markup > MAX_MARKUP_BYTES:
                raise InputError(
                    f"unpacks to more than the limit for a document ({MAX_UNPACKED_BYTES >> 20} MB, of which "
                    f"{MAX_MARKUP_BYTES >> 20} MB markup). Save it as plain text."
                )
            if "content.xml" in sizes:
                return f.indented_as_quotations(_read_odt(archive))
        if not any(name.startswith("word/") for name in sizes):
            raise InputError("is an archive, but not a Word or OpenDocument text. Save its text as .docx or .txt.")
        return f.indented_as_quotations(_read_docx(data))
    except InputError:
        raise
    except (*ZIP_DAMAGE, SyntaxError, AttributeError, TypeError) as error:
        raise InputError(_DAMAGED) from error


def _read_docx(data: bytes) -> list[Fragment]:
    import docx

    document = docx.Document(io.BytesIO(data))
    styles = {style.style_id: style.name or "" for style in document.styles}

    def kind_of(element: Any) -> str | None:
        name = local_name(element)
        if name == "p":
            return _word_paragraph_kind(element, styles)
        hidden = element.find(f"{_W}rPr/{_W}vanish") if name == "r" else None
        if name in ("pPr", "rPr", "Fallback") or (hidden is not None and hidden.get(f"{_W}val") not in ("0", "false")):
            return None
        return f.DELETIONS if name in ("del", "moveFrom") else f.OWN

    rules = TreeRules(frozenset("p"), kind_of, _WORD_CHARACTERS, lambda name: name in ("t", "delText"))
    found = list(fragments_of(document.element.body, rules))
    for link in document.part.rels.values():
        if not link.is_external and (kind := _WORD_PARTS.get(link.reltype.rpartition("/")[2])):
            found += fragments_of(parse_xml(link.target_part.blob), rules, kind)
    return found


def _word_paragraph_kind(paragraph: Any, styles: dict[str, str]) -> str:
    style, indent, numbering = (paragraph.find(f"{_W}pPr/{_W}{name}") for name in ("pStyle", "ind", "numPr"))
    if style is not None and (kind := kind_of_style(styles.get(id := style.get(f"{_W}val", ""), id))):
        return kind
    if indent is None or numbering is not None or indent.get(f"{_W}hanging", "0") != "0":
        return f.OWN
    twips = indent.get(f"{_W}left") or indent.get(f"{_W}start") or ""
    return f.INDENTED if twips.isdecimal() and int(twips) >= 20 * LEAST_QUOTE_INDENT_POINTS else f.OWN


def _read_odt(archive: zipfile.ZipFile) -> list[Fragment]:
    names = archive.namelist()
    if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise InputError("is encrypted. Open it with its password, and save a copy without one.")
    content = parse_xml(archive.read("content.xml"))
    body = content.find("{*}body/{*}text")
    if body is None:
        raise InputError("is a spreadsheet or presentation. Save a table as CSV, or a text as .odt or .txt.")
    styles = {_attribute(style, "name"): _odf_style_kind(style) for style in content.iter("{*}style")}

    def kind_of(element: Any) -> str | None:
        name = local_name(element)
        if name in ("creator", "date", "note-citation", "binary-data", "title", "desc"):
            return None
        if name == "p" and local_name(element.getparent()) != "list-item":
            return styles.get(style := _attribute(element, "style-name")) or kind_of_style(style)
        return _ODF_KINDS.get(name, f.OWN)

    rules = TreeRules(frozenset("ph"), kind_of, _ODF_CHARACTERS)
    found = list(fragments_of(body, rules))
    if "styles.xml" in names:
        for page in parse_xml(archive.read("styles.xml")).iter("{*}master-page"):
            found += fragments_of(page, rules, f.FURNITURE)
    return found


def _odf_style_kind(style: Any) -> str:
    kind, layout = kind_of_style(_attribute(style, "parent-style-name")), style.find("{*}paragraph-properties")
    if kind or layout is None or _attribute(layout, "text-indent").startswith("-"):
        return kind
    margin = re.fullmatch(r"(\d+\.?\d*)(in|cm|mm|pt)", _attribute(layout, "margin-left"))
    return f.INDENTED if margin and float(margin[1]) * _POINTS[margin[2]] >= LEAST_QUOTE_INDENT_POINTS else f.OWN


def _attribute(element: Any, name: str) -> str:
    return next((str(value) for key, value in element.items() if key.endswith("}" + name)), "")
