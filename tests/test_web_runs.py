"""Progress, cancelling, and the routes that carry no texts."""

import json
import mimetypes
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection

import httpx
import pytest
import uvicorn
from fastapi.testclient import TestClient

import samehand
from samehand import api
from samehand.core import progress
from samehand.web.app import create_app
from samehand.web.runs import COMPARING, STAGES, Bar
from tests.conftest import until
from tests.test_web import client  # noqa: F401

CASE = {"questioned": "One.", "known": "Two."}


eventually = partial(until, tries=3000, pause=0.01)


@pytest.fixture
def endless(monkeypatch):
    """A real server, whose verifications end only when they are cancelled."""
    over = threading.Event()

    def verify(*_, **__):
        while not over.wait(0.01):
            progress.report("Scoring", 3, 7)

    monkeypatch.setattr(api, "verify", verify)
    server = uvicorn.Server(uvicorn.Config(create_app(), log_level="critical"))
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        pool.submit(server.run, [listener])
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with httpx.Client(base_url=address, timeout=30, trust_env=False) as http:
            yield http, lambda run: pool.submit(http.post, "/api/verify", json=CASE | {"run": run})
            over.set()
        server.should_exit = True


def test_a_run_shows_progress_and_is_cancelled_at_work_or_in_the_queue(endless):
    http, start = endless
    first = start("a")
    state = {"task": "Scoring", "done": 3, "total": 7, "waiting": False, "stage": COMPARING, "stages": list(STAGES)}
    eventually(lambda: http.get("/api/runs/a").json() == state | {"share": 0.25})
    assert start("a").result().status_code == 409
    second = start("b")
    eventually(lambda: http.get("/api/runs/b").json().get("waiting"))
    http.delete("/api/runs/b")
    assert (second.result().status_code, first.done()) == (499, False)
    http.delete("/api/runs/a")
    assert (first.result().status_code, http.get("/api/runs/a").status_code) == (499, 404)
    assert http.post("/api/files", json={"files": "Free again."}).json()["texts"][0]["words"] == 2


def test_the_bar_only_moves_forward_and_inner_tasks_do_not_use_it_up():
    bar, shares = Bar(), []
    with progress.listening(lambda task, done, total, _: (bar.note(task, done, total), shares.append(bar.share))):
        for stage in [*STAGES, COMPARING]:
            progress.report(stage, 0, None)
            for _ in progress.track(range(10), "Outer", 10):
                list(progress.track(range(3), "Inner", 3))
    assert shares == sorted(shares)
    assert len({share for share in shares if 0 < share <= 0.125}) == 10
    assert (bar.stage, 0.9 < bar.share < 1) == ("Writing the report", True)


def test_hanging_up_cancels(endless):
    http, _ = endless
    connection = HTTPConnection("127.0.0.1", http.base_url.port)
    connection.request("POST", "/api/verify", json.dumps(CASE | {"run": "a"}))
    eventually(lambda: http.get("/api/runs/a").json().get("task") == "Scoring")
    connection.close()
    eventually(lambda: http.get("/api/runs/a").status_code == 404)


def test_work_that_no_one_listens_to_is_cancelled_too():
    with progress.cancelled_when(lambda: True), progress.listening(None), pytest.raises(progress.Cancelled):
        samehand.verify("One text.", "And another.")


@pytest.mark.parametrize("headers", [{"Host": "example.com"}, {"Origin": "http://example.com"}])
@pytest.mark.parametrize(
    "route", ["POST files", "POST quit", "GET about", "GET choices", "GET runs/a", "DELETE runs/a"]
)
def test_other_sites_are_refused_everywhere(client, route, headers):  # noqa: F811
    method, path = route.split()
    assert client.request(method, f"/api/{path}", headers=headers).status_code == 403


def test_the_server_says_what_it_is_and_quits_only_if_it_can(client):  # noqa: F811
    about = {"program": "samehand", "version": samehand.__version__, "model": None, "can_quit": False}
    assert client.get("/api/about").json() == about
    choices = client.get("/api/choices").json()
    assert (choices["languages"]["nl"], "e-mail" in choices["kinds"]) == ("Dutch", True)
    assert client.post("/api/quit").status_code == 404
    asked = threading.Event()
    TestClient(create_app(on_quit=asked.set), base_url="http://localhost").post("/api/quit")
    assert asked.is_set()


def test_media_types_do_not_depend_on_the_systems_table(client, monkeypatch):  # noqa: F811
    mimetypes.init()
    for suffix in (".js", ".css", ".html"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("page.js")[0] == "text/plain"
    found = [client.get(path).headers["content-type"].split(";")[0] for path in ("/page.js", "/page.css", "/")]
    assert found == ["text/javascript", "text/css", "text/html"]
