"""Everything exported is documented, with examples that run."""

import doctest
import inspect
import re
import shutil
from contextlib import nullcontext
from pathlib import Path

import docx
import pytest

import samehand
from tests import writers
from tests.conftest import run

EXAMPLES = Path(__file__).parent.parent / "examples"
PUBLIC = {name: getattr(samehand, name) for name in samehand.__all__ if name != "__version__"} | {
    f"Model.{name}": method
    for name, method in inspect.getmembers(samehand.Model, inspect.isfunction)
    if not name.startswith("_")
}


def section(name, title):
    found = re.search(rf"^(?:{title})\n-+\n(.*?)(?=^\w+\n-+\n|\Z)", inspect.getdoc(PUBLIC[name]), re.M | re.S)
    return found[1] if found else ""


@pytest.mark.parametrize("name", PUBLIC)
def test_parameters_and_returns_are_documented(name):
    thing = PUBLIC[name]
    entries = re.findall(r"^\**(\w[\w, ]*?)(?: : .*)?$", section(name, "Parameters|Attributes"), re.M)
    documented = {each for entry in entries for each in entry.split(", ")}
    if thing is samehand.Model:
        expected = {key for key, _ in inspect.getmembers(thing, lambda member: isinstance(member, property))}
    elif inspect.isclass(thing):
        expected = set(inspect.get_annotations(thing))
    else:
        signature = inspect.signature(thing)
        expected = set(signature.parameters) - {"self"}
        assert bool(section(name, "Returns")) == (signature.return_annotation is not None)
    assert documented == expected


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs(name, tmp_path, monkeypatch, model_file, training):
    names = {"samehand": samehand, "Path": Path}
    test = doctest.DocTestParser().get_doctest(section(name, "Examples"), names, name, None, 0)
    assert test.examples
    # The tests of streaming start a real cluster.
    monkeypatch.setattr(samehand, "on_cluster", lambda _: nullcontext())
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLES / "questioned" / "same-voice.txt", "essay.txt")
    for folder in ("known", "authors/ann"):
        shutil.copytree(EXAMPLES / "known", folder)
    shutil.copytree(EXAMPLES / "questioned", "authors/bob", ignore=shutil.ignore_patterns("same-*"))
    makers = {
        "greek-train": lambda path: writers.write_pan(path, writers.problems(44)),
        "greek-test": lambda path: writers.write_pan(path, training[:4]),
        "greek.samehand": lambda path: shutil.copy(model_file, path),
        "this-term": lambda path: writers.write_authors(path, range(3), 1),
        "last-term": lambda path: writers.write_authors(path, range(3)),
        "thesis.docx": thesis,
        "result.json": lambda path: path.write_text(run("verify", "essay.txt", "known", "--json").stdout),
    }
    for file, make in makers.items():
        if any(f'"{file}"' in example.source for example in test.examples):
            make(Path(file))
    assert not doctest.DocTestRunner(verbose=False).run(test).failed


def thesis(path):
    document = docx.Document()
    document.add_paragraph(writers.text_by(0, 0, 150))
    document.save(str(path))
