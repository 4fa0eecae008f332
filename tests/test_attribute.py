"""attribute: its probabilities, its own validation, and its report."""

import re
import shutil
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from lxml import html
from sklearn.linear_model import Ridge

import samehand
from samehand import Corpus, Document
from samehand.core.errors import InputError
from samehand.jobs.attribute import attribute
from samehand.jobs.attribute.closeness import Lineup, Trials, _corrections, cosines_to_centres
from samehand.jobs.attribute.odds import Scale, named, rule_for
from samehand.jobs.shared.request import Request
from samehand.reading.authorship import reconcile
from samehand.report.jobs.attribute import report
from tests import writers
from tests.conftest import KNOWN, OTHER, SAME, codes, run_json
from tests.test_evidence import reference
from tests.writers import text_by

CLASS = range(100, 112)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return writers.write_authors(tmp_path_factory.mktemp("class"), CLASS)


def write(path, text):
    path.write_text(text, "utf-8")
    return path


def test_attribute_names_the_author_or_no_one(folder, tmp_path):
    found = run_json(
        "attribute", write(tmp_path / "q.txt", text_by(104, 9, 60)), folder, "--report", tmp_path / "r.html"
    )
    assert found["best"] == found["candidates"][0]["author"] == "writer104"
    for key in ("score", "log10_lr", "probability"):
        assert (values := [candidate[key] for candidate in found["candidates"]]) == sorted(values, reverse=True)
    assert "the questioned text" in html.parse(tmp_path / "r.html").xpath("//figcaption")[0].text_content()
    assert samehand.attribute(text_by(104, 9, 60), reference(set(CLASS) - {104}), jobs=1).best is None


def test_more_text_does_not_favour_a_candidate():
    """Twins write alike, so the one with five times the text should win about half the time."""
    gaps = []
    for author in range(6):
        documents = [Document(text_by(author, work, 60), str(work), "much" if work else "little") for work in range(6)]
        found = samehand.attribute(text_by(author, 9, 60), Corpus("twins", "list", documents=documents), jobs=1)
        gaps.append(np.diff([candidate.score for candidate in sorted(found.candidates, key=lambda c: c.author)])[0])
    assert 2 <= sum(gap > 0 for gap in gaps) <= 4


@pytest.mark.parametrize("author", [2, 6, 9])
def test_twins_share_the_probability_even_when_the_text_leans_to_one(author):
    documents = [Document(text_by(author, work, 60), str(work), "ab"[work % 2]) for work in range(12)]
    twins = Corpus("twins", "list", documents=documents)
    first = samehand.attribute(text_by(author, 99, 60), twins, jobs=1, prior_none=0).candidates[0]
    assert first.score > 1.5
    assert 0.5 < first.probability < 0.8


@pytest.mark.parametrize("size", [2, 3, 10])
def test_a_long_lead_counts_only_if_held_out_works_tell_the_two_apart(size):
    def share_of_first(twins):
        authors = np.repeat(range(size), 10)
        cosines = 0.3 * np.eye(size)[authors]
        if twins:
            cosines[:20, :2] = np.tile([[0.05, -0.05], [-0.05, 0.05]], (10, 1))
        asked = np.array([[0.4, *[0] * (size - 1)]]) + 0.01 * np.eye(size)[1]
        absent = Trials(np.zeros(0, int), np.zeros((0, size)))
        lineup = Lineup(asked, Trials(authors, cosines), absent, np.zeros(size, bool))
        return Scale.of(lineup).probabilities(asked, 0)[0, 0]

    assert share_of_first(twins=True) < 0.6
    assert share_of_first(twins=False) > 0.97


def test_the_pair_stage_weighs_the_three_closest_and_can_change_their_order():
    scores = {(0,): -1.0, (1,): 2.0, (3,): 0.0}
    group = SimpleNamespace(pair_scores=lambda pairs: np.array([scores[own] for _, own in pairs]))
    cosines = np.array([[0.10, 0.08, -0.2, 0.01, -np.inf]])
    corrected = cosines + _corrections(group, cosines, [(9,)], [(at,) for at in range(5)])
    # Drawn in, the scores are -0.982, 1.875 and 0, with a mean of 0.298. Each has 0.03 of that less 0.75 of the mean.
    assert corrected[0] == pytest.approx([0.0638, 0.1296, -0.1978, 0.0033, -np.inf], abs=1e-4)


@pytest.mark.parametrize("size", [2, 3, 10])
def test_a_lead_counts_for_less_among_candidates_with_one_work(size):
    def share_of_first(with_one_work):
        scale = Scale(
            0.05, [3, 1.5, 0.5, with_one_work, 0], np.zeros(size), np.zeros((size, size)), np.zeros((0, size))
        )
        return scale.probabilities(0.08 * np.eye(size)[:1], 0)[0, 0]

    assert 1 / size < share_of_first(1) < share_of_first(0)


def test_attribute_uses_words_that_only_the_candidates_have():
    """All six write alike, with the same letters, but for invented words that no built-in model has."""
    rng = np.random.default_rng(0)
    pets = {f"writer{at}": ["".join(rng.permutation(list("zqxjkvw"))) for _ in range(20)] for at in range(6)}

    def written(author, work):
        return re.sub(r" the ", lambda _: f" the {rng.choice(pets[author])} ", text_by(1, work, 60))

    works = enumerate(product(pets, range(5)))
    corpus = Corpus("pets", "list", documents=[Document(written(who, at), str(at), who) for at, (who, _) in works])
    for at, author in enumerate(list(pets)[:2]):
        assert samehand.attribute(written(author, 100 + at), corpus, jobs=1).candidates[0].author == author


def test_attribute_leaves_out_the_questioned_text_and_warns_of_the_cohort(tmp_path):
    shutil.copytree(KNOWN, tmp_path / "Charles Dickens")
    (tmp_path / "Casual").mkdir()
    shutil.copy(OTHER, tmp_path / "Casual")
    questioned = shutil.copy(SAME, tmp_path / "Casual")
    found = run_json("attribute", questioned, tmp_path)
    assert found["candidates"][0]["author"] == "Charles Dickens"
    assert {"duplicate", "candidate_in_cohort"} <= codes(found)


def test_cosines_match_the_same_sums_done_on_features():
    rows, authors = np.random.default_rng(0).normal(size=(12, 7)), np.array([0, 0, 0, 1, 1, 2, 2, 2, 3, 3])
    means = np.array([rows[:10][authors == who].mean(axis=0) for who in range(4)])
    within = rows[:10] - means[authors]
    whitening = np.linalg.cholesky(np.linalg.inv(within.T @ within + 0.1 * np.eye(7)))
    sides = [(side - means[:3].mean(axis=0)) @ whitening for side in (rows[10:], means[:3])]
    asked, centres = (side / np.linalg.norm(side, axis=1, keepdims=True) for side in sides)
    apart = Ridge(alpha=0.3, fit_intercept=False).fit(centres, np.eye(3)).coef_
    found = cosines_to_centres(rows @ rows.T, np.arange(10), authors, 3, np.array([10, 11]), np.zeros(4))
    assert found == pytest.approx(asked @ apart.T / np.linalg.norm(apart, axis=1))


@pytest.mark.parametrize("size", [2, 4, 20])
def test_probabilities_add_up_and_follow_the_order_the_prior_and_a_cap(size):
    cosines = np.random.default_rng(size).normal(0, 0.15, (50, size))
    scale = Scale(0.06, [3, 1, 0.5, 0, 0], np.zeros(size), np.full((size, size), 0.3), np.zeros((0, size)))
    low, high = (scale.probabilities(cosines, prior) for prior in (0.1, 0.6))
    assert low.sum(axis=1) == pytest.approx(1)
    assert (np.argsort(low[:, :-1]) == np.argsort(cosines)).all()
    assert (high[:, -1] > low[:, -1]).all()
    assert not scale.probabilities(cosines, 0)[:, -1].any()
    assert scale.probabilities(cosines, 0.4, cap=0)[0] == pytest.approx([*[0.6 / size] * size, 0.4])


def test_naming_takes_more_where_strangers_pass_for_candidates():
    def scale_with(lookalikes):
        strangers = np.random.default_rng(0).normal(0, 0.03, (1000, 10))
        strangers[:lookalikes, 0] = np.linspace(0.13, 0.27, lookalikes)
        return Scale(0.05, [3, 1.5, 0.5, 0, 0], np.zeros(10), np.zeros((10, 10)), strangers)

    easy, hard = scale_with(0), scale_with(300)
    assert easy.named_from() == hard.named_from(prior_none=0) == rule_for(10).named_from
    at_least, at_own = (named(hard.probabilities(hard.strangers), each.named_from()) >= 0 for each in (easy, hard))
    assert at_least.mean() > 0.2
    assert 0.06 < at_own.mean() < 0.13


def test_naming_goes_by_the_percentage_shown():
    assert named(np.array([[0.1, 0.796, 0.104], [0.794, 0.1, 0.106], [0, 0.1, 0.9]]), 0.8).tolist() == [1, -1, -1]


def test_whole_works_are_held_out_and_a_planted_habit_is_found():
    def written(author, work):
        return text_by(author, work, 60).replace(" the ", " whilst the " if author == 1 else " the ")

    works = [Document(written(who, work), f"{who}-{work}", f"w{who}") for who, work in product((1, 2, 3), range(3))]
    result = attribute([Document(written(1, 9), "q")], Corpus("three", "list", documents=works), Request(), 0.1)
    assert (result.best, result.prior_none, result.held_out.absent_trials) == ("w1", 0.1, 9)
    assert [row.closest for row in result.held_out.confusion] == [{"w1": 3}, {"w2": 3}, {"w3": 3}]
    [habit] = [habit for habit in result.habits if habit.word == "whilst"]
    assert habit.second == 0 < habit.questioned
    printed = " ".join(report(result).text(details=True).split())
    assert all(words in printed for words in ("points to w1", "prior of 10%", "In 9 tests", "none of them"))


@pytest.mark.parametrize("prior", [-0.1, 1, 25, float("nan")])
def test_a_prior_must_be_a_probability(prior):
    with pytest.raises(InputError, match="from 0 to below 1"):
        samehand.attribute([], Corpus("none", "list"), prior_none=prior)


def test_one_file_a_candidate_with_a_reference(tmp_path):
    for name, author in (("ABronte", 1), ("CBronte", 2)):
        write(tmp_path / f"{name}.txt", text_by(author, 0, 200))
    result = samehand.attribute(text_by(2, 1, 60), tmp_path, reference=reference(CLASS), jobs=1)
    assert [candidate.author for candidate in result.candidates] == ["CBronte", "ABronte"]
    assert all(row.in_parts for row in result.held_out.confusion)
    assert "one_file_a_candidate" in codes(result)
    assert not [notice for notice in result.warnings if "as a reference" in notice.message]


@pytest.mark.parametrize(
    ("names", "doubted"),
    [
        (("ABronte", "CBronte"), False),
        (("Bronte, A.", "Bronte, C."), False),
        (("a-bronte", "c-bronte"), False),
        (("ABronte", "ABrontee"), True),
        (("Lovelace", "Lovelase"), True),
    ],
)
def test_other_initials_are_no_slip(names, doubted):
    assert {bool(d.doubt) for d in reconcile([Document("text", name, name) for name in names])} == {doubted}
