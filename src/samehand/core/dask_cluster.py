"""Sends the parallel map's work to a Dask cluster. It needs the extra `cluster`."""

import pickle
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from samehand.core.errors import missing_extra, refusing
from samehand.core.progress import setting

SECONDS_TO_CONNECT = 10
SECONDS_FOR_A_WORKER = 60


class _Sealed:
    """Keeps Dask from looking inside a value, which is slow and would take dataclasses apart."""

    def __init__(self, value: Any) -> None:
        self.value = value


class _Shared:
    """Travels between workers as it was first pickled, without what a running task has since cached in it."""

    def __init__(self, pickled: bytes) -> None:
        self._pickled = pickled

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return _Shared, (self._pickled,)

    @cached_property
    def value(self) -> Any:
        return pickle.loads(self._pickled)


_client: ContextVar[Any] = ContextVar("client", default=None)


def share_with_cluster(shared: object) -> tuple[Callable[..., Any], int] | None:
    """A function that submits work on ``shared``, and the cluster's number of threads. None outside `on_cluster`.

    ``shared`` is sent once, as a task, which the scheduler keeps and can run again on any later worker.
    Scattered data lives only on workers, where Dask's memory manager drops all copies but one.
    """
    if (client := _client.get()) is None:
        return None
    from distributed.protocol import pickle as dask_pickle

    dumps: Callable[[object], bytes] = dask_pickle.dumps
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        sent = client.submit(_Shared, dumps(shared), pure=False)
    threads = max(1, sum(client.nthreads().values()))
    return lambda function, item: client.submit(_run, sent, _Sealed((function, item)), pure=False), threads


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Within this block, parallel work runs on a Dask cluster. It needs the extra ``cluster``.

    Parameters
    ----------
    address : str or None
        A scheduler that you trust, since the texts are sent to it. None keeps the work local.

    Returns
    -------
    context manager
        It disconnects at the end of the block.

    Examples
    --------
    >>> with samehand.on_cluster("tcp://127.0.0.1:8786"):
    ...     model = samehand.train("greek-train")
    """
    if address is None:
        yield
        return
    if not find_spec("distributed"):
        raise missing_extra("--scheduler", "cluster")
    from distributed import Client

    connect: Any = Client
    with refusing(f"{address}: no Dask scheduler answers there. Start one with `dask scheduler`.", OSError, ValueError):
        client = connect(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    with client, setting(_client, client):
        with refusing(f"{address}: the scheduler has no workers. Start some with `dask worker`.", TimeoutError):
            client.wait_for_workers(1, timeout=SECONDS_FOR_A_WORKER)
        yield


def _run(shared: _Shared, task: _Sealed) -> Any:
    function, item = task.value
    return function(shared.value, item)
