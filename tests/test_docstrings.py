"""Everything exported is documented, with examples that run."""

import doctest
import inspect
import re
import shutil
from pathlib import Path

import pytest

import samehand

EXAMPLES = Path(__file__).parent.parent / "examples"
PUBLIC = {name: getattr(samehand, name) for name in samehand.__all__ if name != "__version__"} | {
    f"Model.{name}": method
    for name, method in inspect.getmembers(samehand.Model, inspect.isfunction)
    if not name.startswith("_")
}
# These need a corpus, training or a cluster, so their examples are only compiled.
COSTLY = {"Model.save", "check_method", "load", "on_cluster", "predict", "repeat"}
COSTLY |= {"scan", "screen", "study", "train", "validate"}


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
def test_the_example_runs(name, tmp_path, monkeypatch):
    names = {"samehand": samehand, "Path": Path}
    test = doctest.DocTestParser().get_doctest(section(name, "Examples"), names, name, None, 0)
    assert test.examples
    for example in test.examples:
        compile(example.source, name, "exec")
    if name not in COSTLY:
        monkeypatch.chdir(tmp_path)
        shutil.copy(EXAMPLES / "questioned" / "same-voice.txt", "essay.txt")
        for folder in ("known", "authors/ann"):
            shutil.copytree(EXAMPLES / "known", folder)
        shutil.copytree(EXAMPLES / "questioned", "authors/bob", ignore=shutil.ignore_patterns("same-*"))
        assert not doctest.DocTestRunner(verbose=False).run(test).failed
