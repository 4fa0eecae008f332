"""The texts here are model-written."""

import json
import random

import pytest

import samehand
from samehand import Document
from samehand.core.problems import Corpus
from samehand.jobs.shared.case import Case, build_case
from samehand.jobs.verify.forms import Forms
from samehand.jobs.verify.forms.catalogue import catalogue
from samehand.jobs.verify.forms.table import FOLDER
from samehand.report import forms as report
from samehand.report.blocks import Table, chosen
from samehand.scoring.cohort import Reference
from tests.conftest import KNOWN, OTHER, SAME

OURS = "Hiya Sam,\n\nI Didnt see it , it is\r\n  dissapointing to re-write it whilst ill!!! Pls call.\n\nCheers,\nJo"
THEIRS = "Hiya all,\n\nWe didnt go , a dissapointing day!!! Can you re-write it while I rest, pls?\n\nCheers\n"


def forms_of(questioned, known, language="en", **options):
    return Forms(Case([Document(questioned, "q")], [Document(known, "k")], language), **options)


def names(forms):
    return [each["form"] for each in forms.shared()]


def test_each_kind_is_found_from_one_use_and_the_rarest_comes_first():
    shared = forms_of(OURS, THEIRS).shared()
    assert {each["form"]: each["kind"] for each in shared} == {
        "hiya": "greeting",
        "didnt": "missing apostrophe",
        "a space before a comma": "spacing or punctuation",
        "dissapointing": "misspelling",
        "re-write": "compound",
        "!!!": "spacing or punctuation",
        "pls": "abbreviation or text-speak",
        "cheers": "sign-off",
    }
    users = [each["rarity"]["used_by"] for each in shared]
    assert users == sorted(users)
    for each in shared:
        line = each["questioned"]["example"]
        assert OURS[line["offset"] :].startswith(line["match"])
        assert line["match"].lower() in (each["form"], " ,")


@pytest.mark.parametrize(
    "text",
    [
        "The axolotl and the salamander regenerate limbs by blastema-driven morphogenesis.",
        "We met Dissapointing and Mr Grey at the Labour Centre.",
        "See http://example.org/dissapointing and pls@example.org for it.",
        "The color of the theater was gray.",
        "Three cheers for the winner.",
        "The clinic offers massages.",
    ],
)
def test_names_addresses_and_subject_words_are_no_habits(text):
    assert names(forms_of(text, text)) == []


def test_a_copied_passage_does_not_count():
    copied = " It was a dissapointing end , and nobody in the town could say why it had come so soon!!! We left. "
    sides = [[Document(path.read_text("utf-8") + copied, path.name)] for path in (SAME, OTHER)]
    habits = {"dissapointing", "a space before a comma", "!!!"}
    assert habits <= set(names(Forms(Case(*sides, "en"))))
    assert not habits & set(names(Forms(build_case(*sides, "en"))))


@pytest.mark.parametrize(
    ("language", "ours", "theirs"),
    [
        ("en", "whilst", "while"),
        ("en", "color", "colour"),
        ("en", "centre", "behavior"),
        ("en", "e-mail", "email"),
        ("it", "perchè", "perché"),
        ("sw", "kila-siku", "kilasiku"),
    ],
)
def test_opposite_choices_are_listed_unless_a_side_uses_both(language, ours, theirs):
    (found,) = forms_of(f"a {ours} b", f"a {theirs} b", language).opposite()
    assert (found["questioned"]["form"], found["known"]["form"]) == (ours, theirs)
    assert forms_of(f"a {ours} b", f"a {theirs} b {ours}", language).opposite() == []


def test_a_form_is_not_rare_where_its_kind_of_text_is_full_of_it():
    anywhere, in_chat = (forms_of("so wat", "ha wat", kind=kind).shared()[0]["rarity"] for kind in (None, "chat"))
    assert anywhere["used_by"] / anywhere["among"] < 0.05
    assert in_chat["genre"] == "text messages" and in_chat["used_by"] / in_chat["among"] > 0.2


def test_a_reference_gives_the_count_of_the_concordance(tmp_path):
    words = " ".join(path.read_text("utf-8") for path in sorted(KNOWN.iterdir())).split()
    habits = [OURS, "It didn’t. We re - write it\n, PLS."]
    texts = [" ".join(random.Random(at).sample(words, 200)) + "\n\n" + "".join(habits[at : at + 1]) for at in range(29)]
    corpus = Corpus("others", "folders", documents=[Document(t, f"{at}", f"w{at}") for at, t in enumerate(texts)])
    sides = [f"{habit}\n\n{path.read_text('utf-8')}" for habit, path in ((OURS, SAME), (THEIRS, OTHER))]
    shared = samehand.verify(*sides, reference=corpus, jobs=1).shared_forms
    assert {each["rarity"]["used_by"] for each in shared} >= {1, 2}
    for each in shared:
        found = samehand.concordance(each["pattern"], *sides, reference=corpus, read_as=each["read_as"])
        rarity = each["rarity"]
        assert (rarity["source"], rarity["among"]) == ("reference", len(found.by_writer))
        assert rarity["used_by"] == sum(tally.count > 0 for tally in found.by_writer)
        assert [each[side]["count"] for side in ("questioned", "known")] == list(found.counts.values())[:2]


def test_an_unlabelled_reference_is_counted_in_texts():
    (found,) = forms_of("so pls", "ha pls", reference=Reference(["pls do", *["no"] * 19], [None] * 20)).shared()
    assert [found["rarity"][key] for key in ("used_by", "among", "unit")] == [1, 20, "texts"]


def test_the_report_is_short_and_says_what_the_counts_rest_on():
    result = samehand.verify(
        *(f"{habit}\n\n{path.read_text('utf-8')}" for habit, path in ((OURS, SAME), (THEIRS, OTHER)))
    )
    assert json.loads(json.dumps(result.to_dict()))["shared_forms"] == result.shared_forms
    lines = [block.text for block in report.main(result)]
    assert len(lines) <= 3 and max(map(len, lines)) <= 80
    assert result.shared_forms[0]["form"] in lines[0] and "not counted in the finding" in lines[-1]
    result.shared_forms, result.opposite_forms = (
        forms_of("ma perchè no", "e perchè poi cmq", "it").shared() + forms_of("a cmq", "e cmq", "it").shared(),
        [],
    )
    table, note = chosen(report.describe(result), on_page=True)
    assert isinstance(table, Table) and "old printed prose" in note.text
    result.shared_forms = []
    assert [*report.main(result), *chosen(report.describe(result), on_page=True)] == []


@pytest.mark.parametrize("language", ["de", "en", "es", "fr", "it", "nl", "pt"])
def test_no_form_is_listed_twice(language):
    keys = [form.key for form in catalogue(language).marked]
    assert len(keys) == len(set(keys))


def test_the_tables_stay_small():
    assert 0 < sum(path.stat().st_size for path in FOLDER.iterdir()) < 3_000_000
