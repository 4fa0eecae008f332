import struct

import pytest

import samehand
from samehand import InputError
from samehand.reading.sides import Content
from tests.test_chats import said

OWN = "The plan works."
EARLIER = [
    "---- On Mon, 03 Mar 2025 10:15 Bo <bo@example.org> wrote ----\n\n",
    "Best regards,\nAccounts\n\nFrom: Sales\nSent: Monday\n\n",
    "________________\nDe : Bo\nEnvoyé : lundi\nÀ : Ann\n\n",
    "-------- Weitergeleitete Nachricht --------\nBetreff: x\n\n",
    "On Monday, 3 March 2025 at 10:15, Bo <bo@example.org>\nwrote:\n\n    ",
    "Op 3 mrt 2025 om 10:15 heeft Bo het volgende geschreven:\n\n",
    "Στις 3/3/25 10:15, ο/η Bo έγραψε:\n> ",
]


def mail(body, sender="Ann Li <ann@example.org>", day=3, kind="text/plain"):
    return f"From: {sender}\nDate: {day} Mar 2025 10:00 +0100\nContent-Type: {kind}; charset=utf-8\n\n{body}\n"


@pytest.mark.parametrize("earlier", EARLIER)
def test_the_earlier_message_is_left_out(earlier):
    body = f"{OWN}\n\n{earlier}Does it work?"
    html = body.replace("<", "&lt;").replace("\n", "<br>")
    assert said(body) == said(mail(body), "a.eml") == said(mail(html, kind="text/html"), "a.eml") == [OWN]


def test_an_answer_below_a_quotation_stays():
    html = f"<div>On 3/3/25 10:15, Bo wrote:</div><blockquote>Does it?</blockquote><p>{OWN}</p>"
    assert said(mail(html, kind="text/html"), "a.eml") == [OWN]


def test_an_indented_message_without_a_time():
    body = f"On Monday, Bo wrote:\n\n    Does it\n    work?\n\n{OWN}"
    assert said(body) == said(mail(body), "a.eml") == [OWN]


def test_an_essay_that_quotes_a_letter_is_whole():
    essay = "On 3 March 1950, the poet wrote:\n\nIt rains.\n\nShe was right."
    assert said(essay) == [essay]


def test_flowed_text_a_disclaimer_and_a_stray_header_line():
    notice = "This is confidential, and if it came in error you should say so. " * 8
    body = f"The pl \nan works.\n\nKind regards,\nAnn\n\n{notice.strip()}"
    assert said("Subject: a\nb\n" + mail(body, kind="text/plain; format=flowed; delsp=yes"), "a.eml") == [OWN]


def test_a_mailbox_by_sender_and_date():
    mails = [mail("one"), mail("two", "Bo <bo@example.org>"), mail(">From here", "ann@example.org", 5)]
    box = "".join(f"From - Mon Mar  3 10:00:00 2025\n{each}\n" for each in mails)
    assert said(box, "a.mbox", author="ann") == ["one", "From here"]
    assert said(box, "a.mbox", author="ann@example.org", until="2025-03-04") == ["one"]
    with pytest.raises(InputError, match=r"Ann Li \(2\), Bo \(1\)"):
        said(box, "a.mbox")


def test_one_persons_folder_needs_no_author(tmp_path):
    (tmp_path / "a.eml").write_text(mail("one"))
    (tmp_path / "b.eml").write_text(mail("two", "Li, Ann <li@example.com>"))
    assert [d.text.strip() for d in samehand.read_texts(tmp_path)] == ["one", "two"]


def outlook(body, headers, page=None, ticks=0):
    """The least compound file (MS-CFB) that holds a message (MS-OXMSG). Each stream fills eight sectors."""
    strings, (kind, codec) = {0x1000: body, 0x007D: headers}, ("1E", f"cp{page}") if page else ("1F", "utf-16-le")
    listed = struct.pack("<HHIQ", 0x40, 0x39, 6, ticks) + struct.pack("<HHIQ", 3, 0x3FDE, 6, page or 65001)
    streams = {f"__substg1.0_{key:04X}00{kind}": s.encode(codec).ljust(4096, b"\0") for key, s in strings.items()}
    streams["__properties_version1.0"] = (bytes(32) + listed).ljust(4096, b"\0")

    def entry(name, kind, right, child, start, size):
        fields = name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, -1, right, child, start, size
        return struct.pack("<64sHBB3i36xiQ", *fields)

    directory = entry("Root Entry", 5, -1, 1, -2, 0)
    for at, name in enumerate(streams):
        directory += entry(name, 2, at + 2 if at < 2 else -1, -1, 2 + 8 * at, 4096)
    chains = [-3, -2, *(-2 if at % 8 == 1 else at + 1 for at in range(2, 26))]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x10i", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    sectors = header, struct.pack("<26i", *chains), directory
    return b"".join(sector.ljust(512, b"\xff") for sector in sectors) + b"".join(streams.values())


def test_an_outlook_message():
    data = outlook(f"{OWN}\r\n\r\nFrom: Bo\r\nSent: Monday\r\n\r\nDoes it?", "From: Ann Li")
    assert [d.text.strip() for d in samehand.read_texts(Content("a.msg", data), author="ann")] == [OWN]
    with pytest.raises(InputError, match="damaged"):
        samehand.read_texts(Content("a.msg", data[:600]))


@pytest.mark.parametrize(
    ("page", "text"), [(932, "①の髙橋です。"), (874, "สวัสดีครับ"), (936, "朱镕基说"), (950, "謝謝你")]
)
def test_an_outlook_message_in_a_windows_code_page(page, text):
    assert samehand.read_texts(Content("a.msg", outlook(text, "From: Ann", page)))[0].text.strip() == text


def test_a_message_is_of_its_senders_day_in_either_format():
    headers, ticks = "From: Ann\nDate: 3 Mar 2025 23:30 -0500\n", 133855362000000000  # 4 March, 04:30 UTC
    files = {"a.eml": f"{headers}\n{OWN}".encode(), "a.msg": outlook(OWN, headers, ticks=ticks)}
    assert {str(samehand.read_texts(Content(*file))[0].sent) for file in files.items()} == {"2025-03-03"}
    assert str(samehand.read_texts(Content("a.msg", outlook(OWN, "From: Ann", ticks=ticks)))[0].sent) == "2025-03-04"


@pytest.mark.parametrize(
    "separator", ["From ", "From -", "From ann@example.org", "From 1@xxx Mon Mar 03 10:00:00 2025"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_every_separator_of_a_mailbox(separator, end):
    mails = [mail("one\n\nFrom here\nNote: two"), mail("three", "Bo <bo@example.org>")]
    box = "".join(f"{separator}\n{each}\n" for each in mails).replace("\n", end)
    assert said(box, "Inbox", author="ann") == ["one\n\nFrom here\nNote: two"]


@pytest.mark.parametrize(
    ("body", "own"),
    [
        ("> Why?\n>From now on, yes.", "From now on, yes."),
        (">It works.\n>From now on, use it.\n\nGood.", "Good."),
        ("Bo wrote:\n>From now on, use it.\n\nGood.", "Good."),
    ],
)
def test_an_escaped_from_is_told_from_a_quoted_one(body, own):
    assert said(mail(body), "a.eml") == [own]
