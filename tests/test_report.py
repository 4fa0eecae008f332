import pytest
from lxml import html

import samehand
from samehand import Document
from samehand.report.html.texts import shown
from samehand.report.jobs import report_on
from samehand.text.normalise import normalise
from tests.conftest import FIXTURES, KNOWN, OTHER, SAME


def page_of(questioned):
    return html.fromstring(report_on(samehand.verify(questioned, KNOWN, jobs=1)).html())


def test_each_questioned_file_is_named_in_the_details_and_over_its_text():
    page = page_of([SAME, OTHER])
    assert page.xpath("//main/dl[1]/dd[1]/text()") == [f"{SAME}, {OTHER}"]
    for path in (SAME, OTHER):
        (first,) = page.xpath("//section[1]/p[bdi=$name]/following-sibling::p[1]", name=str(path))
        assert first.text_content() == normalise(path.read_text()).split("\n\n")[0]
    assert "Each questioned file" in page.xpath("//h2/text()")
    assert page.xpath("//h2/text()")[-3:] == ["What this cannot show", "To repeat this analysis", "The texts"]


@pytest.mark.parametrize("suffix", ["md", "docx", "pdf"])
def test_the_questioned_text_keeps_its_paragraphs(suffix):
    path = FIXTURES / "essay" / f"essay.{suffix}"
    paragraphs = [p.text_content() for p in page_of(path).xpath("//section[1]/p[@class='text']")]
    assert len(paragraphs) >= 5
    assert paragraphs == normalise(samehand.read_texts(path)[0].text).split("\n\n")


def test_shades_fall_on_the_text_as_written_whatever_form_was_read():
    side = shown([Document('It\'s so. "Go on!"\n\nNo.', "a")], [[("its so", 1.0), (" go on", -1.0), (" no", 0.0)]])
    assert side.texts[0].paragraphs == [[(3, "It's so. "), (-3, '"Go on!"')], [(0, "No.")]]


def test_a_long_text_leaves_room_for_the_next():
    side = shown([Document("word " * 9000, "long"), Document("Short.", "short")])
    assert [(text.name, text.cut) for text in side.texts] == [("long", True), ("short", False)]
    assert shown([Document("word " * 400, str(at)) for at in range(30)]).more == 10
