import json
import math
import os
import subprocess
import sys
import time
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

import samehand
from samehand import InputError, Problem
from samehand.methods.moreau import characteristics as measures
from samehand.methods.moreau import robust
from samehand.methods.moreau.fine_grained import FineGrained
from samehand.methods.moreau.mixed import Mixed
from samehand.methods.moreau.observations import OBSERVATION_TYPES, observe
from samehand.methods.moreau.robust import robust_features
from samehand.methods.moreau.scoring import Scorer
from samehand.methods.moreau.search import Budget, Rules, Search, choose_breeders
from samehand.methods.moreau.space import SPACE, paper_space, space_size
from samehand.methods.moreau.statistics import Counted, ProblemStatistics, ReferenceStatistics
from samehand.methods.moreau.workbench import Workbench
from samehand.scoring.training import Training
from samehand.text.ngrams import code_of
from tests import writers
from tests.conftest import codes, refusal, run, run_json

FIRST = {gene: alleles[0] for gene, alleles in SPACE.items()}
RELATIVE = {"frequencies compared": "relative to the reference"}
# Two observations in a questioned text and three known ones. The second is in one known text only.
FREQUENCIES = np.array([[0.3, 0.1], [0.1, 0], [0.2, 0], [0.6, 0.3]], np.float32)
ROWS = dict(zip("uabc", range(4), strict=True))
KNOWN = ProblemStatistics.of(FREQUENCIES, [Problem("u", ["a", "b", "c"])], ROWS)
DEVIATION = math.sqrt((0.2**2 + 0.1**2 + 0.3**2) / 3)
REFERENCE = ReferenceStatistics(np.array([0.1, 0.1]), np.array([0.15, 0]), np.array([0.1, 0.1]), np.ones(2))
BHATTACHARYYA = 0.2**2 / (4 * (DEVIATION**2 + 0.01)) + math.log((DEVIATION**2 + 0.01) / (2 * DEVIATION * 0.1)) / 2


@pytest.mark.parametrize(
    ("kind", "counts"),
    [
        ("token 2-grams", [2, 1, 1, 1, 1, 1]),
        ("token _ token", [2, 1, 1, 1, 1]),
        ("POS 3-grams", [2, 2, 1, 1]),
        ("token _ POS", [2, 2, 1, 1]),
        ("POS token POS", [2, 1, 1, 1, 1]),
        ("stop-word 3-grams", [2, 2, 1, 1]),
        ("token length classes", [4, 2, 2]),
        ("type-token ratio", [5]),
    ],
)
def test_observations(kind, counts):
    found, _ = observe(kind, "The cat slept. The cat jumped.", "en", np.array([code_of("the")], np.uint64))
    assert sorted(found.counts, reverse=True) == counts


def test_thresholds():
    counted = Counted.of("token 1-grams", ["a a a b b c", "a a c d"], "en", np.zeros(0))
    assert sorted(counted.counts.T.tolist()) == [[2, 0], [3, 2]]
    assert counted.frequencies(3).sum(axis=1).tolist() == [0.5, 0]
    for share, passing in ((0.3, 2), (0.51, 1)):
        ranked = measures.rank(FIRST | {"least share of known texts": share}, KNOWN, REFERENCE)
        assert (ranked.confidence > 0).sum() == passing


@pytest.mark.parametrize(
    ("measure", "expected"), [("deviation", 0.3 / (0.3 + DEVIATION)), ("range", 1 / 6), ("quartile ratio", 0.15 / 0.4)]
)
def test_consistency(measure, expected):
    assert measures.consistency(measure, KNOWN)[0, 0] == pytest.approx(expected)


def test_consistency_drops_out_with_one_known_text():
    alone = ProblemStatistics.of(FREQUENCIES, [Problem("u", "c")], ROWS)
    ranked = measures.rank(FIRST, alone, REFERENCE)
    assert not ranked.consistency.any()
    assert ranked.confidence[0] == pytest.approx([0.5, 0.2])


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("difference of means", 0.2),
        ("difference of medians", 0.05),
        ("Bhattacharyya distance", BHATTACHARYYA),
        ("Bhattacharyya coefficient", 1 - math.exp(-BHATTACHARYYA)),
        ("Hellinger distance", math.sqrt(1 - math.exp(-BHATTACHARYYA))),
    ],
)
def test_distinctiveness(measure, expected):
    assert measures.distinctiveness(measure, KNOWN, REFERENCE)[0, 0] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("product", 1),
        ("mean", (1 / 16 + 16 / 32) / 2),
        ("geometric mean", 1),
        ("weighted product", (1 / 2) * 8),
        ("ranks", (2 / 3 + 2 / 3) / 2),
        ("distinctiveness alone", 16),
    ],
)
def test_confidence(measure, expected):
    steady, distinct = np.array([[1 / 16, 1 / 16, 1]]), np.array([[16.0, 32, 1]])
    assert measures.confidence(measure, steady, distinct, 0.25)[0, 0] == pytest.approx(expected)


def ranked(confidence=(4, 1)):
    rows = [(0.5, 0.25), (1, 3), confidence, (3, 4), (4, 3), (1, 0.5), (2, 4), (1, 0.5)]
    return measures.Ranked(*(np.array([row], np.float32) for row in rows))


@pytest.mark.parametrize(
    ("genes", "expected"),
    [
        ({"distance": "cosine"}, 24 / 25),
        ({"distance": "Jaccard"}, 6 / 8),
        ({"distance": "normal likelihood"}, (math.exp(-1 / 2) + math.exp(-2)) / 2),
        ({"distance": "cosine", "distance weighting": "confidence"}, 15 / math.sqrt(13 * 18.25)),
        ({"distance": "Jaccard", "distance weighting": "root of confidence"}, 4.5 / 6),
        ({"distance": "cosine", "observations kept": 1}, 1),
        (RELATIVE | {"distance": "cosine"}, 2 / math.sqrt(8)),
        (RELATIVE | {"distance": "Jaccard"}, (3 + 6) / (4 + 8)),
        (RELATIVE | {"distance": "normal likelihood"}, (1 / 2 + 1 / (1 + math.exp(2))) / 2),
    ],
)
def test_distance(genes, expected):
    assert measures.features(FIRST | {"use distance": True} | genes, [ranked()])[0] == pytest.approx([expected])


def test_feature_layouts():
    genes = FIRST | {"use consistency": True, "use confidence": True, "observations kept": 2}
    both = [ranked(), ranked((2, 0))]
    assert measures.features(genes, both).tolist() == [[0.375, 2.5, 0.5, 2]]
    assert measures.features(genes | {"layout": "global"}, both).tolist() == [[0.5, 3]]


def test_robust_features():
    # abcd is shared; bcde is only questioned; bcdx and cdxy are only known.
    expected = [3 / 4, 2 / 4, 3 / 4 * 1 / 2, 2 / 4 * 2 / 3, 1 / 6, 1 / 6, 1 / 5]
    assert robust_features(Problem("abcde", "abcdxy"), "en") == pytest.approx(expected)


@pytest.mark.parametrize("cases", ["seen cases", "held-out cases"])
def test_the_confidence_model_withholds_doubtful_answers(cases):
    inputs = np.linspace(-1, 1, 300)[:, None]
    truth = np.where(np.abs(inputs[:, 0]) < 0.4, np.arange(300) % 2 == 0, inputs[:, 0] > 0)
    genes = FIRST | {"confidence model": cases, "confidence needed": 0.7, "confidence model learner": "regression tree"}
    answers = Scorer.fit(genes | {"SVM cost": 1.0}, inputs, truth).judge(np.array([[-0.9], [0.2], [0.9]])).answers
    assert np.sign(answers - 0.5).tolist() == [-1, 0, 1]


@pytest.mark.parametrize("known", [1, 3])
def test_no_configuration_crashes_or_gives_nan(known):
    cases = [*writers.problems(10, known=known), Problem("a", "b", True), Problem("c", "d", False)]
    training = Training.of(cases)
    rng = np.random.default_rng(known)
    drawn = [{gene: alleles[rng.integers(len(alleles))] for gene, alleles in SPACE.items()} for _ in range(60)]
    hopeless = [FIRST, FIRST | dict.fromkeys(OBSERVATION_TYPES, True)]
    scores = Workbench.of(training).fitness((hopeless + drawn, [training.folds(0, 2)]))
    assert scores[:2] == [0, 0]
    assert np.isfinite(scores).all()


def test_breeding_chance_is_twice_the_share_times_the_rank():
    rng = np.random.default_rng(0)
    chosen = np.bincount(np.concatenate([choose_breeders(41, 0.3, rng) for _ in range(3000)]), minlength=41)
    assert chosen[[0, 20, 40]] / 3000 == pytest.approx([0.6, 0.3, 0], abs=0.03)


def test_the_search_beats_random_sampling_on_a_toy_problem():
    def best(elite, newcomers):
        space = dict.fromkeys(map(str, range(30)), (0, 1, 2))
        search = Search(space, Rules(40, 0.1, 0.02, elite, newcomers, 0), lambda all, _: [sum(g.values()) for g in all])
        return search.run(Budget(20))[1].best

    bred = best(0.1, 0.05)
    assert bred == sorted(bred)
    assert bred[-1] >= 55 > max(best(0, 1))


def test_a_stalled_search_stops_and_a_foreign_state_is_refused(tmp_path):
    search = Search(SPACE, Rules(6, 0.1, 0.02, 0.1, 0.05, 0), lambda all, _: [0.5] * len(all))
    assert len(search.run(Budget(50, patience=2), tmp_path / "state")[1].best) == 4
    assert len(search.run(Budget(50, seconds=1e-9))[1].best) == 1
    search.signature = "other data"
    with pytest.raises(InputError, match="other data or settings"):
        search.run(Budget(50), tmp_path / "state", resume=True)


def test_a_killed_search_resumes_to_the_same_model(tmp_path, pan):
    options = ["--method", "fine-grained", "--set", "generations=8", "--set", "population=10", "--jobs", "1"]
    command = [sys.executable, "-m", "samehand", "train", pan, "-o", tmp_path / "killed", *options]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while not (tmp_path / "killed.search").exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    resumed = run("train", pan, "-o", tmp_path / "killed", *options, "--resume").stderr
    assert "Generation: 1/8" not in resumed
    assert "Generation: 1/8 best " in run("train", pan, "-o", tmp_path / "whole", *options).stderr
    assert (tmp_path / "killed").read_bytes() == (tmp_path / "whole").read_bytes()
    assert not (tmp_path / "killed.search").exists()


def test_the_winner_can_be_read_exported_and_trained_again(tmp_path, pan, unseen):
    first, again, config = tmp_path / "first", tmp_path / "again", tmp_path / "config.json"
    train = ["train", pan, "--method", "mixed", "--jobs", "1", "-o"]
    assert "optimistic_score" in codes(run_json(*train, first, "--set", "generations=2", "--set", "population=8"))
    assert "observations:" in run("info", first, "--export-config", config, "--details").stdout
    assert "Generation" not in run(*train, again, "--set", f"config={config}").stderr
    assert samehand.load(again).predict(unseen).tolist() == samehand.load(first).predict(unseen).tolist()
    config.write_text(json.dumps(FIRST | {"distance": "far"}))
    assert "cosine, Jaccard" in refusal(*train, again, "--set", f"config={config}")
    assert f"{space_size():,}" in run("info", "--details").stdout


def test_mixed_is_robust_with_one_known_text():
    assert samehand.train(writers.problems(12, known=1), "mixed").method.describe()[0] == "strategy: robust"


def test_mixed_is_fine_grained_with_several_known_texts(unseen):
    cases, settings = writers.problems(16, known=3), {"generations": 2, "population": 8, "paper": True}
    mixed, fine = (method(**settings).fit(cases) for method in (Mixed, FineGrained))
    assert mixed.configuration() == fine.configuration()
    assert mixed.decision_function(unseen).tolist() == fine.decision_function(unseen).tolist()


def measures_digest():
    rng = np.random.default_rng(0)
    known = ProblemStatistics(*rng.random((7, 20, 400), np.float32), np.ones((20, 1), bool))
    reference = ReferenceStatistics(*rng.random((4, 400), np.float32))
    genes = FIRST | {"distinctiveness": "Bhattacharyya coefficient", "confidence": "weighted product"}
    genes |= {"distance": "normal likelihood", "use distance": True, "observations kept": 500}
    best = measures.rank(genes, known, reference)
    return sha256(np.hstack([*best, measures.features(genes, [best])]).tobytes()).hexdigest()


def test_measures_do_not_depend_on_the_processors_instructions():
    extensions = np.show_config("dicts")["SIMD Extensions"].get("found")
    if not extensions:
        pytest.skip("NumPy has one code path on this processor")
    command = [sys.executable, "-c", "from tests.test_moreau import *; print(measures_digest())"]
    plain = os.environ | {"NPY_DISABLE_CPU_FEATURES": " ".join(extensions)}
    assert (
        subprocess.check_output(command, env=plain, cwd=Path(__file__).parents[1], text=True).strip()
        == measures_digest()
    )


@pytest.mark.parametrize(("language", "tag_genes"), [("en", 8), ("el", 0)])
def test_the_papers_space_lacks_our_gene_and_greek_tags(language, tag_genes):
    assert space_size(paper_space(language)) * 2 * 2 ** (8 - tag_genes) == space_size()


def test_the_papers_search_keeps_one_dealing_and_its_fittest_wins(monkeypatch):
    tried, dealings, score = {}, set(), Workbench.fitness

    def spy(bench, task):
        found = score(bench, task)
        tried.update(zip(map(json.dumps, task[0]), found, strict=True))
        dealings.add(str([folds.splits for folds in task[1]]))
        return found

    monkeypatch.setattr(Workbench, "fitness", spy)
    method = FineGrained(paper=True, generations=3, population=8).fit(writers.problems(16, known=2))
    assert {json.loads(genes)["frequencies compared"] for genes in tried} == {"as they are"}
    assert len(dealings) == 1
    assert tried[json.dumps(method.configuration())] == max(tried.values())
    assert f"one of {space_size() / 2:.1e}" in method.describe()[0]


def test_robust_takes_a_confidence_model_where_it_pays(monkeypatch):
    # A third of the problems, all with one input, are coin tosses: c@1 gains by leaving them unanswered.
    training = Training.of(writers.problems(120, known=1))
    inputs = np.where(training.truth, 1.0, -1.0)
    for kind in (training.truth, ~training.truth):
        inputs[np.flatnonzero(kind)[::3]] = 0.2
    monkeypatch.setattr(robust, "robust_inputs", lambda *_: inputs[:, None])
    scorer = robust.fit_robust(training, 0)[0].scorer
    assert np.sign(scorer.judge(np.array([[-1], [0.2], [1]])).answers - 0.5).tolist() == [-1, 0, 1]


def test_averaging_gives_the_mean_of_the_finalists_trained_alone(tmp_path, unseen):
    cases, config = writers.problems(16, known=2), tmp_path / "config.json"
    model = samehand.train(cases, FineGrained(average=True, generations=2, population=8), jobs=1)
    fitted, alone = model.method.learned(), []
    for finalist in (fitted, *fitted.others):
        config.write_text(json.dumps(finalist.configuration))
        alone.append(FineGrained(config=str(config)).fit(cases).judge(unseen)[:2])
    assert len(alone) > 2
    model.save(tmp_path / "model")
    found = samehand.load(tmp_path / "model").method.judge(unseen)[:2]
    assert np.array(found) == pytest.approx(np.mean(alone, axis=0), abs=1e-5)
    assert "none to export" in refusal("info", tmp_path / "model", "--export-config", tmp_path / "new.json")


def test_averaging_draws_its_finalists_as_random_sampling_does():
    cases, budget = writers.problems(16, known=2), {"generations": 3, "population": 8, "jobs": 1}
    averaged, sampled, bred = (
        FineGrained(**budget, **settings).fit(cases).learned().history.mean
        for settings in ({"average": True}, {"elite": 0, "newcomers": 1}, {})
    )
    assert averaged == sampled != bred
