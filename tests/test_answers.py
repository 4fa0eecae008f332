"""Every job opens with a short answer in plain words, and keeps the rest for the details."""

import math
import re
import shutil
from dataclasses import replace

import pytest
from lxml import html

import samehand
from samehand.core.notices import WEAK_AT_MOST, Notice
from samehand.report import answer, cautions, limits, plain
from samehand.report.answer import Answer
from samehand.report.blocks import Items
from samehand.report.jobs import report_on
from tests.conftest import KNOWN, SAME, run
from tests.writers import text_by, write_authors

JARGON = re.compile(
    r"Cllr|AUC|ELUB|cohort|validation|calibrat|held.out|log10|keyness|Zeta|consensus|line-up|lies? with|\[[a-z]+_\w+\]"
)
LONG = "-with-a-name-that-goes-on" * 4
JOBS = [
    "verify mixed.txt class/writer1",
    "verify class/writer2 class/writer1 --reference class --prior 0.2",
    "attribute mixed.txt class",
    "scan mixed.txt",
    "scan mixed.txt class/writer1",
    "scan mixed.txt --candidates class",
    "screen class",
    "screen class --open 1 --open 2 --open 3 --open 4 --open writer1",
    "screen class --student writer1",
    "explore class",
    f"contrast class/writer1 class/writer7{LONG}",
    "concordance the mixed.txt class/writer1",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A class with long names, copies, a stranger's text and many files that earn a warning."""
    root = tmp_path_factory.mktemp("answers")
    texts = write_authors(root / "class", range(1, 9))
    for number in range(20):
        (texts / f"writer{number % 8 + 1}" / f"broken{number}{LONG}.pdf").write_bytes(b"no PDF")
    (texts / "writer1" / f"stranger{LONG}.txt").write_text(text_by(50, 0, 45))
    for number in (7, 8):
        shutil.copy(texts / "writer6" / "work0.txt", texts / f"writer{number}" / "copy.txt")
        (texts / f"writer{number}").rename(texts / f"writer{number}{LONG}")
    (root / "mixed.txt").write_text("\n\n".join(text_by(author, 9, 90) for author in (1, 2, 3)))
    return root


def rows(printed):
    return sum(math.ceil(plain.width(line) / 80) or 1 for line in printed.splitlines())


def letters(text):
    return re.sub(r"\W", "", text)


@pytest.mark.parametrize("command", JOBS)
def test_every_job_opens_with_the_same_short_plain_answer(folder, monkeypatch, command):
    monkeypatch.chdir(folder)
    printed = run(*command.split(), "--report", "page.html").stdout
    assert rows(printed) <= 30
    assert JARGON.findall(printed) == []
    assert "What to do next:" in printed
    assert ("How often this is wrong:" in printed) == (not command.startswith("concordance"))
    assert ("chatbot" in printed) == ("worth a look. Of" in " ".join(printed.split()))
    short, _ = printed.split("Add --details")
    above = html.parse("page.html").xpath("//main/p[.='Details']/preceding-sibling::*")
    assert letters("".join(part.text_content() for part in above)) == letters(short)


@pytest.mark.parametrize("command", ["info", "info en", "info zh"])
def test_info_is_short_unless_asked(command):
    printed = run(*command.split()).stdout
    assert rows(printed) <= 30 < rows(run(*command.split(), "--details").stdout)
    assert JARGON.findall(printed) == []


def test_scoring_many_files_is_short(pan, training, tmp_path):
    files = [tmp_path / f"answers{number}.txt" for number in range(4)]
    for number, file in enumerate(files, 2):
        file.write_text("".join(f"{problem.id} {at % number / number}\n" for at, problem in enumerate(training)))
    assert rows(run("score", *files, pan).stdout) <= 30
    assert "paired bootstrap" in run("score", *files, pan, "--details").stdout


def test_reasons_give_way_to_warnings_and_the_details_have_them_all():
    codes = list(cautions.GISTS)[:12]
    warnings = [Notice(code, f"{code} {at}: " + "Much is amiss. " * 12) for code in codes for at in range(9)]
    said = Answer("Found.", reasons=[Items("Reasons", ["A reason. " * 12] * 9)], advice="Wait.", warnings=warnings)
    printed = answer.text(said.opening())
    assert rows(printed) <= 30
    assert all(letters(cautions.GISTS[code]) in letters(printed) for code in codes)
    assert re.search(r"Reasons \(\d of 9\)", printed)
    assert answer.text(said.opening(), details=True).count(f"[{codes[0]}]") == 9


def test_with_every_warning_at_once_one_that_limits_the_result_is_still_shown():
    warnings = [Notice(code, "The cohort is odd.") for code in cautions.GISTS]
    printed = answer.text(Answer("Found.", warnings=[*warnings, Notice("new", "Limited.", WEAK_AT_MOST)]).opening())
    assert rows(printed) <= 30
    assert "  - Limited." in printed
    assert re.search(r"Read the \d+ other warnings", " ".join(printed.split()))
    assert JARGON.findall(" ".join(cautions.GISTS.values())) == []


def test_the_printed_rates_count_the_tests_and_nothing_below_denies_the_headline():
    result = samehand.verify(SAME, KNOWN, jobs=1)
    record = result.case.validation
    as_strong = record.log10_lrs >= result.log10_lr * 0.999
    wrong, right = ((int(as_strong[side].sum()), int(side.sum())) for side in (~record.truth, record.truth))
    assert limits.as_strong_and_right(result) == right
    printed = " ".join(
        report_on(replace(result, validation=result.validation | {"cllr": 0.97})).text(details=True).split()
    )
    assert "taken for one at least this strongly in {} of {} cases".format(*wrong) in printed
    assert "hard for the method" in printed
    assert "little usable" not in printed
