"""Builds miniature built-in models from invented writers, with the code that builds the real ones."""

import pytest

import samehand
from samehand.evaluation.folds import truth_of
from samehand.evaluation.measures import cllr
from samehand.models.trained import save_model
from samehand.text.cache import CACHE
from tests import writers
from training import builtin
from training.genres import Genre


def genre(name, first_author, convert=str):
    works = {
        f"{name}#{author}": [convert(writers.text_by(author, work)) for work in range(3)]
        for author in range(first_author, first_author + 12)
    }
    return Genre(name, "en", ["authors/en-email-enron"], works, [])


@pytest.fixture(scope="module")
def study():
    limit = CACHE.limit
    yield builtin.study([genre("novels", 1000), genre("news", 2000), genre("notes", 3000, str.lower)], 0, 180)
    CACHE.limit = limit


def test_a_miniature_model_weighs_unseen_writers(study, unseen, tmp_path):
    save_model(builtin.build_english(study), tmp_path / "small.samehand")
    model = samehand.load(tmp_path / "small.samehand")
    assert cllr(truth_of(unseen), model.trained.weigh(unseen).log10_lrs) < 0.7
    assert model.card.authors == 36
