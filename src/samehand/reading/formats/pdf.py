"""PDF files: lines with their places on the page, sorted into body text and the rest."""

import re
from collections import Counter
from itertools import groupby, pairwise, takewhile
from statistics import median

from samehand.core.errors import InputError
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment
from samehand.reading.formats.pdf_layout import (
    Line,
    Page,
    columns,
    joined,
    mark_line_numbers,
    mark_margin_notes,
    rows_of,
    unmarked,
)
from samehand.reading.formats.pdf_pieces import drawn_pages
from samehand.text.language import detect_language
from samehand.text.tagger import is_known_word

# Stands for a hyphen at the end of a line until the word is mended.
_HYPHEN = "\x02"
_LAST_HYPHEN = re.compile(r"(?<=\w)[-\u00ad\u2010]$")
_BROKEN_WORD = re.compile(f"\\b([^\\W\\d_]*){_HYPHEN}\\s*([^\\W\\d_]*)")
_PAGE_NUMBER = re.compile(
    r"\W*((page|pagina|página|seite|σελίδα|p\.)\s*)?(\d{1,4}|[ivx]{1,5})(\s*(of|/|van|de|von)\s*\d+)?\W*", re.I
)
_NOTE_MARK = re.compile(r"(?:(?<=[^\W\d]{2})|(?<=\D[.,;:!?”\"’)]))\d{1,3}(?!\w)")
_MARGIN_SHARE = 0.085
_SMALL_PRINT = 0.92
_QUOTE_INDENT = 18


def read_pdf(data: bytes) -> list[Fragment]:
    pages = list(drawn_pages(data))
    pieces = [piece for page in pages for piece in page.pieces]
    if sum(sum(map(str.isalpha, piece.text)) for piece in pieces) < 10 * len(pages) or not pieces:
        raise InputError(
            "has no text layer, so it is probably a scan. Run OCR on it first, or use the original document."
        )
    usual_size = f.lengths((round(piece.size, 1), piece.text) for piece in pieces).most_common(1)[0][0]
    for page in pages:
        mark_line_numbers(unmarked(page.pieces))
    # Columns need not share baselines, so the pitch is measured within them.
    blocks = [block for page in pages for block in columns(unmarked(page.pieces))]
    pitch = median([a.height - b.height for block in blocks for a, b in pairwise(block)] or [usual_size])
    _mark_furniture(pages, usual_size, pitch)
    for page in pages:
        mark_margin_notes(unmarked(page.pieces))
    bodies = [columns(unmarked(page.pieces)) for page in pages]
    margins = _margins([block for body in bodies for block in body])
    found = [Fragment(piece.text + "\n", piece.kind) for piece in pieces if piece.kind]
    for body in bodies:
        _mark_notes(body, usual_size)
        for block in body:
            _mark_indented(unmarked(block), margins, pitch)
            for line, below in zip(block, [*block[1:], None], strict=True):
                apart = below and not line.kind and not below.kind and line.height - below.height > 1.3 * pitch
                found.append(Fragment(_LAST_HYPHEN.sub(_HYPHEN, line.text) + (f.BREAK if apart else "\n"), line.kind))
    return _mended(f.settle_layout(found))


def _mark_furniture(pages: list[Page], usual_size: float, pitch: float) -> None:
    """At a page's head or foot: numbers, lines that other pages repeat, and lone lines out in the margin."""
    rows = [rows_of(unmarked(page.pieces)) for page in pages]

    def pattern(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text).strip(), round(line.height / 20)

    def in_margin(line: Line, page: Page) -> bool:
        return min(line.height - page.foot, page.head - line.height) < _MARGIN_SHARE * (page.head - page.foot)

    repeats: Counter[tuple[str, int]] = Counter()
    for page, own in zip(pages, rows, strict=True):
        outer = map(joined, own[:2] + own[-2:])
        repeats.update({pattern(line) for line in outer if len(own) > 2 or in_margin(line, page)})
    for page, own in zip(pages, rows, strict=True):
        for edge in (own[:3], own[::-1][:3]):
            for row, inner in zip(edge[:2], [*edge[1:], None], strict=False):
                line = joined(row)
                apart = inner and abs(line.height - inner[0].height) > 1.4 * pitch
                short = len(line.text) < 70 and line.size <= usual_size
                note = row is own[-1] and _is_small(line, usual_size) and line.text[0].isdigit()
                lone = len(own) > 2 and apart and short and not note and in_margin(line, page)
                if not (lone or repeats[pattern(line)] >= max(2, len(pages) / 4) or _PAGE_NUMBER.fullmatch(line.text)):
                    break
                for piece in row:
                    piece.kind = f.FURNITURE


def _is_small(line: Line, usual_size: float) -> bool:
    return line.size <= _SMALL_PRINT * usual_size


def _mark_notes(blocks: list[list[Line]], usual_size: float) -> None:
    """Small print that ends a column and starts with a number, and the marks in the text that point to it."""
    lines = [line for block in blocks for line in block]
    if all(_is_small(line, usual_size) for line in lines):
        return
    numbers = set()
    for block in blocks:
        foot = list(takewhile(lambda line: _is_small(line, usual_size), reversed(block)))[::-1]
        start = next((at for at, line in enumerate(foot) if line.text[0].isdigit() or line.text[0] in "*†"), len(foot))
        for line in foot[start:]:
            line.kind = f.NOTES
            numbers.update(re.findall(r"^\d{1,3}(?!\d)", line.text))
    for line in unmarked(lines) if numbers else []:
        line.text = _NOTE_MARK.sub(lambda mark: "" if mark[0] in numbers else mark[0], line.text)


def _margins(blocks: list[list[Line]]) -> set[int]:
    """Where the document's long lines often start. A label or a heading that stands further out is no margin."""
    starts: Counter[int] = Counter()
    for block in blocks:
        widest = max(line.width for line in block)
        starts.update(round(line.left) for line in block if line.width > widest / 2)
    often = max(2, starts.total() / 50)
    return {start + off for start, count in starts.items() if count >= often for off in (-1, 0, 1)}


def _mark_indented(block: list[Line], margins: set[int], pitch: float) -> None:
    """Two or more full lines at one indent. A paragraph's first line, or a list's later ones, are not that."""
    if not (starts := [line.left for line in block if round(line.left) in margins]):
        return
    margin, edge = min(starts), max(line.right for line in block)
    before = None
    for left, run in groupby(block, key=lambda line: round(line.left / 2) * 2):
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
    written = {*re.findall(r"\w+", whole), *re.findall(r"\b\w+-\w+", whole)}

    def known(word: str) -> bool:
        return word.lower() in written or is_known_word(word, language)

    def mend(match: re.Match[str]) -> str:
        head, tail = match.groups()
        parts_are_words = min(len(head), len(tail)) > 2 and known(head) and known(tail)
        compound = f"{head}-{tail}".lower() in written or (parts_are_words and not known(head + tail))
        return f"{head}-{tail}" if compound or not (head and tail[:1].islower()) else head + tail

    return [Fragment(_BROKEN_WORD.sub(mend, text) + f.BREAK, kind) for kind, text in texts.items()]
