"""Each questioned file's own ratio, and the ratio without each known file."""

import numpy as np
import pytest

import samehand
from samehand import Document
from samehand.core.notices import cap_of
from samehand.jobs.verify import exhibits
from samehand.report import validation
from samehand.report.jobs import report_on
from tests.conftest import KNOWN, OTHER, SAME, codes
from tests.test_evidence import DUTCH
from tests.writers import text_by


def parts(*ratios):
    return [{"name": f"file{at}", "log10_lr": r and np.log10(r), "words": 300} for at, r in enumerate(ratios)]


def test_an_exhibit_gets_the_ratio_that_it_gets_alone():
    copied = " ".join((KNOWN / "walking.txt").read_text().split()[:80])
    files = [
        Document(SAME.read_text(), "same"),
        Document(f"{OTHER.read_text()[:1500]}\n\n{copied}", "partly copied"),
        Document(OTHER.read_text()[1500:].upper(), "capitals"),
    ]
    found = samehand.verify(files, KNOWN).exhibits
    alone = [samehand.verify(file, KNOWN) for file in files]
    assert "reduced_form" in codes(alone[2])
    assert [part["log10_lr"] for part in found] == pytest.approx([result.log10_lr for result in alone])
    assert [part["log10_lr"] for part in alone[0].exhibits] == [alone[0].log10_lr]


def test_files_that_cannot_be_weighed_are_listed_with_the_reason():
    texts = {"essay": SAME.read_text(), "copy": SAME.read_text()[:-200], "note": "See you at six.", "dutch": DUTCH}
    result = samehand.verify([Document(text, name) for name, text in texts.items()], KNOWN)
    reasons = {part["name"]: part["reason"] for part in result.exhibits if part["log10_lr"] is None}
    assert list(reasons) == ["copy", "note", "dutch"]
    assert all(word in why for word, why in zip(("repeats", "short", "languages"), reasons.values(), strict=True))
    assert "1 of the 4 questioned files" in validation.exhibits_sentence(result)


def test_files_that_point_opposite_ways_limit_the_pooled_ratio(model_file):
    questioned = [text_by(1, 9, 45), text_by(1, 10, 45), text_by(2, 9, 25)]
    result = samehand.verify(questioned, [text_by(1, work, 45) for work in (7, 8)], model=model_file, jobs=1)
    (warning,) = (notice for notice in result.warnings if notice.code == "exhibits_disagree")
    assert abs(result.log10_lr) <= warning.cap < 1
    printed = " ".join(report_on(result).text().split())
    assert all(words in printed for words in ("opposite ways", ", for one author", ", for different authors"))


@pytest.mark.parametrize(
    ("ratios", "caps"),
    [
        ((6.5, 0.95, 3), [np.inf]),
        ((1 / 6.5, 1.05), [np.inf]),
        ((2.1, 0.45), [0.99]),
        ((40, 1.5, None), []),
        ((3, 0.8), []),
        ((None, None), []),
    ],
)
def test_when_exhibits_disagree(ratios, caps):
    assert [notice.cap for notice in exhibits.exhibit_notices(parts(*ratios))] == caps


def test_the_ratio_without_a_known_file_is_that_of_the_smaller_case():
    files = sorted(KNOWN.iterdir())
    expected = [samehand.verify(OTHER, [file for file in files if file != gone]).log10_lr for gone in files]
    assert [part["log10_lr"] for part in samehand.verify(OTHER, files).without_known] == pytest.approx(expected)


def test_a_known_file_that_decides_the_direction_is_named():
    (notice,) = exhibits.deciding_notices(parts(8, 0.7, None), 0.6)
    assert notice.message.startswith("file1: ")
    assert not exhibits.deciding_notices(parts(8, 1.2), 0.6)
    assert not exhibits.deciding_notices(parts(8, 0.7), 0.1)


def test_the_work_is_bounded_and_the_result_says_so(monkeypatch):
    monkeypatch.setattr(exhibits, "_MOST_FILES", 1)
    result = samehand.verify([Document(SAME.read_text(), "long"), Document(OTHER.read_text()[:900], "short")], KNOWN)
    assert [part["reason"] for part in result.exhibits] == [None, exhibits.TOO_MUCH_WORK]
    assert len(exhibits.weighed(result.without_known)) == 1
    assert "To bound the work" in validation.exhibits_sentence(result)


@pytest.mark.parametrize(("agreeing", "stray", "limits"), [(9, -0.4, False), (9, -1.2, True), (4, -0.4, True)])
def test_one_weak_stray_among_many_files_warns_but_does_not_silence_them(agreeing, stray, limits):
    (notice,) = exhibits.exhibit_notices(parts(10**stray, *[10] * agreeing))
    assert (notice.code, cap_of([notice]) < 1) == ("exhibits_disagree", limits)
