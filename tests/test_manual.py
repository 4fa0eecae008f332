"""The manual's links lead somewhere, and it names and shows what the program has and prints."""

import ast
import re

import pytest
from typer.main import get_command

import samehand
from samehand.cli.app import make_app
from tests.conftest import ROOT, run
from training import warning_page

MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "examples/README.md", *MANUAL]
COMMANDS = get_command(make_app()).commands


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


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_shown_commands_and_their_flags_exist(page):
    text = page.read_text("utf-8").replace("\\\n", " ")
    for name, arguments in re.findall(r"(?:^|`)samehand ([a-z]+)([^`\n]*)", "\n".join(code_in(text)), re.M):
        flags = {flag for option in COMMANDS[name].params for flag in option.opts + option.secondary_opts}
        assert set(re.findall(r"(?<= )--?[a-z][a-z-]*", arguments)) <= flags, f"samehand {name}{arguments}"


def code_in(text):
    return re.findall(r"```console\n.*?```|`[^`\n]+`", text, re.S)


def test_every_warning_code_is_in_the_manual():
    assert warning_page.PAGE.read_text("utf-8") == warning_page.page()


def test_warning_codes_are_found_in_calls_and_in_tables():
    source = """
FIXED = Notice("plain", "message")
def tabled():
    return [Notice(code, message) for code, message in {"keyed": "message"}.items()]
def unrelated():
    return {"not_a_code": Notice("nested", "message")}
"""
    assert set(warning_page.codes_in(ast.parse(source))) == {"plain", "keyed", "nested"}


def test_the_changelog_opens_with_this_version():
    assert re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)[0] == samehand.__version__
