import csv
import json
import shutil
from dataclasses import replace
from datetime import date

import pytest

import samehand
from samehand.jobs.screen.classroom import Classroom
from samehand.reading.documents import Reader
from samehand.report.jobs import report_on
from samehand.web.jobs import Screen
from tests.conftest import refusal, run, run_json
from tests.writers import text_by

NAMES = ["adoe", "b_king", "cmoss", "dlee", "efox", "gray"]


def put(root, pattern, tasks=(1, 2)):
    for number, name in enumerate(NAMES, 100):
        for task in tasks:
            path = root / pattern.format(name=name, number=number, task=task, plain=name.replace("_", ""))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text_by(number, task, 40), encoding="utf-8")
    return root


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("pattern", "first"),
    [
        ("t{task}/Essay_{task}_{name}_attempt_2025-03-0{task}-10-15-00_my_essay.txt", "adoe"),
        ("t{task}/LATE_anon_{number}_9{task}{number}_essay.txt", "anon 100"),
        ("t{task}/{plain}_{number}_9{task}{number}_essay.txt", "adoe"),
        ("t{task}/{name}_{task}{number}_assignsubmission_file_/essay.txt", "adoe"),
    ],
)
def test_platforms_give_the_same_students_and_assignments(tmp_path, pattern, first, zipped):
    put(tmp_path, pattern)
    for folder in list(tmp_path.iterdir()) * zipped:
        shutil.make_archive(folder, "zip", folder)
        shutil.rmtree(folder)
    works = samehand.read_corpus(tmp_path).by_author()
    assert (len(works), min(works)) == (6, first)
    assert [[d.assignment[:2] for d in own] for own in works.values()] == [["t1", "t2"]] * 6


def test_blackboard_receipts_and_hidden_files_are_not_unchecked(tmp_path):
    put(tmp_path, "Essay {task}_{name}_attempt_2025-03-0{task}-10-15-00_essay.txt")
    (tmp_path / "Essay 1_adoe_attempt_2025-03-01-10-15-00.txt").write_text("Name: A Doe (adoe)")
    (tmp_path / ".DS_Store").write_text("x")
    group = Classroom(samehand.read_corpus(tmp_path), None, "en")
    assert (group.roll.students, group.not_checked) == (dict.fromkeys(NAMES, 2), [])
    assert {(d.assignment, d.sent.day) for d in group.current} == {("Essay 1", 1), ("Essay 2", 2)}


@pytest.mark.parametrize("pattern", ["t{task}/{name}/essay.txt", "t{task}/{plain}_essay.txt"])
def test_one_zip_an_assignment(tmp_path, pattern):
    put(tmp_path / "loose", pattern)
    for task in ("t1", "t2"):
        shutil.make_archive(tmp_path / "class" / task, "zip", tmp_path / "loose", task)
    roll = Classroom(samehand.read_corpus(tmp_path / "class"), None, "en").roll
    assert (len(roll.students), roll.assignments) == (6, {"t1": 6, "t2": 6})


def test_a_class_beside_a_stray_file_and_two_classes(tmp_path):
    put(tmp_path, "9B/{name}/essay{task}.txt")
    (tmp_path / "notes.txt").write_text("Mark these by Friday.")
    roll = Classroom(samehand.read_corpus(tmp_path), None, "en").roll
    assert (list(roll.students), roll.assignments) == (NAMES, {"essay1": 6, "essay2": 6})
    put(tmp_path, "9C/{name}/essay{task}.txt")
    assert "9B (12 texts), 9C (12 texts). Are these classes" in refusal("screen", tmp_path)


def test_a_table_gives_assignment_date_and_trust(tmp_path):
    table = tmp_path / "t.csv"
    table.write_text(
        "author,text,Assignment,Date,Trusted\na,Hi.,One,2025-03-01,Yes\nb,Ho.,,03/04/2025,\nc,Ha.,,45717,no"
    )
    found = [(d.assignment, d.sent, d.trusted) for d in samehand.read_corpus(table).documents]
    assert found == [("One", date(2025, 3, 1), True), (None, None, None), (None, date(2025, 3, 1), False)]
    table.write_text("author,text,trusted\na,Hi.,perhaps")
    assert "line 2" in refusal("screen", table)


@pytest.fixture
def terms(tmp_path):
    put(tmp_path, "term{task}/{name}/essay.txt", (1, 2, 3))
    return [tmp_path / "term3", "--known", tmp_path / "term1", "--known", tmp_path / "term2"]


def test_copies_and_unmatched_names(terms):
    now, first, second = terms[::2]
    for name in ("cmoss", "dlee"):
        shutil.copy(now / "adoe/essay.txt", now / name)
    shutil.copy(first / "efox/essay.txt", now / "efox")
    shutil.copy(second / "adoe/essay.txt", now / "gray")
    (now / "b_king").rename(now / "bea")
    found = run_json("screen", *terms)
    assert [(copy["kind"], copy["authors"], copy["earlier_authors"]) for copy in found["copies"]] == [
        ("same_hand_in", ["adoe", "cmoss", "dlee"], []),
        ("classmates_earlier", ["gray"], ["adoe"]),
        ("own_earlier", ["efox"], ["efox"]),
    ]
    assert found["finding"].startswith("adoe, cmoss and dlee handed in")
    assert found["finding"].endswith("4 texts could not be checked.")
    assert (found["roll"]["unmatched"], found["roll"]["left_over"]) == (["bea"], ["b_king"])


def test_a_student_sees_no_classmate(terms, tmp_path):
    (terms[0] / "gray/essay.txt").write_text(text_by(100, 9, 40), encoding="utf-8")
    options = ["--name-matches", "--student", "Gray", "--report", tmp_path / "r.html", "--csv", tmp_path / "r.csv"]
    shown = [run("screen", *terms, *options, "--details").stdout, json.dumps(run_json("screen", *terms, *options))]
    for view in [*shown, *((tmp_path / name).read_text("utf-8") for name in ("r.html", "r.csv"))]:
        assert [name for name in NAMES if name in view] == ["gray"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--student", ""], "--student is empty"),
        (["--open", " "], "--open is empty"),
        (["--student", "gray", "--open", 1], "Leave out --open"),
        (["--student", "gray", "--flag-rate", 2], "--flag-rate must"),
        (["--open", 1, "--kind", "nonesuch"], "nonesuch"),
    ],
)
def test_bad_usage_is_refused_before_any_text_is_read(terms, monkeypatch, options, cause):
    monkeypatch.setattr(Reader, "content", lambda *_: pytest.fail("A text was read."))
    assert cause in refusal("screen", *terms, *options)


def test_an_unknown_student_is_refused_before_earlier_work_is_read(terms, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    assert "not in this class" in refusal("screen", terms[0], "--known", empty, "--student", "nobody")


def test_rows_open_and_no_flag_possible_is_no_all_clear(terms):
    result = samehand.screen(terms[0], terms[2::2], flag_rate=0.2)
    found = run_json("screen", *terms, "--flag-rate", 0.2, "--open", 6)
    assert (found["flag_rate"], found["opened"][0]["row"]) == (0.2, 6)
    assert found["opened"][0]["title"].endswith(result.texts[5].path)
    assert "from 1 to 6" in refusal("screen", *terms, "--open", 7)
    unable = report_on(replace(result, can_flag=False, texts=[replace(t, flagged=False) for t in result.texts]))
    assert "clears nobody" in unable.json["finding"]
    assert "worth a look" not in unable.text()


def test_the_route_takes_terms_a_rate_and_a_row(terms):
    now, *before = (
        [{"name": f"{path.parent.name}/{path.name}", "text": path.read_text("utf-8")} for path in term.glob("*/*")]
        for term in terms[::2]
    )
    found = Screen(texts=now, terms=before, flag_rate=0.1, open=[6], report=True).run(None)
    assert found["flag_rate"] == 0.1
    assert all(text["known_words"] > 1.5 * text["words"] for text in found["texts"])
    assert "<details open><summary>Reasons for row 6" in found["report"]
    assert list(csv.DictReader(found["csv"].splitlines()))[-1]["result"] == "not flagged"
