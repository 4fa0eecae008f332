"""Evidence with no training data: the built-in models, references and warnings."""

from dataclasses import replace

import numpy as np
import pytest

import samehand
from samehand import Corpus, Document, InputError
from samehand.evaluation.record import Record
from samehand.jobs.shared.weighing import longest_pieces
from samehand.models.builtin import builtin_languages
from samehand.text.tokens import count_words
from tests import writers
from tests.conftest import KNOWN, OTHER, ROOT, SAME, codes, refusal, run, run_json
from tests.writers import text_by
from training import card_page

DUTCH = (
    "Gisteren ben ik met mijn broer naar de markt gegaan, omdat we nog groente en kaas nodig hadden. Het regende "
    "een beetje, maar dat vonden we niet erg. Daarna hebben we bij de bakker koffie gedronken en over de vakantie "
    "gepraat. Hij wil graag naar het zuiden, terwijl ik liever thuis blijf om eindelijk de schuur op te ruimen."
)
TURKISH = (
    "Dün kardeşimle pazara gittik, çünkü evde sebze ve peynir kalmamıştı. Biraz yağmur yağıyordu ama bu bizi hiç "
    "rahatsız etmedi. Sonra fırında kahve içtik ve uzun uzun tatil hakkında konuştuk. O güneye gitmek istiyor, ben "
    "ise evde kalıp bahçenin arkasındaki eski kulübeyi sonunda toplamayı tercih ediyorum. Akşam eve dönerken "
    "komşumuza uğradık ve ona da biraz meyve bıraktık."
)
WORDS = sorted({word for text in (text_by(author, 0, 200) for author in range(3)) for word in text.lower().split()})
HANZI = (
    "的一是不了人我在有他这中大来上国个到说们为子和你地出道也时年得就那要下以生会自着去之过家学对可她里后"
    "小么心多天而能好都然没日于起还发成事只作当想看文无开手十用主行方又如前所本见经头面公同三已老从动两长"
    "知民样现分将外但身些与高意进把法此实回二理美点月明其种声全工己话儿者向情部正名定女问力机给等几很业最"
    "间新什打便位因重被走电四第门相次东政海口使教西再平真听世气信北少关并内加化由却代军产入先山五太水万市"
)


def in_chinese_characters(text):
    return "".join(HANZI[WORDS.index(word)] if word in WORDS else "。" for word in text.lower().split())


def reference(authors, works=3, labelled=True, convert=str):
    documents = [
        Document(convert(text_by(author, work, 45)), f"{author}-{work}", f"writer{author}" if labelled else None)
        for author in authors
        for work in range(works)
    ]
    return Corpus("class", "list", documents=documents)


def verify_writers(questioned, known, convert=str, **options):
    sides = convert(text_by(questioned, 9, 45)), [convert(text_by(known, work, 45)) for work in (7, 8)]
    return samehand.verify(*sides, jobs=1, **options)


@pytest.mark.parametrize(
    "language",
    [
        "ar",
        "cs",
        "da",
        "de",
        "el",
        "en",
        "es",
        "fi",
        "fr",
        "grc",
        "hu",
        "it",
        "ja",
        "la",
        "nl",
        "no",
        "pl",
        "pt",
        "ro",
        "ru",
        "sl",
        "sr",
        "sv",
        "uk",
        "zh",
    ],
)
def test_each_language_has_a_model_and_a_card(language):
    assert language in builtin_languages()
    card = run_json("info", language)
    assert card["sources"]
    assert not any("blogs-bac" in source["corpus"] or "federalist" in source["corpus"] for source in card["sources"])
    assert "questioned words" in card["breakdowns"]
    knows_modern_writing = language in ("de", "el", "en", "es", "fr", "nl", "pt")
    assert any("only old prose" in caution for caution in card["cautions"]) != knows_modern_writing
    model = samehand.builtin(language).trained
    for calibrated in (model.calibrated, model.reference_calibrated):
        # It can give weak support either way, and no ratio past the number of its writers.
        for bound in (-calibrated.calibration.lowest, calibrated.calibration.highest):
            assert 2 <= 10**bound <= calibrated.record.authors + 1


def test_an_unsupported_language_is_refused_with_the_ways_forward(tmp_path):
    (tmp_path / "turkish.txt").write_text(TURKISH, "utf-8")
    message = refusal("verify", tmp_path / "turkish.txt", tmp_path / "turkish.txt")
    assert all(part in message for part in ("turkish.txt", "Turkish", "--reference", "train"))


@pytest.mark.parametrize("labelled", [False, True])
def test_a_reference_makes_a_script_without_spaces_work(labelled, monkeypatch):
    monkeypatch.setattr("samehand.jobs.shared.population.builtin_languages", list)
    others = reference(range(100, 114), labelled=labelled, convert=in_chinese_characters)
    same, other = (verify_writers(who, 3, in_chinese_characters, reference=others) for who in (3, 4))
    assert (same.language, same.supports) == ("zh", "same")
    assert other.supports == "different" if labelled else other.log10_lr < 0
    assert labelled or abs(same.log10_lr) < 1
    with pytest.raises(InputError, match="at least 10"):
        verify_writers(1, 1, in_chinese_characters, reference=reference([5], convert=in_chinese_characters))


@pytest.mark.xfail(strict=True, reason="the borrowed calibration gives this stranger 1/1.6, which supports neither")
def test_an_unlabelled_reference_tells_a_stranger_in_a_language_without_a_model(monkeypatch):
    monkeypatch.setattr("samehand.jobs.shared.population.builtin_languages", list)
    others = reference(range(100, 114), labelled=False, convert=in_chinese_characters)
    assert verify_writers(4, 3, in_chinese_characters, reference=others).supports == "different"


def test_a_labelled_reference_is_validated_and_bounded_by_its_authors():
    same, other = (verify_writers(who, 1, reference=reference(range(100, 114))) for who in (1, 2))
    assert (same.supports, other.supports) == ("same", "different")
    assert same.population.description == "42 texts of the reference class"
    assert same.population.error_rates.auc > 0.9
    assert max(map(abs, same.model["log10_lr_bounds"])) <= np.log10(15)
    assert not codes(same) & {"unfamiliar_kind", "small_reference", "reference_not_validated"}


@pytest.mark.parametrize("sign", [1, -1])
def test_a_kind_that_the_model_has_not_seen_is_said_and_limited(sign):
    """The built-in bounds may be under the limit already, so this model gives every case a ratio of 1,000."""
    english = samehand.builtin("en").trained
    plain = english.calibrated.calibration
    sure = replace(plain, slopes=0 * plain.slopes, intercepts=0 * plain.intercepts, lowest=-3, highest=3, ceiling=None)
    sure.intercepts[0] = sign * np.log(1000)
    model = samehand.Model(
        replace(english, calibrated=replace(english.calibrated, calibration=sure, gate=None, limits=None))
    )
    familiar, unfamiliar = model.verify(SAME, KNOWN), verify_writers(2, 1, model=model)
    assert familiar.log10_lr == pytest.approx(3 * sign)
    assert "unfamiliar_kind" in codes(unfamiliar)
    assert unfamiliar.pieces == pytest.approx([3 * sign])
    assert (unfamiliar.strength, unfamiliar.log10_lr) == ("neither", 0.29 * sign)


def test_a_small_reference_is_blended_with_a_cohort_or_else_not_used(model_file):
    few = reference(range(100, 103), labelled=False)
    result = verify_writers(1, 1, reference=few, model=model_file)
    assert {"small_reference", "reference_not_validated"} <= codes(result)
    assert "blended with" in result.population.description
    assert result.score != verify_writers(1, 1, model=model_file).score
    result = verify_writers(1, 1, reference=few)
    assert ("small_reference" in codes(result), result.score) == (True, verify_writers(1, 1).score)


def test_the_cases_own_authors_are_left_out_of_the_reference():
    clean, tainted = reference(range(100, 111)), reference([1, *range(100, 111)])
    tainted.documents = [*tainted.documents, Document(text_by(1, 9, 45), "the questioned text", "writer1")]
    expected, found = (verify_writers(1, 1, reference=others) for others in (clean, tainted))
    assert "case_in_reference" in codes(found)
    assert found.log10_lr == expected.log10_lr
    named = verify_writers(1, 1, reference=reference([1, *range(100, 111)]), exclude_authors=["Writer1"])
    assert named.log10_lr == expected.log10_lr


def test_a_person_in_the_built_in_averages_is_said_to_be():
    assert codes(run_json("verify", SAME, KNOWN, "--exclude-author", "Charles Dickens")) == {"author_in_averages"}
    assert codes(run_json("verify", SAME, KNOWN, "--exclude-author", "Nobody")) == {"author_not_found"}


def test_a_trained_model_takes_a_reference(model_file, tmp_path):
    folder = writers.write_authors(tmp_path / "class", range(100, 111))
    assert verify_writers(1, 1, model=model_file, reference=folder).population.error_rates.cases > 50


def test_a_copied_passage_is_reported_and_left_out():
    passage = " ".join((KNOWN / "walking.txt").read_text().split()[:150])
    result = samehand.verify(f"{OTHER.read_text()}\n\n{passage}", KNOWN)
    assert "copied_passage" in codes(result)
    assert result.words.questioned == count_words([OTHER.read_text()])
    assert result.supports == "different"


def test_the_questioned_text_among_the_known_ones():
    result = samehand.verify(OTHER, [KNOWN, OTHER])
    assert "duplicate" in codes(result)
    assert result.score == samehand.verify(OTHER, KNOWN).score
    assert "is on both sides" in refusal("verify", OTHER, OTHER)


def test_a_known_text_given_twice_counts_once():
    result = samehand.verify(SAME, [KNOWN, KNOWN / "walking.txt"])
    assert (codes(result), result.score) == ({"duplicate"}, samehand.verify(SAME, KNOWN).score)


def test_a_known_text_that_disagrees_is_named():
    texts = [Document(text_by(author, work, 60), f"text {work}") for work, author in enumerate((1, 1, 1, 2))]
    result = samehand.verify(text_by(1, 9), texts, reference=reference(range(100, 120)), jobs=1)
    assert [w.message.split(":")[0] for w in result.warnings if w.code == "known_text_disagrees"] == ["text 3"]


def test_other_languages():
    across = samehand.verify(DUTCH, KNOWN)
    assert (across.log10_lr, "language_mismatch" in codes(across)) == (0, True)
    among = samehand.verify(SAME, [KNOWN, DUTCH])
    assert (among.score, codes(among)) == (samehand.verify(SAME, KNOWN).score, {"language_mismatch"})
    assert "wrong_language" in codes(samehand.verify(SAME, KNOWN, language="nl"))


def test_short_texts_and_different_kinds():
    assert "short_text" in codes(samehand.verify(" ".join(SAME.read_text().split()[:80]), KNOWN))
    assert "different_kinds" in codes(samehand.verify(text_by(1, 0, 60), KNOWN))


def test_texts_longer_than_those_validated_are_weighed_in_pieces(model_file):
    sides = text_by(1, 0, 500), text_by(1, 1, 30)
    assert len(samehand.verify(*sides, jobs=1).pieces) == 1
    result = samehand.verify(*sides, model=model_file, jobs=1)
    longest, _ = longest_pieces(samehand.load(model_file).trained)
    assert len(result.pieces) == np.ceil(result.words.questioned / longest) > 10
    assert result.log10_lr == pytest.approx(np.mean(result.pieces))


def test_the_prior_and_the_cautions():
    result = run_json("verify", ROOT / "examples/questioned/other-voice.txt", ROOT / "examples/known", "--prior", "0.9")
    odds = 9 * 10 ** result["log10_lr"]
    assert result["probability"] == pytest.approx(odds / (1 + odds))
    assert result["misleading"]["rate"] < 0.2
    assert "translation" in result["caveat"]
    assert "unaided" in run("verify", SAME, KNOWN).stdout
    assert "between 0 and 1" in refusal("verify", SAME, KNOWN, "--prior", "50")


@pytest.mark.xfail(strict=True, reason="the two voices are taken for two kinds of text, where 46% of cases mislead")
def test_a_casual_stranger_is_told_from_a_formal_writer_with_few_errors():
    result = samehand.verify(OTHER, KNOWN)
    assert (result.supports, result.misleading.rate < 0.2) == ("different", True)


def test_how_often_wrong_counts_the_opposite_cases_of_about_this_length():
    """Near this length, 6 of 150 same-author cases and 30 of 120 others mislead. All the short ones do."""
    english, counts = samehand.builtin("en").trained, [6, 144, 30, 90, 200, 200]
    sizes = [vars(samehand.verify(text, KNOWN).words).values() for text in (SAME, OTHER)]
    words = np.repeat([np.max(list(map(list, sizes)), axis=0)] * 4 + [[20, 20]] * 2, counts, axis=0)
    truth = np.repeat([True, True, False, False, True, False], counts)
    record = Record(np.repeat([-9.0, 9, 9, -9, -9, 9], counts), truth, words, 50)
    model = samehand.Model(replace(english, calibrated=replace(english.calibrated, record=record, limits=None)))
    for text, expected in ((OTHER, (6, 150, 0.04)), (SAME, (30, 120, 0.25))):
        found = model.verify(text, KNOWN).misleading
        assert (found.misleading, found.cases, found.rate) == expected


def test_the_cards_page_is_current():
    assert card_page.PAGE.read_text("utf-8") == card_page.page()
