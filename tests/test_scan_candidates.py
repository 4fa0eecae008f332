"""A scan among candidates, the ranges of changes, and a scan's headlines."""

import csv
from itertools import pairwise, product

import numpy as np
import pytest
from lxml import html

import samehand
from samehand.core.problems import Corpus, Document
from samehand.jobs.scan import Window
from samehand.jobs.scan.breaks import break_chances, passage_fits
from samehand.jobs.scan.candidates import Trial
from samehand.jobs.scan.known import by_seeming_author
from samehand.jobs.scan.ranges import likely_range
from samehand.jobs.scan.stretches import NO_ONE, Course, Settings, best_path
from samehand.report.jobs.scan import report
from samehand.text.tokens import count_words
from tests.conftest import refusal, run_json
from tests.writers import text_by

PARTS = [text_by(3, 0, 90), text_by(4, 0, 90), text_by(5, 0, 90)]
JOINS = np.cumsum([count_words([part]) for part in PARTS]).tolist()


def corpus_of(texts):
    documents = [Document(text, f"{name}{at}", name) for name, own in texts.items() for at, text in enumerate(own)]
    return Corpus("candidates", "list", documents=documents)


def works_of(*authors):
    return {f"writer{author}": [text_by(author, work, 90) for work in (1, 2, 3)] for author in authors}


def write_folders(folder, texts):
    for name, own in texts.items():
        (folder / name).mkdir(parents=True)
        for at, text in enumerate(own):
            (folder / name / f"{at}.txt").write_text(text, "utf-8")
    return folder


def test_the_path_is_the_best_of_all():
    costs = np.array([9, 1.5, 0.2, 3, 1, 2])

    def worth(evidence, path):
        return evidence[range(6), path].sum() - costs[1:] @ (np.diff(path) != 0)

    for evidence in np.random.default_rng(0).normal(0, 2, (10, 6, 3)):
        best = max(worth(evidence, path) for path in product(range(3), repeat=6))
        assert worth(evidence, best_path(evidence, costs)) == pytest.approx(best)


def parts_of(standings, breaks=()):
    """Ten blocks of each standing."""
    blocks = np.repeat(standings, 10, axis=0)
    odds = np.where(np.isin(range(len(blocks) + 1), breaks), 5, -20)
    course = Course(
        lambda spans: np.array([blocks[slice(*span)].mean(axis=0) for span in spans]),
        odds,
        np.full(len(blocks), NO_ONE),
    )
    return course.divide(Settings())


def test_a_tie_and_a_stranger_go_to_no_one():
    assert parts_of([[0.2, 0, 0], [0, 0.2, 0]]) == [(0, 10, 0), (10, 20, 1)]
    assert parts_of([[0.2, 0.199, 0]]) == [(0, 10, NO_ONE)]
    # The stranger is closest to the same candidate, so only the break in the words sets them apart.
    assert parts_of([[0.2, 0, 0], [0.03, 0, 0]], [10]) == [(0, 10, 0), (10, 20, NO_ONE)]
    assert parts_of([[0.2, 0, 0], [0.2, 0, 0]], [10]) == [(0, 20, 0)]


def test_a_passage_fit_worked_by_hand():
    # Each word is half of the text. In "b b", the second has the chance (1 + 30,000 / 2) / 30,001.
    fits = passage_fits(np.array([7, 8, 8, 7]), np.array([0, 1, 3, 4]))
    assert fits[1, :2] == pytest.approx(np.log([30002 / 30001, 30000 / 30001]))
    assert fits[1, 2] == -np.inf


def test_break_chances_are_those_of_all_cuttings():
    fits, totals = np.random.default_rng(0).normal(0, 2, (5, 5)), np.zeros(6)
    for inner in product([0, 1], repeat=4):
        cuts = np.flatnonzero([1, *inner, 1])
        totals[cuts] += np.exp(sum(fits[start, end - start - 1] for start, end in pairwise(cuts)))
    assert break_chances(fits) == pytest.approx(totals / totals[0])


def test_the_headline_says_how_far_to_trust_the_names(model_file):
    works = works_of(3, 4)
    result = samehand.scan(PARTS[0], candidates=corpus_of(works), model=model_file, jobs=1)
    assert (result.trial.wrong, result.trial.whole_works) == (0, True)
    result.trial = Trial(8, 1, False)
    assert "Of 8 passages of these candidates' own, 1 went to the wrong one" in report(result).json["finding"]
    assert "too easy" in report(result).json["finding"]
    twins = {"ann": works["writer3"], "bob": [text_by(3, work, 90) for work in (4, 5, 6)], "cy": works["writer4"]}
    result = samehand.scan(PARTS[0], candidates=corpus_of(twins), model=model_file, jobs=1)
    assert "hard to tell apart" in report(result).json["finding"]


def test_ranges_worked_by_hand():
    # One sure offset stands for 150 to 250, and two equal ones for 50 to 250. A twentieth goes from each end.
    assert likely_range([0, 100, 200, 300], np.array([-99, -99, 0, -99])) == (155, 245)
    assert likely_range([0, 100, 200, 300], np.array([-99, 0, 0, -99])) == (60, 240)


def test_stretches_in_json_csv_and_page(tmp_path):
    text = f"<script>x</script> {PARTS[0]}\n\n{PARTS[1]}\n\n{PARTS[2]}"
    (tmp_path / "d.txt").write_text(text, "utf-8")
    folder = write_folders(tmp_path / "c", works_of(3, 4, 5, 6))
    outputs = ["--csv", tmp_path / "t.csv", "--report", tmp_path / "r.html"]
    found = run_json("scan", tmp_path / "d.txt", "--candidates", folder, "--keep-all", *outputs)
    assert [stretch["author"] for stretch in found["stretches"]] == ["writer3", "writer4", "writer5"]
    assert [(s["start"], s["end"]) for s in found["stretches"]] == list(
        pairwise([0, *found["changes"], found["words"]])
    )
    assert found["changes"] == pytest.approx(JOINS[:2], abs=150)
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    changes = [[int(row[key]) for key in ("start", "offset", "end")] for row in rows if row["row"] == "change"]
    assert changes == [[point["earliest"], point["offset"], point["latest"]] for point in found["points"]]
    page = html.parse(tmp_path / "r.html")
    assert "".join(page.xpath("//details[@class='stretch']/p//text()")).split() == text.split()
    assert page.xpath("//details//mark")
    assert not page.xpath("//script")


def test_samples_from_the_document_are_marked_and_not_counted_as_findings():
    samples = {f"writer{at}": [" ".join(part.split()[:700])] for at, part in enumerate(PARTS)}
    result = samehand.scan(" ".join(PARTS), candidates=corpus_of(samples), jobs=1)
    assert [sample.author for sample in result.samples] == list(samples)
    assert [sample.start for sample in result.samples] == pytest.approx([0, *JOINS[:2]], abs=110)
    judged = result.words - sum(sample.end - sample.start for sample in result.samples)
    assert f"{judged:,} words that you did not give" in report(result).json["finding"]


def test_the_document_is_no_sample_of_itself_and_order_does_not_matter(model_file):
    works = works_of(3, 4)
    backwards = {name: own[::-1] for name, own in reversed(works.items())}
    backwards["writer3"].append(PARTS[1])
    first, second = (
        samehand.scan(PARTS[1], candidates=corpus_of(each), model=model_file, jobs=1) for each in (works, backwards)
    )
    assert first.stretches == second.stretches
    assert [stretch.author for stretch in second.stretches] == ["writer4"]
    assert not second.samples


def test_one_candidate_is_refused(tmp_path):
    (tmp_path / "d.txt").write_text(PARTS[0], "utf-8")
    folder = write_folders(tmp_path / "c", works_of(3) | {"brief": [text_by(4, 1, 5)]})
    assert "KNOWN" in refusal("scan", tmp_path / "d.txt", "--candidates", folder)


@pytest.mark.parametrize(
    ("names", "authors"),
    [
        (["k/ann/a.txt", "k/bob/b.txt"], ["ann", "bob"]),
        (["k/Ann_One.txt", "k/Bob_Two.txt"], ["Ann", "Bob"]),
        (["k/Ann_essays/a.txt", "k/Ann_letters/b.txt"], []),
        (["k/Ann_essays/a.txt", "k/Bob_essays/b.txt"], ["Ann", "Bob"]),
        (["k/2020/a.txt", "k/2021/b.txt"], []),
        (["k/a.txt", "k/old/b.txt"], []),
        (["k/essay_1.txt", "k/letter_2.txt"], []),
    ],
)
def test_seeming_authors(names, authors):
    assert list(by_seeming_author([Document("", name) for name in names])) == authors


def test_a_known_folder_of_several_authors_is_not_pooled(tmp_path, model_file):
    result = samehand.scan(PARTS[0], write_folders(tmp_path, works_of(3, 4, 5)), model=model_file, jobs=1)
    assert result.against == "the text before it"
    assert "several people" in report(result).json["finding"]


def test_headlines_do_not_deny_what_could_not_be_seen():
    result = samehand.scan(text_by(3, 0, 40), text_by(3, 1, 90), jobs=1)
    assert "too few to look" in report(result).json["finding"]
    result.can_find_changes, result.windows = True, [Window(0, 600, ratio) for ratio in (-1, -1, 1)]
    assert report(result).json["finding"].startswith("2 of 3 parts point away")
    assert "No change" not in report(result).json["finding"]
    result.windows[0].log10_lr = 1
    assert report(result).json["finding"].startswith("No change")
