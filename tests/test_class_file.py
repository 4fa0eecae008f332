"""A class that is kept through a term."""

import json
import shutil

import pytest

import samehand
from samehand.api.classes import StoredClass
from samehand.core.names import may_be_one_person
from samehand.jobs.screen import class_file
from samehand.web.jobs import Screen
from tests.conftest import FIXTURES, codes, refusal, run, run_json
from tests.writers import text_by

NAMES = ["Ada Lovell", "José García", "Mary Ann Smith", "Li Wei", "Tom O'Neil", "Kai Müller"]
IN_CANVAS = ["lovellada", "garcajos", "smithmaryann", "weili", "oneiltom", "mullerkai"]
OUTSIDER = 7
SAVED = FIXTURES / "class-1" / "9b.samehand-class"


def hand_in(folder, task, *, canvas=False, swapped=(), late=()):
    """One assignment's download. The texts of the ``swapped`` students are an outsider's."""
    for at, name in enumerate(NAMES):
        place = f"{IN_CANVAS[at]}_{at}12_9{at}876_essay.txt" if canvas else f"{name}_{task}{at}_assignsubmission_/a.txt"
        if name not in late:
            (path := folder / f"essay{task}" / place).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text_by(OUTSIDER if name in swapped else 100 + at, task, 45), "utf-8")
    return folder / f"essay{task}"


def keep_a_term(folder):
    """Three assignments. In the last, Ada's text is an outsider's, and Kai's is still to come."""
    path = folder / "9b.samehand-class"
    for task in (1, 2):
        samehand.screen(hand_in(folder, task), class_file=path)
    samehand.screen(hand_in(folder, 3, swapped=NAMES[:1], late=NAMES[-1:]), class_file=path)
    return path


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    return keep_a_term(tmp_path_factory.mktemp("term"))


@pytest.fixture
def path(term, tmp_path):
    return type(term)(shutil.copy(term, tmp_path))


def history(path, name):
    (student,) = (each for each in run_json("class", path)["students"] if each["name"] == name)
    return student["texts"]


def known_words(result, name):
    return next(row.known_words for row in result.texts if row.author == name)


def test_an_assignment_gets_the_result_that_the_folders_would(term):
    kept = samehand.screen(term, assignment="ESSAY3")
    plain = samehand.screen(term.parent / "essay3", known=[term.parent / "essay1", term.parent / "essay2"])
    assert [row.author for row in kept.texts if row.flagged] == ["Ada Lovell"]
    assert [row.author for row in kept.texts] == [row.author for row in plain.texts]
    assert [row.log10_lr for row in kept.texts] == pytest.approx([row.log10_lr for row in plain.texts])


def test_the_file_says_what_it_holds_is_private_and_names_no_folder(term):
    content = term.read_text()
    assert "students' names and their writing" in content[:200] and term.parent.name not in content
    assert term.stat().st_mode & 0o777 == 0o600
    assert "holds students' names and their writing" in " ".join(run("class", term).stdout.split())


def test_a_flagged_text_is_known_writing_only_once_it_is_accepted(path, tmp_path):
    assert [text["known"] for text in history(path, "Ada Lovell")] == [True, True, False]
    fourth, before = hand_in(tmp_path, 4), path.read_bytes()
    without = known_words(samehand.screen(fourth, known=path), "Ada Lovell")
    assert path.read_bytes() == before
    run("class", path, "--accept", "ada lovell")
    assert known_words(samehand.screen(fourth, known=path), "Ada Lovell") > 1.3 * without
    assert samehand.screen(path, assignment="essay3").flags == 0
    run("class", path, "--set-aside", "Ada Lovell", "--assignment", "essay3")
    assert known_words(samehand.screen(fourth, known=path), "Ada Lovell") == without


def test_a_late_hand_in_leaves_the_other_results_as_they_were(path, tmp_path):
    before = samehand.screen(path, assignment="essay3").texts
    (late := tmp_path / "late.txt").write_text(text_by(105, 3, 45))
    assert "--student" in refusal("screen", late, "--class", path)
    assert "essay1, essay2, essay3" in refusal("screen", late, "--class", path, "--student", "Kai Müller")
    own = run_json("screen", late, "--class", path, "--student", "kai müller", "--assignment", "essay3")
    assert [text["assignment"] for text in own["history"]] == ["essay1", "essay2", "essay3"]
    assert not any(name in json.dumps(own, ensure_ascii=False) for name in NAMES[:-1])
    after = samehand.screen(path, assignment="essay3").texts
    assert {(r.path, r.log10_lr, r.flagged) for r in before} < {(r.path, r.log10_lr, r.flagged) for r in after}


def test_a_download_that_is_added_again_adds_only_what_is_new(path, tmp_path):
    again = samehand.screen(hand_in(tmp_path, 3, swapped=NAMES[:1]), class_file=path)
    assert len(again.texts) == 6 and [place.split("/")[1][:3] for place in again.checked_now] == ["Kai"]
    assert "already_in_class" in codes(again)


def test_two_downloads_of_one_name_are_not_taken_for_one_assignment(path, tmp_path):
    before = path.read_bytes()
    assert "--assignment" in refusal("screen", hand_in(tmp_path, 4).rename(tmp_path / "essay2"), "--class", path)
    assert path.read_bytes() == before


def test_a_name_from_another_platform_is_offered_and_merged_only_when_asked(path, tmp_path):
    fourth = samehand.screen(hand_in(tmp_path, 4, canvas=True, swapped=["Li Wei"]), class_file=path)
    assert not fourth.texts and "names_may_match" in codes(fourth)
    assert sorted(fourth.history["offers"]) == sorted(map(list, zip(IN_CANVAS, NAMES, strict=True)))
    run("class", path, "--different", "mullerkai", "Kai Müller")
    merged = run_json("class", path, "--same-as-offered")
    assert [student["name"] for student in merged["students"]] == sorted([*NAMES, "mullerkai"], key=str.casefold)
    assert merged["offers"] == [] and history(path, "Li Wei")[-1]["waiting"]
    fifth = samehand.screen(hand_in(tmp_path, 5, canvas=True), class_file=path)
    assert {row.author for row in fifth.texts} == {*NAMES[:-1], "mullerkai"} and "names_joined" in codes(fifth)
    run("class", path, "--different", "weili", "Li Wei")
    assert (len(history(path, "Li Wei")), len(history(path, "weili"))) == (3, 2)


def test_without_a_class_file_such_names_are_pointed_out(tmp_path):
    result = samehand.screen(hand_in(tmp_path, 2, canvas=True), known=hand_in(tmp_path, 1))
    assert not result.texts and "names_may_match" in codes(result)


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Ada Lovell", "Lovell, Ada", True),
        ("Ada Lovell", "alovell", True),
        ("Ada May Lovell", "lovellada", True),
        ("Anne-Marie de Wit", "dewitannemarie", True),
        ("Ada Lovell", "Ann Lovell", False),
        ("student-12", "student-21", False),
        ("李伟", "王伟", False),
    ],
)
def test_names_that_may_be_one_person(first, second, alike):
    assert may_be_one_person(first, second) == may_be_one_person(second, first) == alike


def test_what_is_removed_leaves_no_trace(path):
    run("class", path, "--same", "Li Wei", "Wei Junior")
    run("class", path, "--remove-student", "Wei Junior", "--remove", "Ada Lovell", "--assignment", "essay3")
    content = path.read_text()
    assert "Wei" not in content and text_by(103, 1, 45) not in content and text_by(OUTSIDER, 3, 45) not in content
    assert text_by(100, 2, 45) in content


def test_a_text_that_is_moved_is_checked_as_the_other_students(path):
    assert "could be any of" in refusal("class", path, "--move", "Li Wei", "Kai Müller")
    run("class", path, "--move", "Li Wei", "Kai Müller", "--assignment", "essay3")
    assert history(path, "Kai Müller")[-1]["waiting"] and len(history(path, "Li Wei")) == 2


def test_both_holders_of_a_copied_text_wait_for_the_teacher(path, tmp_path):
    (late := tmp_path / "late.txt").write_text(text_by(103, 3, 45))
    run("screen", late, "--class", path, "--student", "Kai Müller", "--assignment", "essay3")
    assert history(path, "Kai Müller")[-1]["waiting"] and history(path, "Li Wei")[-1]["waiting"]


def test_a_flagged_text_gives_no_reasons_for_another_and_is_still_seen_as_copied(path, tmp_path):
    result = samehand.screen(path)
    known = [text.text for reasons in result.case.reasons.values() for text in reasons().known]
    assert text_by(100, 1, 45) in known and text_by(OUTSIDER, 3, 45) not in known
    fourth = hand_in(tmp_path, 4)
    next(fourth.glob("Li*/*")).write_text(text_by(OUTSIDER, 3, 45))
    (copy,) = samehand.screen(fourth, class_file=path).copies
    assert (copy.authors, copy.earlier_authors) == (["Li Wei"], ["Ada Lovell"])
    assert [copy.kind for copy in samehand.screen(path, assignment="essay3").copies] == ["same_hand_in"]


def test_of_texts_that_come_together_none_keeps_a_result_from_a_flagged_one(tmp_path):
    for task in (1, 2):
        hand_in(tmp_path / "all", task)
    (copied := next(tmp_path.glob("all/essay2/Ada*/*"))).write_text(text_by(101, 2, 45))
    result = samehand.screen(tmp_path / "all", class_file=tmp_path / "new")
    first, second = history(tmp_path / "new", "Ada Lovell")
    assert second["waiting"] and first["check"]["log10_lr"] is None and first["known"]
    assert any(copied.match(row.path) for row in result.texts)


def test_a_flag_outlives_the_texts_that_it_rested_on(path, tmp_path):
    run("class", path, *(word for text in history(path, "Ada Lovell")[:2] for word in ("--remove", text["path"])))
    assert run_json("screen", path, "--report", tmp_path / "report.html")["finding"].startswith("1 of ")
    run("class", path, "--again", "essay3")
    run("class", path, "--move", "Ada Lovell", "Ada Lovell")
    assert history(path, "Ada Lovell")[0]["waiting"]
    run("class", path, "--accept", "Ada Lovell")
    assert "leaves out 1 flagged text that you accepted" in run_json("screen", path)["finding"]


def test_a_moved_text_loses_its_old_name_and_does_not_come_back_with_a_download(path, term):
    run("class", path, "--move", "Li Wei", "Kai Müller", "--assignment", "essay3")
    assert "Wei" not in json.dumps(run_json("screen", path, "--student", "Kai Müller"))
    assert samehand.screen(term.parent / "essay3", class_file=path).checked_now == []


def test_an_old_file_that_one_student_hands_in_again_is_a_copy(path, term, tmp_path):
    shutil.rmtree(next((fourth := hand_in(tmp_path, 4)).glob("Li*")))
    shutil.copytree(old := next(term.parent.glob("essay2/Li*")), fourth / old.name)
    assert [(copy.kind, *copy.authors) for copy in samehand.screen(fourth, known=path).copies] == [
        ("own_earlier", "Li Wei")
    ]
    assert samehand.screen(term.parent / "essay2", known=path, assignment="renamed").checked_now == []


def test_two_students_of_one_name_are_never_merged_unasked(path, tmp_path):
    (namesake := hand_in(tmp_path, 4) / "Li Wei_49_assignsubmission_").mkdir()
    (namesake / "a.txt").write_text(text_by(OUTSIDER, 4, 45))
    samehand.screen(tmp_path / "essay4", class_file=path)
    offers = samehand.screen(hand_in(tmp_path, 5), class_file=path).history["offers"]
    assert len(history(path, "Li Wei")) == 3
    assert {old for new, old in offers if new == "Li Wei 53"} == {"Li Wei", "Li Wei 43", "Li Wei 49"}


def test_matching_names_keeps_the_rate_and_parting_them_keeps_earlier_results(path, tmp_path):
    samehand.screen(hand_in(tmp_path, 4, canvas=True), class_file=path, flag_rate=0.01)
    run("class", path, "--same-as-offered")
    *before, last = history(path, "Ada Lovell")
    assert last["check"]["flag_rate"] == 0.01
    assert run_json("screen", path, "--student", "lovellada")["student"] == "Ada Lovell"
    run("class", path, "--different", "lovellada", "Ada Lovell")
    assert history(path, "Ada Lovell") == before


def test_a_slip_in_a_late_students_name_is_pointed_out(path, tmp_path):
    (late := tmp_path / "late.txt").write_text(text_by(105, 3, 45))
    said = run("screen", late, "--class", path, "--student", "Kai Muler", "--assignment", "essay3").stderr
    assert "Kai Muler is new to this class" in said


def test_a_class_file_is_never_read_as_a_text(path, tmp_path):
    assert "is a class file" in refusal("verify", path, path)
    inside = shutil.copy(path, (fourth := hand_in(tmp_path, 4)) / "9b.txt")
    assert "is a class file" in samehand.read_corpus(fourth).skipped[str(inside)]
    assert samehand.screen(fourth, class_file=inside).not_checked == []


def test_the_page_does_not_remember_a_lone_folder_as_a_student(term):
    late = {"name": "late/a.txt", "text": text_by(105, 3, 45)}
    names = {"texts": {"late": "Kai Müller"}}
    answer = Screen(texts=late, class_file=term.read_text(), assignment="essay3", authors=names).run(None)
    assert answer["class"]["same"] == {} and len(answer["class"]["students"]) == len(NAMES)


def test_another_rate_needs_another_check(path):
    assert "--again" in refusal("screen", path, "--flag-rate", "0.2")
    run("class", path, "--again", "essay3", "--flag-rate", "0.2")
    assert samehand.screen(path, assignment="essay3").flag_rate == 0.2


def test_several_assignments_at_once_are_checked_against_each_other(tmp_path):
    for task in (1, 2, 3):
        hand_in(tmp_path / "all", task, swapped=NAMES[:1] * (task == 2))
    kept, plain = (samehand.screen(tmp_path / "all", class_file=path) for path in (tmp_path / "new", None))
    assert kept.history["assignments"] == ["essay1", "essay2", "essay3"]
    assert sorted(row.log10_lr for row in kept.texts) == pytest.approx(sorted(row.log10_lr for row in plain.texts))
    assert samehand.screen(tmp_path / "new").flags == plain.flags > 0


def test_a_result_is_repeated_from_the_class_file_alone(path, tmp_path):
    saved = tmp_path / "result.json"
    saved.write_text(json.dumps(run_json("screen", fourth := hand_in(tmp_path, 4), "--class", path)))
    shutil.rmtree(fourth)
    before = path.read_bytes()
    assert samehand.repeat(saved).same and path.read_bytes() == before


def test_nothing_is_lost_to_a_failure_another_run_or_a_slip(path, tmp_path, monkeypatch):
    first, second = StoredClass.open(path), StoredClass.open(path)
    first.kept.name = "first"
    first.save()
    with pytest.raises(samehand.InputError, match="another run"):
        second.save()
    monkeypatch.setattr(class_file, "MAX_FILE_BYTES", len(before := path.read_bytes()) + 100)
    assert "holds up to" in refusal("screen", hand_in(tmp_path, 4), "--class", path)
    (marks := tmp_path / "marks.csv").write_text("name,mark\n")
    assert "another document" in refusal("screen", tmp_path / "essay4", "--class", marks)
    assert path.read_bytes() == before and not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "newer samehand"),
        (lambda text: text.replace('"same": {}', '"same": {"Li Wei": "x", "x": "Li Wei"}'), "damaged"),
        (lambda text: text.replace('"sent": null', '"sent": "soon"'), "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_named(path, edit, cause):
    path.write_text(edit(path.read_text()))
    assert cause in refusal("screen", path)


def test_a_file_of_format_1_opens_whole():
    stored = StoredClass.open(SAVED)
    assert json.loads(stored.kept.content())["texts"] == json.loads(SAVED.read_text())["texts"]
    assert stored.kept.same == {"weili": "Li Wei"} and stored.kept.different == [["mullerkai", "Kai Müller"]]
    assert [text.decision for text in stored.kept.texts_of("Tom O'Neil")] == ["set aside", None, None]
    assert [row.author for row in samehand.screen(SAVED, assignment="essay3").texts if row.flagged] == ["Ada Lovell"]


def test_the_page_remembers_a_corrected_name_and_takes_no_path(term, tmp_path):
    def screen(content, task, **more):
        texts = [{"name": p.name, "text": p.read_text()} for p in hand_in(tmp_path, task, canvas=True).iterdir()]
        return Screen(texts=texts, class_file=content, assignment=f"essay{task}", **more).run(None)

    first = screen(term.read_text(), 4, authors={"texts": {"weili": "Li Wei"}})
    assert [text["author"] for text in first["texts"]] == ["Li Wei"] and first["class"]["same"] == {"weili": "Li Wei"}
    assert len(screen(first["class_file"], 5)["class"]["students"]) == 11
    with pytest.raises(samehand.InputError, match="not a samehand class file"):
        screen(str(term), 4)
