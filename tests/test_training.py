"""Builds miniature built-in models from invented writers, with the code that builds the real ones."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import samehand
from samehand import Problem
from samehand.evaluation.folds import truth_of
from samehand.evaluation.measures import cllr
from samehand.jobs.shared.ratios import weigh_problems
from samehand.models.trained import save_model
from samehand.scorer.pairs import OWN_STEP, TRAIT_STEP, Network, PairStage
from tests import writers
from training import builtin, shared
from training.cases import Dealer, pools_of, texts_of
from training.chatbots import levelled
from training.counts import Counted, Stretch
from training.folds import FOLDS, Folds
from training.genres import Folder, Genre
from training.lessons import Course, rounds
from training.study import Effort, studies

EFFORT = Effort(steps=0, rounds=12, directions=12, jobs=1)


@pytest.fixture(scope="module", autouse=True)
def build_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("training.data.BUILD", tmp_path_factory.mktemp("build"))
        yield


def formal(text):
    return text.replace(" the ", " the said ").replace(" with ", " together with ")


def genre(kind, first_author, convert=str, count=16):
    works = {
        f"writer {author}": [convert(writers.text_by(author, work + 10 * len(kind))) for work in range(3)]
        for author in range(first_author, first_author + count)
    }
    return Genre("en", [Folder(kind, kind, kind, "generated", "none")], works)


@pytest.fixture(scope="module")
def genres():
    return [
        genre("tales", 1000),
        genre("reports", 1008, formal),
        genre("news", 2000, lambda t: t.replace("a ", "one ")),
    ]


@pytest.fixture(scope="module")
def model(genres, tmp_path_factory):
    save_model(builtin.build(genres, EFFORT), path := tmp_path_factory.mktemp("built") / "small.samehand")
    return samehand.load(path)


@pytest.mark.parametrize("convert", [str, str.upper])
def test_a_miniature_model_weighs_unseen_writers(model, unseen, convert):
    cases = [Problem(map(convert, p.questioned), map(convert, p.known)) for p in unseen]
    assert cllr(truth_of(unseen), weigh_problems(model.trained, cases).log10_lrs) < 0.75


def test_its_bounds_count_writers_and_its_file_names_none(model):
    assert model.card.authors == 40
    assert 0.3 < model.trained.calibrated.limits.max() <= np.log10(17)
    assert model.card.writers == []
    assert model.method.kinds == ["news", "reports", "tales"]


@pytest.fixture(scope="module")
def counted(genres):
    return Counted.of(genres, "written", texts_of(genres))


def test_a_stream_counts_a_text_as_scoring_does(counted):
    for text in list(counted.streams)[:5]:
        assert (counted.count([Stretch(text, 0, counted.words(text))]) == counted.vocabulary.count([text])).all()


def test_a_fold_is_tried_only_on_writers_that_it_was_not_taught(genres):
    folds, found = Folds(genres), studies(genres, EFFORT)["written"].alone
    assert set(found.sets[found.across_kinds]) == {"tales and reports"}
    for fold in range(FOLDS):
        taught = folds.taught(fold)
        scored_here = np.where(found.left_out, found.circles, found.folds) == fold
        for genre in taught:
            assert not genre.works.keys() & set(found.writers[scored_here & (found.sets == genre.name)])
        assert not {genre.name for genre in taught} & set(found.sets[scored_here & found.left_out])
    assert found.left_out.any() and not found.left_out.all()


@pytest.mark.parametrize("way", ["random", "matched", "nearest", "crossed"])
def test_the_sides_of_a_case_come_from_different_works_of_the_stated_writers(genres, counted, way):
    tasks = {text: str(at) for texts in genres[0].works.values() for at, text in enumerate(texts)}
    (pool,) = pools_of([replace(genres[0], subjects=tasks)])
    drawn = Dealer(counted, np.random.default_rng(0)).draw(pool, way, 10)
    assert drawn.truth.tolist() == [True, False] * 10
    for rows, same in zip(drawn.pairs, drawn.truth, strict=True):
        (asked, known), names = ({text for text, _, _ in drawn.sides[at]} for at in rows), np.take(drawn.writers, rows)
        assert asked <= set(genres[0].works[names[0]]) and known <= set(genres[0].works[names[1]])
        assert same == (names[0] == names[1]) and not asked & known
        if way == "crossed":
            assert same == ({tasks[text] for text in asked} != {tasks[text] for text in known})


def test_a_matched_stranger_is_as_near_in_subject_as_the_writers_own_text(counted):
    dealer = Dealer(counted, np.random.default_rng(0))
    dealer._content = np.arange(4), np.ones(4)
    known = np.eye(4)
    asked = np.array([[1, 0, 0, 0], [9, 1, 0, 0], [1, 1, 1, 0], [0, 9, 1, 0.0]])
    # The nearness of each text to the second known one is 0, 0.32, 0.58 and 0.95.
    assert dealer._by_subject(asked, known, "matched")[1] == 2
    assert dealer._by_subject(asked, known, "nearest")[1] == 3


def test_a_chatbots_layout_is_levelled():
    assert levelled("# My Essay\n\nIt is **true**, [Name]. So it goes. And then") == "It is true, . So it goes."


@pytest.fixture(scope="module")
def course(genres, counted):
    return Course.of(counted, genres, 12, np.random.default_rng(0))


def test_pytorch_and_numpy_give_one_score(course):
    torch = pytest.importorskip("torch")
    from training.teaching import PairNetwork

    rng, traits = np.random.default_rng(0), course.lesson.traits
    stage = PairStage(Network.shared(), traits, rng.integers(-20, 20, (2, traits.shape[1]), np.int8))
    twin = PairNetwork(stage.network)
    about = twin.about(torch.tensor(traits.T * TRAIT_STEP).float(), torch.tensor(stage.own.T * OWN_STEP).float())
    cases = [case for couple in islice(course.couples(rounds(course.lesson, rng), rng), 10) for case in couple]
    expected = [twin.score(about[case.features], case).item() for case in cases]
    assert [stage.terms(case).sum() for case in cases] == pytest.approx(expected, rel=1e-4, abs=1e-4)
    assert np.std(expected) > 0.5


def test_teaching_makes_an_untrained_network_tell_writers_apart(course):
    pytest.importorskip("torch")
    from training.teaching import teach_pairs

    rng = np.random.default_rng(0)
    network, own = teach_pairs([course], None, 40, rng)
    stage = PairStage(network, course.lesson.traits, own)
    couples = islice(course.couples(rounds(course.lesson, rng), rng), 100)
    assert np.mean([stage.terms(same).sum() > stage.terms(other).sum() for same, other in couples]) > 0.8
    assert own.any()


def test_another_language_borrows_the_shared_calibration(unseen):
    """Invented writers stand in for a language with one genre and its own edition."""
    latin = replace(genre("tales", 1000), language="la")
    model = builtin.build([latin], EFFORT)
    assert (model.reduced, model.familiarity.vocabulary.form) == ({}, "bare")
    found = model.weigh(unseen).log10_lrs
    assert cllr(truth_of(unseen), found) < 0.85
    other_edition = [Problem(p.questioned[0].upper().replace("U", "V").replace(",", ""), p.known) for p in unseen]
    assert model.weigh(other_edition).log10_lrs == pytest.approx(found, abs=1e-6)


def test_a_language_with_no_model_gets_a_calibration_for_its_reference(genres):
    trials = studies(genres, EFFORT)["written"].referenced
    assert shared.any_language(trials).card.held_out.cllr < 0.7
