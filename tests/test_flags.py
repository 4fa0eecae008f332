from dataclasses import replace

import numpy as np
import pytest

import samehand
from benchmarks import classes, screening
from samehand import Corpus, Document, InputError
from samehand.jobs.screen import habits_of, screen
from samehand.jobs.screen.honest import HonestScores
from samehand.jobs.screen.judging import by_class
from samehand.jobs.screen.table import Likenesses
from samehand.jobs.shared.own_words import OwnWords
from samehand.jobs.shared.request import Request
from samehand.methods.general.scorer import Scorer
from samehand.text.views import Vocabulary
from tests.writers import text_by


def essays(writers=8, works=3):
    return [
        Document(text_by(100 + writer, work, 60), f"{writer}-{work}", f"writer{writer}")
        for writer in range(writers)
        for work in range(works)
    ]


def screened(documents, names=False, rate=0.05, **request):
    return screen(Corpus("class", "list", documents=documents), None, Request(**request), names, rate)


@pytest.fixture(scope="module")
def swapped():
    first, *rest = essays()
    return [replace(first, text=text_by(105, 7, 60)), *rest]


def test_real_pupils_are_flagged_at_about_the_announced_rate(data):
    """The Italian model has seen no essay. 200 texts at 5% give 4 to 18 flags, 99 times in 100."""
    pupils, rng, flags = classes.essays("it-student-cita", 2), np.random.default_rng(0), 0
    for drawn in (classes.draw(pupils, 25, 0, rng) for _ in range(8)):
        judged = by_class(samehand.builtin("it").trained, drawn.handed_in, drawn.works, {})
        flags += sum(each.error_rate <= 0.05 for each in judged)
    assert 4 <= flags <= 18


def test_texts_checked_against_each_other_are_flagged_at_about_the_announced_rate(data):
    """Those on the one task that all share would stand out. 192 at 5% give 3 to 18 flags, 99 times in 100."""
    learners, rng, flags = classes.essays("es-learner-cowsl2h", 4, 0), np.random.default_rng(0), 0
    for drawn in (classes.draw(learners, 12, 0, rng) for _ in range(16)):
        rows, _ = screening.together(samehand.builtin("es").trained, drawn, drawn.handed_in)
        flags += sum(row.flagged for row in rows)
    assert 3 <= flags <= 18


def test_there_is_no_quota():
    others = np.random.default_rng(0).normal(size=600)
    assert (
        HonestScores(np.linspace(3, 5, 25), others, np.full((25, 2), 500), np.zeros(25, bool), 2, np.zeros(0))
        .error_rates()
        .min()
        > 0.05
    )


def test_features_add_up_to_the_likeness():
    documents = essays(4, 2)
    texts = [document.text for document in documents]
    found = Likenesses(documents, Scorer.of_texts(texts, "en", "written"))
    expected = sum(found.table[found.rows[texts[0]], found.rows[text]] for text in texts[1:3])
    terms, rarer = found.by_feature(texts[0], texts[1:3])
    assert terms.sum() + rarer == pytest.approx(expected, abs=1e-5)


def test_a_shared_rare_word_counts_once_and_a_shared_name_or_number_not_at_all():
    vocabulary = Vocabulary("en", [], np.zeros(0, np.uint64), [])
    texts = ["alot", "Alot alot teh", "teh", "teh", "Quennell 4471", "Quennell 4471", "Abara 90"]
    products = OwnWords([[text] for text in texts], vocabulary, len(texts)).products()
    two, three = (1 + np.log(8 / users) for users in (2, 3))
    assert products[0, 1] == pytest.approx(two / np.hypot(two, three))
    assert products[4, 5] == pytest.approx(products[4, 6])


def test_a_swap_is_flagged_and_named_and_spares_its_authors_other_texts(swapped):
    result = screened(swapped, names=True)
    row = result.texts[0]
    assert [text.path for text in result.texts if text.flagged and text.author == "writer0"] == [row.path] == ["0-0"]
    assert (row.closer_match, row.classmates) == ("writer5", 8)
    assert row.place > 1 and row.log10_lr < 0 < row.closer_match_log10_lr and 0 < result.wrong_name_rate < 0.1
    assert (result.expected_flags, result.chance_of_any_flag) == pytest.approx((1.2, 0.708), abs=1e-3)
    habits = habits_of(result, row)
    assert habits["against"]
    assert habits["baseline"] + sum(view["contribution"] for view in habits["views"]) == pytest.approx(row.score)


def test_names_and_order_change_nothing(swapped):
    renamed = [replace(d, author=f"pupil{9 - int(d.author[-1])}", assignment=d.name[-1]) for d in reversed(swapped)]
    first, second = ([(t.path, t.error_rate, t.log10_lr) for t in screened(each).texts] for each in (swapped, renamed))
    assert first == second


def test_a_trusted_text_is_never_flagged(swapped):
    result = screened([replace(document, trusted=True) for document in swapped])
    assert (result.flags, result.expected_flags, result.can_flag) == (0, 0, False)
    assert "no_flags_possible" in [warning.code for warning in result.warnings]


@pytest.mark.parametrize("writers", [3, 8])
def test_a_text_in_capitals_is_not_flagged_for_that(writers):
    first, *rest = essays(writers)
    row = next(t for t in screened([replace(first, text=first.text.upper()), *rest]).texts if t.path == first.name)
    assert (row.flagged, row.place) == (False, 1)
    assert "compared without letter case" in row.notes


def test_another_method_takes_its_rates_from_validation(model_file, swapped):
    result = screened(swapped[:12], model=samehand.load(model_file).trained, rate=1e-6)
    assert (len(result.texts), result.can_flag, result.chance_of_any_flag) == (12, False, 0)
    assert habits_of(result, result.texts[0])["views"]


def test_a_language_with_no_model(swapped, monkeypatch):
    monkeypatch.setattr("samehand.jobs.screen.classroom.other_language", lambda *_: None)
    monkeypatch.setattr("samehand.jobs.shared.references.other_language", lambda *_: None)
    first = screened(swapped, language="tr").texts[0]
    assert (first.path, first.flagged) == ("0-0", True)


@pytest.mark.parametrize("rate", [0, 5, float("nan")])
def test_a_rate_that_is_no_share_is_refused(rate):
    with pytest.raises(InputError, match="--flag-rate"):
        samehand.screen([], flag_rate=rate)


def test_a_large_class_weighs_each_text_against_a_few_classmates_and_the_closest(swapped, monkeypatch):
    monkeypatch.setattr("samehand.jobs.screen.judging._MOST_PAIRS", 1)
    row = screened(swapped, names=True).texts[0]
    assert (row.path, row.flagged, row.closer_match) == ("0-0", True, "writer5")
    assert row.classmates in (4, 5)


def test_one_background_gives_one_ratio_from_every_command(model_file):
    questioned, known, other = text_by(1, 9, 40), [text_by(1, work) for work in range(2)], text_by(2, 0, 60)
    unlabelled = [text_by(author, 0) for author in range(20, 55)]
    for options in ({"reference": unlabelled}, {"model": model_file}):
        ratio = pytest.approx(samehand.verify(questioned, known, **options).log10_lr, abs=1e-6)
        assert samehand.screen({"ann": questioned}, {"ann": known}, **options).texts[0].log10_lr == ratio
        assert [window.log10_lr for window in samehand.scan(questioned, known, **options).windows] == [ratio]
    ranked = samehand.attribute(questioned, {"ann": known, "bob": other}, model=model_file).candidates
    assert {each.author: each.log10_lr for each in ranked}["ann"] == ratio
