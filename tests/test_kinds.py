"""The size of the built-in English evidence: kinds, lengths, shared form and references of the wrong kind."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import samehand
from samehand import Corpus, Document, InputError, Problem
from samehand.evaluation.bootstrap import wilson
from samehand.evaluation.calibrated import Calibrated
from samehand.evaluation.calibration import Calibration, Context
from samehand.evaluation.kinds import GAP
from samehand.evaluation.record import Record
from samehand.report.jobs import report_on
from samehand.text.forms import in_form, lacks
from tests import writers
from tests.conftest import FIXTURES, KNOWN, OTHER, ROOT, SAME, codes, refusal, run, run_json

# The score and log10 ratio that release 9b4e747 gave with each stored model: for SAME, OTHER, and OTHER in capitals.
RELEASED = {
    "format-1/general": [(7.13404, 0.1994), (4.92421, -0.1559), (3.39751, -0.34)],
    "format-2/built-in": [(3.18782, 0.29), (2.57597, 0.2202), (2.57597, 0.2202)],
}
FORMS = {"capitals": str.upper, "lower case": str.lower, "bare": lambda text: in_form(text, "bare", "en")}


def known_texts():
    return [path.read_text() for path in sorted(KNOWN.iterdir())]


def works(data, corpus, count):
    authors = sorted((data / "authors" / corpus).iterdir())[:count]
    return [[path.read_text("utf-8") for path in sorted(author.iterdir())] for author in authors]


def line(slope, intercept=0.0):
    return Calibration(
        np.array([slope, 0, 0, 0.0]), np.array([intercept, 0, 0, 0.0]), np.zeros(3), np.full(3, 20.0), -3, 3
    )


@pytest.mark.parametrize(
    ("text", "lacking"),
    [
        ("We went home, and Ann stayed. " * 20, set()),
        ("WE WENT HOME, AND ANN STAYED. " * 20, {"lower case"}),
        ("We Went Home, And Ann Stayed. " * 20, {"lower case"}),
        ("so I went home, and ann stayed. " * 20, {"capitals"}),
        ("we didn't go and Ann stayed " * 20, {"punctuation"}),
        ("we went home and ann stayed " * 80 + "OK.", {"capitals", "punctuation"}),
        ("他说：我们回家吧。" * 20, set()),
        ("他说我们回家吧" * 20, {"punctuation"}),
    ],
)
def test_what_a_side_lacks(text, lacking):
    assert lacks([text], "en") == lacking


def test_one_long_text_of_a_side_decides_its_form_and_one_message_does_not():
    assert lacks([SAME.read_text(), OTHER.read_text().upper()], "en") == {"lower case"}
    assert lacks([SAME.read_text(), "ok see you"], "en") == set()


@pytest.mark.parametrize("form", FORMS)
def test_a_shared_form_does_not_make_two_writers_one(form):
    convert = FORMS[form]
    both = samehand.verify(convert(OTHER.read_text()), list(map(convert, known_texts())), jobs=1)
    assert "reduced_form" in codes(both)
    assert both.log10_lr < 0
    assert samehand.verify(convert(OTHER.read_text()), KNOWN, jobs=1).log10_lr == pytest.approx(both.log10_lr, abs=0.02)
    assert samehand.verify(convert(SAME.read_text()), KNOWN, jobs=1).log10_lr > 0


def test_a_model_that_cannot_allow_for_a_form_says_so(model_file):
    result = samehand.verify(writers.text_by(1, 0).upper(), writers.text_by(2, 1).upper(), model=model_file, jobs=1)
    assert "shared_form" in codes(result)


def test_never_capitalising_is_a_habit_in_chat(data):
    chatters = works(data, "en-chat-ubuntuirc", 60)
    lower = next(own for own in chatters if all(lacks([text], "en") == {"capitals"} for text in own[:2]))
    result = samehand.verify(lower[0], lower[1], jobs=1)
    assert (result.kind, "form_as_habit" in codes(result)) == ("chat", True)


def test_a_reference_of_another_kind_is_not_used(data):
    news = [Document(text, "", f"j{at}") for at, own in enumerate(works(data, "en-news-c50", 12)) for text in own[:4]]
    essays = works(data, "en-student-ics314", 5)
    for first, second in pairwise(essays):
        alone = samehand.verify(first[0], second[1:3], jobs=1)
        given = samehand.verify(first[0], second[1:3], reference=Corpus("news", "list", documents=news), jobs=1)
        assert "reference_unlike" in codes(given)
        assert (given.log10_lr, given.population.error_rates) == (alone.log10_lr, None)


def test_evidence_grows_with_length(data):
    first, second = works(data, "en-books-gutenberg", 2)[1][:2]
    found = [samehand.verify(*(" ".join(book.split()[:n]) for book in (first, second)), jobs=1) for n in (400, 24_000)]
    assert found[0].log10_lr < 1 < found[1].log10_lr
    assert found[0].model["log10_lr_bounds"][1] < found[1].model["log10_lr_bounds"][1]
    assert (found[1].kind, found[1].misleading.kind, len(found[1].pieces)) == ("fiction", "fiction", 1)
    assert found[1].at_bound == ("can back" in " ".join(report_on(found[1]).text().split()))


def test_every_command_gives_a_case_one_ratio():
    copied = " ".join(known_texts()[0].split()[:120])
    questioned = [
        SAME.read_text(),
        OTHER.read_text().upper(),
        f"{OTHER.read_text()} {copied}",
        writers.text_by(1, 0, 60),
    ]
    answers = samehand.builtin("en").predict([Problem(text, known_texts()) for text in questioned])
    expected = [samehand.verify(text, KNOWN, jobs=1).probability for text in questioned]
    assert answers == pytest.approx(expected, abs=1e-6)


def test_the_kind_is_named_and_can_be_given():
    kinds = run_json("info", "en")["kinds"]
    assert run_json("verify", SAME, KNOWN)["kind"] in kinds
    given = run_json("verify", SAME, KNOWN, "--kind", "Student-Essay")
    assert given["kind"] == given["misleading"]["kind"] == "student essays"
    assert ", ".join(kinds) in refusal("verify", SAME, KNOWN, "--kind", "sonnets")
    with pytest.raises(InputError, match="no kinds"):
        samehand.verify(SAME, KNOWN, model=FIXTURES / "format-1" / "similarity.samehand", kind="chat")


def test_the_example_gets_no_warning_and_its_stranger_stands_inside_the_bounds():
    for voice, supports in (("same", "same"), ("other", "different")):
        result = samehand.verify(ROOT / "examples" / "questioned" / f"{voice}-voice.txt", ROOT / "examples" / "known")
        assert (result.supports, result.warnings) == (supports, [])
    assert not result.at_bound
    assert f"{samehand.builtin('en').method.writers:,} writers" in result.population.description


def test_no_rate_is_printed_for_texts_that_were_not_compared(tmp_path):
    (tmp_path / "nl.txt").write_text("Gisteren ben ik met mijn broer naar de markt gegaan, omdat het regende. " * 6)
    printed = run("verify", tmp_path / "nl.txt", KNOWN).stdout
    assert printed.startswith("Nothing was compared")
    assert "How often" not in printed


def test_a_cohort_that_must_keep_the_cases_own_author_says_so():
    own = [writers.text_by(author, work) for author in (1, 2) for work in range(4)]
    cases = [Problem(own[a], own[b], a // 4 == b // 4) for a in range(8) for b in range(a)]
    assert "own_author_in_cohort" in codes(samehand.train(cases, "similarity", jobs=1).verify(own[0], own[5]))


def test_the_gate_gives_odds_at_its_prior():
    """At a prior of 0.2, a ratio of 4 makes the odds even."""
    record = Record(np.zeros(2), np.array([True, False]), np.full((2, 2), 500), 2)
    context = Context(np.full((2, 2), 500), {GAP: np.log([3.9, 4.1])})
    assert Calibrated(line(1), record, line(1).at_prior(0.2)).two_kinds(context).tolist() == [False, True]


def test_bounds_follow_length_and_count_each_kinds_writers():
    rng, count = np.random.default_rng(0), 8000
    truth, words, kind = rng.random(count) < 0.5, rng.choice([100, 10_000], count), rng.integers(2, size=count)
    apart = np.where(words > 100, 8.0, 0.6)
    ratios = apart * (rng.normal(size=count) + apart * (truth - 0.5)) / np.log(10)
    writers_ = np.where(kind, rng.integers(10, size=count), 10 + rng.integers(200, size=count))
    record = Record(ratios, truth, np.column_stack([words] * 2), 210, writers_, ["many", "few"], 2 * kind)
    calibrated = Calibrated.bounded(line(1), record)
    shares = {"familiar": np.zeros(3), "share of many": np.array([1, 1, 0.0]), "share of few": np.array([0, 0, 1.0])}
    short, many, few = calibrated.bounds(Context(np.array([[100] * 2, [10_000] * 2, [10_000] * 2]), shares))[1]
    assert short < 0.7
    assert (many, few) == pytest.approx(np.log10([201, 11]), abs=0.03)
    found = replace(record, log10_lrs=np.zeros(count)).of_group(2).misleading(1)
    assert (found.kind, found.authors, found.high) == ("few", 10, pytest.approx(0.2775, abs=1e-4))


def test_wilsons_interval_matches_newcombes_example():
    assert wilson(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_a_record_holds_no_ratio_from_a_fit_that_saw_the_case():
    """Every case shares one writer, so folds by author test none of them."""
    truth, fits = np.arange(40) % 2 == 0, []
    pairs = np.column_stack([np.where(truth, 0, 1 + np.arange(40) % 3), np.zeros(40, int)])

    def fit(rows):
        fits.append(rows)
        return line(0, len(fits) * 1e-6)

    class Unbounded(Calibrated):
        @classmethod
        def bounded(cls, calibration, record, cap=np.inf):
            return cls(calibration, record)

    found = Unbounded.cross_fit(fit, np.zeros(40), Context.of_lengths(np.full((40, 2), 500)), truth, pairs)
    sources = np.rint(found.record.log10_lrs * np.log(10) * 1e6).astype(int) - 1
    assert all(source >= 0 and case not in fits[source] for case, source in enumerate(sources))


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_built_in_model_weighs_a_case_as_it_did(name):
    model, (scores, log10_lrs) = samehand.load(FIXTURES / f"{name}.samehand"), zip(*RELEASED[name], strict=True)
    found = [model.verify(questioned, KNOWN) for questioned in (SAME, OTHER, OTHER.read_text().upper())]
    assert [result.score for result in found] == pytest.approx(scores, abs=1e-4)
    # Format 2 mixed in a second calibration, for cases of two kinds, which is no longer read.
    assert [result.log10_lr for result in found] == pytest.approx(log10_lrs, abs=3e-3 if "format-2" in name else 1e-4)


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("la", "Iulius uenit; cælum uīdit.", "Julius venit caelum vidit"),
        ("grc", "Ἐν ἀρχῇ ἦν ὁ λόγος·", "εν αρχη ην ο λογοϲ"),
        ("sr", "Љубав и Ђорђе, џак.", "Ljubav i Đorđe, džak."),
        ("ar", "كَتَبَ الوَلَدُ إلى أُمِّهِ", "كتب الـولد الي امه"),
        ("zh", "他说：「你好。」", "他说你好"),
        ("ru", "Всё ещё идёт.", "Все еще идет."),
    ],
)
def test_editions_are_read_alike(language, one, other):
    vocabulary = samehand.builtin(language).trained.familiarity.vocabulary
    assert vocabulary.as_read(one).split() == vocabulary.as_read(other).split()
