"""Bytes as systems and spreadsheets really write them."""

import csv
import io
import random
import unicodedata
import zipfile

import openpyxl
import pytest

import samehand
from samehand.reading import workbooks
from samehand.reading.files import decode
from samehand.reading.tables import read_table

DUTCH = "Dat is wéér een plan waar niemand om gevraagd heeft, en vóór de zomer zal het er niet van komen."
FRENCH = "L’été dernier, nous étions à la mer, où mon frère a appris à nager près de la jetée."
POLISH = "Wczoraj poszliśmy nad rzekę, żeby zobaczyć, czy woda już opadła i można przejść na drugą stronę."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("“I don’t know,” she said.", "cp1252"),
        (DUTCH, "cp1252"),
        (FRENCH, "cp1252"),
        (FRENCH, "mac_roman"),
        (POLISH, "cp1250"),
        (DUTCH, "utf-16-le"),
    ],
)
def test_an_undeclared_encoding_is_found(text, encoding):
    assert decode(text.encode(encoding), "a") == text


def test_a_first_accent_may_come_late():
    text = "So it goes on. " * 20_000 + FRENCH
    assert decode(text.encode(), "a") == text


@pytest.mark.parametrize("label", ["iso-8859-1", "Latin1", " us-ascii", "windows-1252"])
def test_a_label_has_its_whatwg_meaning(label):
    assert decode(b"\x93caf\xe9\x94", "a", label) == "“café”"
    assert decode(f'<meta charset="{label}">{FRENCH}'.encode("cp1252"), "a").endswith(FRENCH)


@pytest.mark.parametrize(("label", "codec"), [("utf-16", "utf-16-be"), ("utf-32", "utf-32-le"), ("latin1", "utf-8")])
def test_a_byte_order_mark_decides(label, codec):
    assert decode(f"\ufeff{DUTCH}".encode(codec), "a", label) == DUTCH


def test_names_in_zips_from_macos_and_windows(tmp_path):
    name = unicodedata.normalize("NFD", "Zoë").encode()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(f"{'#' * len(name)}/a.txt", DUTCH)
        archive.writestr("Ann\\a.txt", FRENCH)
    (tmp_path / "c.zip").write_bytes(buffer.getvalue().replace(b"#" * len(name), name))
    assert sorted(samehand.read_corpus(tmp_path / "c.zip").by_author()) == ["Ann", "Zoë"]


def texts(data, name):
    return [row.text for row in read_table(data, name, None)]


def test_a_tsv_cell_may_start_with_a_quotation_mark():
    cells = ['"Stop," she said.', '"Left open', "Plain", 'Closed here"', '"One" and "two"']
    assert texts("".join(f"author\t{cell}\n" for cell in ["text", *cells]).encode(), "a.tsv") == cells


def test_a_tsv_from_a_spreadsheet_keeps_its_cells():
    draw = random.Random(0)
    for _ in range(200):
        cells = ["".join(draw.choices(['"', "a", " b", "\n", "\n\t"], k=5)).lstrip() + "." for _ in range(3)]
        csv.writer(file := io.StringIO(), "excel-tab").writerows(["author", cell] for cell in ["text", *cells])
        assert texts(file.getvalue().encode(), "a.tsv") == cells


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


ROWS = [["Essays"], [], [None, "Student", "Text"], [None, 1042, DUTCH], [], [None, "Zoë", f"{FRENCH}_x000D_\nFin."]]


def test_a_workbook_is_a_table(tmp_path):
    (tmp_path / "c.xlsx").write_bytes(workbook(notes=[["Read me"]], essays=ROWS, hidden=ROWS))
    found = [(d.line, d.author, d.text.split()) for d in samehand.read_corpus(tmp_path / "c.xlsx").documents]
    assert found == [(4, "1042", DUTCH.split()), (6, "Zoë", [*FRENCH.split(), "Fin."])]


def test_workbooks_that_are_refused(monkeypatch):
    for data, cause in [(workbook(a=ROWS, b=ROWS), r"sheets \(a, b\)"), (workbook(a=ROWS)[:-40], "damaged")]:
        with pytest.raises(samehand.InputError, match=cause):
            texts(data, "c.xlsx")
    monkeypatch.setattr(workbooks, "MAX_FILE_BYTES", 50_000)
    with pytest.raises(samehand.InputError, match="limit"):
        texts(workbook(a=[["text"], *[["word " * 2000]] * 10]), "c.xlsx")
