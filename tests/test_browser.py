"""The page, in a real Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.web import running_server
from tests.conftest import FIXTURES, KNOWN, OTHER, run_json
from tests.test_formats import GREEK, scan
from tests.writers import write_authors

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def site():
    with running_server() as address, sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET), address


@pytest.fixture
def page(site):
    browser, address = site
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(address)
    yield page
    page.close()
    assert not errors
    assert all(url.startswith((address, "blob:", "data:")) for url in requests)


def choose(page, role, files):
    page.locator(f"[data-role={role}] input[multiple]").set_input_files(files)


def ratio(page):
    shown = page.frame_locator("iframe").locator("#ratio")
    expect(shown).to_be_visible()
    return float(shown.get_attribute("data-log10"))


@pytest.mark.parametrize("name", ["essay.docx", "essay.pdf"])
def test_an_upload_gets_the_command_lines_ratio(page, name):
    # One known text, so that the ratio is inside the model's bounds and could differ.
    questioned, known = FIXTURES / "essay" / name, KNOWN / "walking.txt"
    choose(page, "questioned", questioned)
    choose(page, "known", known)
    page.get_by_role("button", name="Weigh the evidence").click()
    expected = run_json("verify", questioned, known)
    assert ratio(page) == pytest.approx(expected["log10_lr"])
    expect(page.frame_locator("iframe").locator("tr.chosen")).to_contain_text(f"{expected['score']:+.2f}")


def test_a_bad_files_message_is_shown_as_text(page):
    choose(page, "questioned", {"name": "<img src=x>.pdf", "mimeType": "application/pdf", "buffer": scan()})
    page.get_by_label("Known texts: paste a text").fill(OTHER.read_text())
    page.get_by_role("button", name="Weigh the evidence").click()
    expect(page.get_by_role("alert")).to_contain_text("<img src=x>.pdf: has no text layer")
    assert page.locator("img").count() == 0


def test_the_example_and_the_download_by_keyboard(page):
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == "example":
            break
    page.keyboard.press("Enter")
    assert ratio(page) > 0.3
    expect(page.locator("#result")).to_be_focused()
    page.keyboard.press("Tab")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert "Authorship report" in download.value.path().read_text()


def test_a_class_can_be_screened_from_a_chosen_folder(page, tmp_path):
    page.get_by_label("Is any text in this class").check()
    page.locator("[data-role=texts] input[webkitdirectory]").set_input_files(write_authors(tmp_path, range(3)))
    page.get_by_role("button", name="Weigh the evidence").click()
    expect(page.frame_locator("iframe").locator("#finding")).to_contain_text("of 9 texts")
    expect(page.get_by_role("link", name="Download the table")).to_be_visible()
    page.locator("#row").select_option("9")
    page.get_by_role("button", name="Show", exact=True).click()
    expect(page.frame_locator("iframe").locator("details[open]")).to_contain_text("Reasons for row 9")
    page.locator("#student").select_option(index=1)
    page.get_by_role("button", name="Show", exact=True).click()
    expect(page.frame_locator("iframe").locator("h1")).to_contain_text("Report for")


def test_a_long_greek_name_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    for role, text in (("questioned", GREEK * 5), ("known", " ".join(reversed(GREEK.split() * 5)))):
        choose(page, role, {"name": "κ" * 96 + ".txt", "mimeType": "text/plain", "buffer": text.encode()})
    page.get_by_role("button", name="Weigh the evidence").click()
    ratio(page)
    for frame in page.frames:
        assert frame.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
