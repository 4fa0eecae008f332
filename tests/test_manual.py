"""The manual's links lead somewhere, and the README shows what the program prints."""

import re

import pytest

from tests.conftest import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_shows_what_verify_prints():
    (shown,) = re.findall(r"```text\n(.*?)```", PAGES[0].read_text("utf-8"), re.S)
    printed = run("verify", ROOT / "examples/questioned/same-voice.txt", ROOT / "examples/known").stdout
    assert printed.split()[: len(shown.split())] == shown.split()
