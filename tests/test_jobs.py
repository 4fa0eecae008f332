"""attribute, scan and screen."""

import csv
import shutil
from collections import Counter

import numpy as np
import pytest
from fastapi.testclient import TestClient
from lxml import html

import samehand
from samehand.jobs.scan.changes import contrasts, find_changes, threshold
from samehand.text.cache import forget_texts
from samehand.text.tokens import count_words
from samehand.text.views import View
from samehand.web.app import create_app
from tests import writers
from tests.conftest import SAME, refusal, run, run_json
from tests.writers import text_by

CLASS = range(100, 112)
PROMPT = "Describe in your own words how the seasons change the life of a town that you know well, giving examples."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return writers.write_authors(tmp_path_factory.mktemp("class"), CLASS)


def write(path, text):
    path.write_text(text, "utf-8")
    return path


def test_contrast_worked_by_hand():
    # Two sides of four blocks, with affinity 1 within and -1 or -3 across, in turn.
    sides = np.arange(8) < 4
    affinity = np.where(sides[:, None] == sides, 1.0, np.where(np.add.outer(range(8), range(8)) % 2, -1, -3))
    # The 16 pairs across are 1 from their mean of -2, and the 12 within are at theirs. The size is 4 * 4 / 8.
    assert contrasts(affinity)[4] == pytest.approx(3 / np.sqrt(16 / 28) * 2)
    assert find_changes(affinity, lambda *_: -0.5) == [(4, pytest.approx(3 / np.sqrt(16 / 28) * 2 + 1))]
    assert find_changes(affinity, lambda *_: 1.5) == []
    assert find_changes(np.ones((30, 30)), lambda *_: -9) == []
    assert threshold(1000) > threshold(100) > threshold(20)


@pytest.mark.parametrize("with_known", [False, True])
def test_scan_finds_the_join(tmp_path, with_known, model_file):
    first, second = text_by(3, 0, 170), text_by(4, 0, 140)
    known = [write(tmp_path / "known.txt", text_by(3, 1, 150))] * with_known
    options = [
        "--reference",
        writers.write_authors(tmp_path / "others", range(100, 111)),
        "--report",
        tmp_path / "r.html",
    ]
    found = run_json(
        "scan", write(tmp_path / "d.txt", f"{first} {second}"), *known, *options, *["-m", model_file] * with_known
    )
    join = count_words([first])
    assert found["changes"] == [pytest.approx(join, abs=200)]
    assert found["points"][0]["after"] in f"{first} {second}"
    assert (found["windows"][0]["start"], found["windows"][-1]["end"]) == (0, count_words([first, second]))
    assert min(found["windows"], key=lambda window: window["log10_lr"])["end"] > join
    assert "change" in html.parse(tmp_path / "r.html").xpath("//svg/text/text()")


def test_scan_of_one_hand_and_of_too_little(model_file):
    for options in ({}, {"model": model_file}):
        assert samehand.scan(text_by(3, 0, 300), jobs=1, **options).changes == []
    assert "1,200" in refusal("scan", SAME)


def test_screen(folder, tmp_path, monkeypatch):
    shutil.copytree(folder, tmp_path / "class")
    for path in (tmp_path / "class").glob("*/work0.txt"):
        write(path, f"{PROMPT} {path.read_text()}")
    swapped = write(tmp_path / "class" / "writer100" / "swapped.txt", text_by(105, 7, 60))
    (tmp_path / "class" / "writer101" / "broken.pdf").write_bytes(b"%PDF-")
    writers.write_authors(tmp_path / "class", [200], works=1)
    analysed, count = Counter(), View.ngrams
    monkeypatch.setattr(
        View, "ngrams", lambda view, *given: analysed.update([(view.name, given[0])]) or count(view, *given)
    )
    samehand.builtin("en")
    forget_texts()
    analysed.clear()
    found = run_json("screen", tmp_path / "class")
    assert [times for (view, _), times in analysed.items() if view == "letters"] == [1] * 38
    first = found["texts"][0]
    assert (first["path"], first["flagged"], first["closer_match"]) == (str(swapped), True, None)
    assert {text["author"] for text in found["not_checked"]} == {"writer101", "writer200"}
    assert PROMPT[:-1] in found["shared_passages"][0]["text"]
    printed = run("screen", tmp_path / "class", "--name-matches", "--report", tmp_path / "r.html").stdout
    assert all(words in " ".join(printed.split()) for words in ("closer to writer105", "reason to look", "by chance"))


def test_screen_against_last_term_with_a_safe_table(folder, tmp_path):
    for name, author in (("=1+1 Émile", 100), ("WRITER101", 101), ("writer102", 300), ("new", 1)):
        (tmp_path / "now" / name).mkdir(parents=True)
        write(tmp_path / "now" / name / "essay.txt", text_by(author, 8, 60))
    shutil.copytree(folder, tmp_path / "before")
    (tmp_path / "before" / "writer100").rename(tmp_path / "before" / "=1+1 Émile")
    found = run_json("screen", tmp_path / "now", "--known", tmp_path / "before", "--csv", tmp_path / "t.csv")
    assert (found["texts"][0]["author"], len(found["texts"]), found["not_checked"][0]["author"]) == (
        "writer102",
        3,
        "new",
    )
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert "'=1+1 Émile" in [row["author"] for row in rows]
    assert float(rows[0]["log10_lr"]) < 0


def test_two_authors_with_one_text_each(tmp_path):
    two = writers.write_authors(tmp_path / "two", [1, 2], works=1)
    found = run_json("screen", two, "--report", tmp_path / "r.html")
    assert (found["texts"], len(found["not_checked"])) == ([], 2)
    assert len(run_json("attribute", SAME, two, "--report", tmp_path / "r.html")["candidates"]) == 2
    for path in two.glob("*/*"):
        write(path, "Too few words to check.")
    assert "5 words" in run_json("screen", two)["not_checked"][0]["reason"]


def test_each_job_has_a_route(folder):
    files = [{"name": path.relative_to(folder).as_posix(), "text": path.read_text()} for path in folder.glob("*/*")]
    requests = {
        "attribute": ({"questioned": text_by(104, 9), "candidates": files}, "candidates"),
        "scan": ({"document": text_by(1, 0, 150)}, "windows"),
        "screen": ({"texts": files}, "texts"),
    }
    with TestClient(create_app(), base_url="http://localhost") as client:
        for job, (request, key) in requests.items():
            found = client.post(f"/api/{job}", json=request | {"report": True}).json()
            assert len(found["csv"].splitlines()) == 1 + len(found[key]) > 3
            assert "<svg" in found["report"]
