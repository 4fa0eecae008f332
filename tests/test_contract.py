"""One conformance suite, over every method."""

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

import samehand
from samehand import Problem
from samehand.core import parallel
from samehand.evaluation.folds import truth_of
from samehand.evaluation.measures import auc
from samehand.methods import METHODS, make_method
from tests import writers

SHORT_SEARCH = {"generations": 3, "population": 12}
QUICK = {
    "lambdag": {"samples": 5},
    "differential": {"trees": 20, "groups": "all"},
    "fine-grained": SHORT_SEARCH,
    "mixed": SHORT_SEARCH,
}


def quick(name):
    return make_method(name, 1, QUICK.get(name, {}))


@pytest.fixture(scope="module", params=sorted(METHODS))
def fitted(request, training):
    return quick(request.param).fit(training)


@pytest.mark.parametrize("name", sorted(METHODS))
def test_conformance(name, training, unseen, monkeypatch):
    monkeypatch.setattr(parallel, "SECONDS_BEFORE_WORKERS", 0)
    samehand.check_method(quick(name), training, unseen)


def test_the_ensemble_conforms_with_every_member(training, unseen):
    samehand.check_method(
        make_method("ensemble", 1, {"members": "likeness+impostors+lambdag"}), training[:12], unseen[:4]
    )


def test_it_tells_writers_apart(fitted, unseen):
    assert auc(truth_of(unseen), fitted.decision_function(unseen)) > 0.8


def test_no_ngram_spans_two_texts(fitted):
    """Sides are kept in sorted order, so a leading space changes only which texts are neighbours."""
    first, second, third = sorted(writers.text_by(900, work, 8).rstrip(".!;") for work in range(3))
    question = writers.text_by(900, 5)
    scores = fitted.decision_function([Problem(question, [first, second, known]) for known in (third, " " + third)])
    assert scores[0] == pytest.approx(scores[1], abs=1e-5)


def test_an_explanation_adds_up_to_the_score(fitted, unseen):
    explanation = fitted.explain(unseen[0])
    total = explanation.baseline + sum(explanation.parts.values())
    assert total == pytest.approx(fitted.decision_function(unseen[:1])[0], abs=1e-4)


def test_odd_texts_get_finite_scores(fitted):
    odd = [
        Problem("a", "b"),
        Problem("!!! ???", "123 456"),
        Problem("我爱你", ["x " * 500, "y"]),
        Problem("\u200b", "a"),
    ]
    assert np.isfinite(fitted.predict_proba(odd)).all()
    assert np.isfinite(fitted.decision_function(odd)).all()
    assert fitted.predict_proba([]).shape == (0, 2)


def test_a_cohort_can_be_given_at_scoring_time(fitted, unseen):
    cohort = [writers.text_by(author, 0) for author in range(700, 730)]
    own, given = fitted.decision_function(unseen), fitted.decision_function(unseen, cohort=cohort)
    assert np.array_equal(own, given) == (fitted.writers is None)
    assert auc(truth_of(unseen), given) > 0.75


@pytest.mark.parametrize("name", sorted(METHODS))
def test_cross_val_score(name, training):
    folds = samehand.AuthorFolds(2)
    assert cross_val_score(quick(name), training, truth_of(training), cv=folds, scoring="roc_auc").mean() > 0.65


def test_the_cohort_leaves_out_the_problems_authors(training):
    roster = quick("similarity").fit(training).roster
    excerpt = Problem(writers.text_by(999, 0), training[0].known[0][100:])
    usable = roster.usable([training[0], training[1], excerpt, writers.problems(1, 800)[0]], "en")
    assert (~usable).sum(axis=1).tolist() == [3, 3, 3, 0]
