"""Style vectors."""

import csv
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import samehand
from samehand.jobs import embedding
from tests.conftest import KNOWN, refusal, run, run_json
from tests.test_formats import GREEK
from tests.writers import text_by, write_authors

TEXTS = [text_by(author, work, 40) for author in range(6) for work in range(3)]
AUTHORS = np.repeat(range(6), 3)


@pytest.fixture(scope="module")
def vectors():
    return samehand.embed(TEXTS)


def test_each_text_gets_a_unit_vector_that_lies_nearest_its_writers_others(vectors):
    assert vectors.shape == (18, 2000) and vectors.dtype == np.float32 and vectors.flags.c_contiguous
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert AUTHORS[(vectors @ vectors.T - 2 * np.eye(18)).argmax(axis=1)].tolist() == AUTHORS.tolist()


def test_a_vector_depends_on_no_other_text_and_on_no_number_of_jobs(vectors, monkeypatch):
    assert np.array_equal(samehand.embed(TEXTS[::-1])[::-1], vectors)
    assert all(np.array_equal(samehand.embed([TEXTS[at]])[0], vectors[at]) for at in (0, 7, 17))
    monkeypatch.setattr(embedding, "_WORTH_WORKERS", 0)
    assert np.array_equal(samehand.embed(TEXTS * 2, jobs=2)[18:], vectors)


def test_a_short_vector_starts_a_long_one_and_the_longest_gives_the_scorers_likeness(vectors):
    start = vectors[:2, :300]
    assert samehand.embed(TEXTS[:2], 300) == pytest.approx(start / np.linalg.norm(start, axis=1)[:, None], abs=1e-6)
    space = samehand.builtin("en").method.scorer.space
    whole, located = (
        samehand.embed(TEXTS[:4], space.vocabulary.size),
        space.locate(np.array([space.vocabulary.count([t]) for t in TEXTS[:4]])),
    )
    assert whole @ whole.T == pytest.approx(located.likeness_to_each(located), abs=0.01)


def test_texts_come_as_users_hold_them(vectors):
    series = pd.Series(TEXTS[:2], index=["b", "a"])
    for given in (series, series.to_frame(), iter(TEXTS[:2]), np.array(TEXTS[:2]), [[text] for text in TEXTS[:2]]):
        assert np.array_equal(samehand.embed(given), vectors[:2])
    assert np.array_equal(samehand.embed(TEXTS[0]), vectors[:1]) and samehand.embed([]).shape == (0, 2000)
    walking = KNOWN / "walking.txt"
    assert np.array_equal(samehand.embed([walking]), samehand.embed([walking.read_text()]))


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        ([TEXTS[0], None], {}, "position 1: is None"),
        ([TEXTS[0], float("nan")], {}, "position 1: is nan"),
        ([TEXTS[0], " 12. "], {}, "position 1: has no words"),
        ([str(KNOWN / "walking.txt")], {}, "Use a Path"),
        ([*TEXTS[:3], GREEK * 5], {}, "position 3: seems to be in Greek"),
        ({"ann": TEXTS[0]}, {}, "list of the texts"),
        (TEXTS[:1], {"size": 0}, "from 1 to"),
        (TEXTS[:1], {"size": 10**6}, "from 1 to"),
    ],
)
def test_what_can_have_no_vector_is_named(texts, options, cause):
    with pytest.raises(samehand.InputError, match=cause):
        samehand.embed(texts, **options)


def test_a_model_without_vectors_says_so(model_file):
    with pytest.raises(samehand.InputError, match="has no vectors"):
        samehand.embed(TEXTS[:1], model=model_file)


def test_the_transformer_works_in_scikit_learn(vectors):
    pipeline = make_pipeline(samehand.StyleVectors(size=500), LinearSVC())
    assert cross_val_score(pipeline, TEXTS, AUTHORS, cv=3).mean() > 0.9
    fitted = pickle.loads(pickle.dumps(clone(pipeline[0]).set_params(size=2000).fit(TEXTS[:2])))
    assert np.array_equal(fitted.transform(TEXTS), vectors) and len(fitted.get_feature_names_out()) == 2000
    assert fitted.transform([GREEK * 5]).shape == (1, 2000)


def test_the_command_writes_vectors_with_their_names(tmp_path):
    folder = write_authors(tmp_path / "texts", range(2), works=2)
    expected = samehand.embed(sorted(folder.glob("*/*")), 50)
    for _ in range(2):
        assert run_json("embed", folder, "-o", folder / "v.npz", "--size", 50)["n"] == 4
        run("embed", folder, "-o", folder / "v.csv", "--size", 50)
    with np.load(folder / "v.npz") as saved:
        assert np.array_equal(saved["vectors"], expected) and saved["authors"].tolist()[1:3] == ["writer0", "writer1"]
        names = saved["names"].tolist()
    _, *rows = csv.reader((folder / "v.csv").read_text("utf-8-sig").splitlines())
    assert [row[0] for row in rows] == names == list(map(str, sorted(folder.glob("*/*.txt"))))
    assert np.array([row[2:] for row in rows], float) == pytest.approx(expected, abs=1e-4)
    np.savez(tmp_path / "mine.npz", vectors=expected)
    assert "another document" in refusal("embed", folder, "-o", tmp_path / "mine.npz")
