"""Known formats that samehand does not read, refused by name with what to do."""

import re

from samehand.core.errors import InputError

OLE_START = b"\xd0\xcf\x11\xe0"
"""Of old Office files, Outlook's messages, and any Office file with a password."""
ENCRYPTED = "is encrypted. Open it with its password, and save a copy without one."
_EXPORT = "Open it and save or export it as .docx."
_COPY = "Copy the author's own words into a .txt file."
_CONVERT = "Convert it to .docx first, for example with pandoc."
# Name, advice, suffixes, and the pattern that such a file starts with.
_BINARY = [
    (
        "a picture",
        "Run OCR on it first, or use the original document.",
        "png jpg jpeg gif bmp tif tiff webp heic heif avif svg psd ico djvu",
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0{4}|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei[cx]|mif1|avif)"
        rb"|8BPS\0|AT&TFORM|(?:<\?xml[^>]*>\s*)?<svg\s",
    ),
    (
        "a sound or video recording",
        "Give written texts: a transcript of speech does not show how someone writes.",
        "mp3 wav m4a aac ogg opus flac wma amr mp4 mov avi mkv webm wmv",
        rb"ID3[\2-\4]\0|RIFF....(?:WAVE|AVI )|OggS\0|fLaC\0|\0...ftyp|\x1aE\xdf\xa3",
    ),
    (
        "an archive other than a zip",
        "Unpack it, and give the folder.",
        "7z rar tar gz tgz bz2 xz zst",
        rb"7z\xbc\xaf|Rar!\x1a|\x1f\x8b\x08|BZh\d1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar(?:\0|  \0)",
    ),
    ("an Apple Pages document", _EXPORT, "pages", b""),
    ("a WordPerfect or Works document", _EXPORT, "wpd wps", rb"\xffWPC"),
    ("a OneNote notebook", _EXPORT, "one", rb"\xe4R\\{\x8c\xd8"),
    ("a link to a Google document", "Download the document itself as .docx.", "gdoc gsheet gslides", b""),
    ("a presentation", _COPY, "ppt pptx pps ppsx odp key", b""),
    ("a spreadsheet in a format that is not read", "Save it as .xlsx or CSV.", "xls xlsb ods numbers", b""),
    ("a Kindle or FictionBook e-book", "Convert it to EPUB.", "mobi azw azw3 kfx fb2", rb".{60}BOOKMOBI"),
    ("a PostScript or XPS file", "Convert it to PDF.", "ps eps xps oxps", rb"%!PS"),
    ("a web archive", "Open it in a browser and save it as HTML.", "mht mhtml webarchive", b""),
    ("an Outlook mail store", "Save the messages as .msg, .eml or .mbox.", "pst ost olm", rb"!BDN"),
    ("a database", "Export the texts as CSV.", "db sqlite sqlite3 mdb accdb parquet", rb"SQLite format 3\0|PAR1\x15"),
    ("a program", "Give the file that has the text.", "exe dll", rb"\x7fELF|MZ.\0"),
]
_TEXT = [
    ("LaTeX source", _CONVERT, "tex ltx latex", r"(?:[%\\][^\n]*\n\s*)*\\(?:documentclass[\[{ ]|begin\{document\})"),
    ("a BibTeX reference list", "Give the paper itself.", "bib", r"(?i:@(?:article|book|misc|in[a-z]+))\{[^\s,]+,"),
    (
        "a subtitle file",
        "Save its words, without the numbers and times, as a .txt file.",
        "srt vtt ass ssa sbv",
        r"WEBVTT\b|\[Script Info\]|(?:\d+\s+)?[\d:]{5,8}[,.]\d{3}(?: --> |,)[\d:]{5,8}[,.]\d{3}",
    ),
    ("a Jupyter notebook", _COPY, "ipynb", r'\{\s*"cells":\s*\['),
    ("a calendar or contact file", _COPY, "ics vcf", r"BEGIN:V(?:CALENDAR|CARD)\b"),
    ("reStructuredText, AsciiDoc, Org or Typst source", _CONVERT, "rst adoc asciidoc org typ", ""),
    ("program code", _COPY, "py js css java cpp sh php sql", r"#! ?/(?:usr/)?bin/|<\?php\b"),
]
_SNIFFED_LENGTH = 4096

UNREAD_SUFFIXES = {
    f".{suffix}": f"is {name}. {advice}"
    for name, advice, suffixes, _ in (*_BINARY, *_TEXT)
    for suffix in suffixes.split()
}
"""Why a file with each suffix is refused, worded to follow the file's name."""


def refuse_file(data: bytes, suffix: str) -> None:
    for name, advice, _, start in _BINARY:
        if start and re.match(start, data[:_SNIFFED_LENGTH], re.DOTALL):
            raise InputError(f"is {name}. {advice}")
    if suffix in UNREAD_SUFFIXES:
        raise InputError(UNREAD_SUFFIXES[suffix])
    if data.startswith(OLE_START):
        old = "is in an old Office format, such as .doc. Open it and save it as .docx."
        raise InputError(ENCRYPTED if "EncryptedPackage".encode("utf-16-le") in data else old)


def refuse_text(text: str) -> None:
    for name, advice, _, start in _TEXT:
        if start and re.match(start, text[:_SNIFFED_LENGTH].lstrip()):
            raise InputError(f"is {name}. {advice}")
