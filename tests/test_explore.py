import csv
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path
from statistics import mean, stdev

import numpy as np
import pytest
from scipy.spatial.distance import cosine, pdist, squareform

import samehand
from samehand import Corpus, Document
from samehand.core.errors import InputError
from samehand.jobs.explore import Choices, explore
from samehand.jobs.explore.axes import scaling
from samehand.jobs.explore.groups import group, names_someone, strays, trusted
from samehand.jobs.explore.measures import MEASURES
from samehand.jobs.explore.results import Branch, Group, Join
from samehand.jobs.explore.selection import MOST_TEXTS, labels_of
from samehand.jobs.explore.trees import consensus, subset_trees
from samehand.jobs.shared.request import Request
from samehand.models.builtin import builtin_model
from samehand.models.trained import load_model
from samehand.report.jobs.explore import report
from tests.conftest import codes
from tests.writers import text_by

DOCUMENTS = [Document(text_by(a, work, 100), f"w{a}_{work}.txt", f"w{a}") for a in range(4) for work in range(3)]
TRUE_GROUPS = {frozenset(d.text for d in DOCUMENTS[at : at + 3]) for at in range(0, 12, 3)}


def explored(documents=DOCUMENTS, request=None, **choices):
    corpus = Corpus("texts", "list", documents=documents)
    return explore(corpus, request or Request(language="en"), Choices(**choices))


@cache
def usual():
    return explored()


def partition(result, documents=DOCUMENTS):
    return {frozenset(documents[at].text for at in each.texts) for each in result.groups}


def members(branches, texts):
    nodes = [frozenset([at]) for at in range(texts)]
    for branch in branches:
        nodes.append(frozenset().union(*(nodes[child] for child in branch.children)))
    return dict(zip(nodes[texts:], (branch.support for branch in branches), strict=True))


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        # Percentages of "the" are 50, 40, 30 and of "and" 20, 40, 30, so z-scores are (1, -1), (0, 1) and (-1, 0).
        ("delta", [1.5, 1.5, 1]),
        ("cosine", [1 + 0.5**0.5, 1 + 0.5**0.5, 1]),
        ("minmax", [1 - 60 / 90, 1 - 50 / 80, 1 - 60 / 80]),
    ],
)
def test_measures_match_a_hand_calculation(measure, expected):
    lines = ["The the the the the and and it was so. ", "The the the the and and and and it was. "]
    lines += ["The the the and and and it was so, then. "]
    result = explored([Document(line * 6, f"{at}.txt") for at, line in enumerate(lines)], measure=measure, words=2)
    assert result.case.features == ["the", "and"]
    assert result.case.frequencies.tolist() == [[50, 20], [40, 40], [30, 30]]
    assert squareform(result.distances) == pytest.approx(expected)


@pytest.mark.parametrize("measure", ["delta", "cosine", "minmax"])
def test_measures_match_plain_python(measure):
    counts = [
        Counter("".join(c if c.isalpha() or c == "'" else " " for c in d.text.lower()).split()) for d in DOCUMENTS
    ]
    words = [word for word in sum(counts, Counter()) if sum(word in each for each in counts) >= 9]
    rows = [[each[word] / each.total() for word in words] for each in counts]
    z = [[(x - mean(c)) / stdev(c) for x, c in zip(row, zip(*rows, strict=True), strict=True)] for row in rows]
    expected = {
        "delta": [mean(abs(x - y) for x, y in zip(a, b, strict=True)) for a, b in combinations(z, 2)],
        "cosine": [cosine(a, b) for a, b in combinations(z, 2)],
        "minmax": [1 - sum(map(min, a, b)) / sum(map(max, a, b)) for a, b in combinations(rows, 2)],
    }
    result = explored(measure=measure, culling=75)
    assert sorted(result.case.features) == sorted(words)
    assert squareform(result.distances) == pytest.approx(expected[measure])
    assert "fewer_words" not in codes(result)


def test_likeness_starts_from_the_models_own():
    space = builtin_model("en").method.scorer.space
    counts = np.array([space.vocabulary.count([d.text]) for d in DOCUMENTS])
    vectors, located = space.shrunk_vectors(counts), space.locate(counts)
    assert vectors @ vectors.T == pytest.approx(located.likeness_to_each(located), abs=0.02)


def test_writers_are_found_in_groups_trees_and_neighbours():
    result = usual()
    assert partition(result) == TRUE_GROUPS
    assert all(result.texts[text.nearest].author == text.author for text in result.texts)
    support = members(result.consensus, 12)
    assert all(support[frozenset(range(at, at + 3))] > 0.9 for at in range(0, 12, 3))
    assert support[frozenset(range(12))] == 1
    assert (result.tree[-1].size, result.strays) == (12, [])


def test_one_writer_is_one_group():
    assert len(explored([Document(text_by(1, work, 100), f"{work}.txt") for work in range(8)]).groups) == 1


def test_labels_and_order_change_neither_distances_nor_groups():
    order = np.random.default_rng(0).permutation(12)
    documents = [Document(DOCUMENTS[at].text, f"{n}.txt", [None, "a", "b"][n % 3]) for n, at in enumerate(order)]
    result = explored(documents)
    assert np.array(result.distances) == pytest.approx(np.array(usual().distances)[np.ix_(order, order)], abs=1e-5)
    assert [text.group for text in result.texts] == [usual().texts[at].group for at in order]


def test_a_mislabelled_text_is_pointed_out():
    (stray,) = explored([replace(DOCUMENTS[0], author="w2"), *DOCUMENTS[1:]]).strays
    assert (stray.path, stray.author, stray.lies_with) == ("w0_0.txt", "w2", "w0")


def test_two_labels_that_share_a_group_have_no_strays():
    documents = [Document(str(at), str(at), label) for at, label in enumerate("aaabb")]
    chances = np.where(np.equal.outer(list("aaabb"), list("aaabb")), 0.9, 0.6)
    groups = group(chances, 0.5, documents)
    assert [each.authors for each in groups] == [{"a": 3, "b": 2}]
    assert groups[0].probability == pytest.approx((4 * 0.9 + 6 * 0.6) / 10)
    assert strays(groups, chances, documents) == []


@pytest.mark.parametrize("label", ["unknown", "Anon.", "?", "[Anonymous]", "NA", "disputed"])
def test_a_placeholder_is_neither_an_author_nor_a_stray(label):
    documents = [Document(str(at), str(at), name) for at, name in enumerate(["a", "a", label, label, label, "b"])]
    together = np.equal.outer(list("xxxyyy"), list("xxxyyy"))
    chances = np.where(together, 0.9, 0.1)
    assert strays(group(chances, 0.5, documents), chances, documents) == []
    result = explored([replace(d, author=label) if at in (0, 3) else d for at, d in enumerate(DOCUMENTS)])
    assert report(result).json["finding"].endswith("The labels name 4 authors.")


def test_names_like_placeholders_are_names():
    assert all(map(names_someone, ["Na", "Anona", "Anon 123", "Noneman", "李"]))


@pytest.mark.parametrize(
    ("size", "short", "kept"),
    [
        (2, True, [None, None]),
        (2, False, [0.95, None]),
        (4, True, [None, None]),
        (3, False, [0.95, 0.8]),
        (5, True, [0.95, 0.8]),
    ],
)
def test_few_texts_get_no_probability(size, short, kept):
    groups = [Group(1, [0] * size, {}, 0.95), Group(2, [0] * size, {}, 0.8)]
    assert [each.probability for each in trusted(groups, short)] == kept


def test_five_short_essays_in_two_voices_are_not_called_one_writers():
    paths = sorted((Path(__file__).parent.parent / "examples").glob("*/*.txt"))
    shown = report(explored([Document(path.read_text("utf-8"), path.name) for path in paths]))
    assert "too few to say" in shown.json["finding"]
    assert "cannot say" in shown.text(details=True)


@pytest.mark.parametrize("header", ["author", "notes"])
@pytest.mark.parametrize("given", ["texts.csv", "."])
def test_rows_with_no_author_are_explored(tmp_path, header, given):
    authors = ["ann", "", "bob", ""]
    with (tmp_path / "texts.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([[header, "text"], *zip(authors, (d.text for d in DOCUMENTS), strict=False)])
    result = samehand.explore(tmp_path / given, language="en")
    expected = [name if header == "author" else "" for name in authors]
    assert sorted(text.author or "" for text in result.texts) == sorted(expected)
    assert "skipped_file" not in codes(result)


def test_a_loose_file_is_explored_and_a_listed_one_only_once(tmp_path):
    names = ["ann/a.txt", "bob/b.txt", "bob/c.txt", "loose.txt", "README.md"]
    for name, document in zip(names, DOCUMENTS, strict=False):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(document.text, "utf-8")
    for _ in range(2):
        found = [(Path(text.path).stem, text.author) for text in samehand.explore(tmp_path, language="en").texts]
        assert sorted(found) == [("a", "ann"), ("b", "bob"), ("c", "bob"), ("loose", None)]
        (tmp_path / "list.csv").write_text("author,path\nann,ann/a.txt\n,loose.txt\n")


def test_consensus_keeps_the_branches_of_a_majority():
    def tree(*pairs):
        return [Join(*pair, 0, 0) for pair in pairs]

    trees = [tree((0, 1), (2, 3), (4, 5))] * 2 + [tree((0, 1), (2, 4), (3, 5)), tree((0, 2), (1, 4), (3, 5))]
    assert consensus(trees) == [Branch([0, 1], 0.75), Branch([2, 3, 4], 1.0)]


@pytest.mark.parametrize("name", MEASURES)
def test_noise_has_little_support_and_a_copy_has_all(name):
    values = np.random.default_rng(1).random((20, 200))
    values[1] = values[0]
    support = members(consensus(list(subset_trees(MEASURES[name], values))), 20)
    assert support[frozenset([0, 1])] == 1
    assert sum(share > 0.95 for share in support.values()) <= 3
    assert MEASURES[name].distances(values)[0, 1] == pytest.approx(0, abs=1e-9)


def test_the_map_recovers_points_in_a_plane():
    points = np.random.default_rng(0).normal(size=(9, 2))
    places, shares = scaling(squareform(pdist(points)) ** 2)
    assert pdist(places) == pytest.approx(pdist(points))
    assert shares.sum() == pytest.approx(1)


def test_the_words_behind_an_axis_follow_it():
    result = explored(measure="cosine")
    for loading in result.axes[0].high + result.axes[0].low:
        column = result.case.frequencies[:, result.case.features.index(loading.feature)]
        assert loading.correlation == pytest.approx(np.corrcoef(column, [t.x for t in result.texts])[0, 1], abs=1e-3)
    assert result.axes[0].high[0].correlation > 0.7 > -0.7 > result.axes[0].low[0].correlation


def test_samples_are_equal_and_short_texts_are_named():
    result = explored([*DOCUMENTS, Document(text_by(0, 7, 20), "brief.txt")], sample=600)
    assert [text.words for text in result.texts] == [600] * 12
    assert any("brief.txt" in warning.message for warning in result.warnings)


def test_long_texts_are_grouped():
    documents = [Document(text_by(at // 2, at, 600), f"{at}.txt") for at in range(8)]
    assert sorted(each.texts for each in explored(documents).groups) == [[0, 1], [2, 3], [4, 5], [6, 7]]


def test_capitals_do_not_draw_texts_together():
    result = explored([replace(d, text=d.text.upper()) if at % 3 == 0 else d for at, d in enumerate(DOCUMENTS)])
    assert "reduced_form" in codes(result)
    assert all(result.texts[text.nearest].author == text.author for text in result.texts)


def test_any_model_serves(model_file):
    result = explored(request=Request(load_model(model_file)))
    assert "own_features" in codes(result)
    assert all(result.texts[text.nearest].author == text.author for text in result.texts)


@pytest.mark.parametrize("measure", MEASURES)
def test_copies_alone_are_named_and_lie_at_no_distance(measure):
    result = explored([replace(DOCUMENTS[0], name=f"{at}.txt") for at in range(3)], measure=measure)
    assert np.max(result.distances) < 1e-6
    assert len(result.groups) == 1
    assert {"repeated_texts", "few_texts"} <= codes(result)


def test_words_and_culling_narrow_the_likeness():
    assert explored(words=10).features == 50
    assert 50 < explored(culling=100).features < usual().features


def test_labels_are_distinct():
    documents = [Document("", name, "Ann") for name in ("x/a.txt", "y/a.txt", "Ann_a_1.txt")]
    assert labels_of(documents) == ["Ann_a_2", "Ann_a_3", "Ann_a_1"]


@pytest.mark.parametrize(
    ("documents", "choices", "said"),
    [
        (DOCUMENTS, {"measure": "euclid"}, "Choose from"),
        (DOCUMENTS, {"words": 0}, "--words"),
        (DOCUMENTS, {"culling": 0.5}, "percentage"),
        (DOCUMENTS, {"culling": float("nan")}, "percentage"),
        (DOCUMENTS, {"sample": 3}, "--sample"),
        (DOCUMENTS, {"sample": 9000}, "smaller --sample"),
        (DOCUMENTS[:2], {}, "this has 2"),
        (DOCUMENTS[:1] * (MOST_TEXTS + 1), {}, "Give a part"),
    ],
)
def test_bad_input_is_refused(documents, choices, said):
    with pytest.raises(InputError, match=said):
        explored(documents, **choices)
