import base64
import json
import tempfile

import pytest
from fastapi.testclient import TestClient

from samehand.cli import server
from samehand.text.cache import CACHE
from samehand.web import app
from tests.conftest import FIXTURES, KNOWN, OTHER, ROOT, SAME, refusal, run_json
from tests.test_formats import zipped
from tests.writers import text_by

CASE = {"questioned": OTHER.read_text(), "known": [path.read_text() for path in KNOWN.iterdir()]}


def upload(name, data):
    return {"name": name, "base64": base64.b64encode(data).decode()}


@pytest.fixture
def client():
    with TestClient(app.create_app(), base_url="http://127.0.0.1:8765") as client:
        yield client


def test_the_route_answers_as_the_command_does_and_keeps_nothing(client, tmp_path, monkeypatch):
    expected = run_json("verify", OTHER, KNOWN)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    word = upload("../../essay.docx", (FIXTURES / "essay" / "essay.docx").read_bytes())
    for case in (CASE, CASE | {"questioned": word}):
        found = client.post("/api/verify", json=case).json()
        assert (found.keys(), found["score"]) == (expected.keys(), expected["score"])
    assert found["files"][0]["name"] == "questioned/essay.docx"
    assert (CACHE.size, list(tmp_path.iterdir())) == (0, [])


def test_a_reference_may_be_a_zip(client):
    members = {f"w{author}/{work}.txt": text_by(author, work) for author in range(11) for work in range(3)}
    case = {"questioned": text_by(50, 0), "known": text_by(50, 1), "reference": upload("class.zip", zipped(members))}
    assert (
        client.post("/api/verify", json=case).json()["population"]["description"]
        == "33 texts of the reference class.zip"
    )


@pytest.mark.parametrize("headers", [{"Host": "example.com"}, {"Origin": "http://example.com"}, {"Origin": "null"}])
def test_other_sites_are_refused(client, headers):
    assert client.post("/api/verify", json=CASE, headers=headers).status_code == 403
    assert client.get("/", headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"questioned": []}, "No questioned text"),
        ({"prior": "high"}, "prior"),
        ({"colour": 1}, "colour"),
        ({"questioned": {"name": "a.txt", "base64": "?"}}, "a.txt"),
        ({"questioned": {"name": "a" * 999, "text": "Words."}}, "Rename"),
        ({"known": {"name": "list.csv", "text": f"path\n{SAME}\n"}}, "outside the files"),
    ],
)
def test_a_bad_request_gets_its_cause(client, change, cause):
    response = client.post("/api/verify", json=CASE | change)
    assert response.status_code == 400
    assert cause in response.json()["error"]


def test_uploads_are_capped(client, monkeypatch):
    monkeypatch.setattr(app, "MAX_REQUEST_BYTES", 1000)
    assert client.post("/api/verify", json=CASE).status_code == 413


def test_the_pages_example_is_the_projects(client):
    example = json.loads(client.get("/example.json").text)
    expected = [ROOT / "examples" / "questioned" / "same-voice.txt", *sorted((ROOT / "examples" / "known").iterdir())]
    assert [file["text"] for file in example["questioned"] + example["known"]] == [
        path.read_text() for path in expected
    ]


def test_without_the_extra_the_install_line_is_named(monkeypatch):
    monkeypatch.setattr(server, "find_spec", lambda _: None)
    assert 'pip install ".[web]"' in refusal("serve")


def test_explore_and_contrast_have_routes(client):
    files = [{"name": path.name, "text": path.read_text()} for path in (SAME, OTHER, *sorted(KNOWN.iterdir()))]
    explored = client.post("/api/explore", json={"texts": files, "report": True}).json()
    assert [len(row) for row in explored["distances"]] == [5] * 5
    assert "<svg" in explored["report"]
    contrasted = client.post("/api/contrast", json={"first": files[2:], "second": files[1:2], "report": True}).json()
    assert "the" in contrasted["csv"]


def test_explore_keeps_a_row_that_has_no_author(client):
    texts = [path.read_text() for path in (SAME, OTHER, *sorted(KNOWN.iterdir()))]
    rows = [json.dumps({"author": author, "text": text}) for author, text in zip(["", *"baaa"], texts, strict=True)]
    explored = client.post("/api/explore", json={"texts": {"name": "texts.jsonl", "text": "\n".join(rows)}}).json()
    assert sorted(text["author"] or "" for text in explored["texts"]) == ["", "a", "a", "a", "b"]
