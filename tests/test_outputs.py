"""An output replaces only one of samehand's own, and never mixes with another run's."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import samehand
from samehand.core.output import sole_writer, write_files
from tests import writers
from tests.conftest import KNOWN, OTHER, SAME, refusal, run, run_json


@pytest.fixture
def case(tmp_path, monkeypatch, model_file):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(KNOWN, "authors/ann")
    Path("authors/bob").mkdir()
    shutil.copy(OTHER, "authors/bob/one.txt")
    shutil.copy(model_file, "model.csv")
    for page in ("essay.html", "authors/ann/page.html"):
        Path(page).write_text(f"<p>{SAME.read_text(encoding='utf-8')}</p>", encoding="utf-8")
    os.link("essay.html", "link.html")
    Path("authors/ann/unread.pages").write_text("Not read, but somebody's work.")
    Path("list.csv").write_text("author,path\nann,essay.html\nbob,authors/bob/one.txt\n")
    return tmp_path


@pytest.mark.parametrize(
    "line",
    [
        "verify essay.html authors/bob --report essay.html",
        "verify essay.html authors/bob --report new/../essay.html",
        "verify link.html authors/bob --report essay.html",
        "verify authors/bob authors/ann --report authors/ann/page.html",
        "scan essay.html authors/bob -m model.csv --csv model.csv",
        "corpus list.csv --write list.csv",
        "corpus list.csv --write essay.html",
        "corpus authors --write authors/ann/unread.pages",
        "train list.csv -o list.csv",
    ],
)
def test_no_command_replaces_an_input(case, line):
    before = {path: path.read_bytes() for path in case.rglob("*") if path.is_file()}
    assert "overwrit" in refusal(*line.split())
    assert {path: path.read_bytes() for path in case.rglob("*") if path.is_file()} == before


def test_a_model_is_not_saved_over_a_corpus_read_earlier(case):
    model = samehand.load("model.csv")
    samehand.read_corpus("list.csv")
    with pytest.raises(samehand.InputError, match="would overwrite"):
        model.save("list.csv")
    model.save("model.csv")


def test_a_report_in_an_input_folder_is_written_again(case):
    for prior in ("0.5", "0.1"):
        earlier = [path.read_bytes() for path in case.glob("authors/bob/r.html")]
        assert run("verify", SAME, "authors/bob", "--prior", prior, "--report", "authors/bob/r.html").exit_code == 0
    assert earlier[0] != Path("authors/bob/r.html").read_bytes()


@pytest.mark.parametrize(
    "line",
    [
        "scan essay.html authors/bob",
        "attribute essay.html authors",
        "screen authors",
        "contrast authors/ann authors/bob",
        "explore authors --export authors/bob/tables",
    ],
)
def test_results_among_texts_are_not_writing(case, line):
    before = run_json("text", "authors/bob")["texts"]
    for _ in range(2):
        assert run(*line.split(), "--csv", "authors/bob/r.csv").exit_code == 0
    assert run_json("text", "authors/bob")["texts"] == before


@pytest.mark.parametrize(
    ("name", "content"),
    [("distances.csv", '"","a"\n"a",0\n'), ("map.svg", "<svg></svg>"), ("consensus.nwk", "(a note, of mine)")],
)
def test_an_export_spares_other_files_of_its_names(case, name, content):
    Path("authors", name).write_text(content)
    assert "overwrit" in refusal("explore", "authors", "--export", "authors")
    assert Path("authors", name).read_text() == content


def test_results_that_a_spreadsheet_saved_again_are_no_corpus(case):
    Path("r.csv").write_text("author;path;log10_lr\nann;essay.html;1,2\n")
    assert "results" in refusal("corpus", "r.csv")


def test_answers_replace_scored_answers_but_not_a_corpus(tmp_path, pan, model_file, unseen):
    for _ in range(2):
        path = samehand.predict(pan, tmp_path, model=model_file, jobs=1).path
        samehand.score(path, pan)
    pairs = (writers.write_pairs(tmp_path, unseen[:3]) / "pairs.jsonl").rename(tmp_path / "answers.jsonl")
    assert "would overwrite" in refusal("predict", pairs, "-m", model_file, "-o", tmp_path)


def test_a_second_run_into_a_folder_is_refused(tmp_path, pan, model_file):
    arguments = ("predict", pan, "-m", model_file, "-o", tmp_path, "--jobs", "1")
    with sole_writer(tmp_path):
        assert "another run" in refusal(*arguments)
        assert "another run" in refusal(*arguments, "--resume")
    assert run(*arguments).exit_code == 0
    assert [path.name for path in tmp_path.iterdir()] == ["answers.txt"]


def complaint(stdout):
    command = [sys.executable, "-c", "from samehand.cli import main; main()", "text", SAME]
    done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    return done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gives_a_message():
    with Path("/dev/full").open("w") as full:
        assert complaint(full).splitlines()[-1].startswith("Error: the output cannot be written")


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        assert "Error" not in complaint(pipe)


@pytest.mark.parametrize(
    "line", ["screen authors --csv grades.csv", "corpus authors --write grades.csv", "train authors -o grades.csv"]
)
def test_a_users_own_table_is_kept(case, line):
    Path("grades.csv").write_text(grades := "student,grade\nann,7\n")
    assert "grades.csv" in refusal(*line.split())
    assert Path("grades.csv").read_text() == grades


def test_a_list_of_authors_gives_way_until_it_is_corrected(case):
    for corpus in ("list.csv", "authors"):
        assert run("corpus", corpus, "--write", "names.csv").exit_code == 0
    Path("names.csv").write_bytes(Path("names.csv").read_bytes().replace(b'"bob"', b'"Robert"'))
    assert "edited" in refusal("corpus", "authors", "--write", "names.csv")


def test_two_outputs_with_one_path_are_refused_before_any_text_is_read(case):
    Path("empty.txt").touch()
    assert "two outputs" in refusal("verify", "empty.txt", KNOWN, "--csv", "o.csv", "--trials", "new/../o.csv")
    assert not Path("new").exists()


def test_a_report_stays_private_and_behind_its_link(case):
    Path("private.html").touch(0o600)
    Path("r.html").symlink_to("private.html")
    for _ in range(2):
        assert run("verify", SAME, KNOWN, "--report", "r.html").exit_code == 0
    assert Path("r.html").is_symlink() and Path("private.html").stat().st_size
    assert Path("private.html").stat().st_mode & 0o777 == 0o600


def test_a_failed_export_changes_nothing(case):
    assert run("explore", "authors", "--export", "out").exit_code == 0
    Path("out/map.svg").write_text("<svg>mine</svg>")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    assert "map.svg" in refusal("explore", "authors", "--export", "out", "--measure", "delta")
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before


def test_files_are_written_all_or_none(tmp_path):
    def failing():
        yield "half"
        raise OSError(28, "No space left on device")

    with pytest.raises(samehand.InputError, match="No space"):
        write_files({tmp_path / "a": "whole", tmp_path / "b": failing()})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("line", ["verify essay.html authors/ann", "screen authors"])
def test_a_result_repeats_beside_files_that_came_later(case, line):
    Path("result.json").write_text(json.dumps(run_json(*line.split(), "--report", "authors/ann/r.html")))
    shutil.copy("result.json", "authors/ann")
    Path("authors/ann/.DS_Store").write_bytes(b"\0")
    assert run("repeat", "result.json").exit_code == 0
    shutil.copy(OTHER, "authors/ann/new.txt")
    assert run("repeat", "result.json").exit_code == 1
