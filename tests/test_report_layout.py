"""Every job's report on a narrow screen, measured in a real Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.web import running_server
from tests.axe import violations
from tests.conftest import KNOWN, OTHER, SAME, run
from tests.writers import text_by, write_authors

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")

JOBS = ["verify", "attribute", "scan", "stretches", "screen", "student", "explore", "contrast", "concordance"]
WIDTHS = [800, 360]
OPEN_ALL = "document.querySelectorAll('details').forEach(each => each.open = true)"
SHOW_IN_FRAME = """async html => {
  document.querySelector("#result").hidden = false;
  await (await import("/report.js")).showReport(html);
}"""
FAULTS = r"""() => {
  const faults = [], edge = document.documentElement.clientWidth, range = document.createRange();
  const lines = () => new Set([...range.getClientRects()].map(box => Math.round(box.bottom))).size;
  if (document.documentElement.scrollWidth > edge) faults.push("scrolls sideways");
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; node = walker.nextNode();) {
    if (node.parentElement.closest("svg")) continue;
    for (const run of node.data.matchAll(/\S+/g)) {
      if (run[0].length > 28) continue;  // A hash or a long path.
      for (const word of run[0].matchAll(/[\p{L}\p{N}]{2,}/gu)) {
        range.setStart(node, run.index + word.index);
        range.setEnd(node, run.index + word.index + word[0].length);
        if (lines() > 1) faults.push(`split: ${run[0]}`);
      }
    }
  }
  for (const cell of document.querySelectorAll("td, th")) {
    const box = cell.getBoundingClientRect();
    if (box.width && box.width < 72 && cell.innerText.trim().split(/\s+/).length > 3)
      faults.push(`narrow: ${cell.innerText}`);
    if (cell.querySelector("details") && box.right > edge) faults.push("reasons are cut off");
  }
  for (const part of document.querySelectorAll("svg .mark, svg .marked, svg.narrow text")) {
    const box = part.getBoundingClientRect(), chart = part.closest(".wide").getBoundingClientRect();
    if (!box.height) continue;
    if (box.left < chart.left - 1 || box.right > chart.right + 1) faults.push(`out of sight: ${part.outerHTML}`);
    if (part.matches("text") && box.height < 10) faults.push("tiny label");
  }
  return [...new Set(faults)];
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="module")
def phone(browser):
    with running_server() as address:
        page = browser.new_page(viewport={"width": 360, "height": 740})
        page.goto(address)
        yield page


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layout")
    reference = write_authors(folder / "reference", range(20, 40), works=2, sentences=30)
    pupils = write_authors(folder / "class", range(4))
    (pupils / "writer0").rename(pupils / "Featherstonehaugh")
    (pupils / "writer1" / "Industrialisation essay.txt").write_text(OTHER.read_text())
    (folder / "joint.txt").write_text(f"{text_by(2, 8, 90)} {text_by(3, 8, 90)}")
    exhibits = write_authors(folder / "exhibits", [2], works=5) / "writer2"
    for work in range(3):
        (exhibits / f"work{work}.txt").unlink()
    return {
        "verify": ["verify", exhibits, pupils / "writer2", "--reference", reference],
        "attribute": ["attribute", exhibits, pupils],
        "scan": ["scan", folder / "joint.txt", pupils / "writer2"],
        "stretches": ["scan", folder / "joint.txt", "--candidates", pupils],
        "screen": ["screen", pupils, "--open", "1"],
        "student": ["screen", pupils, "--student", "writer1"],
        "explore": ["explore", pupils],
        "contrast": ["contrast", pupils / "writer2", pupils / "writer3"],
        "concordance": ["concordance", "the", SAME, KNOWN],
    }


@pytest.mark.parametrize("job", JOBS)
def test_a_report_can_be_read_on_a_phone(browser, phone, commands, job, tmp_path):
    result = run(*commands[job], "--jobs", 1, "--report", tmp_path / "report.html")
    assert result.exit_code == 0, result.stderr
    page, html = browser.new_page(), (tmp_path / "report.html").read_text("utf-8")
    page.set_content(html)
    page.evaluate(OPEN_ALL)
    phone.evaluate(SHOW_IN_FRAME, html)
    (frame,) = phone.main_frame.child_frames
    assert frame.title() == page.title()
    frame.evaluate(OPEN_ALL)
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    faults = {"frame": frame.evaluate(FAULTS)}
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 740})
        faults[width] = page.evaluate(FAULTS)
    if job == "verify":
        assert page.locator(".marked:visible", has_text="this case").count() == 2
    if job == "stretches":
        assert page.locator(".strip .mark:visible").count() == page.locator(".stretch").count() > 1
    assert faults | {"axe": violations(page)} == {key: [] for key in (*WIDTHS, "frame", "axe")}
    page.close()


def test_the_measure_sees_each_fault(browser):
    page = browser.new_page(viewport={"width": 360, "height": 740})
    page.set_content(
        '<table style="width: 30px; overflow-wrap: anywhere"><tr><td>one unbreakable word too many</table>'
        '<div class="wide"><svg width="600"><line class="mark" x1="500" x2="500" y2="50"/></svg></div>'
    )
    found = {fault.split(":")[0] for fault in page.evaluate(FAULTS)}
    assert found == {"scrolls sideways", "split", "narrow", "out of sight"}
    assert violations(page)
