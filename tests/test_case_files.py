"""The files that an examiner saves: they replace nothing of value, and are never read as texts."""

import base64
import shutil

import docx
import pytest
from fastapi.testclient import TestClient

from samehand.web.app import create_app
from tests.conftest import KNOWN, SAME, refusal, run, run_json


def words_of(path):
    document = docx.Document(path)
    cells = (cell for table in document.tables for row in table.rows for cell in row.cells)
    return " ".join(part.text for part in (*document.paragraphs, *cells))


def test_files_saved_among_the_known_texts_change_nothing_and_are_replaced(tmp_path):
    known = shutil.copytree(KNOWN, tmp_path / "known")
    files = ("--report", known / "a.docx", "--csv", known / "features.csv", "--trials", known / "trials.csv")
    first = run_json("verify", SAME, known, *files)
    assert run("concordance", "the", SAME, known, "--csv", known / "lines.csv").exit_code == 0
    second = run_json("verify", SAME, known, *files, "--case", "2024/17")
    assert (second["score"], second["words"]) == (first["score"], first["words"])
    assert "2024/17" in words_of(known / "a.docx")


def test_a_statement_does_not_replace_another_word_file(tmp_path):
    document = docx.Document()
    document.add_paragraph("A day's work.")
    document.save(path := tmp_path / "essay.docx")
    assert "is another document" in refusal("verify", SAME, KNOWN, "--report", path)
    assert words_of(path) == "A day's work."


def test_particulars_without_a_statement_are_refused():
    assert "Add --report FILE.docx" in refusal("verify", SAME, KNOWN, "--examiner", "E")


@pytest.mark.parametrize(("given", "has_posterior"), [({}, False), ({"prior": 0.5}, True)])
def test_the_route_gives_the_same_files_and_a_posterior_only_with_a_prior(tmp_path, given, has_posterior):
    case = {"questioned": SAME.read_text(), "known": [path.read_text() for path in KNOWN.iterdir()]}
    with TestClient(create_app(), base_url="http://localhost") as client:
        answer = client.post("/api/verify", json=case | given | {"downloads": True, "examiner": "E. X."}).json()
    assert answer["downloads"].keys() == {"statement.docx", "features.csv", "trials.csv"}
    (path := tmp_path / "a.docx").write_bytes(base64.b64decode(answer["downloads"]["statement.docx"]))
    assert "E. X." in words_of(path)
    assert (f"{answer['probability']:.0%}" in words_of(path).partition("Conclusion")[2][:3000]) == has_posterior
