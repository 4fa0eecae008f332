"""Bytes to fragments, for each file format. A format's library is imported when a file needs it."""

import re

from samehand.core.errors import InputError
from samehand.reading.formats.fragments import FORM, RECEIPT, Fragment
from samehand.reading.formats.plain import read_plain
from samehand.reading.formats.unread import UNREAD_SUFFIXES, refuse_file, refuse_text

__all__ = ["DOCUMENT_SUFFIXES", "TEXT_SUFFIXES", "UNREAD_SUFFIXES", "read_decoded", "read_document"]

TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".markdown", ".html", ".htm", ".xhtml"}
DOCUMENT_SUFFIXES = {".docx", ".odt", ".rtf", ".pdf", ".xml", ".tei", ".doc", ".epub"}
DOCUMENT_SUFFIXES |= {".docm", ".dotx", ".ott"}
# XML under another name. XHTML is left to the HTML reader, which forgives more.
_XML = re.compile(rb"(?:\xef\xbb\xbf)?(?:<TEI[ >]|<\?xml\s(?!(?is:.{0,2000}?<(?:!doctype )?html)))")
_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype html|html)", re.IGNORECASE)
_CANVAS_TEXT = re.compile(r"_\d\w*_text\.html$", re.IGNORECASE)
# Blackboard's name and user, task, date and grade. The fields below are what was typed in, comments, and files.
_RECEIPT = re.compile(r"\w{2,12} ?: .{1,100} \(\S+\)\s*\n(?:.{2,40}: .*\n){3,5}\s*[^\n:]{2,40}:[ \r]*\n")
_RECEIPT_END = re.compile(r"\n(?:Comments:|\s*\n\w+ ?:(?=\s*\n.*\n\s*\n\w+ ?:\s*\n))")


def read_document(data: bytes, suffix: str) -> list[Fragment] | None:
    """A file that says its own encoding, told by its content before its name. None for other files."""
    refuse_file(data, suffix)
    if data.lstrip()[:5] == b"%PDF-" or suffix == ".pdf":
        from samehand.reading.formats.pdf import read_pdf

        return read_pdf(data)
    if data.startswith(b"PK\x03\x04") or suffix in (".docx", ".odt", ".epub"):
        from samehand.reading.formats.office import read_office

        return read_office(data)
    if data.lstrip()[:5] == b"{\\rtf":
        from samehand.reading.formats.rtf import read_rtf

        return read_rtf(data)
    if suffix in (".xml", ".tei") or _XML.match(data):
        from samehand.reading.formats.markup import read_tei

        return read_tei(data)
    return None


def read_decoded(text: str, suffix: str, name: str = "") -> list[Fragment]:
    refuse_text(text)
    is_html, receipt = suffix in (".html", ".htm", ".xhtml") or _HTML.match(text[:4096]), _RECEIPT.match(text)
    if not is_html and not receipt and suffix not in (".md", ".markdown"):
        return read_plain(text)
    from samehand.reading.formats.markup import read_html, read_markdown

    if not receipt:
        return read_html(text, headed=bool(_CANVAS_TEXT.search(name))) if is_html else read_markdown(text)
    typed = _RECEIPT_END.split(text[receipt.end() :], 1)[0].strip()
    # Blackboard fills an empty field with one sentence, in the course's language.
    if "<" not in typed and len(typed.split()) < 15:
        raise InputError(RECEIPT)
    return [Fragment(receipt[0], FORM), *(read_html(typed) if "</" in typed else read_plain(typed))]
