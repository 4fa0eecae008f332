"""Texts that a program holds, and results in a program or a notebook."""

import io
import json
import subprocess
import sys
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from lxml import html

import samehand
from samehand import Document, InputError
from tests import writers
from tests.conftest import KNOWN, OTHER, SAME, run_json

TEXTS = [path.read_text("utf-8") for path in sorted(KNOWN.iterdir())]
WORKS = {f"writer{who}": [writers.text_by(who, work, 40) for work in range(2)] for who in range(100, 104)}
PAIRS = [(author, text) for author, texts in WORKS.items() for text in texts]
FRAME = pd.DataFrame(PAIRS, columns=["author", "text"])
MARKUP = "<img src=x>\n$a$"


@pytest.fixture(scope="module")
def on_files():
    return samehand.verify(SAME, KNOWN)


@pytest.mark.parametrize(
    "known",
    [
        TEXTS,
        np.array(TEXTS),
        pd.Series([*TEXTS, None], index=[7, 3, 5, 9]),
        pd.DataFrame({"Text": [*TEXTS, np.nan]}),
        pd.DataFrame({"author": "Ann", "path": sorted(KNOWN.iterdir())}),
        {"Ann": TEXTS},
        {"Ann": KNOWN},
        [{"author": "Ann", "text": text} for text in TEXTS],
        samehand.read_corpus({"Ann": TEXTS}),
    ],
    ids=lambda known: type(known).__name__,
)
def test_a_side_in_memory_gives_what_its_files_give(known, on_files):
    result = samehand.verify(SAME, known)
    assert (result.score, result.words) == (on_files.score, on_files.words)


@pytest.mark.parametrize("known", [FRAME, WORKS], ids=["frame", "mapping"])
def test_several_writers_are_not_pooled_into_one_side(known):
    with pytest.raises(InputError, match="writer100"):
        samehand.verify(SAME, known)
    chosen = samehand.verify(SAME, known, known_author="writer101")
    assert chosen.score == samehand.verify(SAME, WORKS["writer101"]).score


@pytest.mark.parametrize(
    "corpus",
    [
        FRAME,
        FRAME.set_index("author"),
        FRAME.rename(columns={"author": " Writer", "text": "BODY"}).sample(frac=1, random_state=0),
        pd.concat([FRAME, pd.DataFrame([{"author": None, "text": None}])]),
        FRAME.set_index("author").text,
        FRAME.groupby("author").text.apply(list),
        FRAME.to_dict("records"),
        FRAME.to_dict("list"),
        WORKS,
        PAIRS,
        [Document(text, f"text {at}", author) for at, (author, text) in enumerate(PAIRS)],
    ],
    ids=lambda corpus: type(corpus).__name__,
)
def test_a_corpus_in_memory_holds_each_authors_texts(corpus):
    read = samehand.read_corpus(corpus)
    assert sorted((document.author, document.text) for document in read.documents) == sorted(PAIRS)
    assert len({document.name for document in read.documents}) == len(PAIRS)


def test_a_rows_other_columns_and_gaps_count_as_a_files_do():
    rows = {"author": [1, 2, None], "title": "Essay", "text": [TEXTS[0], None, TEXTS[1]], "trusted": True}
    read = samehand.read_corpus(pd.DataFrame(rows).assign(date=pd.Timestamp("2024-03-31")))
    assert [(d.author, d.name, str(d.sent), d.trusted) for d in read.documents] == [("1", "Essay", "2024-03-31", True)]
    assert read.skipped == {"Essay (2)": "has no text.", "Essay (3)": "has no author."}


def test_the_jobs_take_them(tmp_path):
    folder = tmp_path / "class"
    for at, (author, text) in enumerate(PAIRS):
        (folder / author).mkdir(parents=True, exist_ok=True)
        (folder / author / f"{at}.txt").write_text(text)
    questioned = writers.text_by(101, 5, 40)
    ranked = [samehand.attribute(questioned, given, jobs=1).candidates for given in (FRAME, folder)]
    assert ranked[0] == ranked[1]
    this_term = {author: writers.text_by(int(author[-3:]), 6, 40) for author in WORKS}
    screened = [samehand.screen(this_term, earlier, jobs=1).texts for earlier in (FRAME, PAIRS, [WORKS], folder)]
    assert len({tuple((text.author, round(text.score, 4)) for text in each) for each in screened}) == 1
    assert [text.author for text in samehand.explore(list(FRAME.text), jobs=1).texts] == [None] * 8
    assert samehand.scan(writers.text_by(101, 7, 150), FRAME.text[2:4]).windows


def test_a_frame_of_problems_is_a_corpus(training):
    frame = pd.DataFrame([{"questioned": p.questioned[0], "known": list(p.known), "same": p.same} for p in training])
    assert [(p.texts, p.same) for p in samehand.read_corpus(frame).problems] == [(p.texts, p.same) for p in training]
    with pytest.raises(InputError, match="True or False"):
        samehand.read_corpus(frame.assign(same="N"))


@pytest.mark.parametrize(
    "wrong",
    [None, 7, b"bytes", io.StringIO("open"), [[1, 2, 3]], {"a": 1}, {}, pd.DataFrame({"x": [1]}), pd.Series([1.5])],
    ids=lambda wrong: type(wrong).__name__,
)
def test_anything_else_is_an_input_error(wrong):
    for call in (
        lambda: samehand.verify(wrong, KNOWN),
        lambda: samehand.attribute(SAME, wrong),
        lambda: samehand.train(wrong),
        lambda: samehand.builtin("en").predict(wrong),
    ):
        with pytest.raises(InputError):
            call()


def test_texts_are_not_problems_and_a_number_is_not_a_model():
    with pytest.raises(InputError, match="holds texts, not problems"):
        samehand.builtin("en").predict(FRAME)
    with pytest.raises(InputError, match="model cannot be"):
        samehand.verify(SAME, KNOWN, model=3)


NAMES = list(map(str, sorted(KNOWN.iterdir()))) * 20


@pytest.mark.parametrize("names", [NAMES, NAMES[0], str(KNOWN), pd.Series(NAMES), {"Ann": NAMES}], ids=type)
def test_the_names_of_files_are_not_weighed_as_texts(names):
    with pytest.raises(InputError, match=r"Use a Path, as in Path\("):
        samehand.verify(SAME, names)


def test_nor_are_they_a_corpus_but_a_message_may_be_one():
    with pytest.raises(InputError, match="Use a Path"):
        samehand.explore(NAMES)
    assert len(samehand.read_texts([".", "Is that all you have to say?"])) == 2


@pytest.fixture(scope="module")
def results(tmp_path_factory, pan, model_file):
    folder, works = tmp_path_factory.mktemp("results"), WORKS | {MARKUP: [writers.text_by(7, n, 40) for n in (0, 1)]}
    predicted = samehand.predict(pan, folder, model=model_file, jobs=1)
    (saved := folder / "result.json").write_text(json.dumps(samehand.verify(SAME, KNOWN).to_dict() | {"score": 0.0}))
    return {
        "verify": (samehand.verify([SAME, Document(OTHER.read_text(), MARKUP)], KNOWN), 2),
        "attribute": (samehand.attribute(writers.text_by(7, 3, 40), works, jobs=1), None),
        "scan": (samehand.scan(writers.text_by(3, 0, 200)), None),
        "screen": (samehand.screen(works, jobs=1), 10),
        "explore": (samehand.explore(works, jobs=1), 10),
        "contrast": (samehand.contrast(KNOWN, OTHER), None),
        "concordance": (samehand.concordance("zebra", "A zebra. Zebra!", "No zebra.", read_as="phrase"), 3),
        "predict": (predicted, 30),
        "score": (samehand.score(predicted.path, pan), 1),
        "validate": (samehand.validate(pan, model=model_file, jobs=1), 30),
        "study": (samehand.study(pan, trees=5, jobs=1), 6),
        "repeat": (samehand.repeat(saved), 1),
    }


JOBS = ["verify", "attribute", "scan", "screen", "explore", "contrast", "concordance"]


@pytest.mark.parametrize("name", [*JOBS, "predict", "score", "validate", "study", "repeat"])
def test_every_result_has_its_views(results, name, tmp_path):
    result, rows = results[name]
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False)) == result.to_dict()
    assert repr(result).startswith(f"<samehand.{type(result).__name__}: ")
    assert len(repr(result).splitlines()) == 1
    assert len(repr(result)) < 120
    frame = result.to_frame()
    assert len(frame) == rows if rows else len(frame) > 0
    result.save_report(path := tmp_path / "report.html")
    shown = html.fromstring(result._repr_html_())
    assert shown.xpath("//iframe/@srcdoc") == [path.read_text("utf-8")]
    assert not shown.xpath("//img | //style")
    assert not html.fromstring(path.read_text("utf-8")).xpath("//img")


def test_to_dict_is_the_commands_json_and_figures_stay_numbers(on_files, results):
    assert on_files.to_dict() == run_json("verify", SAME, KNOWN)
    frame, validation = results["validate"][0].to_frame(), results["validate"][0]
    assert ((frame.answer > 0.5) == frame.same).mean() >= validation.measures.c_at_1 - 0.2
    for name, column in (("scan", "log10_lr"), ("screen", "log10_lr"), ("attribute", "probability")):
        assert results[name][0].to_frame()[column].dtype == float


def test_save_report_writes_a_statement_and_refuses_other_names(on_files, results, tmp_path):
    on_files.save_report(tmp_path / "a.docx", examiner="E. X.")
    assert docx.Document(tmp_path / "a.docx").core_properties.author == "E. X."
    for result, name in ((on_files, "essay.txt"), (results["scan"][0], "b.docx")):
        with pytest.raises(InputError, match=r"must end in \.html"):
            result.save_report(tmp_path / name)


def test_only_to_frame_needs_pandas():
    script = f"""
import pathlib, sys
sys.modules["pandas"] = None
import samehand
result = samehand.verify({{"Ann": pathlib.Path({str(SAME)!r})}}, pathlib.Path({str(KNOWN)!r}))
result.to_dict(), repr(result), result._repr_html_()
try:
    result.to_frame()
except samehand.InputError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=Path.cwd(), check=True)
    assert 'pip install ".[pandas]"' in done.stdout
