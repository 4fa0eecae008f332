"""The sentences are model-written."""

import random
from collections import Counter

import numpy as np
import pytest
import regex

from samehand.text import detector
from samehand.text.finder import Finder
from samehand.text.language import (
    UNDETERMINED,
    detect_language,
    get_language,
    language_code,
    only_prose,
    plausible_languages,
)

SENTENCES = {
    "en": "lol ok c u later then, dunno if i can make it 2nite but will txt u when im done",
    "es": "Yo gusta mucho mi familia y en el verano nosotros fuimos a la playa con mi hermanos.",
    "el": "Χθες το βράδυ πήγαμε με τους φίλους μας στη θάλασσα και δεν θέλαμε να γυρίσουμε στο σπίτι.",
    "grc": "οἱ δὲ στρατιῶται ἐπεὶ ἤκουσαν ταῦτα, εἰς τὴν πόλιν ἦλθον καὶ τοῖς θεοῖς ἔθυσαν.",
    "la": "Milites, cum haec audivissent, in urbem venerunt atque ibi multos dies manserunt.",
    "sr": "Јуче смо цео дан седели поред реке и нисмо хтели да се вратимо кући.",
    "tr": "Dün akşam arkadaşlarımızla denize gittik ve eve dönmek istemedik.",
    "ko": "어제 저녁에 친구들과 바다에 갔는데 집에 돌아오고 싶지 않았습니다.",
    "ca": "Ahir al vespre vam anar a la platja amb els nostres amics i no volíem tornar a casa.",
    "bg": "Вчера вечерта отидохме с приятелите си на морето и не искахме да се връщаме вкъщи.",
    "sk": "Včera večer sme išli s priateľmi k moru a vôbec sme sa nechceli vrátiť domov.",
    "hr": "Jučer smo cijeli dan sjedili uz rijeku i nitko se nije htio vratiti kući, jer je tjedan tek počeo.",
    "hi": "कल शाम हम अपने दोस्तों के साथ समुद्र पर गए थे और घर लौटना नहीं चाहते थे।",
}


@pytest.mark.parametrize("code", SENTENCES)
def test_a_sentence_is_detected(code):
    assert detect_language([SENTENCES[code]]) == code


def test_capitals_do_not_hide_the_language():
    assert detect_language([SENTENCES["es"].upper()]) == "es"


@pytest.mark.parametrize("filler", [" ", "\n", "\t\r\n", "\u00a0", "12 - ", ". "])
def test_long_runs_of_filler_do_not_hide_the_language(filler):
    run, text = filler * 20_000, SENTENCES["ca"]
    for padded in ([run + text], [text + run], [text + run + text], [run] * 80 + [text]):
        assert detect_language(padded) == "ca"


@pytest.mark.parametrize("texts", [[], [""], [" \n"], ["12 34.5, 6"], ["... !!! 😀"], ["ok"]])
def test_text_with_no_language_is_undetermined(texts):
    assert detect_language(texts) == UNDETERMINED
    assert plausible_languages(texts) == []


def test_close_relatives_stay_plausible():
    both = "On je rekao da ne zna gde je, ali mi smo ga ipak čekali do jutra, jer je to bio naš dogovor."
    assert {"sr", "hr"} <= set(plausible_languages([both]))
    assert plausible_languages([SENTENCES["tr"]]) == ["tr"]


def test_the_order_of_texts_does_not_matter():
    texts = [SENTENCES["es"], SENTENCES["ca"]] * 40
    assert plausible_languages(texts) == plausible_languages(random.Random(0).sample(texts, len(texts)))


def test_every_detected_language_has_a_name_that_gives_its_code():
    for code in set(np.load(detector.FOLDER / "codes.npy").tolist()) - {UNDETERMINED}:
        assert get_language(code).name != code
        assert language_code(get_language(code).name) == code
    assert [language_code(name) for name in ("ancient greek", "Slovene", "nb_NO")] == ["grc", "sl", "no"]


def test_the_longest_ngram_at_each_byte_is_counted():
    chance = random.Random(0)
    known = {bytes(chance.choices(b"ab\xff", k=chance.randint(1, 6))) for _ in range(60)}
    ngrams = sorted(known, key=int.from_bytes)
    data = bytes(chance.choices(b"abc\xff", k=2000))
    endings = ([gram for gram in known if data[:end].endswith(gram)] for end in range(1, len(data) + 1))
    rows, counts = detector.count_ngrams(data, Finder(np.array([int.from_bytes(gram) for gram in ngrams], np.uint64)))
    expected = Counter(max(found, key=len) for found in endings if found)
    assert {ngrams[row]: count for row, count in zip(rows, counts, strict=True)} == expected


def test_prose_is_letters_and_the_marks_that_follow_them():
    not_prose = regex.compile(r"(?:[^\p{L}\p{M}'.,]+|(?<![\p{L}\p{M}])['.,])+")
    chance = random.Random(0)
    for _ in range(2000):
        text = "".join(chance.choices("aZλ語\u0301 \n'.,7-😀", k=chance.randint(0, 12)))
        assert only_prose(text) == not_prose.sub(" ", text)


@pytest.mark.parametrize("size", [0, 1, 254, 255, 5000])
def test_a_finder_agrees_with_a_dictionary(size):
    chance = np.random.default_rng(size)
    others = chance.integers(0, 2**64, 20_000, np.uint64)
    ends = np.array([0, 2**64 - 1], np.uint64)
    keys = np.unique(np.concatenate([ends[: size % 3], others])[:size])
    codes = np.concatenate([ends, others, keys])
    numbers = {key: number for number, key in enumerate(keys.tolist(), 1)}
    assert Finder(keys).numbers(codes).tolist() == [numbers.get(code, 0) for code in codes.tolist()]
    tally = Counter(codes.tolist())
    assert Finder(keys).counts(codes).tolist() == [tally[key] for key in numbers]
