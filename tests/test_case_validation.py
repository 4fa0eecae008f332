"""Validation at a case's own lengths, its trials, and the line-up."""

import csv
import math
from dataclasses import replace

import numpy as np
import pytest

import samehand
from samehand import Document
from samehand.evaluation.bootstrap import cllr_interval
from samehand.evaluation.calibrated import _strict_splits
from samehand.jobs.verify.rank import lineup_notices
from samehand.report import validation
from tests import writers
from tests.conftest import KNOWN, SAME, codes, run_json
from tests.test_evidence import reference, verify_writers
from tests.writers import text_by


def cllr_of(rows):
    costs = {"0": [], "1": []}
    for row in rows:
        ratio, same = 10 ** float(row["log10_lr"]), str(row["same_author"])
        costs[same].append(math.log2(1 + (1 / ratio if same == "1" else ratio)))
    return sum(sum(own) / len(own) for own in costs.values()) / 2


def trials_of(result):
    header, rows = result.case.trials()
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.fixture(scope="module")
def pooled():
    """The reference's texts are a third as long as the questioned one."""
    others = reference(range(100, 110), works=6)
    others.documents = [*others.documents, Document(text_by(200, 0, 20), "only one", "brief")]
    return samehand.verify(text_by(1, 9, 130), [text_by(1, work, 45) for work in (7, 8)], reference=others, jobs=1)


def test_short_texts_are_pooled_to_the_cases_lengths(pooled):
    assert pooled.validation["source"] == "reference"
    assert pooled.validation["words"] == pytest.approx(vars(pooled.words), rel=0.1)
    assert "validation_shorter" not in codes(pooled)
    for trial in trials_of(pooled):
        questioned, known = (set(trial[f"{side}_files"].split("; ")) for side in ("questioned", "known"))
        assert not questioned & known
        assert {f"writer{name.split('-')[0]}" for name in known} == {trial["known_writer"]}
        assert trial["same_author"] == (trial["questioned_writer"] == trial["known_writer"])


def test_a_reference_that_cannot_reach_the_cases_lengths_is_said_to():
    known = [text_by(1, work, 120) for work in (7, 8)]
    result = samehand.verify(text_by(1, 9, 130), known, reference=reference(range(100, 110), works=2), jobs=1)
    assert "validation_shorter" in codes(result)
    assert result.validation["words"]["known"] < result.words.known / 3


def test_no_trials_cohort_holds_its_writers(pooled):
    roster, problems = pooled.case.model.method.roster, pooled.case.drawn.problems
    for problem, usable in zip(problems, roster.usable(problems, "en"), strict=True):
        assert set(roster.groups[~usable]) == {roster.names[name] for name in problem.authors}


@pytest.mark.parametrize("seed", range(8))
def test_no_trials_calibration_has_seen_its_writers(seed):
    pairs = np.random.default_rng(seed).integers(0, 3 + seed, (60, 2))
    splits = list(_strict_splits(pairs, pairs[:, 0] == pairs[:, 1]))
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(60))
    assert not any(set(pairs[train].flat) & set(pairs[test].flat) for train, test in splits)


def test_every_figure_comes_from_the_same_trials(pooled):
    for result in (pooled, samehand.verify(SAME, KNOWN)):
        trials = trials_of(result)
        assert result.validation["cases"] == len(trials) == len(result.case.validation.truth)
        assert result.validation["cllr"] == pytest.approx(cllr_of(trials))
        wrong = [trial["log10_lr"] >= result.log10_lr * 0.999 for trial in trials if not trial["same_author"]]
        assert (result.misleading.misleading, result.misleading.cases) == (sum(wrong), len(wrong))
    assert result.validation["source"] == "model"
    assert "not validated on this case's own population" in validation.validation_sentence(result)


def test_cllr_from_the_exported_file_is_the_one_printed(tmp_path):
    case = writers.write_authors(tmp_path / "case", [1]) / "writer1"
    others, file = writers.write_authors(tmp_path / "others", range(100, 107)), tmp_path / "trials.csv"
    found = run_json("verify", *sorted(case.iterdir()), "--reference", others, "--trials", file)["validation"]
    with file.open(encoding="utf-8-sig", newline="") as lines:
        assert cllr_of(csv.DictReader(lines)) == pytest.approx(found["cllr"], abs=1e-4)
    assert found["source"] == "reference"


def test_the_interval_counts_writers_and_not_trials():
    rng = np.random.default_rng(0)
    truth, known = np.arange(40) % 2 == 0, np.arange(40) // 2
    ratios, pairs = rng.normal(np.where(truth, 1, -1)), np.column_stack([np.where(truth, known, known ^ 1), known])
    once = cllr_interval(truth, ratios, pairs)
    assert once[1] - once[0] > 0.1
    assert cllr_interval(*(np.repeat(each, 25, axis=0) for each in (truth, ratios, pairs))) == pytest.approx(once)
    # A ratio of 3 the right way costs log2(4/3), whoever is drawn.
    assert cllr_interval(truth, np.where(truth, 1, -1) * np.log10(3), pairs) == pytest.approx([np.log2(4 / 3)] * 2)


def test_the_true_writer_leads_the_line_up(pooled):
    assert (pooled.lineup["rank"], pooled.lineup["writers"], pooled.lineup["left_out"]) == (1, 11, ["brief"])
    assert "too little text: brief." in validation.lineup_sentence(pooled)
    assert "others_fit_better" not in codes(pooled)
    assert validation.lineup_table(replace(pooled, lineup=None)).rows == []


def test_a_reference_writer_who_fits_better_is_named():
    lineup = verify_writers(103, 1, reference=reference(range(100, 108))).lineup
    assert (lineup["entries"][0]["name"], lineup["rank"] > 1) == ("writer103", True)
    assert "writer103" in lineup_notices(lineup, 0.5)[0].message
    assert not lineup_notices(lineup, -0.5)


def test_an_unlabelled_reference_has_no_line_up():
    result = verify_writers(1, 1, reference=reference(range(100, 108), labelled=False))
    assert (result.lineup, result.validation["source"]) == (None, "model")


@pytest.mark.parametrize(
    ("known", "options"),
    [("Writer 3/a.txt", []), ("3-writer_letter.txt", []), ("a.txt", ["--suspect", "writer-3"]), ("writer/a.txt", None)],
)
def test_the_suspect_is_left_out_of_a_reference_that_files_them_by_name(tmp_path, known, options):
    files = {f"others/writer-{n}/{work}.txt": writers.text_by(n, work) for n in range(8) for work in range(3)}
    for name, text in (files | {known: writers.text_by(3, 7), "q.txt": writers.text_by(3, 8)}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    found = run_json("verify", tmp_path / "q.txt", tmp_path / known, "--reference", tmp_path / "others", *options or [])
    assert ("suspect_in_reference" in codes(found)) == (options is not None)
    assert found["population"]["description"].startswith("24 texts" if options is None else "21 texts")
