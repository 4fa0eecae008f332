"""The ensemble's likeness and its fusion, against plain versions of the formulas in docs/methods.md."""

from itertools import permutations

import numpy as np
import pytest

from samehand.methods.ensemble import Ensemble, fuse
from samehand.methods.view_likeness import ViewLikeness
from samehand.scoring.cohort import Reference
from samehand.scoring.cosines import reach
from samehand.scoring.style_space import VIEWS, StyleSpace
from samehand.scoring.training import Training
from tests.test_members import REFERENCE, cohort
from tests.writers import problems


@pytest.fixture(scope="module")
def member():
    return ViewLikeness(StyleSpace.fit(cohort(VIEWS)), tempered=True)


def test_reach_by_hand():
    # Halves at 1/3 make a whole with the reliability 1/2, and halves at 1/15 one with 1/8.
    assert reach(np.array([1 / 3, 1, -0.5]), np.array([1 / 15, 1, -0.1])) == pytest.approx([1 / 4, 1, 0.004], abs=1e-5)


@pytest.mark.parametrize("left_out", [0, 1, 6])
def test_weights_match_a_plain_loop_over_the_usable_authors(member, left_out):
    groups, vectors = member.space.cohort.roster.groups, member.space.others.astype(float)
    vectors, usable = vectors - vectors.mean(axis=0), groups >= left_out
    pairs = [(a, b) for a, b in permutations(np.flatnonzero(usable), 2) if groups[a] == groups[b]]
    correlation = sum(vectors[a] * vectors[b] for a, b in pairs) / (sum(vectors[a] ** 2 for a, _ in pairs) + 2e-9)
    tokens = np.median(member.space.cohort.counts[:, member.space.cohort.vocabulary.slices[0]].sum(axis=1))
    share = 0.4 * min(1, tokens / 250) * (8 - left_out) / (8 - left_out + 5)
    expected = 1 - share + share * correlation / np.abs(correlation).mean()
    assert member.weights(usable) == pytest.approx(expected, abs=1e-5)


def test_short_texts_move_the_weights_less(member):
    short = member.revised(Reference([text[:300] for text in REFERENCE.texts], REFERENCE.authors))
    moved = [np.abs(each.weights(np.ones(24, bool)) - 1).mean() for each in (short, member)]
    assert 0 < moved[0] < moved[1] / 2


def test_features_count_alike_where_no_author_has_two_texts(member):
    unlabelled = member.revised(Reference(REFERENCE.texts))
    assert unlabelled.tempered
    assert (unlabelled.weights(np.ones(24, bool)) == 1).all()
    assert (member.weights(np.zeros(24, bool)) == 1).all()


def test_the_views_add_up_to_the_tempered_likeness(member):
    member, cases = member.revised(Reference(REFERENCE.texts)), problems(4)
    space, expected = member.space, []
    for case in cases:
        first, second = (space.cohort.vocabulary.count_split(side) for side in (case.questioned, case.known))
        whole, *halves = (
            space.compare(space.place(a[None]), space.place(b[None]), space.cohort.usable([case]))
            for a, b in ((first.sum(axis=0), second.sum(axis=0)), first, second)
        )
        spread = 1 / whole.scale
        expected.append(whole.normalised * spread / (spread + 0.02) / (reach(*(h.likeness for h in halves)) + 0.4))
    assert sum(member.score(cases).values()) == pytest.approx(np.concatenate(expected), abs=1e-3)


def test_views_share_a_weight_and_another_member_can_lead():
    training = Training.of(problems(24))
    noise = np.random.default_rng(0).normal(size=(3, 24))
    scores = {"one": noise[0], "two": noise[1], "telling": noise[2] / 10 + training.truth}
    weights = fuse(["one", "two"], ["telling"], scores, training, 0)[0].weights
    assert weights["telling"] > 1 > weights["one"] == weights["two"]


def test_the_explanation_adds_up_to_the_score():
    *training, case = problems(13)
    method = Ensemble(members="likeness+steadiness").fit(training)
    found, likeness = method.explain(case), method.fitted_.likeness
    assert sum(found.parts.values()) + found.baseline == pytest.approx(method.decision_function([case])[0])
    constant = likeness._terms([case])[1][0] * sum(method.fitted_.fusion.weights[view.name] for view in VIEWS)
    assert found.terms.sum() + constant == pytest.approx(sum(found.parts.values()))
