import json

import pytest

import samehand
from samehand import InputError
from samehand.reading.sides import Content
from tests.conftest import KNOWN, OTHER, codes, refusal, run_json

ANDROID = """01/03/2026, 09:00 - Messages and calls are end-to-end encrypted.
01/03/2026, 09:01 - Ann: WOW!!! 😀 see you
at 9: ok?
01/03/2026, 09:02 - Bo Li: sure
01/03/2026, 09:03 - Ann: <Media omitted>
01/03/2026, 09:04 - Ann: bye
"""
IOS = "[3/1/26, 9:01:00\u202fAM] Ann: WOW!!! 😀 see you\nat 9: ok?\n[3/1/26, 9:02:00\u202fAM] Bo Li: sure\n"
IOS += "\u200e[3/1/26, 9:03:00\u202fAM] Ann: \u200eimage omitted\n[3/1/26, 9:04:00\u202fAM] Ann: bye\n"
TABLE = 'Sender;Message\nAnn;"WOW!!! 😀 see you\nat 9: ok?"\nBo Li;sure\nAnn;bye\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("chat.txt", ANDROID),
        ("mac.txt", ANDROID.replace("\n", "\r").replace(" ", "\u00a0")),
        ("_chat.txt", IOS),
        ("chat.csv", TABLE),
    ],
)
def test_messages(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content.encode())
    assert run_json("text", path, "--author", "ann")["texts"] == ["WOW!!! 😀 see you at 9: ok?", "bye"]
    assert "Ann (2), Bo Li (1)" in refusal("verify", path, KNOWN)
    assert "no one is called" in refusal("text", path, "--author", "Cy")


def test_a_chat_on_both_sides(tmp_path):
    sides = {"Ann": OTHER.read_text(), "Bo": (KNOWN / "letters.txt").read_text()}
    lines = (f"01/03/2026, 09:01 - {who}: {line}\n" for who, text in sides.items() for line in text.split("\n\n"))
    (chat := tmp_path / "chat.txt").write_bytes("".join(lines).encode())
    found = run_json("verify", chat, chat, "--author", "Ann", "--known-author", "Bo")
    assert found["score"] == samehand.verify(*(text.split("\n\n") for text in sides.values())).score
    assert not codes(found) & {"duplicate", "copied_passage"}


def said(content, name="chat.txt", **options):
    return [d.text.strip() for d in samehand.read_texts(Content(name, content.encode()), **options)]


TURNS = [("Ann", "one thing"), ("Bo", "no"), ("Ann", "another"), ("Bo", "never")]
STAMPS = ["24/03/2014 13:59:59: ", "13.6.2018 klo 21.25 - ", "13.06.18, 9:05 nachm. - ", "\u200f1/3/24, 21:05 - "]
STAMPS += ["[21:05, 01/03/2024] ", "2024/3/1 下午9:05 - ", "Mar 24, 2014, 1:59 PM - ", "1/3/24, 9:05 p. m. - "]
STAMPS += ["2024. 3. 1. 오후 9:05 - ", "[21:05] ", ""]


@pytest.mark.parametrize("stamp", STAMPS)
def test_stamps_and_transcripts(stamp):
    chat = "".join(f"{stamp}{who}: {words}\n" for who, words in TURNS)
    assert said(chat, author="Ann") == ["one thing", "another"]
    with pytest.raises(InputError, match="several people"):
        said(chat)


@pytest.mark.parametrize("notice", [" \u200eimage omitted", " <Dit bericht is bewerkt>", "\nIMG-1.jpg (file attached)"])
def test_a_notice_after_a_caption(notice):
    assert said(ANDROID.replace("bye", "bye" + notice), author="Ann")[-1] == "bye"


def test_a_diary_is_not_a_chat():
    diary = "01/03/2024, 21:05 - Note: it rained.\n02/03/2024, 21:05 - We walked far: ten miles.\n"
    assert said(diary) == [diary.strip()]


def test_telegram():
    entries = [{"from": who, "date": "2024-03-01T10:00:00", "text": ["so ", {"text": words}]} for who, words in TURNS]
    entries[2]["forwarded_from"] = "Cy"
    assert said(json.dumps({"messages": entries}), "result.json", author="Ann", since="2024-03-01") == ["so one thing"]
    with pytest.raises(InputError, match="not a whole Telegram export"):
        said('{"language": "English"}', "contents.json")


def test_the_order_of_day_and_month_is_not_guessed():
    chat = "01/03/2024, 09:00 - Ann: early\n02/03/2024, 09:00 - Ann: late\n"
    with pytest.raises(InputError, match="day or the month"):
        said(chat, since="2024-03-02")
    assert said(chat + "13/03/2024, 09:00 - Ann: last\n", since="2024-03-02", until="2024-03-12") == ["late"]


def test_an_option_that_selects_nothing_is_refused():
    assert "selects no one" in refusal("verify", OTHER, KNOWN, "--author", "Ann")
    assert "none was given" in refusal("text", OTHER, "--since", "2024-01-01")
    assert "year-month-day" in refusal("text", OTHER, "--until", "1/3/2024")
    with pytest.raises(InputError, match="no message is within"):
        said(ANDROID, author="Ann", since="2030-01-01")


def test_a_chat_against_essays():
    chat = ANDROID.replace("bye", " ".join(OTHER.read_text().split()))
    assert samehand.verify(chat, KNOWN, author="Ann", since="2026-01-01").language == "en"


def test_a_corpus_job_takes_dates_and_refuses_an_author(tmp_path):
    (chat := tmp_path / "chat.txt").write_bytes(ANDROID.encode())
    assert "no message is within" in refusal("attribute", OTHER, chat, "--since", "2030-01-01")
    assert "selects no one" in refusal("screen", chat, "--author", "Ann")


HEADINGS = ["[3/13/2025 9:00 PM] {}\n", "[Yesterday 9:00 PM] {}\n", "{}  9:00 PM\n", "{}\n  21:00\n", "{} [9:00 PM]\n"]
HEADINGS += ["{} — Today at 9:00 PM\n", "{} — 13.03.2025 21:00\n", "{}, [13.03.2025 21:00]\n", "{}\n3/13 9:00 PM\n"]
HEADINGS += ["{} 3/13 9:00 PM\n", "{}\n21:00\n", "[21:00] <{}> ", "21:00:01 From {} to Everyone:\n\t"]


@pytest.mark.parametrize("heading", HEADINGS)
@pytest.mark.parametrize("surname", ["", " van Li", ", Li (she)"])
def test_a_chat_copied_from_an_app(heading, surname):
    chat = "".join(f"{heading.format(who + surname)}{words}\n\n" for who, words in TURNS)
    assert said(chat, author="Ann") == ["one thing", "another"]
    with pytest.raises(InputError, match="several people"):
        said(chat)


def test_what_slack_puts_between_messages():
    chat = "Ann  9:00 PM\nok\n9:01\nsee you (edited)\n:+1:\n2\n3 replies\nBo  9:02 PM\nno\nAnn  9:03 PM\nok\n9:04\nbye"
    assert said(chat, author="Ann") == ["ok\nsee you", "ok\nbye"]


def test_a_location_in_any_language_is_a_notice():
    assert (
        said(ANDROID.replace("bye", "bye\nStandort: https://maps.google.com/?q=48.1,11.5"), author="Ann")[-1] == "bye"
    )


LATE = ["14/03/2025", "3/14/25", "14.3.2025 09:00", "14 March 2025", "Mar 14, 2025", "14. März 2025", "45730"]


@pytest.mark.parametrize("late", [*LATE, "Fri Mar 14 09:00:00 +0000 2025", "2025-03-14T09:00:00Z", "20250314"])
def test_a_tables_dates_in_any_spelling(late):
    table = f'author,date,text\nAnn,2025-03-11,early\nAnn,"{late}",late\nAnn,,undated\n'
    assert said(table, "a.csv", until="2025-03-13") == ["early"]
    assert said(table, "a.csv", since="2025-03-14", until="2025-03-14") == ["late"]


@pytest.mark.parametrize(("late", "cause"), [("03/04/2025", "line 3: .* day or the month"), ("soon", "line 3: 'soon'")])
def test_a_date_that_cannot_be_read_is_not_guessed(late, cause):
    table = f"author,date,text\nAnn,2025-03-11,early\nAnn,{late},late\n"
    assert said(table, "a.csv") == ["early", "late"]
    with pytest.raises(InputError, match=cause):
        said(table, "a.csv", until="2025-03-13")


def test_one_name_in_two_spellings_is_one_writer():
    assert said("author,text\nZo\u00eb,one\nZOE\u0308,two\n", "a.csv") == ["one", "two"]
