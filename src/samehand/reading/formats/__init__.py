"""Bytes to fragments, for each file format. A format's library is imported when a file needs it."""

from samehand.core.errors import InputError
from samehand.reading.formats.fragments import Fragment
from samehand.reading.formats.plain import read_plain

TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".markdown", ".html", ".htm", ".xhtml"}
DOCUMENT_SUFFIXES = {".docx", ".odt", ".rtf", ".pdf", ".xml", ".tei", ".eml", ".doc"}
_OLE = b"\xd0\xcf\x11\xe0"


def read_document(data: bytes, suffix: str) -> list[Fragment] | None:
    """A file that says its own encoding, told by its content before its name. None for other files."""
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError("is encrypted. Open it with its password, and save a copy without one.")
        raise InputError("is in an old Office format, such as .doc. Open it and save it as .docx.")
    if data.lstrip()[:5] == b"%PDF-" or suffix == ".pdf":
        from samehand.reading.formats.pdf import read_pdf

        return read_pdf(data)
    if data.startswith(b"PK\x03\x04") or suffix in (".docx", ".odt"):
        from samehand.reading.formats.office import read_office

        return read_office(data)
    if data.lstrip()[:5] == b"{\\rtf":
        from samehand.reading.formats.rtf import read_rtf

        return read_rtf(data)
    if suffix in (".xml", ".tei"):
        from samehand.reading.formats.markup import read_tei

        return read_tei(data)
    if suffix == ".eml":
        from samehand.reading.formats.mail import read_mail

        return read_mail(data)
    return None


def read_decoded(text: str, suffix: str) -> list[Fragment]:
    is_html = suffix in (".html", ".htm", ".xhtml") or text.lstrip()[:14].lower().startswith(
        ("<!doctype html", "<html")
    )
    if not is_html and suffix not in (".md", ".markdown"):
        return read_plain(text)
    from samehand.reading.formats.markup import read_html, read_markdown

    return read_html(text) if is_html else read_markdown(text)
