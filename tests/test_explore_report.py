"""The report on an explored corpus, from results that are made here so that the right figures are known."""

import csv
import io
import json
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from samehand.core.results import Population
from samehand.jobs.explore.results import Axis, Branch, Exploration, ExploringRun, Group, Join, Loading, Stray, Text
from samehand.jobs.shared.request import Request
from samehand.jobs.shared.summaries import model_summary
from samehand.models.builtin import any_language_model
from samehand.report.html.drawing import Mark
from samehand.report.html.map_figure import place_labels
from samehand.report.jobs.explore import exports, report
from samehand.report.trees import Tree

FIGURES = ("dendrogram.svg", "consensus.svg", "map.svg")


def explored(labels, points, authors=None):
    """Single linkage, and a consensus that has every join at 75%."""
    points, count = np.array(points, float), len(labels)
    distances, authors = squareform(pdist(points)), authors or [None] * count
    nearest = (distances + np.diag([np.inf] * count)).argmin(axis=1).tolist()
    joins = [Join(int(a), int(b), h, int(n)) for a, b, h, n in hierarchy.linkage(pdist(points)).tolist()]
    axis, model = Axis(0.4, [Loading("upon", "words", 0.9)], [Loading("<b>", "words", -0.8)]), any_language_model()
    return Exploration(
        texts=[
            Text(f"{label}.txt", author, 1, label, 1000, x, y, near)
            for label, author, (x, y), near in zip(labels, authors, points.tolist(), nearest, strict=True)
        ],
        distances=distances.tolist(),
        measure="delta",
        measure_name="Burrows's Delta",
        features=2,
        culling=0.0,
        sample=None,
        linkage="single",
        tree=joins,
        consensus=[Branch([join.left, join.right], 0.75) for join in joins],
        consensus_trees=20,
        axes=[axis, axis],
        groups=[Group(1, list(range(count)), {}, 0.8)],
        threshold=0.5,
        strays=[],
        language="en",
        model=model_summary(model),
        population=Population("each other"),
        warnings=[],
        files=[],
        case=ExploringRun(model, Request(), features=["the", "="], frequencies=points / 70_000),
    )


def three(labels=("a", "b", "c"), authors=None):
    return explored(labels, [(0, 0), (1, 0), (4, 0)], authors)


def lettering(svg):
    return ElementTree.fromstring(svg).findall("{*}text")


def test_newick_has_lengths_supports_and_quoted_names():
    files = exports(three(["O'Neil_1", "b (2): x;", "c\nd"]))
    assert files["dendrogram.nwk"] == "('c\\nd':3,('O\u2019Neil_1':1,'b (2): x;':1):2);\n"
    assert files["consensus.nwk"] == "('c\\nd',('O\u2019Neil_1','b (2): x;')75);\n"
    assert exports(three(["Brontë_Emma", "b-2", "c"]))["consensus.nwk"] == "(c,('Brontë_Emma',b-2)75);\n"


def test_a_tree_deeper_than_pythons_stack_is_written():
    count = 3000
    children = [[] for _ in range(count)] + [[0, 1]] + [[count + at, at + 2] for at in range(count - 2)]
    tree = Tree(list(map(str, range(count))), children, [0.0] * len(children))
    assert tree.leaves() == list(range(count))
    assert tree.newick().count("(") == count - 1


def test_matrices_are_square_precise_and_hold_no_formula():
    files = exports(three(["=1+1", 'b,"é"', "c"]))
    header, *rows = csv.reader(io.StringIO(files["distances.csv"]), quoting=csv.QUOTE_NONNUMERIC)
    assert header == ["explored_text", "'=1+1", 'b,"é"', "c"]
    assert [row[0] for row in rows] == header[1:]
    assert [row[1:] for row in rows] == [[0, 1, 4], [1, 0, 3], [4, 3, 0]]
    header, *rows = csv.reader(io.StringIO(files["frequencies.csv"]), quoting=csv.QUOTE_NONNUMERIC)
    assert header == ["explored_text", "the", "'="]
    assert rows[1][1] == pytest.approx(1 / 70_000, rel=1e-7)


def test_every_figure_names_a_hundred_texts_and_the_dendrogram_has_scipys_order():
    points, labels = np.random.default_rng(0).normal(size=(100, 2)), [f"Writer{n // 4}_Novel{n}" for n in range(100)]
    files = exports(explored(labels, points, [label.split("_")[0] for label in labels]))
    for name in FIGURES:
        assert set(labels) <= {text.text for text in lettering(files[name])}
    drawn = sorted((float(t.get("y")), t.text) for t in lettering(files["dendrogram.svg"]) if t.text in labels)
    assert [label for _, label in drawn] == [labels[at] for at in hierarchy.leaves_list(hierarchy.linkage(points))]
    assert np.diff([y for y, _ in drawn]).min() >= 11
    assert [text.text for text in lettering(files["consensus.svg"])].count("75") == 98
    assert 'more "upon" →' in [text.text for text in lettering(files["map.svg"])]


def test_labels_never_overlap_even_where_points_coincide():
    chance = np.random.default_rng(1)
    points = np.vstack([np.full((30, 2), 300.0), chance.normal(300, 40, (30, 2))])
    widths = chance.uniform(30, 130, 60).tolist()
    places = place_labels(points, widths, 11, 600, 600)
    assert len(places) == 60
    assert all(0 <= x <= 600 - widths[at] and 5 < y < 595 for at, (x, y) in places.items())
    for (a, (ax, ay)), (b, (bx, by)) in combinations(places.items(), 2):
        assert abs(ay - by) >= 11 or ax + widths[a] <= bx or bx + widths[b] <= ax


def test_marks_tell_authors_apart_and_twelve_need_no_colour():
    marks = [Mark.number(at) for at in range(84)]
    assert len(set(marks)) == 84
    assert len({(mark.shape, mark.hollow) for mark in marks[:12]}) == 12


def test_identical_texts_can_be_drawn():
    files = exports(explored(["a", "b"], [(0, 0), (0, 0)]))
    for name in FIGURES:
        assert "nan" not in files[name]
        assert {"a", "b"} <= {text.text for text in lettering(files[name])}


def test_users_text_stays_text():
    result = three(["<script>&\x1b[2J\uffff", "b", "c"], ['"><img src=x>', "bob", None])
    shown = report(result)
    assert not any(raw in shown.html() for raw in ("<script", "<img", "\x1b", "<b>&#34;"))
    assert "\x1b" not in shown.text(details=True)
    for name in FIGURES:
        assert any((text.text or "").startswith("<script>&") for text in lettering(exports(result)[name]))


def test_texts_in_no_group_are_not_counted_as_writers():
    result = three()
    result.texts[2].group, result.groups = 2, [Group(1, [0, 1], {}, 0.8), Group(2, [2], {}, None)]
    shown = report(result)
    assert shown.json["finding"].startswith("By style, 2 of the 3 texts fall into 1 group. 1 text")
    assert "In no group\n  - c" in shown.text(details=True)
    assert "group 2" not in exports(result)["dendrogram.svg"]


def test_a_stray_is_in_the_headline_the_spreadsheet_and_the_trees():
    result = three(authors=["ann", "bob", "ann"])
    result.strays = [Stray(1, "b.txt", "bob", "ann", 0.9)]
    shown = report(result)
    assert shown.json["finding"].endswith("1 text is grouped with another author's: b.")
    assert [row[-3:] for row in shown.csv[1]] == [["b.txt", 1, ""], ["a.txt", 1, "ann"], ["b.txt", 3, ""]]
    assert "with ann" in exports(result)["dendrogram.svg"]
    assert json.loads(json.dumps(shown.json))["distances"][0] == [0, 1, 4]
