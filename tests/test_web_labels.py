"""No message reaches the page in the command line's words."""

import ast
import re

import pytest

from samehand.web.labels import page_wording
from tests.conftest import ROOT
from tests.test_web import CASE, client  # noqa: F401
from tests.writers import text_by

SOURCE = ROOT / "src" / "samehand"
COMMAND_LINE = re.compile(r"(?<![\w-])--[a-z]|`samehand |command line|run: ")
# What no request runs, or only a terminal shows, and the record of how to repeat an analysis.
NOT_FOR_THE_PAGE = (
    *("cli/", "research/", "repetition.py", "api/corpora.py", "api/options.py", "evaluation/folds.py"),
    *(
        "evaluation/labelled.py",
        "methods/base.py",
        "methods/foreign.py",
        "methods/own_code.py",
        "methods/moreau/search.py",
    ),
    *("methods/moreau/space.py", "methods/moreau/fine_grained.py", "models/trained.py", "core/dask_cluster.py"),
    *("core/parallel.py", "core/errors.py", "report/listing.py", "report/models.py", "report/plain.py"),
    *("report/repetition.py", "report/statement/", "report/record.py"),
    *("web/labels.py", "web/launch.py", "web/shortcut.py"),
)


def messages(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
    return [node.value for node in constants if isinstance(node.value, str) and COMMAND_LINE.search(node.value)]


def test_every_flag_and_command_in_the_sources_messages_has_words_for_the_page():
    paths = [p for p in SOURCE.rglob("*.py") if not p.relative_to(SOURCE).as_posix().startswith(NOT_FOR_THE_PAGE)]
    found = [message for path in paths for message in messages(path)]
    assert len(found) > 30
    assert [message for message in map(page_wording(), found) if COMMAND_LINE.search(message)] == []


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Drop --since and --until.", "Clear “Messages since” and “Messages until”."),
        ("Say which, with --language da.", "Say which, with “Language” set to Danish."),
        ("known/a --kind b.txt: is bad. Use --keep-all.", "known/a --kind b.txt: is bad. Tick “Keep quotations”."),
        ("--author '--since' selects no one", "“Speaker” '--since' selects no one"),
        ('has garbled words, such as "x --words y".', 'has garbled words, such as "x --words y".'),
        ("Ann --kind: has no text.", "Ann --kind: has no text."),
    ],
)
def test_only_the_products_own_words_change(message, expected):
    assert page_wording(["Ann --kind"])(message) == expected


def test_errors_warnings_and_the_report_name_fields_only_for_the_page(client):  # noqa: F811
    def post(job="verify", **fields):
        return client.post(f"/api/{job}", json=fields).json()

    assert post(**CASE, prior=2)["error"].startswith("--prior must")
    assert post(**CASE, prior=2, page=True)["error"].startswith("“Probability beforehand” must")
    assert post(**CASE, prior="x", page=True)["error"].startswith("Probability beforehand: ")
    quoting = {"name": "my --keep-all.md", "text": f"{text_by(0, 9)}\n\n> {text_by(5, 0)}"}
    candidates = [{"name": f"w{at // 2}/{at}.txt", "text": text_by(at // 2, at)} for at in range(4)]
    found = post("attribute", questioned=quoting, candidates=candidates, page=True, report=True)
    shown = re.sub(r"(?s)<style.*?</style>", "", found["report"])
    assert "“Keep quotations” keeps everything" in shown
    assert "my --keep-all.md" in shown
    assert not COMMAND_LINE.search((shown + str(found["warnings"])).replace("my --keep-all.md", ""))
