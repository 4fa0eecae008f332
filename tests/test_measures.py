import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from samehand.evaluation.measures import auc, cllr, measure
from samehand.evaluation.scale import posterior, strength, supports
from tests.conftest import codes, refusal, run_json

KEYS = ("auc", "c_at_1", "f1", "f05u", "brier")


@pytest.fixture
def truth(tmp_path):
    (tmp_path / "truth.txt").write_text("".join(f"p{n} {'YN'[n > 3]}\n" for n in range(8)))
    return tmp_path / "truth.txt"


@pytest.mark.parametrize(
    "line",
    ["p{} {}\n", "p{}\t{}\r\n\r\n", "p{};{};\n", '"p{}","{}"\n', '{{"id": "p{}", "value": [{}]}}\n'],
)
def test_the_hand_worked_case(tmp_path, truth, line):
    values = [0.9, 0.7, 0.5, 0.3, 0.7, 0.5, 0.2, 0.1]
    (tmp_path / "answers").write_text("".join(line.format(*pair) for pair in enumerate(values)), "utf-16")
    found = run_json("score", tmp_path / "answers", truth)
    expected = [0.75, 0.625, 2 / 3, 10 / 17, 0.79625]
    assert [found[key] for key in KEYS] == pytest.approx(expected)
    assert (found["n"], found["final"], found["overall"]) == pytest.approx((8, 0.75 * 0.625, np.mean(expected)))


@pytest.mark.parametrize(
    ("entrant", "expected"),
    [
        ("weerasinghe20-large", [0.953372, 0.879743, 0.891481, 0.881905, 0.903771]),
        ("gagala20-small", [0.786438, 0.786458, 0.800340, 0.808773, 0.786458]),
        ("boenninghoff20-large", [0.969237, 0.928269, 0.936349, 0.918191, 0.933482]),
    ],
)
def test_pan_2020_entrants(data, entrant, expected):
    found = run_json("score", data / "pan20-answers" / f"{entrant}.jsonl", data / "pan20-answers")
    assert [found[key] for key in KEYS] == pytest.approx(expected, abs=1e-6)


def test_a_missing_answer_counts_as_a_half(tmp_path, truth):
    (tmp_path / "answers").write_text("p0 1\np7 0\n")
    found = run_json("score", tmp_path / "answers", truth)
    assert found["c_at_1"] == pytest.approx((2 + 6 * 2 / 8) / 8)
    assert codes(found) == {"missing_answers"}


@pytest.mark.parametrize(
    ("answers", "cause"),
    [("p0 1.5", "line 1"), ("p0 nan", "line 1"), ("p0 1\np0 0", "twice"), ("", "empty"), ("q 1", "none of")],
)
def test_bad_answers(tmp_path, truth, answers, cause):
    (tmp_path / "mine.txt").write_text(answers)
    message = refusal("score", tmp_path / "mine.txt", truth)
    assert "mine.txt" in message
    assert cause in message


@pytest.mark.parametrize(("lines", "cause"), [("p0 Y\np1 maybe\n", "line 2"), ("p0 Y\np1 y\n", "one class")])
def test_bad_truth(tmp_path, truth, lines, cause):
    truth.write_text(lines)
    (tmp_path / "answers").write_text("p0 1\n")
    message = refusal("score", tmp_path / "answers", truth)
    assert "truth.txt" in message
    assert cause in message


@pytest.mark.parametrize("seed", range(10))
def test_auc_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    labels, scores = rng.random(60) < 0.4, rng.integers(6, size=60)
    assert auc(labels, scores) == pytest.approx(roc_auc_score(labels, scores))


def test_cllr():
    labels = np.array([True, False, False])
    assert cllr(labels, np.zeros(3)) == 1
    assert cllr(labels, np.log10([3, 1, 7])) == pytest.approx((np.log2(4 / 3) + (1 + 3) / 2) / 2)


def test_the_verbal_scale():
    ratios = np.log10([1.9, 1 / 2.1, 10, 150, 1 / 5000, 20000])
    assert list(map(strength, ratios)) == [
        "neither",
        "weak",
        "moderate",
        "moderately strong",
        "strong",
        "very strong",
    ]
    assert list(map(supports, ratios[:3])) == ["neither", "different", "same"]
    assert posterior(1, 0.2) == pytest.approx(10 / 14)


def test_pan_2020_left_the_brier_score_out_of_its_mean():
    # AUC 3/4, c@1 1/2, F1 1/2 and F0.5u 1/2, by hand.
    found = measure(np.array([True, True, False, False]), np.array([0.9, 0.4, 0.6, 0.1]))
    assert found.overall_2020 == pytest.approx(2.25 / 4)
