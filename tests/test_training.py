"""Builds miniature built-in models from invented writers, with the code that builds the real ones."""

from dataclasses import replace

import numpy as np
import pytest

import samehand
from samehand import Problem
from samehand.casework.ratios import weigh_problems
from samehand.evaluation.folds import truth_of
from samehand.evaluation.measures import cllr
from samehand.models.trained import save_model
from tests import writers
from training import builtin, shared
from training.cases import deal_writers, draw_cases
from training.genres import Folder, Genre

EFFORT = builtin.Effort(turns=24, directions=12, jobs=1)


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


def test_cases_keep_folds_and_works_apart(genres):
    folds = deal_writers(genres)
    drawn = draw_cases(genres, folds, 24, 1000, 0)
    assert [cases.name for cases in drawn if cases.across_kinds] == ["tales and reports"]
    sources = {name: [t for g in genres for t in g.works.get(name, ())] for name in folds}
    for problem in (problem for cases in drawn for problem in cases.problems):
        assert folds[problem.authors[0]] == folds[problem.authors[1]]
        assert problem.same == (problem.authors[0] == problem.authors[1])
        works = (
            {work for work in sources[name] for part in side if part in work}
            for name, side in zip(problem.authors, (problem.questioned, problem.known), strict=True)
        )
        questioned, known = works
        assert questioned and known and not questioned & known


def test_another_language_borrows_the_shared_calibration(unseen):
    """Invented writers stand in for a language with one genre and its own edition."""
    latin = replace(genre("tales", 1000), language="la")
    model = builtin.build([latin], replace(EFFORT, turns=48))
    assert (model.reduced, model.familiarity.vocabulary.form) == ({}, "bare")
    found = model.weigh(unseen).log10_lrs
    assert cllr(truth_of(unseen), found) < 0.85
    other_edition = [Problem(p.questioned[0].upper().replace("U", "V").replace(",", ""), p.known) for p in unseen]
    assert model.weigh(other_edition).log10_lrs == pytest.approx(found, abs=1e-6)


def test_a_language_with_no_model_gets_a_calibration_for_its_reference(genres):
    trials = builtin.studies(genres, replace(EFFORT, forms=["written"]))["written"].referenced
    assert shared.any_language(trials).card.held_out.cllr < 0.7
