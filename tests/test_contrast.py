"""Contrast, against hand calculations and plain counting."""

import csv
import json
import math
import random
from collections import Counter

import numpy as np
import pytest

import samehand
from samehand.core.errors import InputError
from samehand.core.problems import Document
from samehand.jobs.contrast import contrast
from samehand.jobs.shared.request import Request
from samehand.report.jobs.contrast import report
from samehand.report.spreadsheet import csv_text
from samehand.scoring import keyness
from samehand.scoring.keyness import Usage

WORDS = [first + second for first in "bdfgklmnprst" for second in ("a", "en", "il", "os", "ut")]


def prose(seed, words=1000, habit=""):
    chance = random.Random(seed)

    def sentence():
        chosen = chance.choices(WORDS, [1 / rank for rank in range(1, 61)], k=10)
        chosen[3:3] = habit.format(chance.choice(WORDS)).split()
        return " ".join([chosen[0].capitalize(), *chosen[1:]]) + "."

    return " ".join(sentence() for _ in range(words // 10))


def run(first, second, language="eu"):
    sides = ([Document(text, f"{n}{at}.txt") for at, text in enumerate(s)] for n, s in (("a", first), ("b", second)))
    return contrast(*sides, Request(language=language))


def marker(result, text):
    return next(each for each in result.markers if each.text == text)


def usage(*places, words=400):
    return Usage.of(np.zeros(len(places), int), np.array(places, int), 1, words, 100)


def test_the_measures_match_a_hand_calculation():
    # Four segments hold 4, 1, 1 and 0 uses, against 1, 0, 0 and 0. Each set expects 3.5.
    first, second = usage(1, 2, 3, 4, 150, 250), usage(7)
    g2 = 2 * (6 * math.log(6 / 3.5) + math.log(1 / 3.5))
    assert keyness.zeta(first, second) == pytest.approx([3 / 4 - 1 / 4])
    assert keyness.log_likelihood(first, second) == pytest.approx([g2])
    assert keyness.log_ratio(first, second) == pytest.approx([math.log2(6)])
    # The first set's counts have mean 1.5 and variance 3.
    assert keyness.keyness(first, second) == pytest.approx([g2 / 2])


def test_an_unused_word_unequal_sets_and_a_last_part_segment():
    first, second = usage(1, 101, 420, words=450), usage(words=900)
    assert keyness.zeta(first, second) == pytest.approx([2 / 4])
    assert keyness.log_likelihood(first, second) == pytest.approx([2 * 3 * math.log(3 / 1)])


def test_holms_correction_of_the_tabled_critical_values():
    # Chi-squared is 3.841 at 5%, 10.828 at 0.1% and 6.635 at 1%.
    assert keyness.adjusted_p_values(np.array([3.841, 10.828, 6.635])) == pytest.approx([0.05, 0.003, 0.02], rel=0.01)


def test_counts_and_zeta_match_plain_counting():
    texts = prose(1), prose(2, 1530)
    result = run(texts[:1], texts[1:])
    sides = [text.lower().replace(".", "").split() for text in texts]
    words = [each for each in result.markers if each.kind == "word"]
    assert result.segment_words == 50
    assert {each.text for each in words} == {w for w, n in Counter(sides[0] + sides[1]).items() if n >= 5}
    for each in words:
        shares = [np.mean([each.text in s[at : at + 50] for at in range(0, len(s) - 49, 50)]) for s in sides]
        assert [each.first.count, each.second.count] == [side.count(each.text) for side in sides]
        assert each.zeta == pytest.approx(shares[0] - shares[1])


def test_habits_are_found_with_examples_and_names_are_kept_apart():
    result = run([prose(1, habit="whilst {} upon")], [prose(2, habit="Rochester")])
    assert marker(result, "whilst … upon").first.count == 100
    assert marker(result, "Rochester").kind == "capitalised"
    assert not [each for each in result.markers if "rochester" in each.text]
    for example in marker(result, "whilst").examples:
        assert example.path == "a0.txt"
        assert f"{example.before}whilst{example.after}" in prose(1, habit="whilst {} upon")
    assert "A uses “upon”, “whilst”" in report(result).json["finding"]


def test_one_source_seldom_shows_a_difference():
    results = [run([prose(seed)], [prose(100 + seed)]) for seed in range(20)]
    assert sum(result.significant > 0 for result in results) <= 2
    assert (
        "does not show that they have one writer" in report(min(results, key=lambda r: r.significant)).json["finding"]
    )


def test_a_word_from_one_passage_is_not_a_habit():
    whale = marker(run([prose(1) + " whale ba" * 25 + ". " + prose(3)], [prose(2, 2000)]), "whale")
    assert whale.log_likelihood > 30
    assert whale.p_value > 0.05


def test_order_does_not_matter_and_swapping_the_sets_turns_the_signs():
    ours, theirs = [prose(1, 330), prose(2, 470)], [prose(3, 900)]
    zetas = {each.text: each.zeta for each in run(ours, theirs).markers if each.kind == "word"}
    assert {each.text: -each.zeta for each in run(theirs, ours[::-1]).markers if each.kind == "word"} == zetas


def test_no_pattern_spans_two_texts():
    result = run([f"start {prose(seed, 20)} finish" for seed in range(30)], [prose(99)])
    assert marker(result, "finish").first.texts == 30
    assert not [each for each in result.markers if each.text.startswith("finish ")]


def test_lost_punctuation_is_not_reported_as_a_habit():
    result = run([prose(1)], [prose(2).replace(".", "").lower()])
    assert result.significant == 0
    assert "reduced_form" in [notice.code for notice in result.warnings]


def test_a_publishers_quotation_marks_are_not_a_habit():
    result = run([prose(1, habit="'{}'")], [prose(1, habit='"{}"')])
    assert result.significant == 0


def test_a_name_after_a_title_is_a_name_and_a_sentence_opener_is_not():
    result = run([prose(1, habit="Mr. Rochester")], [prose(2).replace(". ", ". Furthermore ")], "en")
    assert (marker(result, "Rochester").kind, marker(result, "furthermore").kind) == ("capitalised", "word")


def test_a_text_in_both_sets_stays_in_the_smaller():
    result = run([prose(1), prose(2), prose(3)], [prose(1)])
    assert (result.first.texts, result.second.texts) == (2, 1)
    with pytest.raises(InputError, match="same texts"):
        run([prose(1)], [prose(1)])
    with pytest.raises(InputError, match=r"b0\.txt: the second text is too short"):
        run([prose(1)], ["Too short."])


def test_texts_with_nothing_to_test_say_so():
    shown = report(run([" ".join(WORDS)], [" ".join(WORDS[::-1])]))
    assert "too little text" in shown.html()


def test_users_text_stays_text_in_every_view():
    first = [Document(prose(1, habit="<script> = {}"), "a.txt", "<img src=x>\x1b")]
    shown = report(contrast(first, [Document(prose(2), "b.txt", "bob")], Request(language="eu")))
    assert "<script" not in shown.html()
    assert "<img" not in shown.html()
    assert "\x1b" not in shown.text(details=True)
    assert '\n"\'="' in csv_text(*shown.csv)
    assert json.loads(json.dumps(shown.json, allow_nan=False))["second"]["name"] == "bob"


def test_a_play_is_one_text_unless_a_speaker_is_chosen():
    play = "\n".join(f"{name}: {prose(at, 50)}" for at, name in enumerate(["Ann", "Bob"] * 5))
    assert samehand.contrast(play, prose(1), language="eu").first.words == 510
    assert samehand.contrast(play, prose(1), language="eu", author="Ann").first.words == 250


def test_a_row_with_no_author_is_not_the_chosen_writers(tmp_path):
    (table := tmp_path / "t.csv").write_text(f"author,text\nann,{prose(1)}\n,{prose(2)}\nbob,{prose(3)}\n")
    result = samehand.contrast(table, table, author="ann", known_author="bob", language="eu")
    assert (result.first.words, result.second.words) == (1000, 1000)


def test_a_folder_of_one_file_has_its_own_name_and_idle_options_are_named(tmp_path):
    for seed, name in enumerate(("ann", "bob")):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{seed}.txt").write_text(prose(seed))
    result = samehand.contrast(tmp_path / "ann", tmp_path / "bob" / "1.txt", language="eu", kind="fiction")
    assert (result.first.name, result.second.name) == ("ann", "1.txt")
    assert "options_unused" in {warning.code for warning in result.warnings}


def test_a_small_p_value_is_not_rounded_to_nothing():
    result = run([prose(1, habit="whilst")], [prose(2)])
    row = next(csv.DictReader(csv_text(*report(result).csv).splitlines()))
    assert 0 < float(row["p_value"]) < 1e-6
