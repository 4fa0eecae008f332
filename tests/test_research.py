import json

import numpy as np
import pytest

import samehand
from examples.word_length import WordLength
from tests.conftest import ROOT, refusal, run, run_json


def test_the_example_conforms(training, unseen):
    samehand.check_method(WordLength(), training, unseen)


def test_the_check_catches_a_method_that_looks_at_its_batch(training, unseen):
    class Centred(WordLength):
        def decision_function(self, problems):
            return (scores := super().decision_function(problems)) - scores.mean()

    with pytest.raises(AssertionError, match="batch"):
        samehand.check_method(Centred(), training, unseen)


def test_a_method_never_sees_the_truth_of_what_it_scores(training):
    class Cheat(WordLength):
        def decision_function(self, problems):
            return np.array([float(bool(problem.same or problem.id)) for problem in problems])

    assert samehand.validate(training, Cheat(), jobs=1).measures.auc == 0.5


def test_a_class_from_the_current_folder(pan, training, monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT / "examples")
    method = ["--method", "word_length:WordLength"]
    expected = samehand.validate(training, WordLength(longest=5)).measures.auc
    assert run_json("validate", pan, *method, "--set", "longest=5")["auc"] == expected
    assert "longest" in refusal("validate", pan, *method, "--set", "shortest=5")
    run_json("train", pan, *method, "--set", "longest=5", "-o", tmp_path / "m")
    assert "word_length:WordLength with longest=5" in run("info", tmp_path / "m").stdout
    assert "cannot be loaded" in refusal("validate", pan, "--method", "word_length:Missing")


def test_an_export_can_be_scored_and_read_back(pan, training, tmp_path):
    found = run_json("validate", pan, "--method", "similarity", "--export", tmp_path)
    assert run_json("score", tmp_path / "answers.jsonl", tmp_path)["final"] == found["final"]
    assert {(p.texts, p.same) for p in samehand.read_corpus(tmp_path).problems} == {(p.texts, p.same) for p in training}
    folds = list(map(json.loads, (tmp_path / "folds.jsonl").read_text().splitlines()))
    assert sorted(id for fold in folds for id in fold["test"]) == [problem.id for problem in training]
    assert "overwrite" in refusal("validate", tmp_path, "--export", tmp_path)


def test_paired_differences(tmp_path):
    (tmp_path / "truth.txt").write_text("".join(f"p{n} {'YN'[n % 2]}\n" for n in range(100)))
    for name, wrong in (("first", 30), ("twin", 30), ("better", 10)):
        (tmp_path / name).write_text("".join(f"p{n} {int((n % 2 == 0) != (n < wrong))}\n" for n in range(100)))
    files = [tmp_path / name for name in ("first", "twin", "better", "truth.txt")]
    twin, better = (gap for gap in run_json("score", *files)["differences"] if gap["measure"] == "c_at_1")
    assert (twin["low"], twin["high"]) == (0, 0)
    # Twenty of a hundred problems differ, so the standard error is sqrt(0.2 * 0.8 / 100) = 0.04.
    assert [better[key] for key in ("low", "difference", "high")] == pytest.approx([0.12, 0.2, 0.28], abs=0.015)
    assert "paired bootstrap" in run("score", *files).stdout
