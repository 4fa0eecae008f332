import os
import sys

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
