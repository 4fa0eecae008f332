import numpy as np
import pytest
from lxml import html
from scipy.stats import nbinom

import samehand
from benchmarks.faithfulness import moves
from samehand import Document, Problem
from samehand.jobs.shared.reasons.others import Writers, at_least
from samehand.report import reasons
from samehand.report.jobs import report_on
from samehand.scorer.features import VIEWS
from samehand.scorer.profiles import count_halves
from samehand.text.grid import Grid
from samehand.text.tokens import count_words
from samehand.text.views import Vocabulary
from tests.conftest import FIXTURES, KNOWN, OTHER, ROOT, SAME, run
from tests.writers import text_by

HOSTILE = "<script>alert(1)<∕script>{{7*7}}\x1b[31m[bold]"


@pytest.mark.parametrize(
    "text", [SAME.read_text(), OTHER.read_text(), text_by(1, 0, 400)], ids=["same", "other", "long"]
)
def test_contributions_add_up_to_the_score(text):
    result = samehand.verify(text, KNOWN)
    total = result.evidence["baseline"] + sum(view["contribution"] for view in result.evidence["views"])
    assert total == pytest.approx(result.score, abs=1e-4)
    families = {family["name"]: family["contribution"] for family in result.evidence["families"]}
    assert sum(families.values()) == pytest.approx(result.score, abs=1e-4)
    # With no cohort there is nothing to normalise by, so no remainder can hide there.
    assert families["normalising"] == pytest.approx(0, abs=1e-4)
    if len(result.pieces) == 1:
        explanation = result.case.reasons.explanation
        absent = explanation.vocabulary.count(result.case.pieces.problems[0].texts) == 0
        assert families["shared avoidance"] == pytest.approx(explanation.terms[absent].sum())


def test_families_add_up_with_a_reference_and_for_every_stored_model():
    others = [
        Document(text_by(writer, n, 25), f"{writer}-{n}", f"w{writer}") for writer in range(2, 18) for n in (0, 1)
    ]
    sides = text_by(1, 0, 30), [text_by(1, 1, 30), text_by(1, 2, 30)]
    result = samehand.verify(*sides, reference=samehand.Corpus("others", "table", documents=others), language="en")
    assert sum(each["contribution"] for each in result.evidence["families"]) == pytest.approx(result.score, abs=1e-4)
    assert {habit["other_writers"]["writers"] for habit in result.evidence["for"]} == {16}
    for path in sorted(FIXTURES.glob("format-*/*.samehand")):
        result = samehand.load(path).verify(*sides)
        families = result.evidence["families"]
        assert sum(each["contribution"] for each in families) == pytest.approx(result.score, abs=1e-4), path
        assert reasons.summary(result.evidence)[:40] in " ".join(report_on(result).text().split())


@pytest.mark.parametrize("questioned", [SAME, OTHER], ids=["same", "other"])
def test_habits_are_repeated_and_share_no_feature(questioned):
    result = samehand.verify(questioned, KNOWN)
    evidence, (header, rows) = result.evidence, result.case.reasons.features()
    assert all(min(habit["counts"].values()) >= 2 and habit["contribution"] > 0 for habit in evidence["for"])
    assert all(max(habit["counts"].values()) >= 3 and habit["contribution"] < 0 for habit in evidence["against"])
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    assert sum(row["contribution"] for row in rows) == pytest.approx(result.score, abs=1e-4)
    # The table has one habit a feature, so a feature that counted twice would leave a habit short.
    for habit in evidence["for"] + evidence["against"]:
        own = sum(row["contribution"] for row in rows if row["listed_habit"] == habit["habit"])
        assert own == pytest.approx(habit["contribution"])
    raising = sum(max(row["contribution"], 0) for row in rows if row["view"])
    share = sum(habit["contribution"] for habit in evidence["for"]) / raising
    assert f"cover {share:.0%} of the weight" in " ".join(run("verify", questioned, KNOWN).output.split())


def test_a_word_takes_the_letters_and_patterns_that_rest_on_it():
    grid = samehand.verify(SAME, KNOWN).case.reasons.grid
    names = {at: grid.occurrence(at).name() for at in np.flatnonzero(grid.totals)}
    the = next(at for at, name in names.items() if name == 'the word "the"')
    merged = {names[at] for at in grid.resting_on(the)}
    assert merged >= {'the letters "the"', 'the sequence "of the"', 'the pattern "the [word]"'}
    assert not merged & {'the word "of"', 'the letters "e"', "commas"}


def test_deleting_the_listed_habits_moves_the_score_more_than_deleting_others():
    random, folders = np.random.default_rng(0), (FIXTURES / "voices", ROOT / "examples")
    cases = [(path, folder / "known") for folder in folders for path in sorted((folder / "questioned").iterdir())]
    listed, others = np.array([moves(samehand.verify(*case), "for", random) for case in cases]).T
    assert (listed > others).all()
    assert np.median(listed / others) > 2


def test_the_share_of_other_writers():
    assert at_least(3, 2.5, 0.5) == pytest.approx(nbinom.sf(2, 2, 2 / 4.5))
    vocabulary = samehand.verify(SAME, KNOWN).case.reasons.grid.vocabulary
    texts = ["so " * uses + "be " * (100 - uses) for uses in (0, 9, 1, 2, 3, 0)]
    counts = np.array([vocabulary.count([text]) for text in texts])
    so = int(np.flatnonzero((counts.T == [0, 9, 1, 2, 3, 0]).all(axis=1))[0])
    # The first writer's second text lies past the length compared.
    assert Writers(vocabulary, counts, np.array([0, 0, 1, 2, 3, 4])).share(so, 2, 100) == (2 / 5, 5)


def test_an_unspaced_script_has_characters_and_no_words():
    text = "我们的书，他们的笔。我们的家，你们的车。" * 3
    vocabulary = Vocabulary.choose(VIEWS, [text, text + "好", text + "不"], "zh")
    grid = Grid([text + "猫，狗。"], vocabulary)
    names = {grid.occurrence(at).name() for at in np.flatnonzero(grid.totals)}
    assert {'the character "的"', 'the sequence "我们"'} <= names
    assert not [name for name in names if "word" in name or "letter" in name]


def test_removing_the_top_features_moves_the_score_more_than_random_ones():
    method = samehand.builtin("en").method
    fitted, problem = method.learned(), Problem(SAME.read_text(), [path.read_text() for path in KNOWN.iterdir()])
    terms, scorer = method.explain(problem).terms, fitted.scorer
    sides = (count_halves(scorer.space.vocabulary, side) for side in (problem.questioned, problem.known))
    halves, separate = map(np.array, zip(*sides, strict=True))

    def score_without(features):
        profiles = scorer.profiles(halves * ~np.isin(np.arange(len(terms)), features), separate, np.zeros(0))
        return fitted.fusion.judge(scorer.compare(profiles, np.array([[0, 1]]))).scores[0]

    whole, present = score_without([]), np.flatnonzero(halves.sum(axis=(0, 1)))
    assert whole == pytest.approx(method.decision_function([problem])[0])
    by_chance = max(abs(whole - score_without(np.random.default_rng(seed).choice(present, 50))) for seed in range(3))
    assert whole - score_without(np.argsort(terms)[-50:]) > 3 * by_chance
    assert whole - score_without(np.argsort(terms)[:50]) < -by_chance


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
    starts = ["How strong", "Without", "Where this", "The reasons", "From what", "What this", "To repeat", "The texts"]
    assert all(h.text.startswith(start) for h, start in zip(page.xpath("//h2"), starts, strict=True))
    assert not page.xpath("//script | //*[@src] | //*[@href]")
    assert " ".join(p.text_content() for p in page.xpath("//section[1]/p[@class='text']")).split() == (
        SAME.read_text().split()
    )
    assert samehand.read_texts(SAME)[0].sha256 in page.getroot().text_content()
    assert "--prior 0.3" in page.getroot().text_content()


def test_a_report_cannot_overwrite_a_text(tmp_path):
    assert run("verify", SAME, KNOWN, "--report", tmp_path / "essay.txt").exit_code == 2


def test_users_text_stays_text(tmp_path):
    text = f"{SAME.read_text()} <script>alert(2)</script> {{% raw %}} \x1b]0;title\x07"
    report = report_on(samehand.verify(Document(text, HOSTILE), KNOWN)).html()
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
