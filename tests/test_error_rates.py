"""From held-out scores to the stated error rates, on simulated cases with a known answer."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from samehand.core.results import Population, Words
from samehand.evaluation.calibrated import Calibrated
from samehand.evaluation.calibration import Calibration, Context
from samehand.evaluation.record import Record
from samehand.report import wording


def lengths(count):
    return Context.of_lengths(np.full((count, 2), 500))


def simulated(count):
    """Unit normals at +1 and -1, for which ln LR is twice the score."""
    truth = np.arange(count) % 2 == 0
    return np.random.default_rng(0).normal(size=count) + np.where(truth, 1, -1), lengths(count), truth


def line(slope, intercept):
    """ln LR = slope * score + intercept, in any context."""
    first = np.eye(4)[0]
    return Calibration(slope * first, intercept * first, np.zeros(3), np.full(3, 99.0))


def slope_and_intercept(calibration):
    at_0, at_1 = calibration.unbounded(np.array([0.0, 1]), lengths(2)) * np.log(10)
    return at_1 - at_0, at_0


def record_of(*groups):
    """Each group is a count, a log10 ratio, a truth and the two lengths."""
    counts, ratios, truth, words = zip(*groups, strict=True)
    return Record(*(np.repeat(column, counts, axis=0) for column in (ratios, truth, words)), authors=50)


def test_near_takes_the_cases_within_a_factor_of_two_on_both_sides():
    inside, outside = [(250, 4000), (1000, 1000), (500, 2000)], [(249, 2000), (500, 4001), (2000, 500)]
    record = record_of(*((110, 0.0, same, words) for words in inside + outside for same in (True, False)))
    near = record.near(500, 2000)
    assert (set(map(tuple, near.words.tolist())), len(near.truth)) == (set(inside), 660)


def test_near_widens_to_the_nearest_hundred_of_a_kind_that_is_scarce():
    far = [(1, 0.0, False, (words, 500)) for words in range(1300, 1100, -1)]
    near = record_of((150, 0.0, True, (500, 500)), (50, 0.0, True, (1050, 500)), *far).near(500, 500)
    assert near.words[near.truth, 0].tolist() == [500] * 150
    assert sorted(near.words[~near.truth, 0]) == list(range(1101, 1201))


def test_near_keeps_all_of_a_small_record():
    assert len(record_of((3, 0.0, True, (0, 10)), (4, 0.0, False, (9000, 9000))).near(500, 500).truth) == 7


def test_cross_fit_finds_the_error_rates_of_theory():
    scores, context, truth = simulated(6000)
    known = np.arange(6000) // 10

    def fit(at):
        return Calibration.fit(scores[at], context.at(at), truth[at], use_context=False)

    found = Calibrated.cross_fit(fit, scores, context, truth, np.column_stack([known ^ ~truth, known]), cap=1.2)
    rates = found.record.error_rates()
    assert slope_and_intercept(found.calibration) == pytest.approx((2, 0), abs=0.12)
    # The normal tails beyond 1, and beyond 1 + ln(10) / 2.
    assert (rates.false_support, rates.false_opposition) == pytest.approx((0.159, 0.159), abs=0.015)
    assert (rates.different_above_10, rates.same_below_tenth) == pytest.approx((0.0157, 0.0157), abs=0.006)
    assert (found.record.authors, found.record.log10_lrs.min(), found.record.log10_lrs.max()) == (600, -1.2, 1.2)


def test_cross_fit_records_ratios_from_fits_that_saw_neither_author():
    truth, known = np.arange(400) % 2 == 0, np.arange(400) // 4
    pairs, scores = np.column_stack([(known + ~truth) % 100, known]), np.where(truth, 1.0, -1.0)

    def fit(at):
        """Gives ratios of 10 and 1/10, but is wrong about any author that it saw."""
        if len(at) == 400:
            return line(-np.log(10), 0)
        seen = np.isin(pairs, pairs[at]).any(axis=1)
        return SimpleNamespace(unbounded=lambda given, context: np.where(seen[context.words[:, 0]], -given, given))

    # Each case's length is its position, by which a fit can tell it.
    context = Context.of_lengths(np.column_stack([np.arange(400)] * 2))
    found = Calibrated.cross_fit(fit, scores, context, truth, pairs, cap=0.5)
    assert found.record.log10_lrs == pytest.approx(scores / 2)


def test_adjusting_on_many_authors_reaches_the_true_ratio():
    scores, context, truth = simulated(8000)
    # Shifted by 1, so ln LR = 2 * score - 2. Dropping same-author cases must not change that.
    kept = np.flatnonzero(~truth | (np.arange(8000) < 3000))
    found = line(1, 0.5).adjusted(scores[kept] + 1, context.at(kept), truth[kept], authors=8000)
    assert slope_and_intercept(found) == pytest.approx((2, -2), abs=0.15)


def test_adjusting_counts_authors_and_not_cases():
    scores, context, truth = simulated(400)
    none, few, many = (slope_and_intercept(line(1, 0).adjusted(scores, context, truth, n)) for n in (0, 3, 100))
    repeated = line(1, 0).adjusted(np.tile(scores, 5), lengths(2000), np.tile(truth, 5), 3)
    assert none == pytest.approx((1, 0), abs=1e-6)
    assert 1.1 < few[0] < 1.4 < 1.7 < many[0]
    assert slope_and_intercept(repeated) == pytest.approx(few)


def test_adjusting_never_turns_the_scores_round():
    scores, context, truth = simulated(2000)
    assert slope_and_intercept(line(2, 0).adjusted(-scores, context, truth, 2000)) == pytest.approx((0, 0), abs=1e-6)


RECORD = record_of(
    *((count, ratio, False, (500, 500)) for count, ratio in ((15, 1.5), (45, 0.5), (1440, -1.0))),
    *((count, ratio, True, (500, 500)) for count, ratio in ((4, -1.5), (16, -0.5), (180, 1.0))),
)
CASES = "validation cases of about this length"


def how_often_wrong(log10_lr, record=RECORD, words=(500, 500)):
    found, population = record.misleading(log10_lr), Population("a class")
    result = SimpleNamespace(
        language="en", log10_lr=log10_lr, misleading=found, words=Words(*words), pieces=[0], population=population
    )
    return wording.how_often_wrong(result)


@pytest.mark.parametrize(
    ("log10_lr", "sentence"),
    [
        (0.5, f"60 of 1,500 different-author {CASES} got this much support for one author, or more: 4.0%."),
        (0.6, f"15 of 1,500 different-author {CASES} got this much support for one author, or more: 1.0%."),
        (-0.5, f"20 of 200 same-author {CASES} got this much support for two authors, or more: 10.0%."),
        (-2, f"none of 200 same-author {CASES} got this much support for two authors."),
    ],
)
def test_how_often_wrong(log10_lr, sentence):
    assert how_often_wrong(log10_lr).startswith(sentence)


def test_the_interval_counts_writers_and_not_cases():
    """Wilson's upper limit for no event among n is 3.84 / (n + 3.84)."""
    few = replace(RECORD, writers=np.arange(len(RECORD.truth)) % 10)
    assert how_often_wrong(2, few).endswith("With 10 writers behind them, the true rate could be 27.8%")


def test_cases_of_other_lengths_are_not_called_this_length():
    assert "the nearest lengths (about 500 and 500 words)" in how_often_wrong(0.5, words=(500, 5000))


def test_the_rates_on_a_reference_are_not_swapped():
    population = Population("a class", RECORD.error_rates())
    result = SimpleNamespace(
        language="en", words=Words(1, 1), pieces=[0], model={"name": ""}, population=population, files=[]
    )
    vars(result).update(kind=None, misleading=RECORD.misleading(1))
    # AUC: (180 * 1485 + 16 * 1440) / (200 * 1500). Cllr: the mean of 0.388 and 0.244 bits.
    assert wording.circumstances(result)["On the reference"] == (
        "in 1700 test cases, 4% of different-author cases got a ratio above 1 "
        "and 10% of same-author cases one below 1 (AUC 0.97, Cllr 0.32)"
    )


def test_rounding_never_overstates():
    assert [wording.ratio_text(np.log10(ratio)) for ratio in (9.99, 10, 1 / 99.9, 0.99)] == ["9.9", "10", "1/99", "1"]
    chances = {0.0004: "under 0.1%", 0.004: "0.4%", 0.5: "50%", 0.996: "99.6%", 0.9996: "over 99.9%"}
    assert {chance: wording.percent_text(chance) for chance in chances} == chances
