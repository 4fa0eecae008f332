"""A saved result records its options and files, and can be run again."""

import json
import shutil
from datetime import date

import pytest

import samehand
from samehand.api.options import OFFERS
from tests import writers
from tests.conftest import KNOWN, OTHER, SAME, refusal, run, run_json


@pytest.fixture
def case(tmp_path, monkeypatch):
    folder = tmp_path / "case"
    shutil.copytree(KNOWN, folder / "known")
    shutil.copy(SAME, folder / "letter.txt")
    monkeypatch.chdir(folder)
    return folder


def saved(path, *arguments, encoding="utf-8"):
    path.write_text(json.dumps(run_json(*arguments, "--jobs", 1)), encoding)
    return path


def edited(path, change):
    result = json.loads(path.read_text())
    change(result)
    path.write_text(json.dumps(result))
    return path


def test_every_option_but_the_number_of_processes_is_recorded(case):
    given = ("--exclude-author", "dickens", "--prior", 0.2, "--kind", "news", "--keep-all", "-m", "en")
    options = run_json("verify", "letter.txt", "known", *given)["options"]
    assert options.keys() == {"prior", *OFFERS} - {"jobs", "code"}
    expected = {"exclude_authors": ["dickens"], "prior": 0.2, "kind": "news", "keep_all": True, "model": "en"}
    assert {name: value for name, value in options.items() if value} == expected


def test_a_prior_is_recorded_only_when_it_is_given(case):
    assert run_json("verify", "letter.txt", "known")["options"]["prior"] is None
    assert run_json("verify", "letter.txt", "known", "--prior", 0.5)["options"]["prior"] == 0.5
    assert [samehand.verify(SAME, KNOWN, **given).options["prior"] for given in ({}, {"prior": 0.5})] == [None, 0.5]


def test_a_day_is_recorded_as_it_is_typed(tmp_path):
    rows = [json.dumps({"text": path.read_text(), "date": "2024-05-01"}) for path in sorted(KNOWN.iterdir())]
    (table := tmp_path / "letters.jsonl").write_text("\n".join(rows))
    assert samehand.verify(SAME, table, since=date(2024, 3, 31)).options["since"] == "2024-03-31"


@pytest.mark.parametrize(
    "command",
    [
        ("verify", "letter.txt", "known", "--kind", "news", "--prior", 0.1, "-m", "en"),
        ("concordance", "the", "letter.txt", "known"),
        ("contrast", "known", "letter.txt"),
        ("attribute", "class/writer100/work0.txt", "class", "--prior-none", 0),
        ("screen", "class", "--flag-rate", 0.2, "--open", 1),
        ("explore", "class", "--measure", "delta", "--words", 40),
        ("scan", "letter.txt", "known"),
    ],
    ids=lambda command: command[0],
)
def test_each_job_repeats(case, command):
    writers.write_authors(case / "class", range(100, 104), works=2)
    if command[0] == "scan":
        (case / "letter.txt").write_text(writers.text_by(3, 0, 200))
    again = run("repeat", saved(case / "result.json", *command), "--jobs", 1)
    assert (again.exit_code, again.stdout[:22]) == (0, "The result is the same"), again.output


def test_it_repeats_from_elsewhere_after_a_move_and_as_powershell_saves_it(case, tmp_path, monkeypatch):
    outside = saved(tmp_path / "result.json", "verify", "letter.txt", "known", encoding="utf-16")
    shutil.copy(outside, case)
    monkeypatch.chdir(tmp_path)
    assert samehand.repeat(outside).same
    moved = case.rename(tmp_path / "archive")
    assert samehand.repeat(moved / "result.json").same
    assert samehand.repeat(outside).changed_files == {"letter.txt": "missing", "known": "missing"}
    assert samehand.repeat(outside, folder=moved).same


def test_changed_added_and_removed_files_are_named_with_what_moved(case):
    result = saved(case / "result.json", "verify", "letter.txt", "known")
    first = min((case / "known").iterdir())
    first.rename(case / "known" / "renamed.txt")
    shutil.copy(OTHER, "letter.txt")
    again = run("repeat", result, "--json")
    found = json.loads(again.stdout)
    assert (again.exit_code, found["same"]) == (1, False)
    states = {name.replace("\\", "/"): state for name, state in found["changed_files"].items()}
    assert states == {"letter.txt": "changed", f"known/{first.name}": "missing", "known/renamed.txt": "new"}
    moved = {each["key"]: each for each in found["differences"]}
    assert moved["log10_lr"]["now"] == samehand.verify(OTHER, KNOWN).log10_lr != moved["log10_lr"]["saved"]


def test_a_changed_reference_label_is_found(case):
    writers.write_authors(case / "others", range(300, 303), works=2, sentences=10)
    result = saved(case / "result.json", "verify", "letter.txt", "known", "--reference", "others")
    (case / "others" / "writer300").rename(case / "others" / "writer900")
    assert samehand.repeat(result).changed_files["others"] == "changed"


def test_an_edited_figure_is_found_and_another_version_is_only_noted(case):
    result = saved(case / "result.json", "verify", "letter.txt", "known")
    again = samehand.repeat(edited(result, lambda found: found["model"].update(samehand_version="0.0")))
    assert (again.same, "was 0.0" in again.notes[0]) == (True, True)
    again = run("repeat", edited(result, lambda found: found.update(log10_lr=3.0, finding="\x1b[2J")))
    assert again.exit_code == 1
    assert "log10_lr: was 3.000" in again.stdout
    assert "\x1b" not in again.stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda found: found.pop("inputs"), "is not a result that records its inputs"),
        (lambda found: found["inputs"].update(command="train"), "is not a result that records its inputs"),
        (lambda found: found["inputs"]["paths"].update(questioned=None), "questioned was not given as a file"),
        (lambda found: found["inputs"]["paths"].pop("known"), "is incomplete"),
        (lambda found: found["inputs"]["paths"].update(other=["known"]), "an input 'other'"),
        (lambda found: found["options"].update(prior="high"), "an option 'prior'"),
        (lambda found: found["options"].update(colour=True), "an option 'colour'"),
    ],
)
def test_what_cannot_be_repeated_is_refused_with_its_cause(case, change, cause):
    assert cause in refusal("repeat", edited(saved(case / "result.json", "verify", "letter.txt", "known"), change))


def test_a_code_names_a_built_in_model_wherever_a_model_is_taken(pan, tmp_path):
    assert run_json("verify", SAME, KNOWN, "-m", "EN")["log10_lr"] == run_json("verify", SAME, KNOWN)["log10_lr"]
    assert run_json("predict", pan, "-o", tmp_path, "-m", "en", "--jobs", 1)["n"] == 30
    assert run_json("validate", pan, "-m", "en", "--jobs", 1)["n"] == 30
    assert samehand.load("nl").language == "nl"
    assert "neither a model file nor one of: ar," in refusal("verify", SAME, KNOWN, "-m", "xx")


def test_a_file_comes_before_the_code_that_it_is_named_like(case, model_file):
    shutil.copy(model_file, "en")
    assert not run_json("verify", "letter.txt", "known", "-m", "en")["model"]["built_in"]
