"""HTML, Markdown and TEI."""

import re
from html.entities import html5
from typing import Any

from lxml import etree, html

from samehand.core.errors import InputError
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment, TreeRules, fragments_of, local_name

_HTML_BLOCKS = "p div li dt dd tr td th h1 h2 h3 h4 h5 h6 blockquote pre section article header footer nav aside"
_HTML_KINDS = {"blockquote": f.QUOTATIONS, "pre": f.CODE, "del": f.DELETIONS}
_HTML_KINDS |= dict.fromkeys(["nav", "header", "footer", "aside"], f.FURNITURE)
# Classes, ids and titles that mail programs, word processors and converters give.
_HTML_LABELS = [
    (re.compile(pattern), kind)
    for pattern, kind in [
        (r"gmail_quote|moz-cite-prefix|yahoo_quoted", f.REPLIES),
        (r"gmail_signature|moz-signature|\bsignature\b", f.SIGNATURE),
        (r"\bfootnotes\b|footnote-ref|sdfootnote|msofootnote", f.NOTES),
        (r"mso(intense)?quote|\bquotations\b|msoblocktext", f.QUOTATIONS),
        (r"^ *(header|footer) *$", f.FURNITURE),
        (r"pg-boilerplate", f.BOILERPLATE),
    ]
]
_TEI_BLOCKS = "p div head l lg item sp speaker ab cell opener closer text"
_TEI_KINDS = {"note": f.NOTES, "fw": f.FURNITURE, "del": f.DELETIONS, "listBibl": f.REFERENCES, "eg": f.CODE}
_TEI_KINDS |= {"epigraph": f.QUOTATIONS, "cit": f.QUOTATIONS, "front": f.FRONT_MATTER, "back": "back matter"}
_FRONT_MATTER = re.compile(r"---\r?\n\w[^\n]*:.{0,5000}?\n(?:---|\.\.\.)\r?\n", re.DOTALL)
_FOOTNOTE = re.compile(r"^\[\^[^\]\n]{1,40}\]:.*(?:\n+ {2,}\S.*)*|\[\^[^\]\n]{1,40}\]", re.MULTILINE)


def parse_xml(data: bytes) -> Any:
    """Entities are left unresolved and nothing is fetched."""
    try:
        return etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False))
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"is not well-formed XML, or is past a limit ({error.msg}). Repair it, or save it as text."
        ) from error


def read_html(text: str) -> list[Fragment]:
    parser = html.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    rules = TreeRules(frozenset([*_HTML_BLOCKS.split(), "hr", "figcaption"]), _html_kind, {"br": "\n"})
    return [] if root is None else list(fragments_of(root, rules))


def _html_kind(element: Any) -> str | None:
    name = local_name(element)
    if name in ("head", "title", "script", "style", "template", "noscript", "svg", "button", "select"):
        return None
    if name == "header" and element.find(".//h1") is not None:
        return f.OWN
    labels = " ".join(element.get(attribute, "") for attribute in ("class", "id", "title")).lower()
    return next((kind for pattern, kind in _HTML_LABELS if pattern.search(labels)), _HTML_KINDS.get(name, f.OWN))


def read_markdown(text: str) -> list[Fragment]:
    from markdown_it import MarkdownIt

    front = _FRONT_MATTER.match(text)
    body = text[front.end() :] if front else text
    markdown = MarkdownIt("commonmark", {"maxNesting": 2 * f.MAX_DEPTH}).enable(["table", "strikethrough"])
    notes = (Fragment(f.BREAK + note, f.NOTES) for note in _FOOTNOTE.findall(body))
    return [
        Fragment(front[0] if front else "", f.FRONT_MATTER),
        *read_html(markdown.render(_FOOTNOTE.sub("", body))),
        *notes,
    ]


def read_tei(data: bytes) -> list[Fragment]:
    root = parse_xml(data)
    if local_name(root) == "html":
        return read_html(etree.tostring(root, encoding="unicode"))
    if local_name(root) not in ("TEI", "TEI.2", "teiCorpus"):
        raise InputError(f"is XML, but not TEI (its root is <{local_name(root)}>). Save its text as a .txt file.")
    for entity in list(root.iter(etree.Entity)):
        if f"{entity.name};" not in html5:
            raise InputError(f"uses its own entity &{entity.name};, and entities are not expanded. Write its text out.")
        entity.tail = html5[f"{entity.name};"] + (entity.tail or "")
    for line_break in root.iter("{*}lb", "{*}pb"):
        line_break.text = "" if line_break.get("break") == "no" else "\n"
    return list(fragments_of(root, TreeRules(frozenset(_TEI_BLOCKS.split()), _tei_kind, {})))


def _tei_kind(element: Any) -> str | None:
    name, parent = local_name(element), element.getparent()
    outer = "" if parent is None else local_name(parent)
    if name in ("teiHeader", "facsimile", "standOff", "rdg") or (
        outer == "choice" and name in ("corr", "reg", "expan")
    ):
        return None
    # A quotation inside a sentence is the author's to punctuate, so only those set apart are left out.
    if name == "quote" and (
        outer in ("div", "body") or any(local_name(child) in ("p", "l", "lg") for child in element)
    ):
        return f.QUOTATIONS
    return _TEI_KINDS.get(name, f.OWN)
