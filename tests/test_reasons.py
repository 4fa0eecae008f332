import tomllib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from lxml import html
from scipy.stats import nbinom

import samehand
from benchmarks.faithfulness import moves
from samehand import Document, Problem
from samehand.jobs.shared.reasons import groups
from samehand.jobs.shared.reasons.groups import Group, Run
from samehand.jobs.shared.reasons.others import Writers, at_least
from samehand.report import reasons
from samehand.report.jobs import report_on
from samehand.scorer.features import VIEWS
from samehand.scorer.profiles import count_halves
from samehand.text.grid import Grid
from samehand.text.tokens import count_words, tokenise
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
        assert result.evidence["unused"] == pytest.approx(explanation.terms[absent].sum())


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
        assert reasons.summary(result.evidence)[:40] in " ".join(report_on(result).text(details=True).split())


@pytest.mark.parametrize("questioned", [SAME, OTHER], ids=["same", "other"])
def test_habits_are_repeated_and_share_no_feature(questioned):
    result = samehand.verify(questioned, KNOWN)
    evidence, (header, rows) = result.evidence, result.case.reasons.features()
    assert all(min(habit["counts"].values()) >= 1 and habit["contribution"] > 0 for habit in evidence["for"])
    assert all(max(habit["counts"].values()) >= 2 and habit["contribution"] < 0 for habit in evidence["against"])
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    assert sum(row["contribution"] for row in rows) == pytest.approx(result.score, abs=1e-4)
    # The table has one habit a feature, so a feature that counted twice would leave a habit short.
    for habit in evidence["for"] + evidence["against"]:
        own = sum(row["contribution"] for row in rows if row["listed_habit"] == habit["habit"])
        assert own == pytest.approx(habit["contribution"])
    for side, sign in (("for", 1), ("against", -1)):
        families = Counter()
        for row in rows:
            families[row["family"]] += sign * row["contribution"] * bool(row["view"])
        share = sum(sign * habit["contribution"] for habit in evidence[side]) / (+families).total()
        assert evidence["coverage"][side]["share"] == pytest.approx(share)
    assert all(len(habit["examples"]) == 2 for habit in evidence["for"])


def test_a_family_takes_the_letters_and_patterns_that_rest_on_its_uses():
    header, rows = samehand.verify(
        ROOT / "examples/questioned/same-voice.txt", ROOT / "examples/known"
    ).case.reasons.features()
    families = {row[header.index("feature")]: row[header.index("family")] for row in rows}
    expected = {
        'the pattern "the [word]"': "articles",
        'the sequence "of the"': "prepositions",
        'the sequence ", and"': "commas before conjunctions",
        "full stops": "full stops",
        'the letters "e"': "spelling and parts of words",
    }
    assert {name: families[name] for name in expected} == expected


def test_a_use_does_not_look_into_another_text():
    run = Run([tokenise(text, "en") for text in ("Well, and so,", "", "and then. And so")])
    assert np.flatnonzero(Group("", ",", before="and").uses(run)).tolist() == [1]
    assert np.flatnonzero(Group("", "and", opens=True).uses(run)).tolist() == [5, 8]


@pytest.mark.parametrize("file", sorted(Path(groups.__file__).parent.glob("*.toml")), ids=lambda file: file.stem)
def test_every_word_of_a_group_is_one_token(file):
    for group in tomllib.loads(file.read_text("utf-8")).values():
        for word in " ".join(group.get(key, "") for key in ("tokens", "after", "before")).split():
            assert tokenise(word + "a" * word.endswith("'"), file.stem).forms()[0] == word


def test_counts_of_other_writers_agree_with_the_concordance():
    texts = [Document(text_by(w, n, 25), f"{w}-{n}", f"w{w}") for w in range(2, 18) for n in (0, 1)]
    sides = text_by(1, 0, 30), [text_by(1, 1, 30), text_by(1, 2, 30)]
    options = {"reference": samehand.Corpus("others", "table", documents=texts), "language": "en"}
    evidence = samehand.verify(*sides, **options).evidence
    assert len(evidence["for"]) > 2
    for habit in evidence["for"][:3]:
        found, others = samehand.concordance(habit["habit"], *sides, **options), habit["other_writers"]
        rates, bar = np.array([tally.rate for tally in found.by_writer]), 1000 * others["uses"] / others["words"]
        assert others["using"] == (rates > 0).sum()
        assert others["share"] == np.mean(rates <= bar + 1e-9 if others["seldom"] else rates >= bar - 1e-9)
        assert habit["others"] == pytest.approx(found.by_side[-1].rate)


def test_deleting_the_listed_habits_moves_the_score_more_than_deleting_others():
    random, folders = np.random.default_rng(0), (FIXTURES / "voices", ROOT / "examples")
    cases = [(path, folder / "known") for folder in folders for path in sorted((folder / "questioned").iterdir())]
    listed, others = np.array([moves(samehand.verify(*case), "for", random) for case in cases]).T
    assert (listed > others).all()
    assert np.median(listed / others) > 2


def test_the_share_of_other_writers():
    assert at_least(3, 2.5, 0.5) == pytest.approx(nbinom.sf(2, 2, 2 / 4.5))
    vocabulary = samehand.verify(SAME, KNOWN).case.reasons.grid.vocabulary
    texts = ["so " * uses + "be " * (100 - uses) for uses in (0, 3, 1, 2, 3, 0)]
    writers, so = Writers(texts, ["a", "a", None, None, "b", "c"], vocabulary), Group("", "so")
    assert writers.share(so, 0.02, False) == {"share": 2 / 5, "writers": 5, "using": 4}
    assert writers.share(so, 0.01, True)["share"] == 2 / 5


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
    habit = habits['prepositions ("upon")']
    for side, text in zip(("questioned", "known"), texts, strict=True):
        assert habit[side] == pytest.approx(1000 * text.lower().count("upon") / count_words([text]))
        assert "".join(habit["examples"][side].values()) in " ".join(text.split())
    assert 0.2 < habit["others"] < 2


def test_the_report_has_its_sections_in_order_and_loads_nothing(tmp_path):
    run("verify", SAME, KNOWN, "--report", tmp_path / "r.html", "--prior", "0.3")
    page = html.parse(tmp_path / "r.html")
    starts = ["How strong", "Without", "Where this", "The reasons", "From what", "What this", "To repeat", "The texts"]
    assert all(
        h.text.startswith(start) for h, start in zip(page.xpath("//p[.='Details']/following::h2"), starts, strict=True)
    )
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
