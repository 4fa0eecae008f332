"""What a PDF draws: runs of words with their places, and accents put back on their letters."""

import math
import re
import sys
import threading
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from ctypes import c_double
from dataclasses import replace
from itertools import groupby, product
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from samehand.core.errors import InputError
from samehand.core.progress import track
from samehand.reading.files import MOST_CHARACTERS
from samehand.reading.formats.fragments import FURNITURE
from samehand.reading.formats.pdf_layout import Line, Page
from samehand.reading.formats.unread import ENCRYPTED

MAX_PAGES = 5000
# PDFium gives these for a hyphen at the end of a line, and leaves out the line break.
_WORD = re.compile("[^\\s\0\x02\ufffe][^\\s\x02\ufffe]*[\x02\ufffe]?|[\x02\ufffe]")
_SPELLING = str.maketrans({"\x02": "-", "\ufffe": "-", "\0": None})
_ACCENTS = {
    **{chr(code): chr(code) for code in range(0x300, 0x370)},
    **{accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´¨¯¸˘˙˚˛˜˝΄"},
    **dict(zip("`ˋˊ^ˆ~ˇˉ", "\u0300\u0300\u0301\u0302\u0302\u0303\u030c\u0304", strict=True)),
}
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u064a\u0671-\u06d3]{2,}")
_CELL = 16
_LARGEST_TYPE = 72
# Far beyond any page. A damaged file can give places that are infinite or not numbers.
_FARTHEST = 1e6
# PDFium is not safe to call from two threads.
_ONE_AT_A_TIME = threading.Lock()

Box = tuple[float, float, float, float]


def drawn_pages(data: bytes) -> Iterator[Page]:
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"has more than the limit of {MAX_PAGES:,} pages. Split it up.")
            characters = 0
            for page in track(document, "Reading pages", len(document)):
                with closing(page), closing(page.get_textpage()) as text:
                    if (characters := characters + text.count_chars()) > MOST_CHARACTERS:
                        raise InputError(f"has more than the limit of {MOST_CHARACTERS:,} characters. Split it up.")
                    yield _page(text.raw, page.get_bbox())
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(ENCRYPTED) from error
        raise InputError("is damaged or cut short. Export it again, or use the original document.") from error


def _page(text: Any, paper: Box) -> Page:
    codes = (pdfium.FPDFText_GetUnicode(text, at) for at in range(pdfium.FPDFText_CountChars(text)))
    letters = [chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes]
    words = list(_WORD.finditer("".join(letters)))
    rectangle, matrix, x, y = pdfium.FS_RECTF(), pdfium.FS_MATRIX(), c_double(), c_double()

    def eighths(at: int) -> int:
        pdfium.FPDFText_GetMatrix(text, at, matrix)
        angle = math.atan2(matrix.b, matrix.a) + math.pi * (pdfium.FPDFText_GetFontSize(text, at) < 0)
        return 0 if math.isnan(angle) else round(angle * 4 / math.pi) % 8

    direction = Counter(eighths(word.start()) for word in words[::5]).most_common(1)[0][0] if words else 0

    def upright(box: Box) -> Box:
        for _ in range(direction // 2):
            box = (box[1], -box[2], box[3], -box[0])
        return box if sum(map(abs, box)) < _FARTHEST else (0, 0, 0, 0)

    def box_of(at: int) -> Box:
        pdfium.FPDFText_GetLooseCharBox(text, at, rectangle)
        left, bottom, right, top = upright((rectangle.left, rectangle.bottom, rectangle.right, rectangle.top))
        # In some fonts the box follows each letter's shape, so the baseline and the font's size are steadier.
        pdfium.FPDFText_GetCharOrigin(text, at, x, y)
        pdfium.FPDFText_GetMatrix(text, at, matrix)
        baseline = upright((x.value, y.value, x.value, y.value))[1]
        size = abs(pdfium.FPDFText_GetFontSize(text, at)) * math.hypot(matrix.c, matrix.d)
        # Bitmap fonts state any size.
        return left, baseline, right, baseline + (size if (top - bottom) / 2 < size < _LARGEST_TYPE else top - bottom)

    _mend_ligatures(letters, box_of)
    moved = _move_accents(letters, box_of)
    content = "".join("\0" if at in moved else letter[0] for at, letter in enumerate(letters)) if moved else ""
    pieces: list[list[Line]] = []
    end = 0
    for start, stop, first, last in _placed(_WORD.finditer(content) if moved else words, box_of):
        size = max(first[3] - first[1], last[3] - last[1], 0.1)
        word = Line(_spelt(letters[start:stop]), min(first[0], last[0]), max(first[2], last[2]), first[1], size)
        # Stamps and watermarks run across the text's direction.
        word.kind = FURNITURE if eighths(start) != direction else word.kind
        if not (pieces and _follows(before := pieces[-1][-1], word)):
            pieces.append([word])
        elif "\0" in content[end:start] and abs(word.left - before.right) < 0.1 * size:
            # Only a moved accent parted the two, so no space goes between them.
            pieces[-1].append(replace(word, text="\0" + word.text))
        else:
            pieces[-1].append(word)
        end = stop
    _, foot, _, head = upright(paper)
    return Page([_piece(piece) for piece in pieces], foot, head)


def _placed(words: Iterable[re.Match[str]], box_of: Callable[[int], Box]) -> Iterator[tuple[int, int, Box, Box]]:
    """Each word's span, and the boxes of its first and last letters."""
    for word in words:
        start, stop = word.start(), word.start() + len(word[0].rstrip("\0"))
        first, last = box_of(start), box_of(stop - 1)
        if first[1] - last[1] > 0.8 * (first[3] - first[1]) and word[0].isascii():
            # PDFium takes a stack of digits for vertical writing, and runs them together.
            for at, letter in enumerate(word[0], start):
                if letter != "\0":
                    yield at, at + 1, box_of(at), box_of(at)
        else:
            yield start, stop, first, last


def _spelt(letters: list[str]) -> str:
    # PDFium gives an emoji as two halves.
    return "".join(letters).translate(_SPELLING).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _follows(before: Line, word: Line) -> bool:
    """Whether no more than a space parts two words. A typewriter's space is as wide as its letters."""
    size, gap = max(before.size, word.size), max(before.left, word.left) - min(before.right, word.right)
    letter = (before.width + word.width) / (len(before.text) + len(word.text))
    widest = 0.35 * size if before.text.isdecimal() or word.text.isdecimal() else max(0.55 * size, 1.3 * letter)
    return before.kind == word.kind and abs(before.height - word.height) < size / 2 and gap < widest


def _piece(words: list[Line]) -> Line:
    left, right = min(word.left for word in words), max(word.right for word in words)
    longest = max(words, key=lambda word: len(word.text))
    return replace(longest, text=" ".join(word.text for word in words).replace(" \0", ""), left=left, right=right)


def _mend_ligatures(letters: list[str], box_of: Callable[[int], Box]) -> None:
    """PDFium reverses right-to-left text, and with it the letters of one glyph, such as lam-alef."""
    for word in _RIGHT_TO_LEFT.finditer("".join(letters)):
        for _, glyph in groupby(range(*word.span()), box_of):
            places = list(glyph)
            letters[places[0] : places[-1] + 1] = [letters[at] for at in reversed(places)]


def _move_accents(letters: list[str], box_of: Callable[[int], Box]) -> set[int]:
    """Put each accent on the letter that it is drawn over, as TeX draws them. Returns the places that they left."""
    accents = [at for at, letter in enumerate(letters) if letter in _ACCENTS]
    cells: defaultdict[tuple[float, float], list[tuple[int, Box]]] = defaultdict(list)
    for at, letter in enumerate(letters if accents else []):
        if letter.isalpha() and letter not in _ACCENTS:
            box = box_of(at)
            # Letters piled on one spot must not make the search quadratic.
            if len(cell := cells[(box[0] + box[2]) / 2 // _CELL, box[1] // _CELL]) < _CELL * 2:
                cell.append((at, box))
    moved = set()
    for at in accents:
        left, bottom, right, _ = box_of(at)
        middle, mark = (left + right) / 2, _ACCENTS[letters[at]]
        under = [
            (abs((box[0] + box[2]) / 2 - middle), place)
            for across, up in product((-1, 0, 1), repeat=2)
            for place, box in cells.get((middle // _CELL + across, bottom // _CELL + up), [])
            if box[0] < middle < box[2] and abs(box[1] - bottom) < (box[3] - box[1]) / 2
        ]
        if under and len(letters[place := min(under)[1]]) < 3:
            letters[place] = unicodedata.normalize("NFC", letters[place].replace("ı", "i").replace("ȷ", "j") + mark)
            letters[at] = ""
            moved.add(at)
    return moved
