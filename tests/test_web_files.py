"""Files as people bring them to the page, and the preview of them."""

import base64
import hashlib
import tempfile

import pytest

from samehand.text.cache import CACHE
from samehand.web import preview, uploads
from tests.test_formats import zipped
from tests.test_web import CASE, client, upload  # noqa: F401
from tests.writers import text_by

TEN = [f"writer{letter * 3}" for letter in "abcdefghij"]
TEN_MORE = [f"writer{letter * 3}" for letter in "klmnopqrst"]
CHAT = "".join(
    f"3/{13 + at}/24, 10:0{at} - {name}: {said}\n"
    for at, (name, said) in enumerate([("Ann", "see you there"), ("Bob", "not today"), ("Ann", "why ever not")])
)


def members(*names):
    return {name: text_by(at, 0, 4) for at, name in enumerate(names)}


def files(*names):
    return [{"name": name, "text": text} for name, text in members(*names).items()]


def works(people, form="{}/{}.txt"):
    return [form.format(person, work) for person in people for work in "ab"]


def archive(name, names):
    return upload(name, zipped(members(*names)))


@pytest.fixture
def listed(client):  # noqa: F811
    def ask(sent, read_as="corpus", **more):
        response = client.post("/api/files", json={"files": sent, "as": read_as, "page": True, **more})
        assert response.status_code == 200, response.text
        return response.json()

    return ask


@pytest.fixture
def post(client):  # noqa: F811
    return lambda job, **fields: client.post(f"/api/{job}", json=fields).json()


LAYOUTS = {
    "two zips": ([archive("a.zip", works(TEN)), archive("b.zip", works(TEN_MORE))], TEN + TEN_MORE),
    "zips with top folders": (
        [archive("a.zip", works(TEN, "x/{}/{}.txt")), archive("b.zip", works(TEN_MORE, "y/{}/{}.txt"))],
        TEN + TEN_MORE,
    ),
    "the same people twice": ([archive("a.zip", works(TEN)), archive("b.zip", works(TEN, "y/{}/{}.txt"))], TEN),
    "a zip and a folder": ([archive("a.zip", works(TEN)), *files(*works(TEN_MORE, "y/{}/{}.txt"))], TEN + TEN_MORE),
    "a late hand-in": ([archive("a.zip", works(TEN)), archive("late.zip", works(["Zed"]))], [*TEN, "Zed"]),
    "a zip a person": (
        [archive("Ann.zip", ["Ann/Old_tale.txt", "Ann/New_tale.txt"]), archive("Bob.zip", ["My_day.txt", "A_b.txt"])],
        ["Ann", "Bob"],
    ),
    "a folder a person": (files(*works(["Ann", "Bob", "Cy"])), ["Ann", "Bob", "Cy"]),
    "the first such folder": (files(*works(["Ann"])), ["Ann"]),
    "people with sub-folders": (
        files("Ann/blog/a.txt", "Ann/mail/a.txt", "Bob/2024/a.txt", "Bob/x/a.txt"),
        ["Ann", "Bob"],
    ),
    "a class of folders": (files(*works(["Ann", "Bob"], "class/{}/{}.txt")), ["Ann", "Bob"]),
    "a class of named files": (files(*works(["Ann", "Bob"], "class/{}_{}.txt")), ["Ann", "Bob"]),
    "two terms of named files": (files(*(f"{term}/{who}_essay.txt" for term in "xy" for who in TEN)), TEN),
    "other people's texts": (files(*works(TEN, "others/{}{}.txt")), [None]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_level_that_names_the_authors_is_found(listed, layout):
    sent, authors = LAYOUTS[layout]
    found = listed(sent)
    assert ({text["author"] for text in found["texts"]}, found["skipped"]) == (set(authors), [])
    assert {text["upload"] for text in found["texts"]} == {file["name"] for file in sent}


@pytest.mark.parametrize(
    ("people", "each", "lack"),
    [(2, 16, "too few writers (2, for its 32 usable"), (6, 2, "too small (12 usable texts)")],
)
def test_a_small_reference_is_told_what_it_lacks(post, people, each, lack):
    reference = [{"name": f"w{p}/{w}.txt", "text": text_by(p, w)} for p in range(people) for w in range(each)]
    found = post("verify", questioned=text_by(50, 0), known=text_by(50, 1), reference=reference)
    assert lack in next(warning["message"] for warning in found["warnings"] if warning["code"] == "small_reference")


def test_a_correction_pairs_two_names_in_the_preview_and_the_job(listed, post):
    names = works(["Annabel Lee", "Anabel Lee", "Bob"])
    sent = [{"name": name, "text": text_by(at // 2, at)} for at, name in enumerate(names)]
    before = listed(sent)
    assert "may be the same person" in before["doubts"][0]
    fixes = {text["name"]: "Annabel Lee" for text in before["texts"] if text["author"] == "Anabel Lee"}
    assert listed(sent, authors={"files": fixes})["doubts"] == []
    found = post("attribute", questioned=text_by(0, 9), candidates=sent, authors={"candidates": fixes})
    assert sorted(candidate["author"] for candidate in found["candidates"]) == ["Annabel Lee", "Bob"]
    assert "doubtful_authors" not in [warning["code"] for warning in found["warnings"]]


def test_a_tables_writer_is_corrected_alone(listed):
    table = {"name": "t.csv", "text": "author,text\nAnn,one two\nBob,three four five\nAnn,six\n"}
    found = listed(table, authors={"files": {"t.csv (Bob)": "Cy"}})["texts"]
    assert [(t["upload"], t["name"], t["author"], t["words"]) for t in found] == [
        ("t.csv", "t.csv (Ann)", "Ann", 3),
        ("t.csv", "t.csv (Bob)", "Cy", 3),
    ]


def test_clutter_in_a_sides_folder_is_skipped(listed, post):
    names = [".DS_Store", "~$essay.docx", "Thumbs.db", "photo.jpg", "broken.docx", "__MACOSX/._a.txt"]
    sent = [{"name": f"Ann/{at}.txt", "text": text} for at, text in enumerate(CASE["known"])]
    sent += [upload(name, b"\x00\x05\x16") for name in [*(f"Ann/{name}" for name in names), ".DS_Store"]]
    found = post("verify", **CASE | {"known": sent})
    assert found["score"] == post("verify", **CASE)["score"]
    assert [warning["code"] for warning in found["warnings"]].count("skipped_file") == 7
    for read_as in ("side", "corpus"):
        shown = listed(sent, read_as)
        assert (len(shown["texts"]), len(shown["skipped"])) == (3, 7)


@pytest.mark.parametrize("read_as", ["side", "corpus"])
def test_a_bad_file_does_not_fail_the_preview_which_keeps_nothing(listed, read_as, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    found = listed([upload("a.zip", b"PK"), {"name": "b.txt", "base64": "?"}], read_as)
    assert sorted(file["upload"] for file in found["skipped"]) == ["a.zip", "b.txt"]
    assert str(tmp_path) not in str(found)
    assert listed(files("a.txt"), read_as)["texts"][0]["language"] == "en"
    assert (CACHE.size, list(tmp_path.iterdir())) == (0, [])


def test_a_chats_speakers_are_listed_before_and_after_the_choice(listed):
    chat, speakers = {"name": "chat.txt", "text": CHAT}, [{"name": "Ann", "words": 6}, {"name": "Bob", "words": 2}]
    before, after = listed(chat, "side"), listed(chat, "side", author="Bob")
    assert (before["speakers"], after["speakers"]) == (speakers, speakers)
    assert before["doubts"] == [
        "chat.txt: has messages by several people: Ann (2), Bob (1). Choose one with “Speaker”."
    ]
    assert [(text["text"], text["author"]) for text in before["texts"] + after["texts"]] == [
        ("", None),
        ("not today", "Bob"),
    ]


def test_a_long_text_is_cut_but_counted_whole(listed, monkeypatch):
    monkeypatch.setattr(preview, "MOST_CHARACTERS_A_TEXT", 7)
    [text] = listed("one two three", "side")["texts"]
    assert (text["text"], text["cut"], text["words"]) == ("one two", True, 3)


def test_pasted_text_has_its_files_hash_and_no_encoding_to_guess(listed, post):
    text = CASE["questioned"] + " Café."
    found = post("verify", **CASE | {"questioned": text})
    assert found["files"][0]["sha256"] == hashlib.sha256(text.encode()).hexdigest()
    for encoding in (None, "koi8-r"):
        for short in ("É", "a +AGE- b", "né"):
            assert listed(short, "side", encoding=encoding)["texts"][0]["text"] == short
    assert listed(upload("a.txt", "да".encode("koi8-r")), "side", encoding="koi8-r")["texts"][0]["text"] == "да"


def test_too_many_files_are_refused(post):
    assert "limit is 5,000" in post("files", files=["a"] * (uploads.MAX_FILES + 1))["error"]


def test_explores_exports_are_offered_and_sent_by_name(post):
    texts = [{"name": f"{at}.txt", "text": text_by(at, 0)} for at in range(4)]
    found = post("explore", texts=texts, report=True, downloads=["map.svg"])
    assert {"distances.csv", "consensus.nwk", "map.svg"} < set(found["offers"])
    assert [(name, b"<svg" in base64.b64decode(data)) for name, data in found["downloads"].items()] == [
        ("map.svg", True)
    ]
    assert "map.svg" in post("explore", texts=texts, downloads=["map.png"])["error"]


def said(found, code):
    return [warning["message"] for warning in found["warnings"] if warning["code"] == code]


def test_two_zips_or_files_of_one_name_are_two_writers(listed):
    found = listed([archive("Ann.zip", ["a.txt"]), archive("Ann.zip", ["b.txt"])])
    assert {text["author"] for text in found["texts"]} == {"Ann", "Ann (2)"}
    assert "Ann (2): may be the same person as Ann." in found["doubts"]
    found = listed(files("essay.txt", "essay.md", "tale.txt"), box="candidates")
    assert {text["author"] for text in found["texts"]} == {"essay.txt", "essay.md", "tale"}


def test_a_name_is_corrected_once_for_all_its_texts_but_one_that_is_named(listed):
    fixes = {"ann": "Bob", "Bob": "Cy", "Ann/b.txt": "Di"}
    found = listed(files(*works(["Ann", "Bob"])), authors={"files": fixes})["texts"]
    assert [(t["first_author"], t["author"]) for t in found] == [("Ann", "Bob"), ("Ann", "Di"), *[("Bob", "Cy")] * 2]


def test_a_correction_of_one_term_leaves_the_next_alone_and_is_recorded(post):
    texts, *terms = ([{"name": f"{n}_a.txt", "text": text_by(ord(n), work)} for n in "ABC"] for work in range(3))
    found = post("screen", texts=texts, terms=terms, authors={"term 2": {"A_a.txt": "B"}})
    assert {row["author"]: round(row["known_words"] / row["words"]) for row in found["texts"]} == {
        "A": 1,
        "B": 3,
        "C": 2,
    }
    [message] = said(found, "authors_corrected")
    assert message.endswith("as you asked, A_a.txt was taken as the work of B, not A.")
    alone = post("screen", texts=texts, earlier=terms[0], authors={"earlier": {"A": "Zed"}}, student="C", report=True)
    assert "Zed" not in str(alone)


@pytest.mark.parametrize(("field", "read_as"), [("known", "side"), ("reference", "corpus")])
@pytest.mark.parametrize("good", [[], ["w.txt"], ["x/w.txt"]])
@pytest.mark.parametrize("bad", ["a.pdf", "x/a.pdf", "a.zip", ".DS_Store", "x/.DS_Store"])
def test_the_preview_says_whether_a_bad_file_stops_the_run(listed, post, field, read_as, good, bad):
    sent = [upload(bad, b"\0\1"), *({"name": name, "text": text_by(0, 0)} for name in good)]
    skipped = listed(sent, read_as)["skipped"]
    # Every box is read before a prior is looked at.
    error = post("verify", **CASE | {field: sent}, prior=2)["error"]
    assert skipped
    assert any(file["stops"] for file in skipped) == (not error.startswith("--prior"))


def test_the_same_file_on_both_sides_is_named(post):
    same = {"name": "a.txt", "text": CASE["questioned"]}
    error = post("verify", questioned=same, known=same)["error"]
    assert error.startswith("questioned/a.txt and known/a.txt: the same text, or much of it, is on both sides")


def test_the_report_says_why_it_counts_fewer_reference_writers_than_the_preview(listed, post):
    reference = [{"name": f"w{p}/{w}.txt", "text": text_by(p, w)} for p in range(10) for w in range(4 if p else 1)]
    reference += [{"name": "brief/a.txt", "text": "Too short."}]
    assert len({text["author"] for text in listed(reference, box="reference")["texts"]}) == 11
    found = post("verify", questioned=text_by(50, 0), known=text_by(50, 1), reference=reference, exclude_authors=["w9"])
    assert said(found, "fewer_reference_writers") == [
        "The reference names 11 writers, and 9 of them could be used. Left out: brief, w9."
    ]
    assert f"count {found['misleading']['authors']} of the 9 reference" in said(found, "fewer_writers_tested")[0]


@pytest.mark.parametrize("job", ["verify", "attribute"])
def test_pooling_several_papers_is_said(post, job):
    writers = {"known": text_by(0, 0)} if job == "verify" else {"candidates": [text_by(0, 0), text_by(1, 0)]}
    assert said(post(job, questioned=text_by(0, 1), **writers), "questioned_pooled") == []
    [message] = said(post(job, questioned=[text_by(0, 1), text_by(0, 2)], **writers), "questioned_pooled")
    assert "pasted text 2.txt: were weighed together" in message


def test_a_candidate_whose_only_text_is_the_questioned_one_is_named(post):
    candidates = [{"name": f"{name}/a.txt", "text": text_by(at, 0)} for at, name in enumerate(["Ann", "Bob"])]
    assert (
        "Ann/a.txt: is the questioned text itself"
        in post("attribute", questioned=text_by(0, 0), candidates=candidates)["error"]
    )


@pytest.mark.parametrize("job", ["verify", "attribute"])
def test_a_refusal_names_a_file_in_two_languages(post, job):
    turkish = (
        "Bu sabah sebze almak için pazara gittim ama o kadar çok yağmur yağıyordu ki satıcılar tezgahlarını çoktan "
        "toplamıştı. Ben de bir kahveye oturdum ve yaşlı bir kadının kocasıyla nasıl tanıştığını dinledim. "
    )
    mixed = {"name": "m.txt", "text": f"{CASE['questioned'][:900]}\n\n{turkish * 9}"}
    writers = {"known" if job == "verify" else "candidates": CASE["known"]}
    assert "m.txt: mixes two languages" in post(job, questioned=mixed, **writers)["error"]
