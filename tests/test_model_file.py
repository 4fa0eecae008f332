import io
import json
import random
import zipfile
from copy import deepcopy

import numpy as np
import pytest

import samehand
from samehand import InputError
from samehand.models import migration
from samehand.scoring.cohort import Reference
from samehand.text.normalise import ANALYSIS_VERSION
from samehand.text.tagger import TAGGER_VERSION
from tests import writers
from tests.analysis import analysis_digest
from tests.conftest import FIXTURES, KNOWN, SAME, refusal

ANALYSIS = json.loads((FIXTURES / "format-1" / "analysis.json").read_text())


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(manifest, members)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return target


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("format-*/*.samehand")), ids=lambda path: path.stem)
def test_a_released_format_still_gives_its_scores(path):
    saved = json.loads((path.parent / "scores.json").read_text())
    found = samehand.load(path).trained.weigh([samehand.Problem(*sides) for sides in saved["problems"]])
    # That model mixed two calibrations, and now has one. Its raw scores and unbounded ratios are as they were.
    rows = [0, 3] if (path.parent.name, path.stem) == ("format-2", "built-in") else slice(None)
    assert np.array(found)[rows] == pytest.approx(np.array(saved[path.stem])[rows], abs=2e-3)
    assert (np.sign(found.log10_lrs) == np.sign(saved[path.stem][2])).all()


@pytest.mark.parametrize("name", ["general", "built-in"])
def test_a_model_of_format_2_scores_as_it_did_with_a_reference(name):
    saved = json.loads((FIXTURES / "format-2" / "scores.json").read_text())
    method = samehand.load(FIXTURES / "format-2" / f"{name}.samehand").method
    cohort = [writers.text_by(author, 0) for author in range(700, 730)]
    found = method.decision_function([samehand.Problem(*sides) for sides in saved["problems"]], cohort)
    assert found == pytest.approx(saved[f"{name}, reference"], abs=2e-3)


def test_the_reduced_forms_of_an_old_model_are_migrated_too(tmp_path):
    def add_a_form(manifest, _):
        own = deepcopy({key: manifest[key] for key in ("calibrated", "reference_calibrated", "familiarity", "fitted")})
        own["fitted"]["fusion"]["bias"] += 1
        manifest["reduced"] = {"caseless": own}

    saved = json.loads((FIXTURES / "format-2" / "scores.json").read_text())
    path = rewritten(FIXTURES / "format-2" / "built-in.samehand", tmp_path / "forms.samehand", add_a_form)
    found = samehand.load(path).trained.reduced["caseless"].weigh([samehand.Problem(*s) for s in saved["problems"]])
    assert found.scores == pytest.approx(np.array(saved["built-in"][0]) + 1, abs=2e-3)


@pytest.mark.parametrize("change", ["reference", "blend", "excluded"])
def test_a_released_built_in_model_scores_as_it_did_on_another_cohort(change):
    saved = json.loads((FIXTURES / "format-1" / "scores.json").read_text())
    texts = [writers.text_by(author, 0) for author in range(700, 730)]
    reference = {
        "reference": Reference(texts),
        "blend": Reference(texts, blend=True),
        "excluded": Reference([], excluded=["queiros"]),
    }[change]
    method = samehand.load(FIXTURES / "format-1" / "general.samehand").method.with_reference(reference)
    found = method.decision_function([samehand.Problem(*sides) for sides in saved["problems"]])
    assert found == pytest.approx(saved[f"general, {change}"], abs=2e-3)


@pytest.mark.parametrize("language", sorted(ANALYSIS))
def test_text_is_analysed_as_it_was_for_released_models(language):
    """If this fails, saved models would drift. Make the change a setting of the models that want it."""
    assert (ANALYSIS_VERSION, TAGGER_VERSION) == (1, 1)
    assert analysis_digest(language) == ANALYSIS[language]


@pytest.mark.parametrize("version", ["ANALYSIS_VERSION", "TAGGER_VERSION"])
def test_a_model_is_never_scored_under_another_analysis(model_file, monkeypatch, version):
    monkeypatch.setattr(migration, version, 2)
    with pytest.raises(InputError, match="version 1"):
        samehand.load(model_file)


def test_the_file_holds_plain_arrays_and_no_training_text(model_file):
    with zipfile.ZipFile(model_file) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
        arrays = [np.load(io.BytesIO(archive.read(name))) for name in archive.namelist() if name != "manifest.json"]
    assert {array.dtype.kind for array in arrays} <= set("biuf")
    assert not any(noun.encode() in content for noun in ("farmer", "basket", "kitchen"))


def test_a_setting_that_is_not_the_default_survives(tmp_path, training):
    samehand.train(training, "similarity", seed=7, jobs=1).save(tmp_path / "m")
    assert samehand.load(tmp_path / "m").method.get_params()["seed"] == 7


def pickled(_, members):
    np.save(buffer := io.BytesIO(), np.array([{}], object))
    members["arrays/0.npy"] = buffer.getvalue()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest, _: manifest.update(format_version=99), "newer"),
        (lambda manifest, _: manifest.update(analysis_version=99), "newer"),
        (lambda manifest, _: manifest.update(method="os:system"), "damaged"),
        (lambda manifest, _: manifest.pop("fitted"), "damaged"),
        (lambda _, members: members.pop("arrays/3.npy"), "damaged"),
        (pickled, "damaged"),
    ],
)
def test_a_bad_model_is_named(tmp_path, model_file, change, cause):
    message = refusal("verify", SAME, KNOWN, "-m", rewritten(model_file, tmp_path / "bad.samehand", change))
    assert "bad.samehand" in message
    assert cause in message


@pytest.mark.parametrize("seed", range(30))
def test_damaged_bytes_are_refused_or_change_nothing(tmp_path, model_file, seed):
    rng, content = random.Random(seed), bytearray(model_file.read_bytes())
    # The archive's directory is at its end, so half the damage goes there.
    at = rng.randrange(len(content) - 2000 if seed % 2 else 0, len(content))
    content[at : at + rng.choice([1, 50, len(content)])] = rng.randbytes(1)
    (tmp_path / "m").write_bytes(content)
    case = writers.problems(1, 600)
    try:
        found = samehand.load(tmp_path / "m").predict(case)
    except InputError as error:
        assert str(tmp_path / "m") in str(error)
    else:
        assert found == samehand.load(model_file).predict(case)


@pytest.mark.parametrize("seed", range(60))
def test_an_edited_manifest_never_gives_a_traceback(tmp_path, model_file, seed):
    rng = random.Random(seed)

    def edit(node, _):
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and rng.random() < 0.85:
            edit(node[key], _)
        else:
            node[key] = rng.choice([None, -1, 0, 3, 10**9, 1e308, "x", [], {}, {"$array": rng.randrange(20)}])

    try:
        result = samehand.verify(SAME, KNOWN, model=rewritten(model_file, tmp_path / "m", edit), jobs=1)
    except InputError as error:
        assert str(tmp_path / "m") in str(error)
    else:
        assert np.isfinite(result.log10_lr)
