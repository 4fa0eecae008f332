"""Runs, results and options, with the keyboard on a phone's screen. `test_firefox` makes the same `JOURNEYS`."""

# ruff: noqa: F811

import io
import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.axe import violations
from tests.conftest import OTHER, SAME, until
from tests.test_browser import (  # noqa: F401
    WALKING,
    ask,
    choose_folder,
    download,
    finish,
    option,
    page,
    paste,
    paste_case,
    press,
    pytestmark,
    refusal,
    report,
    site,
)
from tests.writers import text_by, write_authors

PHONE = {"width": 360, "height": 700}
TWO_HANDS = f"{text_by(0, 8, 90)}\n\n{text_by(1, 8, 90)}"
HELPERS = """
  window.$ = (selector) => document.querySelector(selector);
  window.framed = () => $("iframe").contentDocument;
  window.inSight = (top) => top >= 0 && top < innerHeight;
  window.questions = 0;
  window.agrees = false;
  window.confirm = () => { questions++; return agrees; };
  0
"""


class User:
    """Works in any browser, given ways to get a script's value and to press one key."""

    def __init__(self, value, key):
        self.value, self.key = value, key
        until(lambda: value("!!document.querySelector('[data-role=known]')"))
        value(HELPERS)

    def press(self, selector, *keys):
        assert self.value(f"$('{selector}').focus(), document.activeElement === $('{selector}')")
        for key in keys or ["Enter"]:
            self.key(key)

    def type(self, selector, text):
        self.value(f"$('{selector}').select()")
        self.press(selector, "Backspace", *text, "Tab")

    def paste(self, role, text):
        area = f"$('[data-role={role}] textarea')"
        self.value(f"{area}.value = {json.dumps(text)}, {area}.dispatchEvent(new Event('input', {{bubbles: true}}))")

    def run(self, button="#run"):
        """The name of the report that is then on offer."""
        self.press(button)
        until(lambda: self.value("$('#progress').hidden"))
        return self.value("$('#download').download")

    def sees(self, selector):
        return self.value(f"$('{selector}').checkVisibility() ? $('{selector}').textContent : ''")


def keeps_a_result_and_its_particulars(user):
    user.paste("questioned", OTHER.read_text())
    user.paste("known", WALKING.read_text())
    own = user.run()
    assert re.fullmatch(r"verify-So-I-finally-got-\d{4}-\d\d-\d\d-\d{6}-report\.html", own)
    user.press("#statement summary")
    user.type("[name=case]", "../17:B")
    assert (user.run("#example"), user.run("#clear"), user.value("questions")) == (own, own, 2)

    user.value("agrees = true")
    assert user.run("#example").startswith("verify-example-")
    assert user.value("$('[name=case]').value") == ""
    assert user.run().startswith("verify-17-B-")
    assert (user.value("$('[name=case]').value"), user.value("questions")) == ("../17:B", 3)

    user.paste("questioned", "Too short.")
    user.run()
    assert "too short" in user.sees("#error")
    assert user.sees("#keep")
    assert "garden" in user.value("framed().body.textContent")
    user.press("#keep")
    user.paste("questioned", SAME.read_text())
    assert not user.run().startswith(("verify-17", "verify-So"))
    assert (user.value("$('[name=case]').value"), user.value("questions")) == ("", 4)


def reads_numbers_and_dates_as_people_type_them(user):
    user.paste("questioned", OTHER.read_text())
    user.paste("known", WALKING.read_text())
    user.press("#options summary")
    for wrong in ("100", "0%", "-5", "half", "1,2,3"):
        user.type("[name=prior]", wrong)
        assert user.sees("#prior-problem") == "“Probability beforehand” must be a number above 0 and below 100."
    user.press("#options summary")
    user.run()
    assert user.value(
        "document.activeElement.matches('[name=prior][aria-invalid=true][aria-describedby^=prior-problem]')"
    )
    assert user.value("inSight($('#prior-problem').getBoundingClientRect().bottom)")
    assert user.value("document.documentElement.scrollWidth <= innerWidth")
    user.type("[name=prior]", "12,5 %")
    assert not user.sees("#prior-problem")

    user.press("[name=since]", *"03")
    user.run()
    assert "whole date" in user.sees("#since-problem")
    user.press("[name=since]", *"03032024")
    user.press("[name=until]", *"02022024")
    user.run()
    assert "no earlier than" in user.sees("#until-problem")
    assert not user.sees("#since-problem")
    user.value("$('[name=since]').value = $('[name=until]').value = ''")
    user.run()
    assert "“Probability beforehand” 12.5%" in user.value("framed().body.textContent")
    assert "Likelihood ratio: how many times" in user.value("framed().querySelector('.term').textContent")


def follows_a_join_into_the_text(user):
    user.press("[value=scan]", " ")
    user.paste("document", TWO_HANDS)
    user.run()
    user.value("framed().querySelectorAll('.stretch').forEach((stretch) => stretch.open = false)")
    start = user.value("framed().querySelector('a').focus(), framed().activeElement.textContent")
    user.key("Enter")
    target = "framed().activeElement"
    assert user.value(f"{target}.closest('details[open]').textContent").startswith(f"Words {start.split()[-1]} to")
    until(
        lambda: user.value(f"inSight({target}.getBoundingClientRect().top + $('iframe').getBoundingClientRect().top)")
    )


JOURNEYS = [
    keeps_a_result_and_its_particulars,
    reads_numbers_and_dates_as_people_type_them,
    follows_a_join_into_the_text,
]


@pytest.mark.parametrize("journey", JOURNEYS)
def test_a_user(page, journey):
    page.set_viewport_size(PHONE)
    journey(User(page.evaluate, page.keyboard.press))


def test_a_downloaded_scan_links_into_its_text(page, tmp_path):
    ask(page, "scan")
    paste(page, "document", TWO_HANDS)
    (change,) = finish(page)["changes"]
    (tmp_path / "scan.html").write_bytes(download(page, "#download"))
    with page.context.new_page() as opened:
        opened.goto((tmp_path / "scan.html").as_uri())
        opened.get_by_role("link", name=f"near word {change:,}").click()
        expect(opened.locator(".stretch:has(:target) summary")).to_contain_text(f"Words {change:,} to")
        expect(opened.locator(".stretch:has(:target) summary")).to_be_in_viewport()
        assert violations(opened) == []


def test_the_bar_never_falls_and_a_cancelled_run_leaves_the_result(page):
    paste_case(page)
    before = finish(page)
    held, shares = [], [0.95, 0.3]
    stages = ["Reading", "Writing"]
    state = {"task": "Writing", "done": 0, "total": None, "waiting": False, "stage": "Writing", "stages": stages}
    page.route("**/api/verify", lambda route: held.append(route))
    page.route("**/api/runs/*", lambda route: route.fulfill(json=state | {"share": shares.pop(0) if shares else 0}))
    press(page, "Weigh the evidence")
    for _ in range(3):
        page.wait_for_event("response", lambda response: "/api/runs/" in response.url)
    expect(page.locator("#stage")).to_have_text("Step 2 of 2: Writing")
    expect(page.locator("progress")).to_have_attribute("value", "0.95")
    press(page, "Cancel")
    expect(page.locator("#note")).to_contain_text("Cancelled")
    assert json.loads(download(page, "#json")) == before
    held[0].abort()


def test_a_downloads_name_is_safe_and_singles_out_no_student(page):
    name = """async (texts) => (await import("./cases.js"))
      .fileName({job: "screen", request: {texts}, made: new Date(2024, 2, 31, 14, 5, 59)}, "table.csv")"""
    for files, title in (
        (["7B/Ann/1.txt", "7B/Bob/1.txt"], "7B"),
        (["Ann_1.txt", "Bob_1.txt"], "2-files"),
        (["..\\a:<b>\u202e.zip"], "a-b"),
        (["κ" * 200 + ".zip"], "κ" * 40),
    ):
        assert page.evaluate(name, [{"name": file} for file in files]) == f"screen-{title}-2024-03-31-140559-table.csv"


def test_a_second_opinion_by_another_method_and_with_content_masked(page, tmp_path):
    paste(page, "questioned", text_by(0, 8))
    paste(page, "known", text_by(0, 9))
    option(page, "Method").select_option("impostors")
    refusal(page).to_contain_text("“Method” needs other people's texts")
    choose_folder(page, "reference", write_authors(tmp_path / "others", range(1, 12), works=2))
    assert finish(page)["model"]["method"] == "impostors"
    expect(report(page)).to_contain_text("“Method” impostors")
    option(page, "Method").select_option("")
    option(page, "Mask content words").check()
    assert finish(page)["model"]["content_masked"]
    expect(page.locator("#habits")).to_be_hidden()
    with zipfile.ZipFile(io.BytesIO(download(page, "#statement button"))) as statement:
        assert b"--mask-content" in statement.read("word/document.xml")
