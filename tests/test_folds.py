import numpy as np
import pytest

import samehand
from samehand import Problem
from samehand.evaluation.drawing import Lengths, deal_authors, draw_problems
from samehand.evaluation.folds import deal_folds
from samehand.evaluation.groups import author_groups
from tests.writers import text_by


@pytest.mark.parametrize("seed", range(25))
def test_no_author_is_on_both_sides(seed):
    rng = np.random.default_rng(seed)
    truth = np.arange(120) % 2 == 0
    pairs = rng.integers(rng.integers(10, 200), size=(120, 2))
    pairs[truth, 0] = pairs[truth, 1]
    folds = deal_folds(pairs, truth, 5, seed)
    tested = np.concatenate([test for _, test in folds.splits])
    assert len(set(tested)) == len(tested)
    assert len(tested) == 120 or folds.notices[0].code == "few_groups"
    for train, test in folds.splits:
        assert not set(pairs[train].ravel()) & set(pairs[test].ravel())
        assert set(truth[train]) == {True, False}


def test_too_few_authors_is_said():
    pairs = np.array([[0, 0], [1, 1], [0, 1], [1, 0]] * 3)
    assert deal_folds(pairs, pairs[:, 0] == pairs[:, 1]).notices[0].code == "authors_not_separated"


def test_groups_join_through_problems_excerpts_and_names():
    a, b, c, d, e = (text_by(author, 0) for author in range(5))
    cases = [Problem(a, b, True), Problem(b[200:900], c, False), Problem(d, e, False, authors=("x", "y"))]
    groups = author_groups([*cases, Problem(c, text_by(7, 0), False, authors=("y", "z"))], "en").of_problem
    assert groups[0, 0] == groups[0, 1] == groups[1, 0] != groups[1, 1]
    assert groups[1, 1] == groups[2, 1] != groups[2, 0]


def test_drawn_problems_are_balanced_and_use_different_works():
    works = {f"w{author}": [text_by(author, work) for work in range(3)] for author in range(10)}
    rng = np.random.default_rng(0)
    drawn = draw_problems(deal_authors(works, 5, rng), 60, Lengths((5000,), (5000,)), "en", rng)
    assert sum(problem.same for problem in drawn) == 30
    for problem in drawn:
        assert problem.questioned[0] in works[problem.authors[0]]
        assert problem.questioned[0] not in problem.known
        assert (len(problem.known), problem.same) == (2, problem.authors[0] == problem.authors[1])


def test_the_splitter_on_pan_novels_shares_no_text(data):
    problems = samehand.read_corpus(data / "pan14" / "english-novels-train").problems
    splits = list(samehand.AuthorFolds().split(problems))
    assert len(splits) > 1
    for train, test in splits:
        assert not {t for at in train for t in problems[at].texts} & {t for at in test for t in problems[at].texts}
