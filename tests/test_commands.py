import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

import samehand
from tests import writers
from tests.conftest import KNOWN, ROOT, SAME, codes, refusal, run, run_json

MEASURES = {"n", "auc", "c_at_1", "final", "f1", "f05u", "brier", "overall", "cllr"}
SPANISH = "El perro de mi vecino ladra todas las noches y nadie en la casa puede dormir por el ruido número {}. "


def test_verify_the_examples():
    texts = (ROOT / "examples" / "questioned" / f"{voice}-voice.txt" for voice in ("same", "other"))
    same, other = (run_json("verify", text, ROOT / "examples" / "known") for text in texts)
    assert (same["supports"], other["supports"], same["language"]) == ("same", "different", "en")
    assert same.keys() >= {
        "score",
        "log10_lr",
        "probability",
        "strength",
        "words",
        "warnings",
        "evidence",
        "model",
    }
    assert same["probability"] == pytest.approx(1 / (1 + 10 ** -same["log10_lr"]))
    assert "support for the view that the same person wrote" in run("verify", SAME, KNOWN).stdout


def test_text_path_and_file_order_give_one_answer():
    files = sorted(KNOWN.iterdir())
    assert samehand.verify(SAME, files[0]).score == samehand.verify(SAME.read_text(), files[0].read_text()).score
    assert samehand.verify(SAME, files[::-1]).score == samehand.verify(SAME, KNOWN).score


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (bytes(range(256)) * 20, "binary"),
        (b"Only a few words.", "50 words"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    for sides in ((tmp_path / "bad.txt", KNOWN), (SAME, tmp_path / "bad.txt")):
        message = refusal("verify", *sides)
        assert "bad.txt" in message
        assert cause in message


@pytest.mark.parametrize(
    ("write", "name"), [(writers.write_pan, "answers.txt"), (writers.write_pairs, "answers.jsonl")]
)
def test_train_predict_score(tmp_path, training, unseen, write, name):
    model, test = tmp_path / "m.samehand", write(tmp_path / "test", unseen)
    assert "Held-out results" in run("train", write(tmp_path / "train", training), "-o", model).stdout
    assert run_json("predict", test, "-m", model, "-o", tmp_path / "out")["n"] == 20
    assert [path.name for path in (tmp_path / "out").iterdir()] == [name]
    scored, tested = run_json("score", tmp_path / "out" / name, test), run_json("validate", test, "-m", model)
    assert scored["final"] == tested["final"] > 0.7
    assert run_json("info", model)["problems"] == 30


def test_answers_ignore_the_truth_and_the_problems_names(tmp_path, model_file, unseen):
    renamed = [replace(problem, id=f"Q{99 - at}") for at, problem in enumerate(unseen)]
    values = []
    for corpus in (
        writers.write_pan(tmp_path / "a", unseen),
        writers.write_pan(tmp_path / "b", renamed, truth=False),
    ):
        run_json("predict", corpus, "-m", model_file, "-o", tmp_path)
        values.append((tmp_path / "answers.txt").read_text().split()[1::2])
    assert values[0] == values[1][::-1]


def test_predict_with_the_built_in_model(tmp_path, pan):
    run_json("predict", pan, "-o", tmp_path)
    assert run_json("score", tmp_path, pan)["auc"] > 0.7


def test_validate(pan, model_file):
    found = run_json("validate", pan, "--method", "similarity", "--folds", "3")
    assert found.keys() >= MEASURES
    assert (found["n"], codes(found)) == (30, set())
    assert "seen_in_training" in codes(run_json("validate", pan, "-m", model_file))
    assert "loo, oob" in refusal("validate", pan, "--folds", "many")


def test_train_on_one_folder_an_author(tmp_path):
    card = run_json("train", writers.write_authors(tmp_path / "class", range(10)), "-o", tmp_path / "m")
    assert (card["authors"], card["held_out"]["n"]) == (10, 90)
    assert card["held_out"]["auc"] > 0.8


def test_a_failed_run_leaves_the_earlier_output_whole(tmp_path, training, model_file):
    corpus = writers.write_pan(tmp_path / "only-yes", training[::2])
    earlier = shutil.copy(model_file, tmp_path / "m")
    message = refusal("train", corpus, "-o", earlier)
    assert "only-yes" in message
    assert "one class" in message
    assert earlier.read_bytes() == model_file.read_bytes()
    (tmp_path / "answers.txt").write_text("earlier")
    (corpus / training[4].id / "unknown.txt").write_text("")
    assert "unknown.txt" in refusal("predict", corpus, "-m", earlier, "-o", tmp_path)
    assert (tmp_path / "answers.txt").read_text() == "earlier"


def test_a_corpus_in_two_languages_is_trained_one_at_a_time(tmp_path, training):
    spanish = [samehand.Problem(SPANISH.format(n) * 9, SPANISH.format(-n) * 9, n % 2 == 0, f"S{n}") for n in range(8)]
    corpus = writers.write_pan(tmp_path / "mixed", [*training, *spanish])
    assert "mixes languages (en: 30, es: 8)" in refusal("train", corpus, "-o", tmp_path / "m")
    assert run_json("train", corpus, "-o", tmp_path / "m", "--language", "en")["problems"] == 30
    assert "mixes languages" in refusal("predict", corpus, "-o", tmp_path)
    assert codes(run_json("predict", corpus, "-m", tmp_path / "m", "-o", tmp_path)) == {"language_mismatch"}


def test_truth_for_problems_that_the_folder_lacks_does_not_count(tmp_path, unseen):
    corpus = writers.write_pan(tmp_path / "pan", unseen[:2])
    with (corpus / "truth.txt").open("a") as truth:
        truth.write("GR01 Y\n")
    (tmp_path / "answers.txt").write_text(f"{unseen[0].id} 1\n{unseen[1].id} 0\n")
    assert [run_json("score", tmp_path, truth)["n"] for truth in (corpus, corpus / "truth.txt")] == [2, 3]


def test_unknown_names_list_the_valid_ones(pan, tmp_path):
    assert "similarity" in refusal("train", pan, "-o", tmp_path / "m", "--method", "magic")
    assert "seed" in refusal("train", pan, "-o", tmp_path / "m", "--set", "colour=red")


def test_info():
    assert "similarity" in run("info").stdout
    assert run_json("info", "en")["built_in"]
    assert "Where it is weak" in run("info", "en", "--details").stdout


def test_verify_imports_no_learning_library():
    code = (
        "import sys, samehand.cli.app; samehand.cli.app.make_app()(sys.argv[1:], standalone_mode=False);"
        "print(sorted({'sklearn', 'scipy', 'matplotlib', 'joblib', 'pydantic'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, "verify", SAME, KNOWN]).splitlines()[-1] == b"[]"


def test_output_survives_a_windows_1252_terminal(tmp_path):
    shutil.copytree(KNOWN, tmp_path / "known")
    (tmp_path / "known" / "κείμενο.txt").write_text("")
    command = [sys.executable, "-m", "samehand", "verify", SAME, tmp_path / "known"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert b"\\u03ba" in subprocess.check_output(command, env=environment)
    assert (
        "κείμενο"
        in json.loads(subprocess.check_output([*command, "--json"], env=environment))["warnings"][0]["message"]
    )


def test_the_disputed_federalist_papers_are_nearer_to_madison(data):
    papers = data / "authors" / "en-essays-federalist"
    model = samehand.builtin("en").trained
    assert "abraham-lincoln" in model.card.writers
    assert not [name for name in model.card.writers if "madison" in name or "hamilton" in name]
    # Fourteen papers each, to keep the test quick. benchmarks/federalist.py uses them all.
    madison, hamilton = (sorted((papers / name).iterdir())[:14] for name in ("madison", "hamilton"))
    nearer = [
        samehand.verify(paper, madison, jobs=1).score > samehand.verify(paper, hamilton, jobs=1).score
        for paper in sorted((papers / "disputed").iterdir())
    ]
    assert sum(nearer) >= 10
