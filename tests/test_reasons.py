from dataclasses import replace

import numpy as np
import pytest
from lxml import html

import samehand
from samehand import Document, Problem
from samehand.report.html.verification import verification_html
from samehand.text.tokens import count_words
from tests.conftest import KNOWN, OTHER, SAME, run
from tests.writers import text_by

HOSTILE = "<script>alert(1)<∕script>{{7*7}}\x1b[31m[bold]"


@pytest.mark.parametrize(
    "text", [SAME.read_text(), OTHER.read_text(), text_by(1, 0, 400)], ids=["same", "other", "long"]
)
def test_contributions_add_up_to_the_score(text):
    result = samehand.verify(text, KNOWN)
    total = result.evidence["baseline"] + sum(view["contribution"] for view in result.evidence["views"])
    assert total == pytest.approx(result.score, abs=1e-4)


def test_removing_the_top_features_moves_the_score_more_than_random_ones():
    method = samehand.builtin("en").method
    fitted, problem = method.learned(), Problem(SAME.read_text(), [path.read_text() for path in KNOWN.iterdir()])
    terms = method.explain(problem).terms

    def fall_without(features):
        kept = (~np.isin(np.arange(len(terms)), features)).astype(np.float32)
        kinds = fitted.kinds
        space = replace(kinds.space, weights=kinds.space.weights * kept)
        changed = replace(fitted, kinds=replace(kinds, space=space, steady_weights=kinds.steady_weights * kept))
        return (method.decision_function([problem]) - replace(method).restore(changed).decision_function([problem]))[0]

    order, present = np.argsort(terms), np.flatnonzero(fitted.kinds.space.vocabulary.count(problem.texts))
    by_chance = max(abs(fall_without(np.random.default_rng(seed).choice(present, 50))) for seed in range(3))
    assert fall_without(order[-50:]) > 3 * by_chance
    assert fall_without(order[:50]) < -by_chance


def test_a_habits_rates_and_examples_come_from_the_texts():
    texts = SAME.read_text(), " ".join(path.read_text() for path in KNOWN.iterdir())
    habits = {habit["habit"]: habit for habit in samehand.verify(SAME, KNOWN).evidence["for"]}
    habit = habits['the word "upon"']
    for side, text in zip(("questioned", "known"), texts, strict=True):
        assert habit[side] == pytest.approx(1000 * text.lower().count("upon") / count_words([text]))
        assert "".join(habit["examples"][side].values()) in " ".join(text.split())
    assert 0.2 < habit["others"] < 2


def test_the_report_has_its_sections_in_order_and_loads_nothing(tmp_path):
    run("verify", SAME, KNOWN, "--report", tmp_path / "r.html", "--prior", "0.3")
    page = html.parse(tmp_path / "r.html")
    starts = ["How strong", "Where this", "The reasons", "The texts", "From what", "What this cannot", "To repeat"]
    assert all(h.text.startswith(start) for h, start in zip(page.xpath("//h2"), starts, strict=True))
    assert not page.xpath("//script | //*[@src] | //*[@href]")
    assert page.xpath("//p[@class='text']")[0].text_content().split() == SAME.read_text().split()
    assert samehand.read_texts(SAME)[0].sha256 in page.getroot().text_content()
    assert "--prior 0.3" in page.getroot().text_content()


def test_a_report_cannot_overwrite_a_text(tmp_path):
    assert run("verify", SAME, KNOWN, "--report", tmp_path / "essay.txt").exit_code == 2


def test_users_text_stays_text(tmp_path):
    text = f"{SAME.read_text()} <script>alert(2)</script> {{% raw %}} \x1b]0;title\x07"
    report = verification_html(samehand.verify(Document(text, HOSTILE), KNOWN))
    page = html.fromstring(report)
    assert not page.xpath("//script")
    assert "\x1b" not in report
    assert all(part in page.text_content() for part in ("<script>alert(2)</script>", "{{7*7}}", "{% raw %}"))
    (tmp_path / "Ann").mkdir()
    (tmp_path / "Ann" / f"{HOSTILE}.txt").write_text(text)
    (tmp_path / "Ann" / f"{HOSTILE}.md").touch()
    for command in (
        ["verify", tmp_path, KNOWN],
        ["corpus", tmp_path],
        ["text", tmp_path],
        ["text", f"{tmp_path}/{HOSTILE}"],
    ):
        printed = run(*command).output
        assert "\x1b" not in printed
        assert "\\x1b[31m[bold]" in printed


@pytest.mark.parametrize("command", [["validate", "--method", "similarity"], ["study", "--set", "groups=MG+WL"]])
def test_reports_on_measures(pan, tmp_path, command):
    assert run(*command, pan, "--folds", "2", "--jobs", "1", "--report", tmp_path / "r.html").exit_code == 0
    page = html.parse(tmp_path / "r.html")
    assert page.xpath("//svg/@aria-label") == ["ROC curve", "Calibration", "Tippett plot"]
    assert "Results by text length" in page.xpath("//h2/text()")
