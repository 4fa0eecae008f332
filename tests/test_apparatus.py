"""What editors, printers, servers and platforms add to a writer's words. The texts are model-written."""

import io
import textwrap

import docx
import pytest

import samehand
from samehand import InputError
from samehand.reading.sides import Content
from tests.conftest import OTHER, codes, run_json
from tests.test_mail import mail
from tests.test_pdf import pdf

ESSAY = OTHER.read_text(encoding="utf-8")
ONE, TWO = "We walked to the harbour after lunch.", "It rained, and so we stayed there until six."
BOTH = f"{ONE} {TWO}"
SMALL_PRINT = "***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\nNo warranty.\n"
SMALL_PRINT += "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n"
RECEIPT = "Name: Ann Li (ali)\nAssignment: Essay\nDate Submitted: Monday\nCurrent Grade: Needs Grading\n\n"
RECEIPT += "Submission Field:\n{}\n\nComments:\nSorry that it is late.\n\nFiles:\nNo files were attached.\n"


def words(content, name="a.txt", **options):
    data = content if isinstance(content, bytes) else content.encode()
    return " ".join(" ".join(d.text for d in samehand.read_texts(Content(name, data), **options)).split())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{ONE}[a][b]\r\n{TWO}[c]\r\n[a]Why?\r\nSay more.\r\n[b]Agreed.\r\n[c]Good."),
        ("a.txt", f"{ONE}[1] {TWO}[a]\n________________\n[1] See the map.\n[a]Which map?"),
        ("a.txt", f"{ONE}[TL1]\n\n{TWO}\n[TL1]Too short."),
        ("a.html", f'<p>{ONE}<a href="#cmnt1">[a]</a></p><p>{TWO}</p><div><p><a id="cmnt1">[a]</a>Why?</p></div>'),
        ("a.txt", f"A Project Gutenberg Etext\n\n{SMALL_PRINT}\nThis etext was prepared by volunteers.\n\n{BOTH}"),
        ("a.txt", f"{BOTH}\n\n{SMALL_PRINT}"),
        ("a.txt", f"{ONE}\n\n[Illustration: The harbour\nat noon]\n\n[Pg 12]{TWO}\n\nScanned with CamScanner\n"),
        ("a.eml", mail(f"CAUTION: This email originated from outside the firm.\nDo not open links.\n{BOTH}")),
        ("a.eml", mail(f"You don't often get email from bo@example.org. Learn why this is important\n\n{BOTH}")),
        ("a.eml", mail(f"ACHTUNG: Diese E-Mail stammt von außerhalb der Firma.\n\n{BOTH}")),
        ("a.eml", mail(f"{ONE}<https://example.org/a?b=1> {TWO} <mailto:bo@example.org>")),
        ("a.txt", RECEIPT.format(f"<p>{ONE}</p>\n<p>{TWO}</p>")),
        ("a.txt", RECEIPT.format(BOTH).replace("\n", "\r\n")),
        ("a.txt", RECEIPT.format(BOTH).replace("\n", "\r")),
        ("a.eml", mail(f"This message is from an external sender.\n\n{BOTH}".replace(" ", "\xa0"))),
        ("liann_101_text.html", f"<h1>Essay 1: Ann Li</h1><div><p>{BOTH}</p></div>"),
        ("a.html", f'<h1>Essay 1: Ann Li</h1><div style="width: 600px"><p>{BOTH}</p></div>'),
        ("a.html", f"<div>Menu</div><div><main><p>{BOTH}</p><figcaption>A boat</figcaption></main><p>Ads</p></div>"),
        ("a.html", f'<p>{BOTH}</p><div id="comments"><p>First!</p></div>'),
        ("a.html", f"<h1></h1><pre>{ONE}\n{TWO}</pre>"),
        ("a.txt", f"{ONE}\nRT @bo: Not mine.\n{TWO} RT @bo: Nor this. https://t.co/abc"),
        ("a.csv", f'author,text\nann,"RT @bo: Not\n\nmine."\nann,{ONE} https://t.co/abc\nann,"{TWO}"\n'),
        ("a.txt", f"{ONE}\n\nCommented [TL1]: Say more\nabout this.\n\n{TWO}\n\nWord count: 1,016"),
        ("a.md", f"{ONE}{{>>Say more.<<}} {TWO}"),
        ("a.txt", f"Submission ID: 2231\n\n{BOTH}\n\nORIGINALITY REPORT\n12%\nSIMILARITY INDEX\nStudent Paper"),
        ("a.txt", f'[quote="bo"]No.[quote]Yes.[/quote]Never.[/quote]{ONE} [QUOTE=cy]Why?[/QUOTE]{TWO}'),
        ("a.txt", f"{ONE}[citation needed]\n" + "".join(f"\n{n}  A HISTORY OF US\n\n" for n in (2, 4, 6, 8)) + TWO),
        ("a.eml", mail(f"{BOTH}\n\n{'_' * 47}\nWalkers mailing list\nwalkers@example.org\n")),
        ("a.html", f'<p>{BOTH}<span class="sr-only">Opens a new tab</span></p><dialog>Accept cookies</dialog>'),
        ("a.rtf", rf"{{\rtf1 {{\*\unknown No}}{ONE} \*\cs9 {TWO}}}"),
    ],
)
def test_only_the_writers_words_are_read(name, content):
    assert words(content, name) == BOTH


@pytest.mark.parametrize(
    "text",
    [
        "Choose [a] or [b].\n[a] The first is cheap.\n\nSo we chose it.",
        'He says that "[a]ll is well", and\n[a]lthough I doubt it, I go on.',
        "Warning: this cliff is steep. External causes were ruled out, as https://example.org/a shows.",
        "The originality report gave a similarity index of 12%.\nA [quote] tag is left open.\nMY DAY 1\nMY DAY 2",
        "John 3:16\nWe read it.\n\nJohn 4:12\nWe read that too.\n\nLuke 2:10\nAnd this.",
        "Opening Remarks  9:00 AM\nThe dean speaks.\n\nFirst Session  9:30 AM\nWe all listen.",
    ],
)
def test_honest_words_stay(text):
    assert words(text) == " ".join(text.split())


def test_entities_in_posts_are_read():
    assert words("author,text\nann,Salt &amp; pepper &lt;3\n", "a.csv") == "Salt & pepper <3"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", RECEIPT.format("There is no student submission text data for this assignment."), "receipt"),
        ("liann_101_link.html", '<meta http-equiv="Refresh" content="0; url=x"><p>Click here</p>', "only a link"),
    ],
)
def test_a_hand_in_without_words_is_refused(name, content, cause):
    with pytest.raises(InputError, match=cause):
        words(content, name)


@pytest.mark.parametrize(
    "shown",
    [
        "It looks like this:\n\nFrom: bo@example.org\nTo: ann@example.org\nDate: 3 Mar 2025\n",
        "    From: Bo\n    Sent: Monday\n    To: Ann\n",
    ],
)
def test_an_essay_goes_on_below_a_mail_header_that_it_shows(shown):
    assert words(f"{BOTH}\n\n{shown}\n{ESSAY}").endswith(" ".join(ESSAY.split()))


@pytest.mark.parametrize(
    "shown", ["-----Original Message-----", "On 3 March 2025 at 10:15, Bo <bo@example.org> wrote:"]
)
def test_a_book_is_no_earlier_mail(shown):
    for above, below in ((5, 1), (1, 5)):
        assert len(words(f"{ESSAY * above}\n{shown}\n\n{ESSAY * below}").split()) >= 6 * len(ESSAY.split())


def test_a_word_file_in_a_typewriter_style_with_a_caption():
    document, file = docx.Document(), io.BytesIO()
    style = document.styles.add_style("Preformatted Text", 1)
    for text, own in ((ONE, style), ("Figure 1. A boat", "Caption"), (TWO, style)):
        document.add_paragraph(text, own)
    document.save(file)
    assert words(file.getvalue(), "a.docx") == BOTH


@pytest.mark.parametrize(("font", "letters"), [(r"\fcharset0", "café"), (r"\fcharset0\cpg1251", "cafй")])
def test_an_rtf_font_outranks_the_documents_code_page(font, letters):
    assert words(rf"{{\rtf1\ansi\ansicpg936{{\fonttbl\f0{font} Arial;}}\f0 caf\'e9}}", "a.rtf") == letters


def test_the_letters_of_an_arabic_ligature_keep_their_order():
    # Drawn from left to right: meem, lam-alef as one glyph, and seen.
    letters = "3 beginbfchar <41> <0645> <42> <06440627> <43> <0633> endbfchar"
    table = f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange {letters} endcmap"
    data = pdf([f"BT /C 10 Tf 72 700 Td ({'ABC ' * 3}ABC) Tj ET\n"]).replace(b"/Courier", b"/Courier/ToUnicode 9 0 R")
    data = data.replace(
        b"trailer", f"9 0 obj<</Length {len(table)}>>stream\n{table}\nendstream endobj\ntrailer".encode()
    )
    assert words(data, "a.pdf").split() == ["سلام"] * 4


QUESTIONS = ["1. What is your claim?", "Evidence", "Why does it matter to you?", "Part 4: Say what you have learned."]


def worksheet(path, text, joint):
    paragraphs = [paragraph for paragraph in text.split("\n\n") if paragraph.strip()]
    asked = [f"{question}{joint if '?' in question else chr(10)}" for question in QUESTIONS]
    parts = [f"{asked[at] if at < len(asked) else ''}{paragraph}" for at, paragraph in enumerate(paragraphs)]
    path.parent.mkdir(exist_ok=True, parents=True)
    path.write_text("\n\n".join(parts), encoding="utf-8")
    return path


@pytest.mark.parametrize("joint", ["\n\n", "\n", " "])
def test_a_worksheet_gets_the_score_of_its_answers(tmp_path, joint):
    known = sorted((OTHER.parents[1] / "known").iterdir())
    filled = [worksheet(tmp_path / path.name, path.read_text(encoding="utf-8"), joint) for path in (OTHER, *known)]
    clean = run_json("verify", OTHER, *known)
    for questioned in (filled[0], OTHER):
        found = run_json("verify", questioned, *filled[1:])
        assert (found["score"], found["words"]) == (pytest.approx(clean["score"], abs=1e-4), clean["words"])
        assert "copied_passage" in codes(found)


def test_a_greeting_and_a_sign_off_are_no_form():
    letter = "Dear all of you at the house by the sea,\n{}\nWith love from both of us and the dog,\nAnn"
    halves = textwrap.wrap(ESSAY, len(ESSAY) // 2 + 20)
    assert "copied_passage" not in codes(samehand.verify(*(letter.format(half) for half in halves)))
