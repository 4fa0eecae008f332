import random

import pytest
from lxml import html

import samehand
from samehand import Document, InputError
from samehand.jobs import concordance as job
from samehand.report.jobs.concordance import report
from samehand.report.spreadsheet import csv_text
from samehand.text.forms import Edition, in_form
from samehand.text.normalise import normalise
from samehand.text.originals import Alignment
from samehand.text.tokens import tokenise
from tests.conftest import KNOWN, OTHER, SAME

TYPED = "“Don’t,” she said -- the ﬁrst of\r\n  THE day.\nI don't; the first of them.  Done"


def uses(pattern, text=TYPED, **options):
    found = samehand.concordance(pattern, Document(text, "q"), "Nothing here.", language="en", **options)
    return [line for line in found.lines if line.side == "questioned"]


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("don't", ["Don’t", "don't"]),
        ("DON’T", ["Don’t", "don't"]),
        ("first of the", ["ﬁrst of THE"]),
        ("said — the", ["said -- the"]),
        ("the", ["the", "THE", "the"]),
        ('the word "day"', ["day"]),
        (".", [".", "."]),
        (r"[Dd]on't", ["Don’t", "don't"]),
        (r"of [A-Z]+", ["of THE"]),
        (r"\.  \w+", [".  Done"]),
        (r"\bq*", []),
    ],
)
def test_uses_are_shown_as_they_were_typed(pattern, matches):
    assert [line.match for line in uses(pattern)] == matches


@pytest.mark.parametrize("pattern", ["day", r"\bday"])
def test_a_position_is_in_the_original(pattern):
    (line,) = uses(pattern)
    assert (line.line, line.word, line.offset) == (2, 7, TYPED.index("day"))


@pytest.mark.parametrize("form", ["written", "bare"])
def test_every_token_leads_back_to_its_original(form):
    pieces = [
        "ﬁn",
        "É",
        "e\u0301",
        "—",
        "--",
        " ",
        "\n",
        "\r\n\r\n",
        "-\n",
        "so\xadft",
        "’",
        "…",
        "\u200b",
        "Æ",
        "中",
        "x",
    ]
    edition, chance = Edition(True, {"æ": "ae"}), random.Random(0)

    def read(text):
        return text if form == "written" else edition.removed_from(in_form(text, form, "en"))

    for _ in range(200):
        text = "".join(chance.choices(pieces, k=12))
        tokens = tokenise(read(text), "en")
        alignment = Alignment(text, tokens.text, read)
        for token, start, end in zip(tokens.forms(), tokens.starts, tokens.ends, strict=True):
            written = text[slice(*alignment.written_span(start, end))]
            assert "".join(normalise(read(written)).split()) == token, text


@pytest.mark.parametrize("questioned", [SAME.read_text(), OTHER.read_text().lower()], ids=["written", "caseless"])
def test_a_listed_habit_has_the_reports_counts(questioned):
    evidence = samehand.verify(questioned, KNOWN).evidence
    assert evidence["for"]
    for habit in evidence["for"] + evidence["against"]:
        found = samehand.concordance(habit["habit"], questioned, KNOWN)
        assert (found.read_as, found.counts) == ("habit", habit["counts"])
        assert len(found.lines) == len(habit["lines"]) + habit["more_lines"]
        assert all(line in list(map(vars, found.lines)) for line in habit["lines"])


def test_lines_keep_their_place_when_a_copied_passage_is_left_out():
    copied = " ".join(min(KNOWN.iterdir()).read_text().split()[20:60])
    text = f"{copied}\n\n{SAME.read_text()}".replace("'", "’")
    result = samehand.verify(Document(text, "q"), KNOWN)
    assert "copied_passage" in [notice.code for notice in result.warnings]
    lines = [line for habit in result.evidence["for"] for line in habit["lines"] if line["side"] == "questioned"]
    assert lines
    assert all(" ".join(text[line["offset"] :].split()).startswith(line["match"]) for line in lines)


def test_counts_by_file_and_reference_writer():
    filler = "We walked to the old mill and then we came back home along the river. " * 3
    others = [Document(f"{filler}{'So it goes. ' * n}", f"{n}", name) for n, name in enumerate(["ann", "bo", "bo"])]
    known = [Document("So so.", "t.csv", line=2), Document("No.", "t.csv", line=3)]
    found = samehand.concordance("so", "Also so.", known, reference=samehand.Corpus("r", "table", documents=others))
    assert found.counts == {"questioned": 1, "known": 2, "reference": 3}
    assert [(t.name, t.count, t.words, t.texts_with) for t in found.by_writer] == [("bo", 3, 99, 2), ("ann", 0, 45, 0)]
    assert (found.by_file[1].texts, found.by_file[1].rate) == (2, pytest.approx(2000 / 3))
    assert [line.row for line in found.lines] == [None, 2, 2]


def test_lines_stop_at_the_limit_and_counts_do_not(monkeypatch):
    monkeypatch.setattr(job, "MOST_LINES_A_SIDE", 2)
    found = samehand.concordance("so", "so " * 5, "so")
    assert (found.counts["questioned"], len(found.lines), found.more_lines) == (5, 3, 3)


@pytest.mark.parametrize(
    ("pattern", "read_as", "cause"),
    [
        ("(a", "regex", "not a valid regular"),
        ("(a|aa)+$", None, "takes too long"),
        ("(a{9999}){9999}", "regex", "counted repeats"),
        ("", None, "1 to 1,000"),
        (" ", None, "no word or mark"),
        ("a", "glob", "phrase"),
        ("a", "habit", "too short"),
    ],
)
def test_bad_patterns_are_refused(monkeypatch, pattern, read_as, cause):
    monkeypatch.setattr(job, "_REGEX_SECONDS", 0.05)
    with pytest.raises(InputError, match=cause):
        uses(pattern, "a" * 60 + "!", read_as=read_as)


def test_users_text_stays_text():
    shown = report(samehand.concordance("so", Document("=1+1 <script>x</script> so \x1b[31m", "<i>.txt"), "so"))
    assert "\x1b" not in shown.text(details=True) + shown.html()
    assert not html.fromstring(shown.html()).xpath("//script | //i")
    assert "\"'=1+1 <script>" in csv_text(*shown.csv)


def test_a_text_that_a_copied_passage_cuts_in_two_counts_once():
    known = samehand.read_texts(KNOWN)
    words = SAME.read_text().split()
    questioned = " ".join([*words[:200], *known[0].text.split()[100:130], *words[200:]])
    habit = samehand.verify(questioned, known).evidence["for"][0]["habit"]
    found = samehand.concordance(habit, questioned, known, read_as="habit")
    assert "copied_passage" in {notice.code for notice in found.warnings}
    assert [tally.texts for tally in found.by_side] == [1, 3]


@pytest.mark.parametrize("pattern", ["[sic]", "A+", "^_^", "f*ck", "a|b", "5$"])
def test_a_pattern_that_people_write_is_no_regular_expression(pattern):
    found = samehand.concordance(pattern, f"So it is {pattern} and sick, as Ann says.", "It is back, and as it was.")
    assert (found.read_as, found.counts) == ("phrase", {"questioned": 1, "known": 0})
