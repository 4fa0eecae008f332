import os
import subprocess
import sys
import time

import psutil
import pytest

from samehand import InputError
from samehand.core import parallel


def where(shared, item):
    if item == "bad":
        raise InputError("a bad item")
    return shared * item, os.getpid(), parallel.SECONDS_BEFORE_WORKERS


@pytest.fixture(autouse=True)
def start_workers_at_once(monkeypatch):
    monkeypatch.setattr(parallel, "SECONDS_BEFORE_WORKERS", 0)


def test_workers_are_spawned_afresh_and_keep_the_order():
    values, processes, delays = zip(*parallel.parallel_map(where, 3, range(40), 2, "test"), strict=True)
    assert values == tuple(range(0, 120, 3))
    assert os.getpid() not in processes
    # A forked worker would have inherited the patched value.
    assert min(delays) > 0


def test_an_input_error_crosses_from_a_worker():
    with pytest.raises(InputError, match="a bad item"):
        parallel.parallel_map(where, 3, [1, "bad"], 2, "test")


def test_only_a_few_items_are_read_ahead():
    items = iter(range(sys.maxsize))
    with parallel.Workers(1, 2) as workers:
        next(workers.map(where, items))
    assert next(items) <= 8


def test_a_caller_that_joins_in_shares_the_items_with_one_worker_fewer():
    with parallel.Workers(3, 2, joins_in=True) as workers:
        values, processes, _ = zip(*workers.map(where, range(300)), strict=True)
    assert values == tuple(range(0, 900, 3))
    assert os.getpid() in processes
    assert len(set(processes)) == 2


def test_a_caller_that_joins_in_does_not_run_far_ahead():
    items = iter(range(sys.maxsize))
    with parallel.Workers(1, 2, joins_in=True) as workers:
        next(workers.map(where, items))
    assert next(items) <= 64


HOARD = []
# No __main__ guard, and a class that no worker could import.
SCRIPT = """
import os, sys
from operator import call
from samehand.core.parallel import Workers

class Task:
    def __call__(self, name):
        return os.environ.get(name, os.getpid())

with Workers(Task(), 2, slow_items=True) as workers:
    print(*workers.map(call, ["OMP_NUM_THREADS", "no such variable"]), flush=True)
    sys.stdin.read()
"""


def hoard(_, megabytes):
    HOARD.append(b"x" * (megabytes << 20))
    # loky's executor looks at a worker's memory once a second.
    time.sleep(1.1 * bool(megabytes))
    return os.getpid()


def test_a_worker_whose_memory_grows_is_kept():
    with parallel.Workers(None, 2, joins_in=True) as workers:
        processes = {process for size in (0, 320, 0) for process in workers.map(hoard, [size])}
    assert len(processes - {os.getpid()}) == len(processes) == 1


@pytest.fixture
def script(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    # As on Windows, where a process is given its parent's id even after the parent's death.
    (tmp_path / "sitecustomize.py").write_text("import os\nos.getppid = lambda parent=os.getppid(): parent\n")
    path = os.pathsep.join([str(tmp_path), *sys.path])
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"],
        env=os.environ | {"PYTHONPATH": path, "OMP_NUM_THREADS": "7"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield process


def test_a_script_needs_no_guard_and_its_workers_get_one_thread(script):
    (line,) = script.communicate(timeout=60)[0].splitlines()
    assert (line.split()[0], script.returncode) == ("1", 0)


def test_workers_end_when_their_parent_is_killed(script):
    worker = psutil.Process(int(script.stdout.readline().split()[1]))
    assert worker.pid != script.pid
    script.kill()
    try:
        # Workers share the script's stdout, so it closes only when the last has gone.
        assert script.communicate(timeout=30)[0] == ""
    except subprocess.TimeoutExpired:
        worker.kill()
        raise
