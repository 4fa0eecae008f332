"""One description, in each of the three drawers."""

from io import BytesIO

import docx
import pytest
from lxml import html as lxml_html

from samehand.report import html, plain
from samehand.report.blocks import Facts, InTerminal, Items, OnPage, Paragraph, Quoted, Section, Strong, Table, Tagged
from samehand.report.statement import word

ODD = '<i x="{{7*7}}">&amp;\x1b'
DRAWERS = {
    "terminal": plain.draw,
    "page": lambda blocks: lxml_html.fromstring(html.draw("Title", blocks)).find("body").text_content(),
    "word": lambda blocks: "\n".join(
        paragraph.text for paragraph in docx.Document(BytesIO(word.draw("Title", blocks))).element.xpath("//w:p")
    ),
}


@pytest.mark.parametrize("drawer", DRAWERS)
def test_users_text_stays_text_in_every_part(drawer):
    inside = [
        Paragraph((ODD, " ", Strong(ODD), " ", Tagged(ODD, "span", {"title": ODD}))),
        Paragraph(Quoted([ODD])),
        Facts({"Name": ODD}),
        Table(ODD, [ODD, "n"], [[ODD, 1]]),
    ]
    drawn = DRAWERS[drawer]([Section(ODD, inside)])
    assert "\x1b" not in drawn
    assert drawn.count(ODD.replace("\x1b", "\\x1b")) == 9


@pytest.mark.parametrize("drawer", DRAWERS)
def test_only_a_terminal_is_brief_and_nothing_empty_has_a_heading(drawer):
    empty = Section("Hollow", [Paragraph(""), Items("Listed", []), Table("Tabled", ["a"], []), Facts({})])
    drawn = DRAWERS[drawer]([InTerminal([Paragraph("Short.")]), OnPage(lambda: [Paragraph("Long.")]), empty])
    assert ("Short." in drawn, "Long." in drawn) == (drawer == "terminal", drawer != "terminal")
    assert not any(title in drawn for title in ("Hollow", "Listed", "Tabled"))


def test_a_terminal_makes_no_details_and_says_how_many_rows_it_cut():
    table = Table("", ["n"], [[n] for n in range(100, 105)], most=2)
    drawn = plain.draw([OnPage(lambda: pytest.fail("made")), table])
    assert drawn.splitlines()[2:] == ["100", "101", "... and 3 more. --json and --report give them all."]
    assert "104" in DRAWERS["page"]([table])
