import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from samehand.evaluation.calibrated import Calibrated
from samehand.evaluation.calibration import Calibration, Context, elub
from samehand.evaluation.logistic import fit_logistic
from samehand.evaluation.record import Record
from samehand.scoring.fusion import Fusion

RNG = np.random.default_rng(0)
TRUTH = RNG.random(6000) < 0.3
# Unit normals at +1 and -1, for which ln LR is twice the score.
SCORES = RNG.normal(size=6000) + np.where(TRUTH, 1, -1)


def lengths(count, words=500):
    return Context.of_lengths(np.full((count, 2), words))


def test_logistic_regression_matches_scikit_learn():
    inputs = np.column_stack([SCORES, SCORES**2])
    theirs = LogisticRegression(C=0.1, class_weight="balanced", tol=1e-9).fit(inputs, TRUTH)
    ours = fit_logistic(np.column_stack([np.ones(6000), inputs]), TRUTH, np.diag([0, 10, 10]))
    assert ours == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-4)


def test_calibration_recovers_the_true_ratio_whatever_the_class_sizes():
    fitted = Calibration.fit(SCORES, lengths(6000), TRUTH, use_context=True)
    probes = np.array([-1.0, 0, 1])
    assert fitted.unbounded(probes, lengths(3)) == pytest.approx(2 * probes / np.log(10), abs=0.06)


def test_calibration_learns_that_scores_drift_with_length():
    words = np.where(np.arange(6000) % 2, 2000, 200)
    context = Context.of_lengths(np.column_stack([words, words]))
    fitted = Calibration.fit(SCORES + (words == 2000), context, TRUTH, use_context=True)
    assert fitted.unbounded(np.ones(1), lengths(1, 2000)) == pytest.approx(0, abs=0.08)
    assert fitted.unbounded(np.zeros(1), lengths(1, 200)) == pytest.approx(0, abs=0.08)


def test_texts_shorter_than_those_validated_get_less_weight():
    fitted = Calibration.fit(SCORES, lengths(6000), TRUTH, use_context=False)
    record = Record(fitted.unbounded(SCORES, lengths(6000)), TRUTH, lengths(6000).words, authors=1000)
    full, fifth = (Calibrated.bounded(fitted, record).log10_lr(np.ones(1), lengths(1, words)) for words in (500, 100))
    assert full == pytest.approx(2 / np.log(10), abs=0.06)
    assert fifth == pytest.approx(full / 5)


@pytest.mark.parametrize("authors", [9, 100])
def test_flawless_results_support_no_more_than_their_authors(authors):
    assert elub(np.where(TRUTH, 9.0, -9.0), TRUTH, authors) == pytest.approx(np.log10(authors + 1), abs=0.011)


def test_useless_ratios_are_bounded_to_one():
    assert elub(SCORES[::-1] * 3, TRUTH, 1000) < 0.05


def test_fusion_gives_no_negative_weight():
    scores = {"good": SCORES, "backwards": -SCORES + RNG.normal(size=6000), "constant": np.ones(6000)}
    fusion = Fusion.fit(dict.fromkeys(scores, 1), scores, TRUTH)
    assert fusion.weights == pytest.approx({"good": 2, "backwards": 0, "constant": 0}, abs=0.15)
    found = fusion.judge({"good": np.array([0.0, 3]), "backwards": np.zeros(2), "constant": np.ones(2)})
    assert found.answers.tolist() == [0.5, pytest.approx(1, abs=0.01)]
