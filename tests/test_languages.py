"""Jobs across languages: close relatives, scripts without spaces, no model, and right-to-left text."""

from dataclasses import replace

import pytest

import samehand
from samehand import Corpus, Document, InputError
from samehand.evaluation.labelled import choose_language
from samehand.jobs.shared.case import build_case, require_words
from samehand.models import builtin
from samehand.report import plain
from samehand.report.jobs import report_on
from tests.conftest import KNOWN, SAME, codes
from tests.test_evidence import DUTCH, HANZI
from tests.writers import text_by


def test_relatives_are_asked_about_only_if_all_the_texts_leave_it_open(monkeypatch):
    monkeypatch.setattr(builtin, "is_ordinary_danish", lambda texts: False)
    monkeypatch.setattr(builtin, "builtin_languages", lambda: ["da", "no"])
    monkeypatch.setattr(builtin, "plausible_languages", lambda texts: ["no"] if "clear" in texts else ["da", "no"])
    assert builtin.settle_language(["short"]) == "da"
    assert builtin.settle_language(["long " * 300], ["clear"]) == "no"
    with pytest.raises(InputError, match="--language da or --language no"):
        builtin.settle_language(["long " * 300])


def test_overlapping_languages_are_no_mismatch(monkeypatch):
    monkeypatch.setattr(
        "samehand.jobs.shared.case.languages_if_not", lambda _, t: ["hr", "sr"] if DUTCH in t else ["sr"]
    )
    assert build_case([Document(DUTCH, "a")], [Document(SAME.read_text(), "b")], "sr").notices == []
    assert choose_language([["da"]] * 3 + [["no", "da"]] * 2, None, []) == ("da", [0, 1, 2, 3, 4])


def test_a_mismatch_names_the_files_and_claims_nothing():
    report = report_on(samehand.verify([Document(DUTCH, "markt.txt")], KNOWN))
    for shown in (report.text(details=True), report.html()):
        assert all(part in shown for part in ("Nothing was compared", "markt.txt", "walking.txt"))
        assert "as likely from" not in shown


def test_characters_have_their_own_least_length():
    require_words([Document(HANZI[:100], "a")], "known", "zh")
    with pytest.raises(InputError, match=r"99 characters in all\. At least 100 characters"):
        require_words([Document(HANZI[:99], "a")], "known", "zh")


def test_old_prose_is_said_and_limits_nothing():
    english = samehand.builtin("en").trained
    result = samehand.Model(replace(english, card=replace(english.card, only_old_prose=True))).verify(SAME, KNOWN)
    assert (codes(result), result.log10_lr) == ({"only_old_prose"}, samehand.verify(SAME, KNOWN).log10_lr)


def test_jobs_with_enough_text_need_no_model(monkeypatch):
    monkeypatch.setattr("samehand.jobs.shared.references.other_language", lambda *_: None)
    monkeypatch.setattr("samehand.jobs.shared.candidates.other_language", lambda *_: None)
    works = [Document(text_by(author, 0, 250), str(author), f"writer{author}") for author in range(4)]
    result = samehand.attribute(text_by(2, 1, 80), Corpus("four", "list", documents=works), language="tr", jobs=1)
    assert result.candidates[0].author == "writer2"
    assert {candidate.supports for candidate in result.candidates} == {"neither"}
    monkeypatch.setattr("samehand.jobs.screen.classroom.other_language", lambda *_: None)
    pairs = [*works, Document(text_by(0, 1, 100), "second", "writer0")]
    screened = samehand.screen(Corpus("class", "list", documents=pairs), language="tr", jobs=1)
    assert [text.supports for text in screened.texts] == ["neither", "neither"]
    scanned = samehand.scan(f"{works[0].text}\n\n{works[1].text}\n\n{works[2].text}", language="tr", jobs=1)
    assert "own_cohort" in codes(scanned)
    assert scanned.changes
    with pytest.raises(InputError, match="5,000 words"):
        samehand.scan(text_by(0, 0, 200), language="tr", jobs=1)


def test_right_to_left_text_is_fenced_off_from_figures():
    assert plain.paragraph("“في البيت،”: 12") == "“\u2067في البيت،\u2069”: 12"
    assert plain.table(["name", "n"], [["علي", 3], ["红楼", 4]]).splitlines()[2:] == ["\u2067علي\u2069   3", "红楼  4"]
