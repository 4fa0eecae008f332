"""Word files, in Transitional and Strict Open XML."""

import email
from collections.abc import Callable
from typing import Any

from samehand.core.errors import InputError
from samehand.reading.files import decode, decode_as
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment, TreeRules, fragments_of, local_name
from samehand.reading.formats.markup import read_html
from samehand.reading.formats.package import Package, attribute, linked_name
from samehand.reading.formats.rtf import read_rtf

_PARTS = {"header": f.FURNITURE, "footer": f.FURNITURE, "comments": f.COMMENTS}
_PARTS |= {"footnotes": f.NOTES, "endnotes": f.NOTES}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PLACEHOLDERS = "placeholder text"
_GALLERIES = {"Table of Contents": f.CONTENTS, "Cover Pages": f.FRONT_MATTER, "Bibliographies": f.REFERENCES}


def main_part(package: Package) -> str:
    named = (name for kind, name in _links(package, "").values() if kind == "officeDocument")
    return next(named, "word/document.xml" if "word/document.xml" in package else "")


def read_word(package: Package) -> list[Fragment]:
    main = main_part(package)
    body, links = package.xml(main).find("{*}body"), _links(package, main)
    if body is None:
        raise LookupError("The document has no body.")
    parts = {name: kind for kind, name in links.values()}
    styles = package.xml(next((name for name, kind in parts.items() if kind == "styles"), "word/styles.xml"))
    written = ((_inserter(next(text.iterancestors("{*}ins"), None)), text.text or "") for text in body.iter("{*}t"))
    creator = package.xml("docProps/core.xml").findtext("{*}creator") or ""
    kind_of = _kinds(styles, f.kinds_of_insertions(written, creator))

    def embedded(element: Any) -> list[Fragment]:
        if local_name(element) != "altChunk":
            return []
        if (link := links.get(attribute(element, "id"))) is None:
            raise LookupError("An embedded document is missing.")
        return [*_read_chunk(package, link[1]), Fragment(f.BREAK)] if parts.pop(link[1], None) else []

    rules = TreeRules(frozenset("p"), kind_of, _CHARACTERS, lambda name: name in ("t", "delText"), embedded)
    found = list(fragments_of(body, rules))
    for name, kind in list(parts.items()):
        if kind in _PARTS:
            found += fragments_of(package.xml(name), rules, _PARTS[kind])
    return f.settle_layout(found)


def _links(package: Package, source: str) -> dict[str, tuple[str, str]]:
    """The type and part of each relationship whose part exists."""
    folder, _, file = source.rpartition("/")
    return {
        link.get("Id"): (link.get("Type", "").rpartition("/")[2], name)
        for link in package.xml(f"{folder}/_rels/{file}.rels".lstrip("/")).iter("{*}Relationship")
        if (name := linked_name(source, link.get("Target", ""))) in package and link.get("TargetMode") != "External"
    }


def _inserter(insertion: Any) -> str:
    return "" if insertion is None else attribute(insertion, "author") or f.UNNAMED


def _kinds(styles_part: Any, insertions: dict[str, str]) -> Callable[[Any], str | None]:
    defined = {attribute(style, "styleId"): style for style in styles_part.iter("{*}style")}
    names = {key: _value(style, "{*}name") or key for key, style in defined.items()}
    styles = f.kinds_of_styles(names, {key: _value(style, "{*}basedOn") for key, style in defined.items()})
    hidden = {key for key, style in defined.items() if _is_on(style, "{*}rPr/{*}vanish")}

    def kind_of(element: Any) -> str | None:
        match local_name(element):
            case "p":
                style = _value(element, "{*}pPr/{*}pStyle")
                return None if style in hidden else styles.get(style) or f.kind_of_style(style) or _layout(element)
            case "r":
                style = _value(element, "{*}rPr/{*}rStyle")
                if style in hidden or _is_on(element, "{*}rPr/{*}vanish"):
                    return None
                return _PLACEHOLDERS if names.get(style, style).replace(" ", "") == "PlaceholderText" else f.OWN
            case "sdt":
                built = _GALLERIES.get(_value(element, "{*}sdtPr/{*}docPartObj/{*}docPartGallery"), f.OWN)
                return _PLACEHOLDERS if _is_on(element, "{*}sdtPr/{*}showingPlcHdr") else built
            case "ins":
                return insertions.get(_inserter(element), f.OWN)
            case "del" | "moveFrom":
                return f.DELETIONS
            case "pPr" | "rPr" | "Fallback" | "rt" | "oMath":
                return None
        return f.OWN

    return kind_of


def _layout(paragraph: Any) -> str:
    indent = paragraph.find("{*}pPr/{*}ind")
    if indent is None or paragraph.find("{*}pPr/{*}numPr") is not None or f.points(attribute(indent, "hanging")):
        return f.OWN
    left = f.points(attribute(indent, "left") or attribute(indent, "start"))
    return f.INDENTED if left >= f.LEAST_QUOTE_INDENT_POINTS else f.OWN


def _value(element: Any, path: str) -> str:
    return attribute(element.find(path), "val")


def _is_on(element: Any, path: str) -> bool:
    switch = element.find(path)
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def _read_chunk(package: Package, name: str) -> list[Fragment]:
    """A document that a program embedded whole, for Word to convert on opening."""
    data = package.read(name)
    if data.startswith(b"PK\x03\x04"):
        return read_word(Package(data, package))
    if data.lstrip().startswith(b"{\\rtf"):
        return read_rtf(data)
    if name.endswith((".mht", ".mhtml")) or data.lstrip()[:13].lower() == b"mime-version:":
        for part in email.message_from_bytes(data).walk():
            if part.get_content_type() == "text/html" and isinstance(page := part.get_payload(decode=True), bytes):
                return read_html(decode_as(page, part.get_content_charset("utf-8"), "replace"))
    text = decode(data, name) if data else ""
    if name.endswith((".mht", ".mhtml", ".xml")):
        raise InputError("embeds a document that cannot be read. Open it in Word and save it again.")
    return read_html(text) if "htm" in name or text.lstrip().startswith("<") else [Fragment(text)]
