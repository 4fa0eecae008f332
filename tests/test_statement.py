import hashlib
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from io import BytesIO

import docx
import pytest
from PIL import Image

import samehand
from samehand import Corpus, Document
from samehand.core.notices import Notice
from samehand.evaluation.scale import strength, supports
from samehand.methods import METHODS
from samehand.report.blocks import Paragraph, Quoted, Strong, Table
from samehand.report.html.charts import Axis, Chart
from samehand.report.statement import Particulars, method, statement, word
from samehand.report.statement.picture import picture
from tests.conftest import FIXTURES, KNOWN, OTHER, SAME
from tests.writers import text_by

GIVEN = Particulars("2026/14", "The Examiner", "Writer A", "staff of one office")


def read(result, particulars=GIVEN):
    return docx.Document(BytesIO(statement(result, particulars)))


def text_of(document):
    paragraphs = document.element.xpath("//w:p")
    return "\n".join(paragraph.text for paragraph in paragraphs).replace("\u200e", "")


def section(document, title):
    after = text_of(document).split(f"\n{title}\n")[1]
    headings = [p.text for p in document.paragraphs if p.style.name in ("Heading 1", "Appendix Heading")]
    return after.split(f"\n{headings[headings.index(title) + 1]}\n")[0]


def with_ratio(result, log10_lr, **changes):
    return replace(result, log10_lr=log10_lr, supports=supports(log10_lr), strength=strength(log10_lr), **changes)


@pytest.fixture(scope="module")
def plain():
    return samehand.verify(SAME, KNOWN, jobs=1)


def test_it_lists_the_rare_forms_that_both_sides_use():
    questioned, known = (f"{text_by(1, work)} I will definately go." for work in (1, 2))
    assert "definately" in section(read(samehand.verify(questioned, known, jobs=1)), "Findings")


def test_it_names_the_speaker_whose_words_were_used(tmp_path, plain):
    turns = (f"13/06/2024, 10:{at:02} - {('Ann Lee', 'Bob')[at % 2]}: {text_by(at % 2, at, 2)}" for at in range(40))
    (chat := tmp_path / "chat.txt").write_text("\n".join(turns))
    exhibits = section(read(samehand.verify(chat, KNOWN, author="ann", jobs=1)), "Exhibits")
    assert "Of the questioned messages, only those under the name “Ann Lee” were used." in exhibits
    assert "Bob" not in exhibits and "known messages" not in exhibits
    assert "under the name" not in text_of(read(plain))


@pytest.fixture(scope="module")
def referenced():
    others = [Document(text_by(a, w), f"{a}-{w}", author=f"w{a}") for a in range(10, 20) for w in range(3)]
    questioned = [Document(text_by(author, 9 + at), f"q{at}.txt") for at, author in enumerate((1, 1, 2))]
    known = [Document(text_by(1, work), f"k{work}.txt") for work in range(3)]
    return samehand.verify(questioned, known, reference=Corpus("office", "list", documents=others), jobs=1)


def test_sections_follow_the_guideline_and_give_each_hash(plain):
    document = read(plain)
    assert [p.text for p in document.paragraphs if p.style.name == "Heading 1"] == [
        *("Exhibits", "Propositions", "Method", "Validation", "Findings", "Conclusion", "Limits", "Declaration")
    ]
    for path in (SAME, *KNOWN.iterdir()):
        assert hashlib.sha256(path.read_bytes()).hexdigest() in section(document, "Exhibits")
    assert "First: The questioned text was written by Writer A." in section(document, "Propositions")
    assert "No sample of that population was used" in section(document, "Propositions")
    assert "this case's likelihood ratio" in document.element.xpath("//wp:docPr/@descr")[0]
    used = set(document.element.xpath("//w:pStyle/@w:val | //w:tblStyle/@w:val"))
    assert used <= {style.style_id for style in document.styles}


def test_what_was_not_given_is_highlighted_and_nothing_is_declared(plain):
    def blanks(document):
        return [run.text for run in document.element.xpath("//w:r[w:rPr/w:highlight]")]

    empty, filled = read(plain, Particulars()), read(plain)
    assert set(blanks(empty)) - set(blanks(filled)) == {
        *("[Case name or number]", "[Examiner's name]", "[Describe those people]")
    }
    assert {"[Signature]", "[Date of signing]", "[Examiner's qualifications and experience]"} <= set(blanks(filled))
    assert not re.search(r"\b(I|my|My)\b", text_of(filled).split("\nFindings\n")[0] + section(filled, "Conclusion"))
    assert (empty.core_properties.author, filled.core_properties.author) == ("", "The Examiner")
    with zipfile.ZipFile(BytesIO(statement(plain, GIVEN))) as archive:
        assert not any(b"python-docx" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize(
    ("log10_lr", "verdict", "size"),
    [
        (1.5, "moderate support for the proposition that Writer A wrote", "31 times as probable if the first"),
        (-0.5, "weak support for the proposition that someone else wrote", "3.1 times as probable if the second"),
        (-0.2, "support neither the proposition that Writer A wrote", "ratio is 1/1.5"),
    ],
)
def test_the_conclusion_and_the_cautions_follow_the_ratio(plain, log10_lr, verdict, size):
    document = read(with_ratio(plain, log10_lr, at_bound=False, kind="news"))
    assert verdict in section(document, "Conclusion")
    assert size in section(document, "Conclusion")
    limits = section(document, "Limits")
    assert ("can also differ" in limits, "imitation" in limits) == (log10_lr < -0.3, log10_lr > 0.3)
    assert not re.search("student|essays|novels|plagiarism|unaided", limits)


def test_a_models_weak_kinds_are_named_only_if_the_kind_is_unknown(plain):
    assert "court opinions" in section(read(replace(plain, kind=None)), "Limits")
    assert "court opinions" not in section(read(plain), "Limits")


def test_a_models_cautions_follow_its_figures_whatever_its_card_says(plain, monkeypatch):
    assert "writers stand behind it" not in section(read(plain), "Limits")
    monkeypatch.setattr(plain.case.model.card, "authors", 12)
    assert "Only 12 writers stand behind it" in section(read(plain), "Limits")


def test_a_warnings_limit_is_not_called_stronger_evidence(plain):
    bound = section(read(with_ratio(plain, 0.99, at_bound=True)), "Conclusion")
    capped = section(read(with_ratio(plain, 0.99, at_bound=True, warnings=[Notice("x", "Odd.", 0.99)])), "Conclusion")
    assert ("may be stronger" in bound, "may be stronger" in capped) == (True, False)
    assert "held at this value by a warning" in capped


def test_a_posterior_needs_a_given_prior(plain):
    assert "prior" not in text_of(read(plain))
    case = replace(plain.case, request=replace(plain.case.request, prior_given=True))
    conclusion = section(read(replace(plain, case=case, prior=0.2, probability=0.75)), "Conclusion")
    assert re.search("prior probability of 20%.*would be 75%", conclusion)


def test_a_reference_gives_the_population_and_a_line_up(referenced):
    document = read(referenced)
    assert "represented by 30 texts of the reference office" in section(document, "Propositions")
    assert "of the reference's writers" in section(document, "Validation")
    assert all(part in section(document, "Findings") for part in ("q2.txt", "k1.txt", "The known writer"))
    for table in document.tables[1:4]:
        assert [bool(row._tr.xpath("w:trPr/w:tblHeader")) for row in table.rows[:2]] == [True, False]


def test_the_conclusion_names_an_exhibit_that_disagrees(referenced):
    exhibits = [each | {"log10_lr": ratio} for each, ratio in zip(referenced.exhibits, (1, 0.5, -1), strict=True)]
    conclusion = section(read(with_ratio(referenced, 0.6, exhibits=exhibits)), "Conclusion")
    assert "Taken alone, q2.txt supports the second proposition (ratio 1/10)." in conclusion
    assert conclusion.startswith("If one person wrote all the questioned texts, the findings give weak support")


@pytest.mark.parametrize(("cllr", "said"), [(0.96, True), (0.4, False)])
def test_poor_validation_reaches_the_conclusion(plain, cllr, said):
    document = read(replace(plain, validation=plain.validation | {"cllr": cllr}))
    assert ("hard for the method" in section(document, "Conclusion")) == said


def test_nothing_compared_claims_no_method_or_support():
    german = "Der alte Mann ging am Morgen über die Brücke, weil er seine Schwester besuchen wollte. " * 9
    document = read(samehand.verify(OTHER, german, language="en", jobs=1))
    assert section(document, "Conclusion").startswith("Nothing was compared")
    assert "is in English" in section(document, "Limits")
    assert not re.search("Cllr|likelihood ratio", text_of(document))


@pytest.mark.parametrize("name", sorted(METHODS))
def test_every_method_is_described_and_its_citations_listed(name):
    model = samehand.load(FIXTURES / "format-2" / f"{name}.samehand")
    document = read(model.verify(text_by(1, 0), [text_by(1, 1)], jobs=1))
    assert f"The method (“{name}”)" in section(document, "Method")
    body, works = text_of(document).split("Works cited\n")
    cited = set(re.findall(r"(\w+)(?: et al\.| and [\w ]+?)? (20[012]\d)[),]", body))
    assert len(cited) == len(works.splitlines()) >= 4
    assert set(works.splitlines()) <= set(method.WORKS.values())


def test_users_text_stays_text():
    odd = "<w:p>&amp;{x}\x00\x1b\uffff\ud800\u202e"
    result = samehand.verify(Document(f"{SAME.read_text()} {odd}", f"{odd}.txt"), KNOWN, jobs=1)
    document = read(result, Particulars(odd * 40, odd, odd, odd))
    spelled = r"<w:p>&amp;{x}\x00\x1b\uffff\ud800\u202e"
    assert f"{spelled}.txt" in section(document, "Exhibits")
    assert f"written by {spelled}." in section(document, "Propositions")
    assert document.core_properties.author == spelled


def test_right_to_left_text_is_marked_and_chinese_is_kept():
    quotation = Table("", [], [[Quoted(("قال ", Strong("في"), " البيت."))]], shares=(1,))
    document = docx.Document(BytesIO(word.draw("Title", [Paragraph("By محمد علي, 3 times, and 王明."), quotation])))
    assert [run.text for run in document.paragraphs[1].runs if run.font.rtl] == ["محمد علي"]
    assert "By محمد علي, 3 times, and 王明." in text_of(document)
    assert [p.text for p in document.element.xpath("//w:p[w:pPr/w:bidi]")] == ["قال في البيت."]


def test_the_picture_marks_the_case_where_it_falls():
    chart = Chart("", Axis("x", 0, 4, {}), Axis("y", 0, 1, {}), [], {1: "here"})
    image = Image.open(BytesIO(picture(chart))).convert("L")
    dark = [x for x in range(image.width // 10, image.width) if image.getpixel((x, image.height // 2)) < 100]
    # A quarter of the way from 62 to 656, of 680.
    assert sum(dark) / len(dark) / image.width == pytest.approx(210.5 / 680, abs=0.002)


def test_the_particulars_need_no_word_library():
    code = "import sys, samehand.report.statement; sys.exit('docx' in sys.modules or 'PIL' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.skipif(not (shutil.which("soffice") and shutil.which("pdftotext")), reason="needs LibreOffice and poppler")
def test_libreoffice_numbers_the_pages_and_paragraphs(referenced, tmp_path):
    (tmp_path / "s.docx").write_bytes(statement(referenced, GIVEN))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "s.docx"], cwd=tmp_path, timeout=300)
    printed = subprocess.check_output(["pdftotext", "-layout", tmp_path / "s.pdf", "-"], encoding="utf-8")
    pages = printed.split("\f")[:-1]
    assert all(f"Page {at} of {len(pages)}" in page for at, page in enumerate(pages, 1))
    assert re.search(r"6\s+Conclusion\s+6\.1\s+If one person", printed)
    assert re.search(r"^\s*Appendix A", printed, re.MULTILINE)
