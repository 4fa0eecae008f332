"""The checks on the words that any reader gives. The texts here are model-written."""

import random
import re
from dataclasses import replace

import pytest

import samehand
from samehand import Corpus, Document, InputError
from samehand.core.notices import WEAK_AT_MOST
from samehand.reading.checks import checked
from samehand.reading.remarks import reading_notices
from samehand.reading.symptoms import SYMPTOMS
from tests.conftest import codes, run, run_json

ENGLISH = (
    "I took a slow train to the coast, as a cousin of mine had once advised me to do. We stopped at every small "
    "station, and nobody seemed to mind the delay. When we came to the sea it was already dark, so I looked for a "
    "room and went to bed without any supper. A cock crowed at six, and the people of the house were soon about. "
)
FRENCH = (
    "Nous sommes arrivés à la gare très tôt, et le café était déjà ouvert. Ma sœur a préféré attendre dehors, parce "
    "qu’elle n’aime pas le bruit des voyageurs. Le train est parti avec une heure de retard, mais personne ne s’en "
    "est plaint, et nous avons regardé les champs jusqu’au soir sans dire un mot de ce qui nous attendait là-bas. "
)
RUSSIAN = "Мы приехали на вокзал рано, а поезд уже стоял у платформы. Сестра говорила с соседом о погоде и о море. "
GREEK = "Ο αδελφός μου ήρθε το πρωί με το πλοίο, και όλο το χωριό τον περίμενε στο λιμάνι από νωρίς με πολλά δώρα. "
SERBIAN = "Моја сестра је јуче дошла, а ја сам остао код куће јер је падала јака киша и није било аутобуса. "
UKRAINIAN = "Ми приїхали і сіли біля вікна, а сусіди вже пішли до річки, і ніхто їх не бачив. Ні, він не міг. "


def check(text):
    (document,) = checked([Document(text, "a.txt")])
    return document.text, {flaw.code for flaw in document.flaws}


def swap(text, letters, doubles):
    return text.translate(str.maketrans(letters, doubles))


@pytest.mark.parametrize(
    ("text", "letters", "doubles"),
    [
        (ENGLISH, "o", "о"),
        (ENGLISH, "aeopcyxAI", "аеорсухАІ"),
        (ENGLISH, "oavA", "οανΑ"),
        (FRENCH, "ae", "ае"),
        (RUSSIAN, "аеорсуМС", "aeopcyMC"),
        (GREEK, "οΟ", "oO"),
        (SERBIAN, "јае", "jae"),
        (UKRAINIAN, "і", "i"),
    ],
)
def test_lookalikes_are_restored(text, letters, doubles):
    assert check(swap(text, letters, doubles)) == (text, {"lookalike_letters"})


def test_whole_words_of_lookalikes_and_hidden_joiners_are_restored():
    assert check(ENGLISH.replace(" a ", " а ")) == (ENGLISH, {"lookalike_letters"})
    assert check(ENGLISH.replace("th", "t\u200dh")) == (ENGLISH, {"lookalike_letters"})


def test_a_real_quotation_stays_in_a_disguised_text():
    quotation = "«а сор у нас не выносят»"
    assert check(swap(ENGLISH, "aoc", "аос") + quotation)[0] == ENGLISH + quotation


@pytest.mark.parametrize(
    "text",
    [
        *(ENGLISH, FRENCH, RUSSIAN, GREEK, SERBIAN, UKRAINIAN),
        ENGLISH + "The word сор means litter. TNFα, ERα, IFNα, HIFα and RXRα rose by 5 μm, and hν and ρ fell.",
        RUSSIAN + "Он сказал: «il y a une chose», в XIX веке, про iPhone, где x и y равны.",
        "„Das ist groß“, sagte er, „und weiß“.",
        "Q: Why?\nA: Because.\nAt 10:30 we left, and she wrote to me.",
        "12/03/2024\nRain all day.\n13/03/2024\nSun at last.\n14/03/2024\nRain again.",
    ],
)
def test_honest_texts_are_left_alone(text):
    assert check(text) == (text, set())


@pytest.mark.parametrize("text", [FRENCH, RUSSIAN, GREEK, "It’s a café — “nice”. " * 3])
@pytest.mark.parametrize("encoding", ["mac_roman", "latin_1", "cp1251", "cp437", "iso8859_2"])
def test_misread_utf8_is_restored(text, encoding):
    misread = text.encode().decode(encoding, "surrogateescape").replace("\udc98", "\x98")
    assert check(misread) == (text, {"encoding_repaired"})


@pytest.mark.parametrize("text", [FRENCH * 3, RUSSIAN * 5, GREEK * 5, (ENGLISH + "It’s so. ") * 3])
@pytest.mark.parametrize("byte", [b"\xe9", b"\x92", b"\xff", b"\x81"])
def test_one_bad_byte_is_never_silent(tmp_path, text, byte):
    (tmp_path / "a.txt").write_bytes(text.encode() + byte + b" " + text.encode())
    try:
        (document,) = samehand.read_texts(tmp_path / "a.txt")
    except InputError as error:
        assert "a.txt" in str(error) and "encoding" in str(error)
    else:
        assert document.flaws
        assert document.text.startswith(text)


@pytest.mark.parametrize(
    ("extra", "code"),
    [
        ("From: Ann\nSent: Monday\nTo: Bob\n", "mail_headers"),
        ("Från: Ann <ann@example.org>\nSkickat: i går\nTill: Bob\n", "mail_headers"),
        ("Am 3. Mai 2024 um 10:12 schrieb Ann:\n", "mail_headers"),
        ("[10:12] <ann> well\n" * 3, "chat_stamps"),
        ("13.6.2018 klo 21.25 - Ann: well\n" * 3, "chat_stamps"),
        ("Ann — Today at 9:05 PM\nwell\n" * 4, "chat_stamps"),
        ("<p>So <b>it</b> was.</p>\n" * 3, "markup"),
        ("\\section{One} \\emph{so} \\cite{x}\n" * 2, "markup"),
        ("if (a) {\n  b(c);\n}\n" * 3, "markup"),
        ("caf\ufffd ", "garbled"),
        ("(cid:12)(cid:40)(cid:7) ", "garbled"),
        ("it=E2=80=99s caf=C3=A9 " * 3, "garbled"),
        ("donÕt itÕs weÕre heÕd ", "garbled"),
        ("thжre wщs noфing hдre ", "mixed_script"),
    ],
)
def test_flaws_are_named(extra, code):
    assert check(f"{ENGLISH}\n{extra}{ENGLISH}")[1] == {code}


@pytest.mark.parametrize(
    "damage", ["s0rry n0t t0day, c0me t0m0rrow", "where?when?why?tell me", "tmrrw thnks pssbl wknds"]
)
def test_text_speak_is_not_damage(damage):
    assert check(f"{damage} and so it was, as we had all been told.\n" * 8)[1] == {"garbled"}
    assert check(f"{damage} lol, and so it was, c u l8r :)\n" * 8)[1] == set()


def test_real_damage_in_text_speak_is_still_named():
    assert check("lol, c u l8r at the caf\ufffd :)\n" * 8)[1] == {"garbled"}


def test_a_large_part_in_another_language():
    assert check(ENGLISH * 10 + FRENCH * 5)[1] == {"mixed_languages"}
    assert check(ENGLISH * 30 + FRENCH)[1] == set()


def test_gross_damage_is_refused():
    with pytest.raises(InputError, match="garbled"):
        check(re.sub("[aeo]", "\ufffd", ENGLISH))


def test_one_speakers_flaws_are_not_anothers():
    said = [Document(text, "chat", who) for _ in range(9) for who, text in (("ann", "<b>so</b>"), ("bob", "so"))]
    assert {(d.author, flaw.code) for d in checked(said) for flaw in d.flaws} == {("ann", "markup")}


def test_repairs_are_stable_on_any_text():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices("ao оаж οαλÃ©â€™\u200d\u0301\n<>:1茅\udc80", k=rng.randrange(40)))
        repaired, flaws = check(text)
        assert (repaired != text) == bool(flaws & {"lookalike_letters", "encoding_repaired"})


@pytest.mark.parametrize(
    ("left_out", "warned"), [({"code": 21}, True), ({"code": 20}, False), ({"other people's messages": 999}, False)]
)
def test_over_a_fifth_left_out(left_out, warned):
    assert bool(reading_notices([Document("word " * 80, "a", left_out=left_out)])) == warned


def test_many_flawed_files_get_one_warning():
    (notice,) = reading_notices([checked([Document("caf\ufffd", f"{n}.txt")])[0] for n in range(1000)])
    assert notice.message.startswith("0.txt: ") and "997 more" in notice.message


def prose(seed, sentences=40):
    rng, words = random.Random(seed), ENGLISH.lower().replace(".", "").split()
    return " ".join(" ".join(rng.sample(words, 12)).capitalize() + "." for _ in range(sentences))


@pytest.fixture
def folder(tmp_path):
    for number, name in enumerate(["ann/1.md", "ann/2.md", "bob/1.md", "bob/2.md"]):
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_text(prose(number), encoding="utf-8")
    flawed = f"{swap(prose(8, 110), 'o', 'о')}\n\n> {prose(9, 50)}\n"
    (tmp_path / "class/ann/odd.md").write_text(flawed, encoding="utf-8")
    (tmp_path / "clean.txt").write_text(prose(10), encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "verify class/ann/odd.md clean.txt",
        "verify clean.txt class/bob --reference class",
        "attribute class/ann/odd.md class",
        "attribute clean.txt class",
        "scan class/ann/odd.md",
        "screen class",
    ],
)
def test_every_job_reports_flaws_and_what_was_left_out(folder, monkeypatch, command):
    monkeypatch.chdir(folder)
    result = run_json(*command.split(), "--report", "page.html")
    assert {"lookalike_letters", "much_left_out"} <= set(codes(result))
    odd = next(file for file in result["files"] if file["name"].endswith("odd.md"))
    assert (sum(odd["left_out"].values()), odd["flaws"]) == (600, ["lookalike_letters", "much_left_out"])
    for shown in (run(*command.split(), "--details").stdout, (folder / "page.html").read_text(encoding="utf-8")):
        assert "(600 words)" in (shown := " ".join(shown.split())) and "odd.md: has look-alike" in shown


@pytest.mark.parametrize("command", ["text", "corpus"])
def test_listings_report_flaws(folder, command):
    assert set(codes(run_json(command, folder / "class"))) == {"lookalike_letters", "much_left_out"}


def test_documents_built_in_python_are_checked():
    clean = samehand.verify(Document(prose(1), "q"), prose(2))
    assert samehand.verify(Document(swap(prose(1), "o", "о"), "q"), prose(2)).score == clean.score
    texts = [Document(prose(3), "a", "ann"), Document("From: Ann\nTo: Bob\n" + prose(4), "b", "bob")]
    result = samehand.attribute(prose(1), Corpus("mine", "list", documents=texts))
    assert [w.code for w in result.warnings if w.message.startswith("b: ")] == ["mail_headers"]


def test_a_flaw_limits_the_ratio_only_if_it_touches_much_of_a_side():
    flawed = checked([Document("From: Ann\nTo: Bob\n" + ENGLISH, "a")])
    assert reading_notices(flawed)[0].cap == WEAK_AT_MOST
    assert reading_notices([*flawed, Document(ENGLISH * 9, "b")])[0].cap == float("inf")


@pytest.mark.parametrize("symptom", [each for each in SYMPTOMS if each.needs], ids=lambda each: ascii(each.pattern))
def test_counting_a_symptoms_characters_first_loses_no_match(symptom):
    pieces = [
        *("From: a@b.c x\nTo: Bo\nSubject: Re\n", "From: Al To: Bo Subject: Re", "9:30 Bo wrote:", "> " + "word " * 5),
        *("1/2/20, 9:30 - Bo: hi", "[9:30] Bo: hi", "Bo (9:30)", "Bo, 9:30", "<p>", "&amp;", "\\n", "{{", "[[", "[/b]"),
        *("](http", '"a": 1', "1 --> 2", "}", "x);", "f(x)", "def f(", "#include", "a = 1", "a <- 1", "\ufffd", "\x01"),
        *("(cid:1)", "â€", "Ã©", "\uf001a", "=20", "a±b", "a?b", "w0rd", "x" * 56, "bcdfg", "teхt"),
    ]
    eager = replace(symptom, least=1, share=0)
    found = [len(replace(eager, needs="").shown_in(piece, "", 1)) for piece in pieces]
    assert any(found)
    for piece, count in zip(pieces, found, strict=True):
        assert len(replace(eager, least=count).shown_in(piece, "".join(set(piece)), 1)) == count
