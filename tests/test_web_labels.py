"""No message reaches the page in the command line's words."""

import ast
import re

import pytest
from lxml.html import fromstring

from samehand.core.spelling import in_terminal, option, spelled_by
from samehand.web.labels import LABELS, QUESTIONS, field_named
from tests.conftest import ROOT
from tests.test_web import CASE, client  # noqa: F401
from tests.writers import text_by

SOURCE = ROOT / "src" / "samehand"
COMMAND_LINE = re.compile(
    r"(?<![\w-])--[a-z]|`[a-z ]+`|`samehand |\b(KNOWN|QUESTIONED|CORPUS)\b|with verify|command line|run: "
)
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
    # Its `predict` is offered only in Python.
    "api/model.py",
    # Its warning is stored in a model that someone trained in a terminal.
    "methods/moreau/scoring.py",
)


def messages(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    hidden = {node.value for node in nodes if isinstance(node, ast.Expr)}
    calls = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "in_terminal")
    hidden |= {part for call in calls for part in ast.walk(call.args[0])}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and node not in hidden)
    return [node.value for node in constants if isinstance(node.value, str) and COMMAND_LINE.search(node.value)]


def test_the_source_names_a_flag_only_as_a_value_for_which_the_page_has_a_field():
    paths = [p for p in SOURCE.rglob("*.py") if not p.relative_to(SOURCE).as_posix().startswith(NOT_FOR_THE_PAGE)]
    found = [message for path in paths for message in messages(path)]
    assert len(found) > 30
    assert [message for message in found if message.strip() not in LABELS] == []


@pytest.mark.parametrize(
    ("arguments", "typed", "on_the_page"),
    [
        (["--until"], "--until", "“Messages until”"),
        (["--since", "Drop"], "Drop --since", "Clear “Messages since”"),
        (["--language", "give"], "give --language", "set “Language”"),
        (["--reference", "Give"], "Give --reference", "Add “Reference texts”"),
    ],
)
def test_each_way_in_spells_an_option_in_its_own_manner(arguments, typed, on_the_page):
    with spelled_by(field_named):
        assert (option(*arguments), in_terminal("type", "click")) == (on_the_page, "click")
    assert (option(*arguments), in_terminal("type", "click")) == (typed, "type")


BOXES = {
    "verify": ["questioned", "known", "reference"],
    "attribute": ["questioned", "candidates", "reference"],
    "scan": ["document", "known", "candidates", "reference"],
    "screen": ["texts", "reference"],
    "explore": ["texts"],
    "contrast": ["first", "second"],
    "concordance": ["questioned", "known", "reference"],
}
SWAHILI = "Habari za asubuhi rafiki yangu, leo tunakwenda sokoni kununua matunda na mboga kwa ajili ya familia yetu. "
CHAT = "\n".join(f"[0{at}/03/2024, 10:00:00] {'AB'[at % 2]}nn: {text_by(at % 2, at, 8)}" for at in range(1, 7))
# Each gives a text by its writer and number, how many writers there are, and options.
TROUBLES = {
    "options": (lambda *which: text_by(*which, 120), 2, {"language": "en", "keep_all": True}),
    "one writer": (text_by, 1, {}),
    "short texts": (lambda *which: text_by(*which, 2), 2, {}),
    "no model": (lambda writer, work: SWAHILI * (80 + writer + work), 2, {}),
    "chat": (lambda *_: CHAT, 1, {}),
    "no dates": (text_by, 2, {"since": "2020-01-01"}),
}


def controls_of(job):
    """The words of the options and boxes that the page shows for it."""
    page = fromstring((SOURCE / "web/static/index.html").read_text("utf-8"))
    for part in page.xpath(f"//*[@data-for][not(contains(@data-for, '{job}'))]"):
        part.drop_tree()
    boxes = [LABELS.get(f"--{box}", "") for box in BOXES[job]] + ["Speaker in the known texts"] * (
        "texts" not in BOXES[job]
    )
    return " ".join([*(label.text_content() for label in page.xpath("//label")), *boxes])


@pytest.mark.parametrize("job", BOXES)
def test_a_job_names_no_command_and_only_controls_that_it_has(client, job):  # noqa: F811
    said = []
    for text, writers, options in TROUBLES.values():
        corpus = [{"name": f"w{by}/{at}.txt", "text": text(by, at)} for by in range(writers) for at in range(2)]
        boxes = [box for box in BOXES[job] if box != "reference" and (job, box) != ("scan", "known")]
        request = {box: corpus if box in ("texts", "candidates") else text(at, 9) for at, box in enumerate(boxes)}
        request |= options | {"page": True, "report": True} | ({"pattern": "the"} if job == "concordance" else {})
        found = client.post(f"/api/{job}", json=request).json()
        said += [found["error"]] if "error" in found else fromstring(found["report"]).xpath("//main//text()")
    named = {label for label in LABELS.values() if f"“{label}”" in " ".join(said)}
    assert {"Language", "Messages since"} & named
    assert [label for label in named if label not in controls_of(job)] == []
    assert list(filter(COMMAND_LINE.search, said)) == []


def test_the_page_has_every_field_and_question_that_a_message_can_name():
    page = "".join(path.read_text("utf-8") for path in (SOURCE / "web/static").iterdir())
    assert [name for name in (LABELS | QUESTIONS).values() if name not in page] == []


def test_a_users_words_stay_as_they_are_even_if_they_are_a_flag(client):  # noqa: F811
    error = client.post("/api/verify", json={**CASE, "author": "--since", "page": True}).json()["error"]
    assert "“Speaker” '--since' selects no one" in error
    assert "Clear “Speaker”" in error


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
