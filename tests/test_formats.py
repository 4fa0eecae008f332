import io
import random
import textwrap
import unicodedata
import zipfile

import pypdfium2
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure

import samehand
from samehand import InputError
from samehand.reading import files
from samehand.reading.sides import Content
from samehand.text.tokens import tokenise
from tests.conftest import FIXTURES, KNOWN, OTHER, SAME, codes, refusal, run, run_json

RUSSIAN = (
    "Вчера мы с братом ходили на рынок, потому что дома закончились овощи и сыр. Шёл небольшой дождь, но нам это "
    "совсем не мешало. Потом мы выпили кофе в булочной и долго говорили об отпуске. Он хочет поехать на юг, а я "
    "предпочитаю остаться дома и наконец навести порядок в старом сарае за нашим огородом."
)
ESSAYS = sorted((FIXTURES / "essay").iterdir())
TEXT = OTHER.read_text()
GREEK = "Χθες πήγαμε με τον αδελφό μου στην αγορά, επειδή δεν είχαμε πια λαχανικά στο σπίτι. Έβρεχε λίγο."
CURLY = TEXT.replace("'", "’")


def analysed(content, name="essay.txt", **options):
    data = content if isinstance(content, bytes) else content.encode()
    return " | ".join(tokenise(d.text).text for d in samehand.read_texts(Content(name, data), **options))


@pytest.fixture(scope="module")
def plain():
    return samehand.verify(OTHER, KNOWN)


@pytest.mark.parametrize("path", ESSAYS, ids=lambda path: path.name)
def test_every_format_gives_the_plain_texts_words_and_ratio(path, plain):
    assert analysed(path.read_bytes(), path.name) == analysed(TEXT)
    result = samehand.verify(path, KNOWN)
    assert (result.score, result.log10_lr) == (plain.score, plain.log10_lr)
    assert result.files[0]["left_out"].keys() & {"block quotations", "quoted replies"}
    assert "committee" in analysed(path.read_bytes(), path.name, keep_all=True)


@pytest.mark.parametrize(
    "data",
    [
        *(CURLY.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1253")),
        CURLY.replace("\n", "\r\n").encode(),
        "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in TEXT.split("\n\n")).encode(),
        TEXT.replace(". ", ".\u00a0").replace("\n\n", "\n\t").encode(),
    ],
)
def test_how_a_text_was_saved_does_not_move_the_score(data, plain):
    assert samehand.verify(Content("essay.txt", data), KNOWN).score == plain.score


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(GREEK, "cp1253"), (GREEK, "utf-16"), (RUSSIAN, "cp1251"), (RUSSIAN, "utf-8"), (TEXT + " A café.", "cp1252")],
)
def test_no_letter_is_lost(text, encoding):
    assert analysed(text.encode(encoding)) == analysed(unicodedata.normalize("NFD", text)) == " ".join(text.split())


@pytest.mark.parametrize("text", ["Émile 👩‍💻 ✅", "ok 😀😀😀!!! 🎉", "Γεια 😀 ✅✅", "£5 ± 2°"])
def test_utf_8_is_never_read_as_another_encoding(text):
    assert analysed(text) == text


def test_text_shows_what_is_analysed_and_says_what_was_left_out():
    result = run("text", FIXTURES / "essay" / "essay.docx")
    assert result.stdout == TEXT
    assert all(kind in result.stderr for kind in ("comments", "tracked deletions", "page headers", "reference list"))


def test_standard_input():
    result = run("text", "-", stdin=(FIXTURES / "essay" / "essay.pdf").read_bytes())
    assert result.stdout.split() == TEXT.split()


def test_gutenberg_boilerplate_and_indented_quotations():
    quotation = textwrap.indent(textwrap.fill(SAME.read_text()[:300], 60), "    ")
    start, end = (f"*** {word} OF THE PROJECT GUTENBERG EBOOK GARDENS ***" for word in ("START", "END"))
    assert analysed(f"A licence.\n{start}\n\n{TEXT}\n{quotation}\n\n{end}\nMore terms.") == analysed(TEXT)


def test_prose_under_a_heading_like_references_is_kept():
    assert analysed(f"{TEXT}\nSources\n\n{SAME.read_text()}").endswith("affection.")


def test_pdf_line_ends_and_ligatures_are_mended():
    figure, file = Figure(), io.BytesIO()
    lines = ["The ﬁrst garden was not permit-", "ted to the people of this well-", "known town, as we have said."]
    for number, line in enumerate(lines):
        figure.text(0.1, 0.8 - number * 0.04, line)
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(file, format="pdf")
    expected = "The first garden was not permitted to the people of this well-known town, as we have said."
    assert analysed(file.getvalue(), "a.pdf") == expected


def scan():
    document, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    document.new_page(600, 800)
    document.save(file)
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause", "advice"),
    [
        ("scan.pdf", scan, "no text layer", "OCR"),
        ("locked.pdf", (FIXTURES / "refused" / "encrypted.pdf").read_bytes, "encrypted", "password"),
        ("locked.docx", lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted", "password"),
        ("old.doc", (FIXTURES / "refused" / "old.doc").read_bytes, "old Office format", ".docx"),
        ("cut.docx", lambda: (FIXTURES / "essay" / "essay.docx").read_bytes()[:5000], "cut short", "save it again"),
        ("bomb.docx", lambda: zipped({"word/document.xml": b" " * 101 * 2**20}), "limit", "plain text"),
        ("deep.html", lambda: b"<div>" * 5000 + b"words", "nested", "plain text"),
        ("deep.rtf", lambda: b"{\\rtf1" + b"{" * 5000, "nested", "plain text"),
        ("deep.md", lambda: b">" * 5000 + b" words", "nested", "plain text"),
        ("deep.xml", lambda: b"<TEI>" + b"<p>" * 5000, "limit", "Repair"),
    ],
)
def test_a_file_that_cannot_be_read_says_why_and_what_to_do(tmp_path, name, content, cause, advice):
    (tmp_path / name).write_bytes(content())
    message = refusal("verify", tmp_path / name, KNOWN)
    assert all(part in message for part in (name, cause, advice))


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    assert "100 MB" in refusal("text", tmp_path / "huge.txt")


def test_xml_entities_fetch_nothing(tmp_path):
    (tmp_path / "private").write_text("private words")
    doctype = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    with pytest.raises(InputError, match="not expanded"):
        analysed(f"{doctype}<TEI><text><p>Open &x; words</p></text></TEI>", "a.xml")
    content = f"{doctype}<d><body><text><p>Open &x; words</p></text></body></d>"
    assert analysed(zipped({"content.xml": content}), "a.odt") == "Open words"


def test_an_empty_file_among_good_ones_is_named_and_the_next_call_works(tmp_path, plain):
    (tmp_path / "blank.txt").touch()
    with pytest.raises(InputError, match=r"blank\.txt: is empty"):
        samehand.verify(OTHER, [KNOWN, tmp_path / "blank.txt"])
    assert samehand.verify(OTHER, KNOWN).score == plain.score
    (tmp_path / "good.TXT").write_text(SAME.read_text())
    found = run_json("verify", OTHER, tmp_path)
    assert codes(found) - {"different_kinds"} == {"skipped_file"}
    assert "blank.txt" in found["warnings"][-1]["message"]


@pytest.mark.parametrize("path", ESSAYS, ids=lambda path: path.name)
def test_damaged_documents_give_our_own_error_or_a_text(path):
    for seed in range(25):
        rng, data = random.Random(seed), bytearray(path.read_bytes())
        if zipfile.is_zipfile(path) and seed % 2:
            with zipfile.ZipFile(path) as archive:
                members = {name: archive.read(name) for name in archive.namelist()}
            name = rng.choice([name for name in members if name.endswith((".xml", ".rels"))])
            data = zipped(members | {name: rng.choice([b"", b"<a/>", members[name][:200]])})
        else:
            for _ in range(3):
                at = rng.randrange(len(data))
                data[at : at + rng.choice([1, 30, 2000])] = rng.randbytes(2)
        try:
            assert analysed(bytes(data), path.name)
        except InputError as error:
            assert str(error).startswith(path.name)
