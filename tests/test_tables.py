"""Tables of pairs in, tables of ratios out."""

import json
import os
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import samehand
from samehand import InputError, Problem
from samehand.core import parallel
from samehand.reading.answers import read_answers
from tests import writers
from tests.conftest import KNOWN, OTHER, SAME, codes, run_json
from tests.own_methods import hashed_words
from tests.writers import text_by

OURS, THEIRS = SAME.read_text("utf-8"), OTHER.read_text("utf-8")
KNOWNS = [path.read_text("utf-8") for path in sorted(KNOWN.iterdir())]
DUTCH = (
    "Gisteren ben ik met mijn zus naar de markt gegaan, omdat we verse groenten wilden kopen voor het avondeten. Het "
    "regende de hele ochtend, maar dat vonden wij niet zo erg. Bij de kaasboer hebben we lang staan praten over zijn "
    "nieuwe winkel in het dorp. Daarna dronken we koffie in een klein café aan de gracht, waar het warm was.",
    "Volgende week begint mijn broer aan zijn nieuwe baan bij de gemeente, en hij is daar best zenuwachtig over. Hij "
    "heeft jarenlang in een fabriek gewerkt, dus het zal even wennen zijn om op kantoor te zitten. Onze ouders zijn "
    "heel trots op hem en willen zaterdag een feestje geven. Ik heb beloofd dat ik voor de taart zal zorgen.",
)
CASES = [
    (OURS, KNOWNS[0]),
    (THEIRS, KNOWNS),
    (OURS, [*KNOWNS[:2], text_by(1, 0, 60)]),
    (OURS, [KNOWNS[0], THEIRS]),
    ([OURS, THEIRS], KNOWNS),
    (OURS.upper(), KNOWNS[0].upper()),
    (OURS + KNOWNS[0][:400], KNOWNS[0]),
    (OURS.replace("e", "\u0435"), KNOWNS[1]),
    (OURS.replace(". ", ".<br> &nbsp;"), KNOWNS[1]),
    (text_by(2, 0, 500), text_by(2, 1, 700)),
    (text_by(2, 0, 8), text_by(3, 1)),
    (SAME, KNOWN),
    DUTCH,
    (DUTCH[0], OURS),
]


def frame_of(problems):
    return pd.DataFrame([{"questioned": p.questioned[0], "known": list(p.known)} for p in problems])


@pytest.mark.parametrize("trained", [False, True])
def test_each_row_is_what_verify_gives(trained, model_file):
    model = samehand.load(model_file) if trained else None
    found = samehand.predict(pd.DataFrame(CASES, columns=["questioned", "known"]), model, jobs=1).to_frame()
    for case, row in zip(CASES, found.itertuples(), strict=True):
        alone = samehand.verify(*case, model=model, jobs=1)
        assert (row.log10_lr, row.raw_score) == pytest.approx((alone.log10_lr, alone.score), abs=1e-4)
        assert (row.supports, row.strength, row.model_language) == (alone.supports, alone.strength, alone.language)
        assert set(row.warnings) == codes(alone)
    met = set(found.warnings.sum())
    assert {"short_text", "copied_passage", "language_mismatch", "lookalike_letters", "markup"} <= met
    assert ({"wrong_language", "shared_form"} if trained else {"exhibits_disagree", "known_text_disagrees"}) <= met


BAD = [
    *((cell, "missing") for cell in (None, np.nan, np.float32("nan"), pd.NA, pd.NaT, "", " \n", [], [None, ""])),
    ("ok thanks", "too short"),
    (7, "not int"),
    ([OURS, 2.5], "not float"),
    (b"bytes", "not bytes"),
    (str(SAME), "Use a Path"),
    (Path("no such file.txt"), "no such file.txt"),
    (OURS, "on both sides"),
]


@pytest.mark.parametrize("side", ["questioned", "known"])
def test_a_bad_row_gets_a_reason_and_stops_nothing(side):
    frame = pd.DataFrame({"questioned": OURS, "known": OURS, side: [*(cell for cell, _ in BAD), [KNOWNS[0], None]]})
    result = samehand.predict(frame, jobs=1)
    found = result.to_frame()
    assert found.log10_lr.isna().tolist() == found.supports.isna().tolist() == [True] * len(BAD) + [False]
    assert [word for (_, word), reason in zip(BAD, found.reason, strict=False) if word not in reason] == []
    assert (result.n, result.bad_records, codes(result)) == (len(frame), len(BAD), {"bad_record"})
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["rows"][0]["log10_lr"] is None
    assert "16 with no ratio" in repr(result)
    assert "Weighed 1 of 17 pairs" in result._repr_html_()


@pytest.mark.parametrize(
    "index", [[5, 5, 2], ["c", "a", "b"], pd.MultiIndex.from_tuples([(1, "a"), (1, "b"), (0, "a")])]
)
def test_the_result_joins_back(index, unseen, model_file):
    frame = frame_of(unseen[:3]).assign(id=list("xyz"), language="?", score=1, same="perhaps").set_axis(index)
    found = samehand.predict(frame, model_file).to_frame()
    assert found.index.identical(frame.index)
    joined = pd.concat([frame, found], axis=1)
    assert joined.columns.is_unique
    assert joined.raw_score.tolist() == [samehand.predict([p], model_file).rows[0].raw_score for p in unseen[:3]]
    assert samehand.predict(joined, model_file).to_frame().equals(found)


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({" Known ": [KNOWNS[0]], "QUESTIONED": [OURS]}, dtype="string"),
        pd.DataFrame({"known_texts": [np.array(KNOWNS[:1])], "Unknown text": [OURS]}),
        pd.DataFrame({"text2": [OURS], "text1": [KNOWNS[0]]}, dtype="category"),
        pd.DataFrame({"text_a": [KNOWNS[0]], "text_b": [OURS]}),
        pd.DataFrame({"pair": [[KNOWNS[0], OURS], [OURS], None]}),
        [{"id": "a", "pair": (KNOWNS[0], OURS)}],
        [Problem(OURS, KNOWNS[0]), Problem("", "")],
    ],
)
def test_the_usual_layouts_are_read(table):
    first, *others = samehand.predict(table).rows
    assert first.raw_score == pytest.approx(samehand.verify(OURS, KNOWNS[0]).score, abs=1e-4)
    assert all(row.reason for row in others)


def test_other_tables_are_refused_but_an_empty_one_is_not():
    with pytest.raises(InputError, match="only the columns x, y"):
        samehand.predict(pd.DataFrame({"x": [OURS], "y": [THEIRS]}))
    with pytest.raises(InputError, match="two columns called 'Known'"):
        samehand.predict(pd.DataFrame([[OURS] * 3], columns=["Known", "known", "questioned"]))
    assert samehand.read_corpus(pd.DataFrame({"author": ["a"], "text": [OURS], "pair": [1]})).documents
    for empty in (pd.DataFrame(), pd.DataFrame(columns=["known", "questioned"]), []):
        found = samehand.predict(empty).to_frame()
        assert (len(found), found.log10_lr.dtype) == (0, float)


def test_pan_corpora_need_no_folder(tmp_path, unseen, model_file):
    expected = samehand.predict(unseen[:3], model_file).to_frame()
    assert expected.id.tolist() == [p.id for p in unseen[:3]]
    assert samehand.predict(writers.write_pan(tmp_path / "pan", unseen[:3]), model_file).to_frame().equals(expected)
    with (writers.write_pairs(tmp_path, unseen[:3]) / "pairs.jsonl").open("a") as file:
        file.write('{"id": "cut", "pair": ["One\n')
    found = samehand.predict(tmp_path / "pairs.jsonl", model_file).to_frame().set_index("id")
    assert found.log10_lr.isna().to_dict() == dict.fromkeys(expected.id, False) | {"cut": True}


def test_the_second_argument_is_a_model_or_a_folder(tmp_path, monkeypatch, unseen, model_file):
    monkeypatch.chdir(tmp_path)
    pairs, saved = unseen[:2], model_file.read_bytes()
    Path("plain").write_bytes(saved)
    own, built_in = (samehand.predict(pairs, model=model).rows for model in (model_file, None))
    assert own != built_in
    for model in (samehand.load(model_file), model_file, str(model_file), "plain"):
        assert samehand.predict(pairs, model).rows == own
    assert samehand.predict(pairs, "en").rows == samehand.predict(pairs, samehand.builtin("en")).rows == built_in
    for wrong in ("missing.samehand", "zu", 3):
        with pytest.raises(InputError):
            samehand.predict(pairs, wrong)
    for wrong in ({"output": "plain"}, {"output": samehand.builtin("en")}, {"resume": True}, {"language": "zu"}):
        with pytest.raises(InputError):
            samehand.predict(pairs, **wrong)
    with pytest.raises(InputError):
        samehand.predict(pairs, "plain", model=model_file)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("plain", saved)]
    samehand.predict(pairs, "out")
    samehand.predict(pairs, output="en")
    samehand.predict(pairs, "nl", model=model_file)
    samehand.predict(pairs, model_file, output="both")
    assert {path.parent.name for path in tmp_path.glob("*/answers.txt")} == {"out", "en", "nl", "both"}


@pytest.mark.parametrize("trained", [False, True])
def test_an_answer_file_answers_every_row(tmp_path, trained, unseen, model_file):
    model, known = samehand.load(model_file if trained else "en"), unseen[0].known
    frame = pd.DataFrame({"questioned": [None, "ok thanks", 7, unseen[0].questioned], "known": [known] * 4})
    result = samehand.predict(frame, tmp_path, model=model)
    assert [answer == 0.5 for answer in read_answers(tmp_path).values()] == [True, True, True, False]
    assert result.bad_records == 3
    assert model.predict([Problem("ok thanks", known)]).tolist() == [0.5]


def test_a_model_of_very_short_texts_still_answers_them():
    cases = [Problem(text_by(n + n % 2 * 100, 0, 2), text_by(n, 1, 2), not n % 2, language="en") for n in range(40)]
    model = samehand.train(cases, "similarity", jobs=1)
    assert model.predict(cases).tolist() == model.method.predict_proba(cases)[:, 1].tolist() != [0.5] * 40


def test_workers_give_the_rows_of_one_process(monkeypatch, unseen):
    frame = pd.concat([frame_of(unseen), pd.DataFrame([DUTCH, (None, OURS)], columns=["questioned", "known"])])
    expected = samehand.predict(frame, jobs=1).to_frame()
    monkeypatch.setattr(parallel, "SECONDS_BEFORE_WORKERS", 0)
    assert samehand.predict(frame, jobs=2).to_frame().equals(expected)


def logged(texts):
    """An encoder whose calls are seen from any process."""
    with Path(f"calls-{os.getpid()}.jsonl").open("a") as log:
        print(json.dumps(texts), file=log)
    return hashed_words(texts)


def assert_batched_and_once(problems):
    """Each text is one passage, which is its own words. One more is the sentence that checks the encoder."""
    logs = list(Path().glob("calls-*"))
    calls = [json.loads(line) for log in logs for line in log.read_text().splitlines()]
    for log in logs:
        log.unlink()
    seen, texts = Counter(text for call in calls for text in call), {text for p in problems for text in p.texts}
    assert set(seen.values()) == {1}
    assert texts <= seen.keys()
    assert len(seen) <= len(texts) + 1
    assert len(calls) <= 1 + len(texts) / 10


@pytest.mark.parametrize("in_ensemble", [False, True])
def test_an_encoder_gets_each_text_once_in_batches(tmp_path, monkeypatch, in_ensemble):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(parallel, "SECONDS_BEFORE_WORKERS", 0)
    cases = [Problem(text_by(n + n % 2 * 100, 0, 10), text_by(n, 1, 10), not n % 2, f"P{n}") for n in range(64)]
    training, tested = cases[:32], cases[32:]
    pan, code = writers.write_pan(tmp_path / "pan", training), f"{__name__}:logged"
    method = ["--set", f"members=likeness+encoder:{code}"] if in_ensemble else ["--method", f"encoder:{code}"]
    for command in (["validate", "--folds", 2], ["train", "-o", "model"]):
        run_json(*command, pan, *method, "--jobs", 2)
        assert_batched_and_once(training)
    repeated = tested + [Problem(p.questioned, tested[at - 1].known, False) for at, p in enumerate(tested)]
    for use in (
        lambda model: samehand.predict(frame_of(repeated), model, jobs=2),
        lambda model: samehand.predict(repeated, "out", model=model, jobs=2),
        lambda model: samehand.validate(repeated, model=model, jobs=2),
    ):
        use(samehand.load("model", code=logged))
        assert_batched_and_once(tested)
