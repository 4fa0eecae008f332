"""HTML, Markdown and TEI."""

import re
from collections.abc import Iterable
from html.entities import html5
from typing import Any

from lxml import etree, html

from samehand.core.errors import InputError, refusing
from samehand.reading.files import decode_as
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment, TreeRules, fragments_of, local_name
from samehand.reading.formats.unread import UNREAD_SUFFIXES

_HTML_BLOCKS = "p div li dt dd tr td th h1 h2 h3 h4 h5 h6 blockquote pre section article header footer nav aside"
_HTML_KINDS = {"blockquote": f.QUOTATIONS, "pre": f.CODE, "del": f.DELETIONS, "comment": f.COMMENTS}
_HTML_KINDS |= {"figcaption": f.CAPTIONS, "caption": f.CAPTIONS}
_HTML_KINDS |= dict.fromkeys(["nav", "header", "footer", "aside", "dialog"], f.FURNITURE)
_HTML_WITHOUT_PROSE = "head title script style template noscript svg button select textarea iframe rt rp math"
_HTML_SKIPPED = frozenset(_HTML_WITHOUT_PROSE.split())
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
# Whole classes and ids that mail programs, word processors and converters give. Outlook puts x_ before them.
_HTML_LABELS = [
    (re.compile(rf"(?<!\S)(?:x_|m_[-\d]{{1,25}}){{0,9}}(?:{pattern})(?!\S)"), kind)
    for pattern, kind in [
        (r"gmail_quote(?:_container)?|moz-cite-prefix|(?:ydp\w{8})?yahoo_quoted", f.REPLIES),
        (r"(?:gmail_|moz-|e?-?mail[-_]|applemail|ms-outlook-mobile-)?signature(?:_prefix)?", f.SIGNATURE),
        (r"footnotes|footnote-ref|sdfootnote\w{0,9}|msofootnote\w{0,9}", f.NOTES),
        (r"mso(?:intense)?quote\w{0,12}|quotations(?:-western)?|msoblocktext", f.QUOTATIONS),
        (r"pg-boilerplate", f.BOILERPLATE),
        (r"comments(?:-area)?|comment-?list|disqus_thread|msocom(?:anchor|txt|mentreference)", f.COMMENTS),
        (r"mw-editsection|cookie-(?:banner|notice|consent)|sidebar|breadcrumbs?|pagenum", f.FURNITURE),
        (r"sr-only|visually-?hidden|screen-?reader-(?:only|text)|accesshide", f.FURNITURE),
        (r"samehand-indented", f.INDENTED),
        (r"samehand-form", f.FORM),
    ]
]
# The values of epub:type, and of role after "doc-".
_BOOK_PARTS = {"toc": f.CONTENTS, "bibliography": f.REFERENCES, "epigraph": f.QUOTATIONS, "pagebreak": f.FURNITURE}
_BOOK_PARTS |= dict.fromkeys(["footnote", "footnotes", "endnote", "endnotes", "rearnotes", "noteref"], f.NOTES)
_BOOK_PARTS |= dict.fromkeys(["frontmatter", "cover", "titlepage", "copyright-page", "imprint"], f.FRONT_MATTER)
_BOOK_PARTS |= dict.fromkeys(["backmatter", "colophon", "index"], f.BACK_MATTER)
_BOOK_PARTS |= dict.fromkeys(["navigation", "contentinfo", "complementary", "search", "dialog"], f.FURNITURE)
_REDIRECT = "//meta[translate(@http-equiv, 'REFSH', 'refsh') = 'refresh']"
_CANVAS_HEADING = "/html/body[count(*) = 2]/h1[contains(., ': ')][following-sibling::div[contains(@style, '600px')]]"
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]{0,100}encoding\s*=\s*["']([\w.:-]{1,40})""")
# XML cannot hold this character, so no text is mistaken for a break inside a word.
_JOIN = "\0"
_TEI_BLOCKS = "p div head l lg item sp speaker ab cell opener closer text"
_TEI_KINDS = {"note": f.NOTES, "fw": f.FURNITURE, "del": f.DELETIONS, "listBibl": f.REFERENCES, "eg": f.CODE}
_TEI_KINDS |= {"epigraph": f.QUOTATIONS, "cit": f.QUOTATIONS, "front": f.FRONT_MATTER, "back": f.BACK_MATTER}
_TEI_KINDS |= {"figure": f.CAPTIONS, "speaker": "speakers' names", "castList": f.FRONT_MATTER, "formula": f.CODE}
_OTHER_XML = {"svg": UNREAD_SUFFIXES[".svg"], "FictionBook": UNREAD_SUFFIXES[".fb2"], "tt": UNREAD_SUFFIXES[".srt"]}
_OTHER_XML |= dict.fromkeys(
    ["wordDocument", "package", "document"], "is a word processor's XML, but not TEI. Open it and save it as .docx."
)
_FRONT_MATTER = re.compile(r"---\r?\n\w[^\n]*:.{0,5000}?\n(?:---|\.\.\.)\r?\n", re.DOTALL)
_FOOTNOTE = re.compile(r"^\[\^[^\]\n]{1,40}\]:.*(?:\n+ {2,}\S.*)*|\[\^[^\]\n]{1,40}\]", re.MULTILINE)


def declared_text(data: bytes) -> str:
    """XML in the encoding of its byte-order mark, or else of its declaration."""
    label = found[1].decode() if (found := _DECLARATION.match(data)) else "utf-8"
    invalid = f"is not valid {label}, the encoding that its XML calls for. Save it as UTF-8."
    with refusing(invalid, ValueError, LookupError):
        # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        return decode_as(data, "utf-8" if label.lower().startswith("utf-16") else label)


def parse_xml(data: bytes) -> Any:
    """Entities are left unresolved and nothing is fetched."""
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, load_dtd=False)
    try:
        return etree.fromstring(declared_text(data).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"is not well-formed XML, or is past a limit ({error.msg}). Repair it, or save it as text."
        ) from error


def read_html(text: str, headed: bool = False) -> list[Fragment]:
    """``headed`` says that a platform put the first heading there."""
    parser = html.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    if root is None:
        return []
    if re.match(r"samehand \d", root.findtext("body/header/span[@class='soft']") or ""):
        raise InputError("is a samehand report, and nobody's writing. Give the texts themselves.")
    rules = TreeRules(frozenset([*_HTML_BLOCKS.split(), "hr", "figcaption"]), _html_kind, {"br": "\n"})
    if root.xpath(_REDIRECT) and len("".join(root.itertext()).split()) < 60:
        raise InputError("is only a link to a page elsewhere. Save that page's text, and give it.")
    for heading in root.xpath("(//h1)[1]" if headed else _CANVAS_HEADING):
        heading.set("class", "samehand-form")
    for outside in root.xpath("//main/ancestor-or-self::*[ancestor::body]/../*[not(descendant-or-self::main)]"):
        outside.set("role", "complementary")
    return f.settle_layout(list(fragments_of(root, rules)))


def _html_kind(element: Any) -> str | None:
    name = local_name(element)
    if name in _HTML_SKIPPED:
        return None
    parts = f"{element.get('epub:type', '')} {element.get('role', '')}".replace("doc-", "").split()
    if kind := next((_BOOK_PARTS[part] for part in parts if part in _BOOK_PARTS), None):
        return kind
    # A page's own classes describe what it holds, and scripts unhide it once it has loaded.
    if name in ("html", "body"):
        return f.OWN
    if element.get("hidden", "until-found") != "until-found" or _HIDING_STYLE.search(element.get("style", "")):
        return None
    if name == "header" and element.find(".//h1") is not None:
        return f.OWN
    labels = " ".join(element.get(attribute, "") for attribute in ("class", "id")).lower()
    if f"{labels} {element.get('title', '').lower()}".strip() in ("header", "footer"):
        return f.FURNITURE
    return next((kind for pattern, kind in _HTML_LABELS if pattern.search(labels)), _HTML_KINDS.get(name, f.OWN))


def read_markdown(text: str) -> list[Fragment]:
    from markdown_it import MarkdownIt

    front = _FRONT_MATTER.match(text)
    body = text[front.end() :] if front else text
    markdown = MarkdownIt("commonmark", {"maxNesting": 2 * f.MAX_DEPTH}).enable(["table", "strikethrough"])
    notes = [Fragment(f.BREAK + note, f.NOTES) for note in _FOOTNOTE.findall(body)]
    body = re.sub(r"\r\n?", "\n", _FOOTNOTE.sub("", body))
    links: dict[str, Any] = {}
    tokens, lines = markdown.parse(body, links), body.split("\n")
    for token in tokens:
        if token.type == "code_block" and token.map and f.is_prose(token.content):
            # Typists start a paragraph with a tab, which Markdown takes for code.
            typed = lines[token.map[0]].lstrip(" ").startswith("\t")
            prose = markdown.render("\n".join(map(_unindented, token.content.split("\n"))), links)
            token.type = "html_block"
            token.content = prose if typed else f'<div class="samehand-indented">{prose}</div>'
    page = read_html(markdown.renderer.render(tokens, markdown.options, links))
    return [Fragment(front[0] if front else "", f.FRONT_MATTER), *page, *notes]


def _unindented(line: str) -> str:
    is_code = 3 * len(f.CODE_MARK.findall(line)) > len(line.split()) and not f.SENTENCE_END.search(line)
    return "    " * is_code + line.lstrip()


def read_tei(data: bytes) -> list[Fragment]:
    root = parse_xml(data)
    if local_name(root) == "html":
        return read_html(etree.tostring(root, encoding="unicode"))
    if local_name(root) in _OTHER_XML:
        raise InputError(_OTHER_XML[local_name(root)])
    if local_name(root) not in ("TEI", "TEI.2", "teiCorpus"):
        raise InputError(f"is XML, but not TEI (its root is <{local_name(root)}>). Save its text as a .txt file.")
    for entity in list(root.iter(etree.Entity)):
        if f"{entity.name};" not in html5:
            raise InputError(f"uses its own entity &{entity.name};, and entities are not expanded. Write its text out.")
        entity.tail = html5[f"{entity.name};"] + (entity.tail or "")
    return _joined(fragments_of(root, TreeRules(frozenset(_TEI_BLOCKS.split()), _tei_kind, {}, embedded=_tei_break)))


def _tei_break(element: Any) -> list[Fragment]:
    if local_name(element) not in ("lb", "pb", "cb"):
        return []
    return [Fragment(_JOIN if element.get("break") == "no" else "\n")]


def _joined(fragments: Iterable[Fragment]) -> list[Fragment]:
    """Mend words across breaks, past any hyphen, white space or running head."""
    found: list[Fragment] = []
    written: dict[str, list[int]] = {}
    joining = set()
    for text, kind in fragments:
        earlier = written.setdefault(kind, [])
        if text == _JOIN:
            joining.add(kind)
            while earlier:
                at = earlier.pop()
                found[at] = Fragment(found[at].text.rstrip().rstrip("-‐¬\xad"), kind)
                if found[at].text:
                    earlier.clear()
        elif text := text.lstrip() if kind in joining else text:
            joining.discard(kind)
            earlier.append(len(found))
            found.append(Fragment(text, kind))
    return found


def _tei_kind(element: Any) -> str | None:
    name, parent = local_name(element), element.getparent()
    outer = "" if parent is None else local_name(parent)
    if name in ("teiHeader", "facsimile", "standOff", "rdg", "figDesc", "desc", "binaryObject") or (
        outer == "choice" and name in ("corr", "reg", "expan")
    ):
        return None
    # A quotation inside a sentence is the author's to punctuate, so only those set apart are left out.
    if name == "quote" and (
        outer in ("div", "body") or any(local_name(child) in ("p", "l", "lg") for child in element)
    ):
        return f.QUOTATIONS
    return _TEI_KINDS.get(name, f.OWN)
