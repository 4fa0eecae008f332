from dataclasses import replace

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

import samehand
from samehand import Problem
from samehand.evaluation.folds import leave_one_out
from samehand.methods.base import Method
from samehand.methods.differential import Differential
from samehand.methods.differential.features import GroupFeatures, Selector
from samehand.methods.differential.groups import count_group, shape_of
from samehand.research.study import contrasts
from samehand.scoring.regressors import Trees, fit_svm
from samehand.scoring.training import Training
from samehand.text.ngrams import code_of, code_points, ngrams_by_order
from samehand.text.tokens import tokenise
from tests.conftest import codes, refusal, run, run_json

TEXT = "The cat saw the CAT, 12 times. Why? The cat ran!"
CUTS = np.array([1, 2, 3, 5])


def count(group, symbols=None):
    found = count_group(group, TEXT, "en", CUTS)
    if symbols is None:
        return found.counts.sum()
    if isinstance(symbols, str):
        symbols = code_points(symbols)
    symbols = np.array([code_of(s) if isinstance(s, str) else s for s in symbols], np.uint64)
    return found.of(ngrams_by_order(symbols, len(symbols), len(symbols))[0])[0]


def test_word_ngrams():
    assert (count("WG"), count("WG", ["the", "cat"]), count("WG", ["cat", "times", "why"])) == (10 + 9 + 8, 3, 1)


def test_character_ngrams():
    # "The cat saw the CAT times Why The cat ran " has 42 characters.
    assert (count("CG"), count("CG", "cat"), count("CG", "T t"), count("CG", ",")) == (42 + 41 + 40, 2, 1, 0)


def test_tag_ngrams():
    assert (count("PG"), count("PG", ["<DET>", "<NOUN>", "<VERB>"]), count("PG", ["<PUNCT>"])) == (15 + 14 + 13, 2, 4)


@pytest.mark.parametrize(("group", "expected"), [("WL", {3: 9, 5: 1}), ("SL", {1: 1, 3: 1, 7: 1}), ("WR", {0: 0.6})])
def test_lengths_and_richness(group, expected):
    assert dict(zip(*count_group(group, TEXT, "en", CUTS), strict=True)) == pytest.approx(expected)


def test_sentence_label_ngrams():
    # Lengths 7, 1 and 3 get the labels 4, 0 and 2.
    assert (count("SG"), count("SG", [4, 0]), count("SG", [0, 2]), count("SG", [1])) == (3 + 2, 1, 1, 0)


def test_punctuation_ngrams():
    assert (count("MG"), count("MG", ",.?"), count("MG", "?!")) == (4 + 3 + 2, 1, 1)


def test_shape_ngrams():
    assert shape_of(tokenise(TEXT).text) == "u l l l w, n l. u? u l l!"
    assert (count("TG"), count("TG", "l l"), count("TG", "u?")) == (25 + 24 + 23, 3, 1)


def test_differences():
    features = GroupFeatures("WL", "en", np.array([1, 2, 3], np.uint64), np.zeros(0))
    # u is (3/4, 1/4, 0), and K's mean of (1, 0, 0) and (0, 1/2, 1/2) is (1/2, 1/4, 1/4).
    problem = [Problem("a a a bb", ["a", "bb ccc"])]
    assert features.differences(problem, "abs")[0] == pytest.approx([1 / 4, 0, 1 / 4])
    assert features.differences(problem, "rel")[0] == pytest.approx([1 / 3, 0, (1 / 4) / (0.5 / 4)])


def test_selection_sees_only_the_training_problems():
    selector = Selector("WL", [Problem("a a bb", "a bb dddd"), Problem("ccc " * 9, "ccc a")], "en", keep=2)
    assert selector.select(np.array([0]), [])[0].codes.tolist() == [1, 2]
    assert selector.select(np.array([0, 1]), [])[0].codes.tolist() == [1, 3]


@pytest.mark.parametrize("seed", range(3))
def test_stored_regressors_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    inputs, new, truth = rng.random((60, 5)), rng.random((30, 5)), rng.random(60) < 0.5
    tree = DecisionTreeRegressor().fit(inputs, truth)
    assert Trees.of([tree.tree_]).predict(new) == pytest.approx(tree.predict(new))
    for degree, theirs in ((0, SVR(gamma="auto")), (2, SVR(kernel="poly", degree=2, gamma="auto", coef0=1))):
        expected = make_pipeline(StandardScaler(), theirs).fit(inputs, truth).predict(new)
        assert fit_svm(inputs, truth, degree=degree).predict(new) == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize("regressor", ["forest", "svm", "tree"])
def test_a_saved_model_predicts_exactly_as_before(tmp_path, training, unseen, regressor):
    model = samehand.train(training, "differential", regressor=regressor, features="rel", trees=10, jobs=1)
    model.save(tmp_path / "m")
    loaded = samehand.load(tmp_path / "m").method
    assert (loaded.regressor, loaded.features) == (regressor, "rel")
    assert np.array_equal(loaded.decision_function(unseen), model.method.decision_function(unseen))


def test_shared_counting_gives_the_scores_of_refitting(training):
    method, small = Differential(regressor="svm", groups="WG+SG+MG", ngrams=30), Training.of(training[:10])
    slow = Method.cross_validate(method, small, leave_one_out(10))
    assert method.cross_validate(small, leave_one_out(10)).scores == pytest.approx(slow.scores)


def test_presets_and_a_language_with_no_tagger(training):
    assert Differential().chosen_groups("en") == ["CG", "SL", "MG"]
    assert len(Differential().chosen_groups("nl")) == 9
    model = samehand.train([replace(p, language="fi") for p in training], "differential", regressor="svm", jobs=1)
    assert [notice.code for notice in model.card.notices] == ["no_tagger"]
    assert len(model.method.learned().groups) == 8


def test_settings_and_folds_on_the_command_line(pan):
    command = ["validate", pan, "--method", "differential", "--set", "trees=20"]
    assert "forest, svm, tree" in refusal(*command, "--set", "regressor=bush")
    assert "WG, CG" in refusal(*command, "--set", "groups=MG+XX")
    assert "forest" in refusal(*command, "--set", "regressor=svm", "--folds", "oob")
    for folds in ("oob", "loo"):
        found = run_json(*command, "--folds", folds, "--jobs", "1")
        assert (found["n"], codes(found)) == (30, {"leaky_folds"})
        assert found["auc"] > 0.7


def test_wilcoxon_with_bonferroni():
    # Six pairs that all go one way have p = 2 / 2**6, and there are three comparisons.
    errors = np.arange(1, 7) / 10
    first = contrasts({"a": errors, "b": errors * 1.5, "c": errors})[0]
    assert (first.better, first.p, first.p_bonferroni, first.significant) == ("a", 1 / 32, 3 / 32, False)


def test_study(pan):
    options = ["--set", "trees=10", "--jobs", "1"]
    found = run_json("study", pan, *options)
    assert [len(found[key]) for key in ("variants", "wilcoxon", "ablation", "addition", "combinations")] == [
        6,
        15,
        9,
        9,
        5,
    ]
    hurt_most = min(found["ablation"], key=lambda row: (row["c_at_1"], row["auc"]))
    assert hurt_most["name"] == f"without {found['addition'][0]['name']}"
    alone = run_json("validate", pan, "--method", "differential", "--set", "groups=all", "--folds", "oob", *options)
    assert found["variants"][0]["auc"] == alone["auc"]
    assert "Ablation" in run("study", pan, "--folds", "2", "--set", "groups=MG+WL", "--details", *options).stdout
