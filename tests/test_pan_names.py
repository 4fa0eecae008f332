"""PAN 2020's and 2021's files, under the names that they are published with."""

import json
import shutil

import pytest

import samehand
from tests import writers
from tests.conftest import refusal, run_json

SMALL, LARGE = (f"pan20-authorship-verification-training-{size}" for size in ("small", "large"))
NAMES = [SMALL, LARGE, "pan20-authorship-verification-test", "pan21-authorship-verification-test"]


def publish(folder, name, cases):
    writers.write_pairs(folder, cases)
    (folder / "truth.jsonl").rename(folder / f"{name}-truth.jsonl")
    return (folder / "pairs.jsonl").rename(folder / f"{name}.jsonl")


def truth_read(path):
    return {problem.id: problem.same for problem in samehand.read_corpus(path).problems}


@pytest.mark.parametrize("name", NAMES)
def test_the_file_its_folder_its_zip_and_where_that_was_unpacked_are_one_corpus(tmp_path, name, unseen):
    file = publish(tmp_path / "downloads" / name, name, unseen)
    zipped = shutil.make_archive(tmp_path / name, "zip", tmp_path / "downloads")
    (answers := tmp_path / "answers.jsonl").write_text(
        "\n".join(json.dumps({"id": p.id, "value": float(p.same)}) for p in unseen)
    )
    for path in (file, file.parent, file.parent.parent, zipped):
        assert truth_read(path) == {p.id: p.same for p in unseen}
    for path in (file, file.parent, file.parent.parent, file.with_name(f"{name}-truth.jsonl")):
        assert samehand.score(answers, path).measures.auc == 1
    file.unlink()
    assert samehand.score(answers, file.parent).measures.auc == 1


def test_every_command_gives_what_it_gives_for_a_pairs_jsonl(tmp_path, training):
    def results(corpus, out):
        run_json("train", corpus, "-o", out / "model", "--method", "similarity", "--jobs", "1")
        run_json("predict", corpus, "-m", out / "model", "-o", out, "--jobs", "1")
        validated = run_json("validate", corpus, "--method", "similarity", "--folds", "2", "--jobs", "1")
        scored = run_json("score", out, corpus)
        assert run_json("corpus", corpus)["form"] == "PAN pairs"
        return (out / "answers.jsonl").read_text(), scored["n"], scored["auc"], validated["n"], validated["cllr"]

    file, plain = publish(tmp_path / "published", SMALL, training), writers.write_pairs(tmp_path / "plain", training)
    first, *others = (results(path, tmp_path / str(at)) for at, path in enumerate([plain, file, file.parent]))
    assert others == [first, first]


@pytest.mark.parametrize("in_own_folders", [False, True])
def test_a_folder_with_two_sets_names_the_choice_and_each_file_has_its_own_truth(tmp_path, unseen, in_own_folders):
    sets = {SMALL: unseen[:4], LARGE: unseen[4:]}
    for name, cases in sets.items():
        publish(tmp_path / (name * in_own_folders), name, cases)
    (answers := tmp_path / "answers.txt").write_text("a 0.5")
    for command in (["corpus"], ["validate"], ["score", answers], ["predict", "-o", tmp_path / "out"]):
        message = refusal(*command, tmp_path)
        assert f"{SMALL}.jsonl" in message
        assert f"{LARGE}.jsonl" in message
    for name, cases in sets.items():
        assert truth_read(tmp_path / (name * in_own_folders) / f"{name}.jsonl") == {p.id: p.same for p in cases}


def test_one_half_of_a_set_asks_for_the_other(tmp_path, unseen):
    file = publish(tmp_path, SMALL, unseen)
    publish(tmp_path, LARGE, unseen)
    truth = file.with_name(f"{SMALL}-truth.jsonl")
    assert "holds only the answers" in refusal("validate", truth)
    truth.unlink()
    (answers := tmp_path / "answers.txt").write_text("a 0.5")
    assert truth.name in refusal("score", answers, file)
    assert "-truth.jsonl" in refusal("validate", file)
