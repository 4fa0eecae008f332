"""Run the guides' cases and draw the manual's pictures: python -m training.pictures [GUIDE...]

Each case is laid out under build/guides, where its guide's commands can be tried. It needs SAMEHAND_DATA, and
Chromium on the PATH. Only the model-written examples may show their words in a picture.
"""

import io
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.web import running_server
from training.data import data_folder

ROOT = Path(__file__).parent.parent
IMAGES = ROOT / "docs" / "images"
CASES = ROOT / "build" / "guides"
WIDTH = 860
QUIET = ["--disable-background-networking", "--disable-component-update"]
CLASS_SIZE, ESSAYS = 12, 4


def run(command: str, folder: Path) -> None:
    print(f"$ samehand {command}", flush=True)
    subprocess.run([sys.executable, "-m", "samehand", *shlex.split(command)], cwd=folder, check=True)


def save(screenshot: bytes, name: str) -> None:
    picture = Image.open(io.BytesIO(screenshot)).convert("RGB")
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(IMAGES / name, optimize=True)


def save_answer(page: Page, name: str) -> None:
    """A report's short answer, which ends where the details begin."""
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": page.locator(".divide").first.bounding_box()["y"] - 16}
    save(page.screenshot(clip=clip, full_page=True), name)


def save_figure(page: Page, name: str, selector: str) -> None:
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    save(page.locator(selector).first.screenshot(), name)


def readme(page: Page, folder: Path) -> None:
    shutil.copytree(ROOT / "examples", folder / "examples")
    run("verify examples/questioned/same-voice.txt examples/known --report report.html", folder)
    page.goto((folder / "report.html").as_uri())
    save_answer(page, "report.png")


def web(page: Page, folder: Path) -> None:
    with running_server() as address:
        page.goto(address)
        for role, files in (("questioned", "questioned/same-voice.txt"), ("known", "known/*.txt")):
            box = page.locator(f"[data-role='{role}']")
            box.locator("input[multiple]").set_input_files(sorted((ROOT / "examples").glob(files)))
        page.wait_for_timeout(5000)
        save(page.screenshot(full_page=True), "page.png")


def teacher(page: Page, folder: Path) -> None:
    """The first student's last essay is really by someone outside the class."""
    writers = sorted(data_folder().glob("authors/en-student-ics314/*/"))
    essays = [found for writer in writers if len(found := sorted(writer.glob("*.txt"))) >= ESSAYS]
    essays[0][ESSAYS - 1] = essays[CLASS_SIZE][ESSAYS - 1]
    for number, own in enumerate(essays[:CLASS_SIZE], 1):
        student = folder / "class" / f"student-{number:02}"
        student.mkdir(parents=True)
        for at, essay in enumerate(own[:ESSAYS], 1):
            shutil.copy(essay, student / f"essay-{at}.txt")
    run("screen class --report class.html", folder)
    run("screen class --student student-01 --report student.html", folder)
    page.goto((folder / "class.html").as_uri())
    save_answer(page, "class.png")


def examiner(page: Page, folder: Path) -> None:
    """Two of the three questioned files are the known writer's."""
    others = shutil.copytree(data_folder() / "authors" / "en-email-enron", folder / "others")
    known = (others / "a001").rename(folder / "known")
    (folder / "questioned").mkdir()
    sources = {"one": known / "batch-00.txt", "two": known / "batch-01.txt", "three": others / "a002" / "batch-01.txt"}
    for name, source in sources.items():
        source.rename(folder / "questioned" / f"{name}.txt")
    shutil.rmtree(others / "a002")
    run("verify questioned known --reference others --report case.html", folder)
    run("concordance semicolons questioned known --reference others", folder)
    for option in ("--method lambdag", "--mask-content"):
        run(f"verify questioned/two.txt known --reference others {option}", folder)
    page.goto((folder / "case.html").as_uri())
    save_figure(page, "validation.png", "figure:has-text('Tippett')")


def scholar(page: Page, folder: Path) -> None:
    papers = data_folder() / "authors" / "en-essays-federalist"
    shutil.copytree(papers, folder / "papers")
    for author in ("hamilton", "jay", "madison"):
        shutil.copytree(papers / author, folder / "candidates" / author)
    run("explore papers --report papers.html --export tables", folder)
    shutil.copy(folder / "tables" / "map.svg", IMAGES / "map.svg")
    run("attribute papers/disputed/federalist-51.txt candidates", folder)
    run("contrast candidates/madison candidates/hamilton --report contrast.html", folder)
    run("scan papers/joint --candidates candidates --report joint.html", folder)


def researcher(page: Page, folder: Path) -> None:
    for part in ("train", "test"):
        shutil.copytree(data_folder() / "pan14" / f"dutch-essays-{part}", folder / part)
    run("validate train --method similarity --report validation.html", folder)
    page.goto((folder / "validation.html").as_uri())
    save_figure(page, "folds.png", "figure")


GUIDES = {guide.__name__: guide for guide in (readme, web, teacher, examiner, scholar, researcher)}


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for name in sys.argv[1:] or GUIDES:
            shutil.rmtree(CASES / name, ignore_errors=True)
            (CASES / name).mkdir(parents=True)
            GUIDES[name](browser.new_page(viewport={"width": WIDTH, "height": 760}), CASES / name)


if __name__ == "__main__":
    main()
