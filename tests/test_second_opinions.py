"""`verify` with a method that is fitted on the reference, and with content words masked."""

import json
import math

import pytest

import samehand
from samehand import Document, InputError
from samehand.jobs.shared.masking import masked_text
from samehand.report.jobs import report_on
from tests import writers
from tests.conftest import KNOWN, SAME, codes, refusal, run_json
from tests.test_evidence import reference, verify_writers
from tests.test_statement import read, section, text_of
from tests.writers import text_by

OTHERS = reference(range(100, 112))


@pytest.mark.parametrize("method", ["lambdag", "impostors"])
def test_a_method_is_fitted_and_validated_on_the_reference(method):
    same, different = (verify_writers(writer, 1, reference=OTHERS, method=method) for writer in (1, 2))
    assert same.supports == "same" and different.log10_lr < 0
    assert same.model["method"] == same.options["method"] == method
    assert same.model["content_masked"] == (method == "lambdag")
    assert (same.validation["source"], same.validation["writers"]) == ("reference", 12)
    assert max(map(abs, same.model["log10_lr_bounds"])) <= math.log10(12 + 1)
    assert f"“{method}”" in section(read(same), "Method") and "fitted for this case" in section(read(same), "Method")
    assert f"--method {method}" in text_of(read(same))
    answer = " ".join(report_on(same).text().split())
    assert f"opinion of the {method} method" in answer
    assert ("Content words were masked" in answer) == (method == "lambdag")


def test_the_cases_own_writers_take_no_part_in_the_fit():
    mixed = reference([1, *range(100, 112), 2])
    mixed.documents = [*mixed.documents, Document(text_by(2, 9, 45), "the questioned text", "writer2")]
    found = verify_writers(2, 1, reference=mixed, method="impostors", suspect="writer1")
    assert {"case_in_reference", "suspect_in_reference"} <= codes(found)
    assert found.score == verify_writers(2, 1, reference=OTHERS, method="impostors").score


@pytest.mark.parametrize("analysis", [{"method": "lambdag"}, {"mask_content": True}])
def test_a_reference_that_cannot_validate_is_refused(analysis, model_file):
    for options, cause in [
        ({}, "Give --reference"),
        ({"reference": reference(range(100, 112), labelled=False)}, "does not say who wrote"),
        ({"reference": reference(range(100, 110)), "suspect": "writer100"}, "too few writers.*has 9"),
        ({"reference": OTHERS, "model": model_file}, "model"),
    ]:
        with pytest.raises(InputError, match=cause):
            verify_writers(1, 1, **analysis, **options)


def test_no_code_is_imported_for_a_method():
    assert "lambdag" in refusal("verify", SAME, KNOWN, "--reference", KNOWN, "--method", "tests.own_methods:Anything")


def test_masks_keep_grammar_and_every_characters_place():
    text = "Ann’s 12 cats didn't see the NASA rocket,\n and I laughed."
    assert masked_text(text, "en") == "Xxx’s 00 xxxx didn't see the XXXX xxxxxx,\n and I xxxxxxx."


@pytest.mark.parametrize("method", [None, "impostors"])
def test_a_masked_analysis_cannot_see_the_subject(method):
    def weigh(noun):
        known = [text_by(1, work, 45) for work in (7, 8)]
        questioned = text_by(1, 9, 45).replace("house", noun)
        return samehand.verify(questioned, known, reference=OTHERS, method=method, mask_content=True, jobs=1)

    assert "house" in text_by(1, 9, 45)
    result = weigh("house")
    assert result.score == weigh("hotel").score and result.supports == "same"
    assert result.model["content_masked"] and result.validation["source"] == "reference"
    assert result.kind is None and result.shared_forms == result.opposite_forms == []
    assert "content words masked" in report_on(result).html()
    assert "Content words were masked" in section(read(result), "Method")
    assert "Stamatatos, E. (2017). Authorship attribution" in text_of(read(result))


def test_an_ordinary_analysis_says_that_it_is_not_masked():
    result = samehand.verify(SAME, KNOWN, jobs=1)
    assert result.model["content_masked"] is False
    assert "Content words were not masked" in section(read(result), "Method")


def test_both_are_repeated(tmp_path):
    others = writers.write_authors(tmp_path / "others", range(100, 110), works=2)
    first, second = sorted((writers.write_authors(tmp_path / "case", [1], works=2) / "writer1").iterdir())
    analysis = ["--method", "impostors", "--mask-content", "--jobs", 1]
    result = run_json("verify", first, second, "--reference", others, *analysis)
    assert (result["options"]["method"], result["options"]["mask_content"]) == ("impostors", True)
    (saved := tmp_path / "result.json").write_text(json.dumps(result))
    assert samehand.repeat(saved, jobs=1).same
