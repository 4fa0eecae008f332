import random
import re
import sys
import textwrap
import unicodedata
from collections import Counter

import numpy as np
import pytest

from samehand import InputError
from samehand.text import chunks
from samehand.text.cache import Cache, forget_texts
from samehand.text.language import detect_language, language_code
from samehand.text.ngrams import code_of, code_points, count_ngrams, pool
from samehand.text.normalise import normalise
from samehand.text.passages import even_pieces, halves
from samehand.text.repeats import repeated_pairs
from samehand.text.symbols import is_among
from samehand.text.tokens import count_words, tokenise
from samehand.text.views import View, Vocabulary
from tests.writers import text_by

PLAIN = """She said, "It's a well-known café - isn't it?" Nobody answered... The first room was empty."""


@pytest.mark.parametrize(
    "edited",
    [
        unicodedata.normalize("NFD", PLAIN),
        PLAIN.replace('"It', "“It").replace('?"', "?”").replace("'", "’"),
        PLAIN.replace(" - ", " — ").replace("well-", "well‑"),
        PLAIN.replace(" - ", " -- "),
        PLAIN.replace(" ", "\u00a0"),
        PLAIN.replace(" ", "  \t"),
        PLAIN.replace("answered", "an\u00adswered").replace("first", "ﬁrst").replace("...", "…"),
        "\ufeff" + PLAIN + "\r\n",
        *(textwrap.fill(PLAIN, width).replace("\n", "\r\n") for width in (12, 23, 40)),
    ],
)
def test_the_editor_leaves_no_trace(edited):
    assert normalise(edited) == PLAIN


def test_every_kind_of_space_becomes_one_plain_space():
    spaces = [chr(code) for code in range(sys.maxunicode) if chr(code).isspace()]
    assert {normalise(f"{space}a {space}b{space}") for space in spaces} == {"a b", "a\n\nb"}


def test_wrapping_adds_no_spaces_to_chinese():
    assert normalise("我们去\n公园，\n然后回家。") == normalise("我们去公园，然后回家。")


@pytest.mark.parametrize("seed", range(40))
def test_tokens_cover_every_character_of_random_text(seed):
    alphabet = "ab Zé'.,!-\n\u0301\u200dαΩжก้我😀👍🏽1 “—\x00"
    text = "".join(random.Random(seed).choices(alphabet, k=200))
    tokens = tokenise(text, ("en", "fr")[seed % 2])
    assert "".join(tokens.forms()).replace(" ", "") == "".join(normalise(text).split())


@pytest.mark.parametrize("seed", range(20))
def test_the_quick_path_for_ascii_finds_the_same_tokens(seed):
    text = "".join(random.Random(seed).choices("abZ   '..,,-=_*19!", k=300))
    assert tokenise(text, "en").forms() == tokenise(f"{text} é", "en").forms()[:-1]


@pytest.mark.parametrize("seed", range(8))
def test_remembered_chunks_give_the_tokens_of_a_fresh_split(seed, monkeypatch):
    """A tiny table, so that chunks displace each other and it is emptied on the way, and tiny parts."""
    rng, language = random.Random(seed), ("en", "fr")[seed % 2]
    alphabet = "abZé'.,-1\u0301\u200dαж我😀🏽" + "\u0600" * (seed > 5)
    stems = ["", "", "sixteen-bytes-12", "12345678"]
    words = [rng.choice(stems) + "".join(rng.choices(alphabet, k=rng.randrange(4))) for _ in range(60)]
    texts = [" ".join(rng.choices(words, k=rng.randrange(40))) for _ in range(60)]

    def tokens():
        forget_texts()
        return [tokenise(text, language).records.tolist() for text in texts]

    expected = tokens()
    with monkeypatch.context() as patch:
        for name, value in {"_LEAST_CHARACTERS": 1, "_SLOT_BITS": 6, "_MOST_BYTES": 20_000}.items():
            patch.setattr(chunks, name, value)
        patch.setattr(chunks, "_PARTS", re.compile(chunks._PARTS.pattern.replace("100000", "50"), re.DOTALL))
        found = tokens()
    forget_texts()
    assert found == expected


@pytest.mark.parametrize("size", [0, 1, 900, 3000])
def test_is_among_matches_numpy(size):
    codes = np.append(np.random.default_rng(size).integers(2**64, size=5000, dtype=np.uint64), np.uint64(0))
    assert (is_among(codes, np.sort(codes[:size])) == np.isin(codes, codes[:size])).all()


@pytest.mark.parametrize(
    ("text", "language", "forms"),
    [
        ("Don't pay 3.50!!", "en", ["Don't", "pay", "3.50", "!", "!"]),
        ("l'été qu'il", "fr", ["l'", "été", "qu'", "il"]),
        ("Καλημέρα, κόσμε", "el", ["Καλημέρα", ",", "κόσμε"]),
        ("Привет мир", "und", ["Привет", "мир"]),
        ("नमस्ते दुनिया।", "hi", ["नमस्ते", "दुनिया", "।"]),
        ("我爱你。", "zh", ["我", "爱", "你", "。"]),
        ("ok 👍🏽", "en", ["ok", "👍🏽"]),
    ],
)
def test_tokens(text, language, forms):
    assert tokenise(text, language).forms() == forms


@pytest.mark.parametrize(
    ("text", "language", "ends"),
    [
        ('Mr. J. Smith left. "Why?!" No', "en", [7, 12, 13]),
        ("Τι κάνεις; Καλά.", "el", [3, 5]),
        ("你好。再见！", "zh", [3, 6]),
    ],
)
def test_sentences(text, language, ends):
    assert tokenise(text, language).sentence_ends().tolist() == ends


@pytest.mark.parametrize("seed", range(5))
def test_ngram_counts_match_a_counter(seed):
    text = "".join(random.Random(seed).choices("abc ", k=300))
    expected = Counter(text[at : at + n] for n in (2, 3, 4) for at in range(len(text) - n + 1))
    found = count_ngrams(code_points(text), 2, 4)
    assert len(found.codes) == len(expected)
    for gram, count in expected.items():
        assert found.of(count_ngrams(code_points(gram), len(gram), len(gram)).codes) == [count]
    assert pool([found, found]).counts.sum() == 2 * expected.total()


def test_codes_are_fixed():
    # printf the | b2sum --length 64
    assert code_of("the").to_bytes(8, "little").hex() == "5edaab6c90973a2e"


def test_no_ngram_spans_two_texts():
    vocabulary = Vocabulary.choose([View("pairs", "tokens", 2, 2, 9)], ["a b c", "a b c d", "x a b c"], "en")
    assert vocabulary.count(["a b c"]).sum() == 2
    assert vocabulary.count(["a b", "c"]).sum() == 1


def test_a_repeat_has_more_than_half_the_shorter_texts_8_grams():
    words = [f"w{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(200)]
    long = " ".join(words[:100])
    # 27 words make 20 8-grams, and a shared run of 17 words makes 10 of them.
    half, more = (" ".join(words[:shared] + words[150 : 177 - shared]) for shared in (17, 18))
    assert list(repeated_pairs([long, half], "en")) == []
    assert list(repeated_pairs([long, more.upper()], "en")) == [(0, 1)]


@pytest.mark.parametrize("most", [100, 333, 5000])
def test_pieces_lose_no_word(most):
    texts = [text_by(1, work, 5 + 11 * work) for work in range(4)]
    sizes = [count_words(piece) for piece in even_pieces(texts, most, "en")]
    assert sum(sizes) == count_words(texts) == sum(map(count_words, halves(texts, "en")))
    assert max(sizes) <= most
    assert np.ptp(sizes) <= 1


def test_languages():
    assert [language_code(name) for name in ("Greek", "dutch", "EN", "pt-BR")] == ["el", "nl", "en", "pt"]
    assert detect_language(["Dit is een korte zin die in het Nederlands geschreven is.\x00"]) == "nl"
    with pytest.raises(InputError, match="ISO 639"):
        language_code("../x")


def test_the_cache_forgets_the_least_recently_used():
    cache, computed = Cache(limit=25_000), []
    for key in "abacab":
        cache.get(key, lambda key=key: computed.append(key), lambda _: 10_000)
    assert computed == list("abcb")
