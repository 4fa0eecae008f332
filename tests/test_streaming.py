"""Large runs: bad records, resuming, sampling and a cluster."""

import json
import operator
import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack

import pandas as pd
import pytest
from distributed import Client

import samehand
from samehand.core.parallel import Workers
from samehand.evaluation import labelled
from tests import writers
from tests.conftest import codes, refusal, run_json

SAMEHAND = [sys.executable, "-m", "samehand"]


@pytest.fixture(scope="module")
def many(tmp_path_factory, unseen):
    """2,400 different pairs, which take a few seconds."""
    cases = [
        samehand.Problem(p.questioned[0][cut:], p.known, p.same, f"{p.id}-{cut}") for cut in range(120) for p in unseen
    ]
    return writers.write_pairs(tmp_path_factory.mktemp("many"), cases)


@pytest.fixture(scope="module")
def expected(tmp_path_factory, many, model_file):
    folder = tmp_path_factory.mktemp("expected")
    samehand.predict(many, folder, model=model_file, jobs=1)
    return (folder / "answers.jsonl").read_text()


def wait_for_answers(folder, process):
    partial = folder / "answers.jsonl.partial"
    while not (partial.exists() and partial.stat().st_size):
        assert process.poll() is None, "the run ended before it could be interrupted"
        time.sleep(0.005)
    return partial


def test_a_bad_record_is_reported_answered_and_counted(tmp_path, model_file, unseen):
    corpus = writers.write_pairs(tmp_path, unseen[:3])
    first, *rest = (corpus / "pairs.jsonl").read_bytes().splitlines(keepends=True)
    bad = [b'{"id": "cut", "pair": ["One\n', b"\n", b"\xff\xfe\n", b'{"id": "blank", "pair": ["a", " "]}\n']
    (corpus / "pairs.jsonl").write_bytes(b"".join([first, *bad, *rest]))
    found = run_json("predict", corpus, "-m", model_file, "-o", tmp_path)
    assert (found["n"], found["bad_records"]) == (6, 3)
    assert [re.search(r"line (\d)", warning["message"])[1] for warning in found["warnings"]] == ["2", "4", "5"]
    answers = list(map(json.loads, (tmp_path / "answers.jsonl").read_text().splitlines()))
    assert answers[1:4] == [{"id": id, "value": 0.5} for id in ("cut", "line-4", "blank")]


@pytest.mark.parametrize("indent", [None, 2])
def test_pairs_saved_as_a_json_array_are_refused_as_that(tmp_path, model_file, indent):
    (tmp_path / "pairs.jsonl").write_text(json.dumps([{"id": "a", "pair": ["One.", "Two."]}], indent=indent))
    with pytest.raises(samehand.InputError, match="line 1: it starts a JSON array"):
        samehand.predict(tmp_path, tmp_path / "out", model=model_file)


def test_workers_give_a_long_stream_the_answers_of_one_process(tmp_path, many, model_file, expected):
    samehand.predict(many, tmp_path, model=model_file, jobs=2)
    assert (tmp_path / "answers.jsonl").read_text() == expected


def test_a_killed_run_resumes_with_no_answer_lost_or_doubled(tmp_path, many, model_file, expected, pan):
    arguments = ["predict", many, "-m", model_file, "-o", tmp_path, "--jobs", "1"]
    (tmp_path / "answers.jsonl").write_text(earlier := '{"id": "a", "value": 0.5}\n')
    with subprocess.Popen([*SAMEHAND, *arguments]) as process:
        partial = wait_for_answers(tmp_path, process)
        process.kill()
    assert (tmp_path / "answers.jsonl").read_text() == earlier
    partial.write_bytes(partial.read_bytes()[:-5])
    assert "another corpus or model" in refusal("predict", many, "-o", tmp_path, "--resume")
    assert 0 < run_json(*arguments, "--resume")["resumed"] < 2400
    assert (tmp_path / "answers.jsonl").read_text() == expected
    assert [path.name for path in tmp_path.iterdir()] == ["answers.jsonl"]


def test_training_says_when_it_samples(tmp_path, training, monkeypatch):
    monkeypatch.setattr(labelled, "MAX_PROBLEMS", 20)
    card = run_json("train", writers.write_pairs(tmp_path, training), "-o", tmp_path / "m", "--method", "similarity")
    assert (card["problems"], codes(card)) == (20, {"sampled"})


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two worker processes, on loopback, and a way to start another."""
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            process = subprocess.Popen([sys.executable, "-m", "dask", *arguments, *local], stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0", "--scheduler-file", file := tmp_path / "scheduler.json")
        worker = ["worker", "--scheduler-file", file, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
        workers = [start(*worker) for _ in range(2)]
        client = stack.enter_context(Client(scheduler_file=str(file), timeout=120, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield client, workers, lambda: start(*worker)


def test_a_cluster_gives_the_local_results_even_when_a_worker_is_killed(
    cluster, tmp_path, many, model_file, expected, pan
):
    client, workers, _ = cluster
    remote = ["--scheduler", client.scheduler.address]
    study = ["study", pan, "--folds", "2", "--set", "groups=MG+WL", "--set", "trees=10", "--jobs", "1"]
    assert run_json(*study, *remote) == run_json(*study)
    search = [
        "train",
        pan,
        "--method",
        "fine-grained",
        "--set",
        "generations=2",
        "--set",
        "population=12",
        "--jobs",
        "1",
    ]
    run_json(*search, "-o", tmp_path / "local")
    run_json(*search, "-o", tmp_path / "remote", *remote)
    assert (tmp_path / "remote").read_bytes() == (tmp_path / "local").read_bytes()
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    with subprocess.Popen([*SAMEHAND, "predict", many, "-m", model_file, "-o", tmp_path, *remote]) as process:
        wait_for_answers(tmp_path, process)
        workers[0].kill()
        assert process.poll() is None
    assert process.returncode == 0
    assert (tmp_path / "answers.jsonl").read_text() == expected


def test_a_cluster_gives_a_frame_the_local_rows(cluster, unseen, model_file):
    client, _, _ = cluster
    rows = [{"questioned": p.questioned[0], "known": other.known} for p in unseen for other in unseen[:2]]
    frame = pd.DataFrame([*rows, {"questioned": None, "known": "ok thanks"}], index=[7] * 41)
    for model in (None, model_file):
        with samehand.on_cluster(client.scheduler.address):
            remote = samehand.predict(frame, model, jobs=1).to_frame()
        assert remote.equals(samehand.predict(frame, model, jobs=1).to_frame())
        assert remote.log10_lr.count() == 40
    assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 6


def test_the_shared_value_outlives_a_pause_and_every_worker_that_had_it(cluster):
    client, first_workers, start_worker = cluster
    squares = [number**2 for number in range(40)]
    with samehand.on_cluster(client.scheduler.address), Workers(squares, 1) as workers:
        assert list(workers.map(operator.getitem, range(40))) == squares
        # Long enough for Dask's memory manager to drop every copy but one.
        time.sleep(5)
        holds = dict(client.run(lambda dask_worker: (os.getpid(), len(dask_worker.data))).values())
        other, holder = sorted(first_workers, key=lambda process: holds.get(process.pid, 0))
        holder.kill()
        holder.wait()
        assert list(workers.map(operator.getitem, range(40))) == squares
        running = workers.map(operator.getitem, range(40))
        assert next(running) == 0
        other.kill()
        other.wait()
        start_worker()
        assert list(running) == squares[1:]
    for _ in range(100):
        time.sleep(0.05 * any(client.has_what().values()))
    assert not any(client.has_what().values()), "the texts stayed on the cluster"


@pytest.mark.parametrize("end", [b"\r", b"\r\n"])
def test_a_file_of_pairs_with_any_line_ends(tmp_path, unseen, end):
    path = writers.write_pairs(tmp_path, unseen[:3]) / "pairs.jsonl"
    expected = list(samehand.read_corpus(path).problems)
    path.write_bytes(path.read_bytes().replace(b"\n", end))
    assert list(samehand.read_corpus(path).problems) == expected
