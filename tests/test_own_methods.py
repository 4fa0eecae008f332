import json
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest

import samehand
from examples.word_length import WordLength
from samehand import InputError, Problem
from samehand.core import parallel
from samehand.methods import make_method
from samehand.methods.own_state import from_plain, to_plain
from samehand.scoring.cohort import Reference
from samehand.scoring.training import Training
from samehand.text.tokens import count_words
from tests import writers
from tests.conftest import KNOWN, SAME, codes, refusal, run, run_json
from tests.own_methods import Cosine, Hooked, Memory, Opaque, hashed_words
from tests.test_model_file import rewritten

COSINE, ENCODER = "tests.own_methods:Cosine", "tests.own_methods:hashed_words"


def test_cosines_are_not_cut_at_zero():
    # Two normal curves d apart have the AUC Phi(d / sqrt 2) = .61, and at best the accuracy Phi(d / 2) = .578.
    normal, count = NormalDist(), 100
    gap, rng = normal.inv_cdf(0.61) * 2**0.5, np.random.default_rng(0)
    cosines, problems = {}, []
    for at in range(2 * count):
        texts = (" ".join(rng.choice(list("abcdefghijklmnop"), 12)) for _ in range(2))
        problems.append(Problem(*texts, same=bool(at % 2), id=str(at), language="en"))
        cosines[problems[-1].questioned] = 0.8 + 0.02 * (normal.inv_cdf((at // 2 + 0.5) / count) + gap * (at % 2))

    class Table:
        def fit(self, problems, y):
            return self

        def decision_function(self, problems):
            return [cosines[problem.questioned] for problem in problems]

    cut = samehand.validate(problems, Table(), jobs=1, calibrate=False).measures
    assert (cut.auc, cut.c_at_1) == pytest.approx((0.61, 0.5), abs=0.005)
    calibrated = samehand.validate(problems, Table(), jobs=1).measures
    assert (calibrated.auc, calibrated.c_at_1) == pytest.approx((0.61, 0.578), abs=0.03)
    answers = samehand.train(problems, Table(), jobs=1).predict(problems)
    assert np.mean(answers > 0.5) == pytest.approx(np.mean(answers < 0.5), abs=0.05)

    class Answering(Table):
        def predict_proba(self, problems):
            return self.decision_function(problems)

    own = samehand.train(problems, Answering(), jobs=1).predict(problems)
    assert own == pytest.approx([cosines[problem.questioned] for problem in problems], abs=1e-6)
    assert samehand.validate(problems, Answering(), jobs=1, calibrate="yes").measures == calibrated


@pytest.mark.parametrize(("count", "most_fits"), [(5, 5 + 10), (2, 2 * 6)])
def test_the_answers_of_a_fold_do_not_depend_on_its_truth(training, count, most_fits):
    fits = []

    class Counted(WordLength):
        def fit(self, problems, y):
            fits.append(len(problems))
            return super().fit(problems, y)

    given = Training.of(training)
    method, folds = make_method(Counted(), 1, {}), given.folds(0, count)
    before, test = method.cross_validate(given, folds).answers, folds.splits[0][1]
    assert len(fits) <= most_fits
    flipped = [replace(p, same=p.same != (at in test)) for at, p in enumerate(given.problems)]
    after = method.cross_validate(Training(flipped, given.language), folds).answers
    assert np.array_equal(before[test], after[test])
    assert not np.array_equal(before, after)


def test_distances_are_pointed_out(training):
    class Distance(Cosine):
        def decision_function(self, problems):
            return -np.array(super().decision_function(problems))

    assert "scores_backwards" in codes(samehand.validate(training, Distance(), jobs=1))
    assert "scores_backwards" not in codes(samehand.validate(training, Cosine(), jobs=1))


def test_the_fusion_sees_only_held_out_scores_of_a_member(training):
    method = make_method("ensemble", 1, {"members": ["likeness", Memory()]}).fit(training)
    keys = [(problem.known, problem.questioned) for problem in training]
    ordered = [training[keys.index(key)] for key in sorted(keys)]
    unmet = Memory().fit([], []).decision_function(ordered)
    assert method.member_scores_["tests.own_methods:Memory"].tolist() == unmet


@pytest.mark.parametrize("method", [Hooked(), samehand.from_encoder(lambda texts: hashed_words(texts).tolist())])
def test_own_methods_conform(method, training, unseen):
    samehand.check_method(method, training[:16], unseen[:4])


def test_an_ensemble_with_own_members_predicts_in_workers(pan, training, tmp_path, monkeypatch):
    members, path = f"Likeness+{COSINE}+encoder:{ENCODER}", tmp_path / "m"
    card = run_json("train", pan, "--set", f"members={members}", "-o", path, "--jobs", 1)
    assert card["code"] == run_json("info", path)["code"] == [COSINE, ENCODER]
    expected = samehand.train(training, members=["likeness", Cosine(), samehand.from_encoder(hashed_words)], jobs=1)
    predict = ("predict", pan, "-m", path, "-o", tmp_path, "--code", COSINE)
    assert f"--code {COSINE} --code {ENCODER}" in refusal(*predict)
    monkeypatch.setattr(parallel, "SECONDS_BEFORE_WORKERS", 0)
    run_json(*predict, "--code", ENCODER, "--jobs", 2)
    answers = dict(line.split() for line in (tmp_path / "answers.txt").read_text().splitlines())
    assert [float(answers[p.id]) for p in training] == pytest.approx(expected.predict(training), abs=1e-3)
    expected.save(path)
    loaded = samehand.load(path, code=[hashed_words, Cosine])
    assert loaded.method.members == members.lower().replace("cosine", "Cosine")
    assert np.array_equal(loaded.predict(training), expected.predict(training))


@pytest.fixture
def loud(tmp_path, monkeypatch, training):
    """A model file that names a module whose import leaves a file behind."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    source = "open('ran', 'w').close()\nfrom tests.own_methods import Cosine\nclass Loud(Cosine): pass\n"
    Path("loud.py").write_text(source)
    samehand.train(training, "loud:Loud", jobs=1).save("m")
    del sys.modules["loud"]
    Path("ran").unlink()
    yield Path("m")
    sys.modules.pop("loud", None)


def test_a_file_runs_nothing_by_itself(loud, pan):
    for command in (("predict", pan, "-o", "out"), ("validate", pan), ("verify", SAME, KNOWN), ("scan", SAME)):
        assert "--code loud:Loud" in refusal(*command, "-m", loud)
    assert "not what was given" in refusal("validate", pan, "-m", loud, "--code", COSINE)
    with pytest.raises(InputError, match="loud:Loud"):
        samehand.load(loud, code=Cosine)
    assert "loud:Loud" in run("info", loud).stdout
    assert not Path("ran").exists()
    assert run_json("validate", pan, "-m", loud, "--code", "loud:Loud")["auc"] > 0.5
    assert Path("ran").exists()


def test_a_saved_result_runs_nothing_by_itself(loud):
    saved, path = run_json("verify", SAME, KNOWN, "-m", loud, "--code", "loud:Loud"), Path("result.json")
    del sys.modules["loud"]
    Path("ran").unlink()
    path.write_text(json.dumps(saved | {"options": saved["options"] | {"code": ["loud:Loud"]}}))
    assert "may not" in refusal("repeat", path)
    path.write_text(json.dumps(saved))
    assert "--code loud:Loud" in refusal("repeat", path)
    assert not Path("ran").exists()
    assert run_json("repeat", path, "--code", "loud:Loud")["same"]


def test_settings_cannot_name_code_that_is_no_member(training, tmp_path):
    samehand.train(training, members="likeness", jobs=1).save(tmp_path / "m")
    rewritten(tmp_path / "m", tmp_path / "n", lambda manifest, _: manifest["settings"].update(members=COSINE))
    assert "other code" in refusal("info", tmp_path / "n")


def test_changed_code_is_refused(loud, training, monkeypatch):
    samehand.train(training, samehand.from_encoder(lambda texts: hashed_words(texts)), jobs=1).save("e")
    with pytest.raises(InputError, match="does not give the numbers"):
        samehand.load("e", code=lambda texts: hashed_words(texts)[:, ::-1])
    monkeypatch.setattr(Cosine, "decision_function", lambda self, problems: [0.0] * len(problems))
    with pytest.raises(InputError, match="does not give the numbers"):
        samehand.load(loud, code="loud:Loud")


def test_a_state_that_cannot_be_saved_is_named_before_training(pan, training, tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"Opaque\.squash_"):
        samehand.train(training, Opaque(), jobs=1).save(tmp_path / "m")
    monkeypatch.setattr(samehand.api, "train", None)
    for choice in (("--method", "tests.own_methods:Opaque"), ("--set", "members=likeness+tests.own_methods:Opaque")):
        message = refusal("train", pan, *choice, "-o", tmp_path / "m")
        assert "Opaque.squash_ holds a function" in message
        assert "get_state" in message
    assert not (tmp_path / "m").exists()


def again(value):
    arrays = []
    return from_plain(json.loads(json.dumps(to_plain(value, arrays, "value"), allow_nan=False)), arrays)


def test_plain_state_comes_back_as_it_was():
    value = {(1, "a"): [None, -np.inf, {"array": 0}], 2: Counter("aab"), "set": {1, 2}, "kind": np.float32}
    assert repr(again(value)) == repr(value)
    value["itself"] = value
    with pytest.raises(InputError, match="contains itself"):
        again(value)
    with pytest.raises(KeyError):
        from_plain({"Popen": {}}, [])


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_every_listed_scikit_learn_class_comes_back():
    from samehand.methods.own_state import _SCIKIT_LEARN, _scikit_learn

    texts, y = [writers.text_by(author % 2, author, 3) for author in range(12)], np.arange(12) % 2
    for name in _SCIKIT_LEARN:
        steps = [[(part, _scikit_learn(part)()) for part in ("StandardScaler", "Ridge")]] * (name == "Pipeline")
        inputs = texts if "Vectorizer" in name else hashed_words(texts)[:, :4]
        fitted = _scikit_learn(name)(*steps).fit(inputs, y)
        use = next(use for use in ("decision_function", "predict", "transform") if hasattr(fitted, use))
        assert (getattr(again(fitted), use)(inputs) != getattr(fitted, use)(inputs)).sum() == 0, name


@pytest.mark.parametrize("in_ensemble", [False, True])
def test_each_passage_is_short_and_encoded_once(training, in_ensemble):
    seen = []
    method = samehand.from_encoder(lambda texts: seen.extend(texts) or hashed_words(texts), words=60)
    given = {"members": ["likeness", method]} if in_ensemble else {"method": method}
    assert samehand.validate(training, folds=2, jobs=1, **given).measures.auc > 0.7
    assert max(Counter(seen).values()) == 1
    assert max(count_words([passage], "en") for passage in seen) <= 60
    words = sum(len(text.split()) for text in {text for problem in training for text in problem.texts})
    assert sum(len(passage.split()) for passage in seen) == pytest.approx(words, rel=0.01)


def test_the_encoders_score_is_a_z_score_among_the_reference(training):
    angles = {"north": 90, "south": 270, "east": 0, "west": 180, "asked": 0, "known": 60}

    def compass(texts):
        turns = np.radians([angles.get(text.split()[0], len(text)) for text in texts])
        return np.column_stack([np.cos(turns), np.sin(turns)])

    method = samehand.from_encoder(compass).fit(training).with_reference(Reference(list(angles)[:4]))
    # Each side's cosines with the four have mean 0 and deviation sqrt(1/2), and the sides' own is 1/2.
    (found,) = method.fitted_.score([Problem("asked", "known")]).values()
    assert found == pytest.approx([0.5 / 0.5**0.5], abs=1e-3)
    assert method.with_reference(Reference(["asked"], blend=True)).writers == 5


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda texts: np.ones(8), r"shape \(8,\)"),
        (lambda texts: np.ones((len(texts) + 1, 8)), "shape"),
        (lambda texts: np.ones((len(texts), 5, 8)), "Average the tokens"),
        (lambda texts: np.full((len(texts), 8), np.nan), "NaN"),
        (lambda texts: {"vectors": texts}, "gave a dict"),
        (lambda texts: np.ones((len(texts), len(texts[0]))), "always of one length"),
    ],
)
def test_wrong_vectors_are_explained(function, message, training):
    with pytest.raises(InputError, match=message):
        samehand.train(training, samehand.from_encoder(function), jobs=1)
