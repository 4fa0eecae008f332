"""Attribution among many writers, and prepared corpora."""

import json
import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

import samehand
from samehand.jobs.attribute import index, odds, prepared, search
from samehand.reading import documents
from samehand.report.jobs import report_on
from tests.conftest import FIXTURES, codes, refusal, run, run_json
from tests.test_formats import GREEK
from tests.writers import text_by, write_authors

WRITERS = 110
SAVED = FIXTURES / "corpus-1" / "three.samehand-corpus"
SOUGHT = text_by(5, 9, 45)


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    place = tmp_path_factory.mktemp("search")
    run(
        "prepare",
        write_authors(place / "many", range(WRITERS), works=2),
        "-o",
        place / "many.samehand-corpus",
        "--jobs",
        1,
    )
    (place / "sought.txt").write_text(SOUGHT)
    return place


@pytest.fixture(scope="module")
def saved(place):
    return place / "many.samehand-corpus"


@pytest.fixture(scope="module")
def found(saved):
    return samehand.attribute(SOUGHT, saved)


def test_the_author_is_found_and_everyone_is_ranked(found):
    assert (found.best, found.search.writers, found.search.shortlisted) == ("writer5", WRITERS, search.SHORTLIST)
    chances = [candidate.probability for candidate in found.candidates]
    assert chances == sorted(chances, reverse=True) and sum(chances) + found.probability_none == pytest.approx(1)
    assert len(report_on(found).text().splitlines()) <= 30 and "writer5" in report_on(found).html()


def test_the_files_give_what_the_prepared_corpus_does_for_any_jobs(place, found, monkeypatch):
    monkeypatch.setattr(documents, "_WORTH_WORKERS", 0)
    monkeypatch.setattr(index, "_WORTH_WORKERS", 0)
    direct = samehand.attribute(SOUGHT, place / "many", jobs=2)
    assert [each.author for each in direct.candidates] == [each.author for each in found.candidates]
    assert [each.score for each in direct.candidates] == pytest.approx([each.score for each in found.candidates])


def test_an_absent_writer_is_seldom_named(saved):
    assert sum(bool(samehand.attribute(text_by(500 + at, 0, 45), saved).best) for at in range(8)) <= 1


def test_the_same_score_counts_for_less_in_a_larger_search():
    def chances(writers, separation=2.5):
        scores = np.append(np.random.default_rng(0).standard_normal(writers), 5.5)
        return odds.from_ratios(search.rule().ratios(scores, separation)[None], odds.PRIOR_NONE, np.inf)[0, -2:]

    own, none = np.transpose([chances(writers) for writers in (150, 1500, 15_000)])
    assert (np.diff(own) < 0).all() and (np.diff(none) > 0).all()
    assert chances(1500, separation=1)[0] < chances(1500, separation=3.5)[0]


def test_a_corpus_knows_how_well_its_writers_can_be_told_apart(saved):
    alike = {f"writer{at}": [text_by(1, 2 * at + work, 20) for work in range(2)] for at in range(40)}
    assert (
        samehand.prepare(alike, jobs=1).index.separation < 1 < 3 < prepared.PreparedCorpus.load(saved).index.separation
    )


def test_a_text_that_is_in_the_corpus_is_no_evidence_for_its_stated_author(tmp_path):
    works = {f"writer{at}": [text_by(at, 0, 45)] for at in range(WRITERS)}
    works["writer1"].append(SOUGHT)
    works |= {"brief": ["Too short."], "greek": [GREEK * 20]}
    result = samehand.attribute(SOUGHT, works, jobs=1)
    assert result.candidates[0].author == "writer5" and {"duplicate", "candidate_left_out"} <= codes(result)
    assert len(result.candidates) == WRITERS


def test_a_text_in_capitals_or_another_language(saved):
    result = samehand.attribute(SOUGHT.upper(), saved, jobs=1)
    assert result.candidates[0].author == "writer5" and "prepared_otherwise" in codes(result)
    with pytest.raises(samehand.InputError, match=r"prepared in English.*Greek"):
        samehand.attribute(GREEK * 20, saved)


def test_another_model_is_noticed(saved, found):
    kept = prepared.PreparedCorpus.load(saved)
    kept.index = replace(kept.index, stage="of another model", vectors=-kept.index.vectors)
    result = samehand.attribute(SOUGHT, kept, jobs=1)
    assert "prepared_otherwise" in codes(result) and result.candidates[0] == found.candidates[0]


def test_a_result_is_repeated(place, saved):
    (result := place / "result.json").write_text(json.dumps(run_json("attribute", place / "sought.txt", saved)))
    assert samehand.repeat(result).same


@pytest.fixture
def small(tmp_path):
    folder = write_authors(tmp_path / "case" / "few", range(4, 7), works=2)
    (folder.parent / "sought.txt").write_text(SOUGHT)
    samehand.prepare(folder).save(folder.parent / "few.samehand-corpus")
    return folder.parent


def ask(place):
    return "attribute", place / "sought.txt", place / "few.samehand-corpus"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda path: path.write_text(path.read_text().swapcase()), "work0.txt is changed"),
        (lambda path: path.unlink(), "work0.txt is missing"),
        (lambda path: path.with_name("late.txt").write_text("More."), "late.txt is new"),
    ],
)
def test_changed_files_are_noticed_also_after_a_move(small, edit, cause):
    moved = small.rename(small.with_name("moved"))
    edit(moved / "few" / "writer4" / "work0.txt")
    assert cause in refusal(*ask(moved))


def test_what_changes_no_text_is_no_change(small):
    os.utime(small / "few" / "writer4" / "work0.txt", (0, 0))
    (small / "few" / ".DS_Store").write_text("x")
    plain = run_json("attribute", small / "sought.txt", small / "few", "--report", small / "few" / "report.html")
    assert run_json(*ask(small))["candidates"] == plain["candidates"]
    shutil.rmtree(small / "few")
    assert "prepared_files_gone" in [warning["code"] for warning in run_json(*ask(small))["warnings"]]


def test_a_file_that_a_table_lists_is_watched(small):
    rows = [f"{path.parent.name},{path.relative_to(small)}" for path in small.glob("few/*/*")]
    (table := small / "list.csv").write_text("\n".join(["author,path", *rows]))
    samehand.prepare(table).save(small / "few.samehand-corpus")
    assert run_json(*ask(small))["best"] == "writer5"
    (small / "few" / "writer4" / "work0.txt").write_text("Gone.")
    assert "work0.txt is changed" in refusal(*ask(small))


def test_a_damaged_or_newer_file_is_named(small, monkeypatch):
    path = small / "few.samehand-corpus"
    monkeypatch.setattr(prepared, "FORMAT_VERSION", 0)
    assert "newer samehand" in refusal(*ask(small))
    for content in (path.read_bytes()[:5000], b"text"):
        path.write_bytes(content)
        assert "is damaged" in refusal(*ask(small))


def test_a_file_of_format_1_opens_whole():
    works = {f"writer{at}": [text_by(at, work, 45) for work in range(2)] for at in range(4, 7)}
    assert {name: [d.text for d in own] for name, own in samehand.read_corpus(SAVED).by_author().items()} == works
    assert samehand.attribute(SOUGHT, SAVED).best == "writer5"
