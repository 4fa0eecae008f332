"""PDF files: lines with their places on the page, sorted into body text and the rest."""

import re
import threading
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from samehand.core.errors import InputError
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment
from samehand.text.language import detect_language
from samehand.text.tagger import is_known_word

MAX_PAGES = 5000
MAX_CHARACTERS = 20_000_000
# PDFium gives these for a hyphen at the end of a line, and leaves out the line break.
_HYPHENS = "\x02\ufffe"
_LINE = re.compile(f"[^\\s{_HYPHENS}][^\r\n{_HYPHENS}]*[{_HYPHENS}]?")
_BROKEN_WORD = re.compile(f"\\b([^\\W\\d_]*)[{_HYPHENS}]\\s*([^\\W\\d_]*)")
_PAGE_NUMBER = re.compile(
    r"\W*((page|pagina|página|seite|σελίδα|p\.)\s*)?(\d{1,4}|[ivx]{1,5})(\s*(of|/|van|de|von)\s*\d+)?\W*", re.I
)
_MARGIN_SHARE = 0.085
_QUOTE_INDENT = 18
# PDFium is not safe to call from two threads.
_ONE_AT_A_TIME = threading.Lock()


@dataclass
class Line:
    text: str
    left: float
    right: float
    height: float
    """Of the baseline, as a share of the page from its foot."""
    size: float
    kind: str = f.OWN


def read_pdf(data: bytes) -> list[Fragment]:
    pages = _pages(data)
    lines = [line for page in pages for line in page]
    if sum(sum(map(str.isalpha, line.text)) for line in lines) < 10 * len(pages) or not lines:
        raise InputError(
            "has no text layer, so it is probably a scan. Run OCR on it first, or use the original document."
        )
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    usual_size = sizes.most_common(1)[0][0]
    pitch = median([a.height - b.height for page in pages for a, b in pairwise(page) if a.height > b.height] or [1])
    _mark_furniture(pages, usual_size, pitch)
    found = []
    for page in pages:
        _mark_notes(body := [line for line in page if not line.kind], usual_size)
        _mark_indented([line for line in body if not line.kind], pitch)
        for line, below in zip(page, [*page[1:], None], strict=False):
            apart = below and not line.kind and not below.kind and line.height - below.height > 1.3 * pitch
            found.append(Fragment(line.text + (f.BREAK if apart else "\n"), line.kind))
    return _mended(f.indented_as_quotations(found))


def _pages(data: bytes) -> list[list[Line]]:
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"has more than the limit of {MAX_PAGES:,} pages. Split it up.")
            pages, characters = [], 0
            for page in document:
                with closing(page), closing(page.get_textpage()) as text:
                    if (characters := characters + text.count_chars()) > MAX_CHARACTERS:
                        raise InputError(f"has more than the limit of {MAX_CHARACTERS:,} characters. Split it up.")
                    pages.append(_lines(text, page.get_height() or 1))
            return pages
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError("is encrypted. Open it with its password, and save a copy without one.") from error
        raise InputError("is damaged or cut short. Export it again, or use the original document.") from error


def _lines(text: Any, page_height: float) -> list[Line]:
    content, lines = text.get_text_range(), []
    shifted = 0
    for match in _LINE.finditer(content):
        # PDFium counts UTF-16 units, so each emoji moves its places on by one.
        written = match[0].rstrip()
        wide = len(written.encode("utf-16-le", "surrogatepass")) // 2 - len(written)
        places = (match.start() + shifted, match.start() + shifted + wide + len(written) - 1)
        shifted += wide
        first, last = (max(0, pdfium.FPDFText_GetCharIndexFromTextIndex(text, place)) for place in places)
        start, middle, end = (text.get_charbox(at, loose=True) for at in (first, (first + last) // 2, last))
        size = max(middle[3] - middle[1], end[3] - end[1])
        lines.append(Line(written, start[0], end[2], min(start[1], end[1]) / page_height, round(size, 1)))
    return lines


def _mark_furniture(pages: list[list[Line]], usual_size: float, pitch: float) -> None:
    """At a page's head or foot: numbers, lines that other pages repeat, and lone lines out in the margin."""
    edges = []
    for page in filter(None, pages):
        by_height = sorted(page, key=lambda line: line.height)
        edges += [by_height[:3], by_height[::-1][:3]]

    def pattern(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text), round(line.height * 40)

    repeats = Counter(pattern(line) for edge in edges for line in edge[:2])
    for edge in edges:
        for line, inner in pairwise(edge):
            apart = abs(line.height - inner.height) > 1.4 * pitch
            in_margin = min(line.height, 1 - line.height) < _MARGIN_SHARE and line.size <= usual_size
            repeated = repeats[pattern(line)] >= max(2, len(pages) / 4)
            if not (repeated or _PAGE_NUMBER.fullmatch(line.text) or (apart and in_margin and len(line.text) < 70)):
                break
            line.kind = f.FURNITURE


def _mark_notes(page: list[Line], usual_size: float) -> None:
    """Small print that ends a page and starts with a number, and the marks in the text that point to it."""
    small = next((at for at, line in enumerate(reversed(page)) if line.size > 0.92 * usual_size), 0)
    foot = page[len(page) - small :]
    start = next((at for at, line in enumerate(foot) if line.text[0].isdigit() or line.text[0] in "*†"), len(foot))
    for line in foot[start:]:
        line.kind = f.NOTES
    if numbers := [match[0] for line in foot[start:] if (match := re.match(r"\d{1,3}(?!\d)", line.text))]:
        marks = re.compile(rf"(?:(?<=[^\W\d]{{2}})|(?<=\D[.,;:!?”\"’)]))(?:{'|'.join(numbers)})(?!\w)")
        for line in page[: len(page) - small]:
            line.text = marks.sub("", line.text)


def _mark_indented(page: list[Line], pitch: float) -> None:
    """Two or more full lines at one indent. A paragraph's first line, or a list's later ones, are not that."""
    if not page:
        return
    margin, edge = min(line.left for line in page), max(line.right for line in page)
    before = None
    for left, run in groupby(page, key=lambda line: round(line.left / 2) * 2):
        lines = list(run)
        full = all(line.right > edge - (edge - margin) / 4 for line in lines[:-1])
        hangs = before and before.height - lines[0].height < 1.15 * pitch and before.text[-1] not in ':."”'
        if len(lines) > 1 and full and not hangs and _QUOTE_INDENT <= left - margin < (edge - margin) / 3:
            for line in lines:
                line.kind = f.INDENTED
        before = lines[-1]


def _mended(fragments: list[Fragment]) -> list[Fragment]:
    """Join words that a line's end broke, but keep the hyphen of a compound."""
    kinds = dict.fromkeys([f.OWN, *(fragment.kind for fragment in fragments)])
    texts = {kind: "".join(fragment.text for fragment in fragments if fragment.kind == kind) for kind in kinds}
    language, whole = detect_language([texts[f.OWN]]), _BROKEN_WORD.sub(" ", texts[f.OWN]).lower()
    written = {*re.findall(r"\w+", whole), *re.findall(r"\w+-\w+", whole)}

    def known(word: str) -> bool:
        return word.lower() in written or is_known_word(word, language)

    def mend(match: re.Match[str]) -> str:
        head, tail = match.groups()
        parts_are_words = min(len(head), len(tail)) > 2 and known(head) and known(tail)
        compound = f"{head}-{tail}".lower() in written or (parts_are_words and not known(head + tail))
        return f"{head}-{tail}" if compound or not (head and tail[:1].islower()) else head + tail

    return [Fragment(_BROKEN_WORD.sub(mend, text) + f.BREAK, kind) for kind, text in texts.items()]
