"""The page, in a real Chromium. One module, so that one server and one browser serve every test."""

import hashlib
import io
import json
import os
import re
import shutil
import zipfile

import pypdfium2
import pytest
from playwright.sync_api import expect, sync_playwright

import samehand
from benchmarks.web import running_server
from tests.axe import violations
from tests.conftest import FIXTURES, KNOWN, OTHER, SAME, run_json
from tests.test_formats import GREEK, scan
from tests.writers import text_by, write_authors

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
WALKING = KNOWN / "walking.txt"
TERMINAL_TALK = re.compile(r"(?<![\w-])--[a-z]|command line|terminal|samehand (serve|concordance|info|text|corpus)\b")
SPLIT_WORDS = """() => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range(), split = [];
  for (let text; text = texts.nextNode();) for (const word of text.data.matchAll(/\\b[a-z]{2,20}\\b/gi)) {
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    if (new Set([...range.getClientRects()].map((part) => part.top)).size > 1) split.push(word[0]);
  }
  return split;
}"""
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def site():
    with running_server() as address, sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_context(), address


@pytest.fixture
def page(site):
    context, address = site
    page, requests, errors = context.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("dialog", lambda dialog: dialog.accept())
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(address)
    box(page, "questioned").wait_for()
    yield page
    said = page.locator("body").text_content()
    page.close()
    assert not errors
    assert not TERMINAL_TALK.search(said)
    assert all(url.startswith((address, "blob:", "data:")) for url in requests)


def box(page, role):
    return page.locator(f"[data-role='{role}']")


def ask(page, job):
    page.locator(f"[name=job][value={job}]").check()


def choose(page, role, files):
    box(page, role).locator("input[multiple]").set_input_files(files)


def choose_folder(page, role, folder):
    box(page, role).locator("input[webkitdirectory]").set_input_files(folder)
    expect(box(page, role).get_by_role("button", name=f"Remove {folder.name}", exact=True)).to_be_visible()


def paste(page, role, text):
    box(page, role).locator("textarea").fill(text)


def paste_case(page):
    paste(page, "questioned", OTHER.read_text())
    paste(page, "known", WALKING.read_text())


def file(name, content):
    return {"name": name, "mimeType": "", "buffer": content.encode() if isinstance(content, str) else content}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def finish(page, button="Weigh the evidence"):
    """The result's JSON."""
    press(page, button)
    page.wait_for_function("() => document.querySelector('#progress').hidden", polling=50, timeout=60_000)
    assert page.locator("#error").text_content() == ""
    return json.loads(download(page, "#json"))


def download(page, selector):
    with page.expect_download() as saved:
        page.locator(selector).dispatch_event("click")
    return saved.value.path().read_bytes()


def report(page, selector="body"):
    return page.frame_locator("iframe").locator(selector)


def ratio(page):
    expect(report(page, "#ratio")).to_be_visible()
    return float(report(page, "#ratio").get_attribute("data-log10"))


def refusal(page):
    press(page, "Weigh the evidence")
    return expect(page.get_by_role("alert"))


def option(page, label):
    page.locator("#options").evaluate("details => details.open = true")
    return page.locator("form").get_by_label(label)


def asks_before_leaving(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


@pytest.mark.parametrize("name", ["essay.docx", "essay.pdf"])
def test_an_upload_gets_the_command_lines_ratio(page, name):
    # One known text, so that the ratio is inside the model's bounds and could differ.
    questioned = FIXTURES / "essay" / name
    choose(page, "questioned", questioned)
    choose(page, "known", WALKING)
    press(page, "Weigh the evidence")
    expected = run_json("verify", questioned, WALKING)
    assert ratio(page) == pytest.approx(expected["log10_lr"])
    expect(report(page, "tr:has-text('raw score')")).to_contain_text(f"{expected['score']:+.2f}")


def test_a_bad_files_message_is_shown_as_text(page):
    refusal(page).to_contain_text("Questioned text: this box is empty")
    choose(page, "questioned", file("<img src=x>.pdf", scan()))
    paste(page, "known", OTHER.read_text())
    expect(box(page, "questioned")).to_contain_text("has no text layer")
    refusal(page).to_contain_text("<img src=x>.pdf: has no text layer")
    assert page.locator("img").count() == 0


def test_the_example_and_the_download_by_keyboard(page):
    assert violations(page) == []
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == "example":
            break
    page.keyboard.press("Enter")
    assert ratio(page) > 0.3
    expect(page.locator("#result")).to_be_focused()
    assert not asks_before_leaving(page)
    page.keyboard.press("Tab")
    with page.expect_download() as saved:
        page.keyboard.press("Enter")
    assert "Authorship report" in saved.value.path().read_text()
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    assert violations(page) == []


def test_the_example_neither_mixes_with_nor_wipes_the_users_texts(page):
    example = finish(page, "Try the example")
    paste_case(page)
    expect(page.locator("#note")).to_contain_text("example's texts were taken out")
    own = finish(page)
    assert own["score"] == pytest.approx(samehand.verify(OTHER, [WALKING]).score)
    expect(report(page)).to_contain_text(hashlib.sha256(OTHER.read_bytes()).hexdigest())
    assert finish(page, "Try the example")["score"] == example["score"]
    expect(page.locator("#sample")).to_be_visible()
    expect(box(page, "known").locator("textarea")).to_have_value(WALKING.read_text())
    press(page, "Clear")
    expect(box(page, "known").locator("textarea")).to_have_value("")
    expect(page.locator("#result")).to_be_hidden()
    assert page.locator(".listing li").count() == 0


def test_any_change_marks_the_result_out_of_date_and_withdraws_its_downloads(page):
    paste_case(page)
    changes = [
        lambda: paste(page, "questioned", SAME.read_text()),
        lambda: choose(page, "known", KNOWN / "letters.txt"),
        lambda: press(page, "Remove letters.txt"),
        lambda: option(page, "Keep quotations").check(),
        lambda: ask(page, "scan"),
    ]
    for change in changes:
        finish(page)
        expect(page.locator("#stale")).to_be_hidden()
        change()
        expect(page.locator("#stale")).to_be_visible()
        expect(page.locator("#tools")).to_be_hidden()
        assert page.locator("a[href]").count() == 0


def test_a_run_locks_the_inputs_shows_progress_and_can_be_cancelled(page):
    paste_case(page)
    held = []
    page.route("**/api/verify", lambda route: held.append(route))
    progress = {"task": "validating", "done": 3, "total": 8, "waiting": False}
    page.route("**/api/runs/*", lambda route: route.fulfill(json=progress))
    press(page, "Weigh the evidence")
    expect(page.locator("#progress")).to_contain_text("Validating: 3 of 8")
    assert page.locator("form :is(input, textarea, select, button):enabled").count() == 0
    expect(page.locator("#cancel")).to_be_focused()
    assert violations(page) == []
    with page.expect_request(lambda request: request.method == "DELETE") as cancelling:
        press(page, "Cancel")
    assert cancelling.value.url.endswith(held[0].request.post_data_json["run"])
    expect(page.locator("#note")).to_contain_text("Cancelled")
    expect(page.locator("#run")).to_be_focused()
    held[0].abort()
    page.unroute_all()
    assert finish(page)["score"] == pytest.approx(samehand.verify(OTHER, [WALKING]).score)


def test_leaving_asks_until_the_report_is_downloaded(page):
    assert not asks_before_leaving(page)
    paste_case(page)
    assert asks_before_leaving(page)
    finish(page)
    assert asks_before_leaving(page)
    download(page, "#download")
    assert not asks_before_leaving(page)


def test_the_form_is_consistent_after_back(page):
    ask(page, "screen")
    page.goto(page.url + "example.json")
    page.go_back()
    first = {"verify": "Questioned text", "screen": "The class's texts"}[
        page.locator("[name=job]:checked").input_value()
    ]
    expect(page.locator(".box legend").first).to_have_text(first)
    refusal(page).to_contain_text(f"{first}: this box is empty")


def test_a_file_saved_again_says_so_and_is_replaced(page, tmp_path):
    essay = tmp_path / "essay.txt"
    essay.write_text(SAME.read_text())
    for _ in range(2):
        choose(page, "questioned", essay)
    paste(page, "known", WALKING.read_text())
    expect(box(page, "questioned")).to_contain_text("words · English")
    expect(box(page, "questioned").locator("li")).to_have_count(1)
    essay.write_text(OTHER.read_text())
    os.utime(essay, (1e9, 1e9))
    refusal(page).to_contain_text("essay.txt: it has changed")
    choose(page, "questioned", essay)
    assert finish(page)["score"] == pytest.approx(samehand.verify(OTHER, [WALKING]).score)
    box(page, "questioned").locator("li summary").click()
    expect(box(page, "questioned").locator(".analysed")).to_contain_text(OTHER.read_text()[:40])
    choose(page, "questioned", file("essay.txt", SAME.read_text()))
    expect(box(page, "questioned").locator("li")).to_contain_text(["essay.txt", "essay (2).txt"])


def test_a_file_that_is_too_large_is_named(page, tmp_path):
    with (tmp_path / "thesis.pdf").open("wb") as large:
        large.truncate(60 * 2**20)
    paste(page, "questioned", SAME.read_text())
    choose(page, "known", [WALKING, tmp_path / "thesis.pdf"])
    expect(box(page, "known")).to_contain_text("thesis.pdf: it is too large: 60 MB")
    refusal(page).to_contain_text("thesis.pdf: it is too large")


def test_two_reference_zips_give_all_their_writers(page):
    for first in (0, 10):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for author in range(first, first + 10):
                archive.writestr(f"writer{author}/work.txt", text_by(author, 0))
        choose(page, "reference", file(f"from{first}.zip", packed.getvalue()))
    expect(box(page, "reference").locator(".total")).to_contain_text("20 authors")
    press(page, "Remove from0.zip")
    expect(box(page, "reference").locator(".total")).to_contain_text("10 authors")


def test_a_folder_for_each_candidate_in_turn(page, tmp_path):
    ask(page, "attribute")
    expect(box(page, "reference")).to_be_visible()
    paste(page, "questioned", text_by(1, 9))
    for folder in sorted(write_authors(tmp_path, range(3)).iterdir()):
        for clutter in (".DS_Store", "~$essay.docx"):
            (folder / clutter).write_bytes(b"\0\1")
        choose_folder(page, "candidates", folder)
    (tmp_path / "writer0" / "~$essay.docx").unlink()
    assert {each["author"] for each in finish(page)["candidates"]} == {"writer0", "writer1", "writer2"}


def test_a_dropped_folder_of_many_files_is_listed_in_parts_and_removed_at_once(page, tmp_path):
    write_authors(tmp_path / "class", range(2), works=110, sentences=3)
    box(page, "reference").scroll_into_view_if_needed()
    place, browser = box(page, "reference").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path / "class")], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send(
            "Input.dispatchDragEvent", {"type": step, "x": place["x"] + 50, "y": place["y"] + 50, "data": data}
        )
    expect(box(page, "reference").locator(".total")).to_contain_text(re.compile("220 texts.*2 authors"))
    box(page, "reference").locator("li summary").click()
    expect(box(page, "reference").locator("li li details")).to_have_count(50)
    press(page, "Show more (170 left)")
    expect(box(page, "reference").locator("li li details")).to_have_count(220)
    box(page, "reference").get_by_text("class/writer0/work0.txt", exact=True).click()
    press(page, "Remove class/writer0/work0.txt")
    expect(box(page, "reference").locator(".total")).to_contain_text("219 texts")
    press(page, "Remove class")
    expect(box(page, "reference").locator("li")).to_have_count(0)


def test_a_chats_speaker_is_chosen_from_a_list(page):
    lines = (
        f"[0{day}/03/2024, 10:0{day}:00] {name}: {text_by(author, day, sentences)}"
        for day in range(1, 7)
        for author, (name, sentences) in enumerate((("Ann", 8), ("Bob", 4)))
    )
    chat = "\n".join(lines)
    choose(page, "questioned", file("chat.txt", chat))
    paste(page, "known", text_by(1, 9))
    box(page, "questioned").get_by_label("Speaker").select_option("Bob")
    bobs = [text_by(1, day, 4) for day in range(1, 7)]
    assert finish(page)["words"]["questioned"] == samehand.verify(bobs, [text_by(1, 9)]).words.questioned


def test_a_class_is_screened_against_two_terms_with_names_corrected(page, tmp_path):
    ask(page, "screen")
    press(page, "Add another term of earlier work")
    for work, (role, names) in enumerate((("texts", "ABC"), ("earlier", "ABX"), ("term 1", "AYC"))):
        choose(page, role, [file(f"{name}_work{work}.txt", text_by(at, work)) for at, name in enumerate(names)])
    earlier, term = box(page, "earlier"), box(page, "term 1")
    earlier.get_by_text("Pair two names").click()
    earlier.get_by_label("This name").select_option("X")
    earlier.get_by_label("is the same person as").select_option("C")
    earlier.get_by_role("button", name="Pair").click()
    term.get_by_text("Y_work2.txt", exact=True).click()
    term.get_by_label("Author of Y_work2.txt").fill("B")
    page.keyboard.press("Enter")
    expect(earlier).to_contain_text("by C")
    expect(term).to_contain_text("by B")
    assert violations(page) == []
    rows = finish(page)["texts"]
    assert {row["author"]: round(row["known_words"] / row["words"]) for row in rows} == dict.fromkeys("ABC", 2)


def test_a_class_can_be_screened_from_a_chosen_folder(page, tmp_path):
    ask(page, "screen")
    choose_folder(page, "texts", write_authors(tmp_path / "class", range(3)))
    finish(page)
    expect(report(page, "#finding")).to_contain_text("of 9 texts")
    assert len(download(page, "#table").splitlines()) == 1 + 9
    page.locator("#row").select_option("9")
    finish(page, "Show")
    expect(report(page, "details[open]")).to_contain_text("Reasons for row 9")
    page.locator("#student").select_option(index=1)
    finish(page, "Show")
    expect(report(page, "h1")).to_contain_text("Report for")


def test_a_scanned_document_is_marked_by_candidate(page, tmp_path):
    ask(page, "scan")
    paste(page, "document", f"{text_by(0, 8, 90)}\n\n{text_by(1, 8, 90)}")
    choose_folder(page, "candidates", write_authors(tmp_path / "people", range(3)))
    stretches = finish(page)["stretches"]
    assert stretches
    expect(report(page, ".stretch").first).to_contain_text(text_by(0, 8, 90)[:40])
    expect(report(page)).to_contain_text("writer1")


def test_exploring_with_options_and_saved_files(page, tmp_path):
    ask(page, "explore")
    choose_folder(page, "texts", write_authors(tmp_path / "novels", range(3), works=2))
    option(page, "Measure").select_option("delta")
    option(page, "Culling").fill("500")
    refusal(page).to_contain_text("Culling")
    option(page, "Culling").fill("50")
    option(page, "Number of words").fill("20")
    expected = samehand.explore(tmp_path / "novels", measure="delta", words=20, culling=50, jobs=1)
    assert finish(page)["distances"][0] == pytest.approx(expected.distances[0])
    assert download(page, "text=Download dendrogram.nwk").count(b",") == 6 - 1


def test_contrast_and_the_concordance_as_questions(page):
    ask(page, "contrast")
    paste(page, "first", SAME.read_text())
    paste(page, "second", OTHER.read_text())
    assert finish(page)["tested"] == samehand.contrast(SAME, OTHER).tested
    ask(page, "concordance")
    paste_case(page)
    refusal(page).to_contain_text("Word, phrase or habit")
    page.get_by_label("Word, phrase or habit").fill("the")
    page.get_by_label("Read it as").select_option("phrase")
    assert finish(page)["by_side"][0]["count"] == len(re.findall(r"(?i)\bthe\b", OTHER.read_text()))


def test_a_verification_with_its_options_statement_and_habits(page):
    paste_case(page)
    with page.expect_request("**/api/verify") as sent:
        finish(page)
    assert "prior" not in sent.value.post_data_json
    option(page, "Language").select_option(label="English")
    (kind,) = option(page, "Kind of text").select_option(index=1)
    option(page, "Probability beforehand").fill("20")
    result = finish(page)
    expected = samehand.verify(OTHER, [WALKING], prior=0.2, kind=kind)
    assert (result["prior"], result["probability"]) == pytest.approx((0.2, expected.probability))
    page.get_by_text("A statement in Word").click()
    page.get_by_label("Case reference").fill("Case 17/B")
    statement = zipfile.ZipFile(io.BytesIO(download(page, "#statement button")))
    assert b"Case 17/B" in statement.read("word/document.xml")
    page.get_by_text("Every use of a habit").click()
    (habit,) = page.locator("#habit").select_option(index=1)
    assert finish(page, "List its uses")["habit"] == habit
    press(page, "Back to the report")
    assert ratio(page) == result["log10_lr"]


def test_the_report_names_no_flag_or_command(page):
    finish(page, "Try the example")
    assert TERMINAL_TALK.findall(report(page).text_content()) == []


def test_printing_gives_the_whole_report_without_the_form(page, tmp_path):
    finish(page, "Try the example")
    page.pdf(path=tmp_path / "printed.pdf")
    printed = "".join(
        sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(tmp_path / "printed.pdf")
    )
    printed, last_line = (re.sub(r"\W", "", text) for text in (printed, report(page, "p.text").last.inner_text()))
    assert "Authorshipreport" in printed[:40]
    assert last_line[-30:] in printed
    assert "Choosefiles" not in printed


def test_a_phone_splits_no_word_and_does_not_scroll_sideways(page):
    page.set_viewport_size({"width": 360, "height": 700})
    finish(page, "Try the example")
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    assert [frame.evaluate(SPLIT_WORDS) for frame in page.frames] == [[], []]
    for role, text in (("questioned", GREEK * 5), ("known", " ".join(reversed(GREEK.split() * 5)))):
        choose(page, role, file("κ" * 96 + ".txt", text))
    finish(page)
    for frame in page.frames:
        assert frame.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_quitting_leaves_a_last_message(page):
    # The other tests still need the server.
    page.route("**/api/quit", lambda route: route.fulfill(json={}))
    with page.expect_request(lambda request: request.url.endswith("/api/quit") and request.method == "POST"):
        press(page, "Quit")
    expect(page.get_by_text("samehand has stopped")).to_be_visible()
    expect(page.locator("form")).to_be_hidden()
    page.route("**/api/about", lambda route: route.fulfill(json={"can_quit": False}))
    with page.expect_response("**/api/about"):
        page.reload()
    expect(page.locator("#quit")).to_be_hidden()
