"""PDF layouts. Each page is drawn from a known text, which is what must be read back."""

import random
import re
import textwrap

import pytest

from samehand.reading.formats.fragments import FURNITURE
from samehand.reading.formats.pdf import read_pdf
from tests.conftest import FIXTURES, OTHER

WORDS = re.findall(r"[A-Za-z,.]+", OTHER.read_text())[:300]
PROSE = " ".join(WORDS)
TITLE = "A title that is long enough to run across every one of the columns"


def at(x, y, text, size=10, font="F"):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET\n"


def block(lines, x=72, top=740, pitch=14):
    return [at(x, top - pitch * row, line) for row, line in enumerate(lines)]


def pdf(*pages):
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding{encoding}>>"
        for key, name, encoding in [
            ("F", "Helvetica", "/WinAnsiEncoding"),
            ("C", "Courier", "/WinAnsiEncoding"),
            ("D", "Helvetica", "<</Differences[105/dotlessi]>>"),
        ]
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for drawing in map("".join, pages):
        page = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<<{fonts}>>>>"
        objects += [
            f"<<{page}/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + trailer).encode("cp1252")


def read(*pages):
    return {part.kind: " ".join(part.text.split()) for part in read_pdf(pdf(*pages))}


@pytest.mark.parametrize("x", [40, 56, 540])
@pytest.mark.parametrize("step", [1, 5])
@pytest.mark.parametrize("restart", [True, False])
def test_line_numbers_are_left_out(x, step, restart):
    lines, pages = textwrap.wrap(PROSE, 70), []
    for start in (0, 15):
        own = lines[start : start + 15]
        numbers = enumerate(range(1, len(own) + 1) if restart else range(start + 1, start + len(own) + 1))
        pages.append(block(own) + [at(x, 740 - 14 * row, n, 8) for row, n in numbers if n % step == 0])
    found = read(*pages)
    assert found[""] == PROSE
    assert found.keys() == {"", "line numbers"}


def test_numbers_in_the_prose_stay():
    lines = [f"{year} was the year in which the harvest failed for farm {year - 1800}" for year in range(1801, 1809)]
    assert read(block(lines)) == {"": " ".join(lines)}


@pytest.mark.parametrize("seed", range(30))
def test_columns_are_read_in_order_however_they_are_drawn(seed):
    chance = random.Random(seed)
    count, offset, numbered = chance.choice([2, 3]), chance.choice([0, 5]), chance.random() < 0.5
    lines = textwrap.wrap(PROSE, 80 // count)
    depth = len(lines) // count + chance.randint(1, 3)
    drawing = [at(72, 760, TITLE, 15), at(72, 100, TITLE, 15), at(290, 40, 7)]
    for number, line in enumerate(lines):
        column, row = divmod(number, depth)
        x, y = 72 + column * 500 // count, 730 - 14 * row - offset * column
        drawing += [at(x, y, line), at(x - 18, y, number + 1, 7) * numbered]
    chance.shuffle(drawing)
    assert read(drawing)[""] == f"{TITLE} {PROSE} {TITLE}"


def test_a_word_is_mended_across_columns_and_line_numbers():
    left, right = textwrap.wrap(PROSE, 40)[:8], textwrap.wrap(PROSE, 40)[8:16]
    drawing = (
        block([*left, "and it was not permit-"]) + block(["ted to any of them", *right], 320) + block(range(1, 10), 40)
    )
    assert read(drawing)[""] == " ".join([*left, "and it was not permitted to any of them", *right])


def test_typewriting_and_tables_of_short_cells_are_not_columns():
    lines = [
        f"the {word} line of the page has spaces at the same places"
        for word in ["one", "two", "six", "ten", "red", "old"]
    ]
    assert read([at(72, 700 - 14 * row, line, font="C") for row, line in enumerate(lines)]) == {"": " ".join(lines)}
    assert read(block(["Oats"] * 6) + block(["Wheat"] * 6, 300))[""] == " ".join(["Oats Wheat"] * 6)


@pytest.mark.parametrize(
    ("drawn", "word"),
    [
        ("[(caf) -111 (´) 444 (e)] TJ", "café"),
        ("[(cafe) 444 (´) -111 (s)] TJ", "cafés"),
        ("[(gar) -83 (¸) 416 (con)] TJ", "garçon"),
        ("[(na) 27 (¨) 305] TJ /D 10 Tf (i) Tj /F 10 Tf (ve) Tj", "naïve"),
        ("2.5 Ts [-167 (´) 500] TJ 0 Ts (Ecole) Tj", "École"),
        (
            "[(D) -167] TJ 2.5 Ts [(´) 500] TJ 0 Ts (ECOR) Tj",
            "DÉCOR",
        ),
        ("(role) Tj ET BT /F 10 Tf 72 600 Td ( ) Tj ET BT /F 10 Tf 76.4 686 Td (ˆ) Tj", "rôle"),
        ("(don´t x^y `so`) Tj", "don´t x^y `so`"),
    ],
)
def test_accents_join_only_the_letters_that_they_stand_over(drawn, word):
    assert (
        read([at(72, 700, "The word is this"), f"BT /F 10 Tf 72 686 Td {drawn} ET"])[""] == f"The word is this {word}"
    )


@pytest.mark.parametrize(
    "label",
    [
        at(20, 698, "Note"),
        at(20, 691, "Part A", 8),
        at(545, 698, "Note"),
        "BT /F 18 Tf 0 1 -1 0 30 500 Tm (Draft copy) Tj ET",
    ],
)
def test_a_marginal_label_is_left_out_and_makes_no_quotation(label):
    lines = textwrap.wrap(PROSE, 85)
    found = read(block(lines), block(lines[::-1]), [*block(lines[3:-3]), label])
    assert found[""] == " ".join(lines + lines[::-1] + lines[3:-3])
    assert "block quotations" not in found


@pytest.mark.parametrize("top", [800, 600, 60])
def test_a_two_line_page_is_not_a_running_head(top):
    lines = textwrap.wrap(PROSE, 60)
    assert read(block(lines[:2], top=top)) == {"": " ".join(lines[:2])}
    assert read(block(lines[:2], top=top), block(lines[2:4], top=top)) == {"": " ".join(lines[:4])}


def test_running_heads_go_from_short_pages_too():
    lines = textwrap.wrap(PROSE, 60)
    pages = [[at(72, 800, "On harvests"), *block(own), at(290, 40, 3)] for own in (lines[:-1], lines[-1:])]
    assert read(*pages)[""] == PROSE


@pytest.mark.parametrize("turn", ["0 1 -1 0 800 0", "-1 0 0 -1 595 842", "0 -1 1 0 -200 700"])
def test_a_turned_page_is_read_as_an_upright_one(turn):
    assert read([f"{turn} cm\n", *block(textwrap.wrap(PROSE, 85), top=650)]) == {"": PROSE}


def test_numbered_columns_as_libreoffice_saves_them():
    found = {part.kind: part.text.split() for part in read_pdf((FIXTURES / "pdf" / "columns.pdf").read_bytes())}
    assert found[""] == [*TITLE.split(), *WORDS]
    assert found.keys() == {"", "line numbers", "footnotes"}


def test_a_page_number_beside_the_text_is_not_a_line_number():
    assert read([*block(textwrap.wrap(PROSE, 60)), at(540, 40, 3)]) == {"": PROSE, FURNITURE: "3"}


@pytest.mark.parametrize("seed", range(20))
def test_odd_places_and_sizes_lose_no_upright_line_and_raise_nothing(seed):
    chance = random.Random(seed)
    places, texts = [0, 72, 300, -1, 2**31 - 1, "9" * 38 + ".0"], ["7", "²", "-", "´", "¨´i", r"\000", r"\002", "*"]
    noise = [
        at(*chance.choices(places, k=2), chance.choice(texts), chance.choice([7, 0, -10, *places])) for _ in range(30)
    ]
    assert PROSE in read(block(textwrap.wrap(PROSE, 60)), noise)[""]
