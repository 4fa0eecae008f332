"""Lists what a program can rely on in the samehand that is installed, as facts about each subject.

To record a release: python -m tests.surface > tests/fixtures/surface/VERSION.json
"""

import inspect
import json
import tempfile
from collections import defaultdict
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Literal, get_args, get_origin, is_typeddict

from fastapi.testclient import TestClient
from typer.main import get_command

import samehand
from samehand.cli.app import make_app
from samehand.methods import METHODS, make_method
from samehand.web.app import create_app
from samehand.web.jobs import JOBS
from tests import writers
from tests.conftest import KNOWN, OTHER, SAME, run_json
from tests.writers import text_by

# These lead to the package's insides.
PRIVATE = {"case", "trained"}
OPAQUE = {"method", "record"}
# Tables whose keys are data, and for how many levels.
DATA_KEYS = {"breakdowns": 2, "by_length": 1, "left_out": 1, "skipped": 1, "skipped_authors": 1}
ESTIMATOR = ("fit", "decision_function", "predict_proba", "get_params", "set_params")


def broken(released, current):
    """The facts that were lost, and what is newly required of a caller."""
    found = []
    for subject, facts in released.items():
        old, new = set(facts), set(current.get(subject, ()))
        found += [f"{subject}: lost {fact}" for fact in old - new if not fact.startswith("requires ")]
        found += [f"{subject}: now {fact}" for fact in new - old if fact.startswith("requires ")]
    return sorted(found)


def parameters(function):
    yield "callable"
    for at, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name in PRIVATE | {"self"}:
            continue
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield each.kind.description
            continue
        if each.kind is not each.KEYWORD_ONLY:
            yield f"position {at} {each.name}"
        if each.kind is not each.POSITIONAL_ONLY:
            yield f"keyword {each.name}"
        yield f"requires {each.name}" if each.default is each.empty else f"default {each.name}={each.default!r}"


def attributes(kind):
    names = {*dir(kind), *(field.name for field in fields(kind))} if is_dataclass(kind) else vars(kind)
    return {name for name in names if not name.startswith("_")} - PRIVATE


def shape(value, path="", data_levels=0):
    """The path of every key and attribute, however deep."""
    if isinstance(value, dict):
        for key, part in value.items():
            here = f"{path}[{'*' if data_levels else key}]"
            yield from [here] * (not data_levels)
            yield from shape(part, here, data_levels - 1 if data_levels else DATA_KEYS.get(key, 0))
    elif isinstance(value, list | tuple):
        for part in value:
            yield from shape(part, f"{path}[]")
    elif is_dataclass(value):
        for name in attributes(type(value)):
            yield f"{path}.{name}"
            if name not in OPAQUE:
                yield from shape(getattr(value, name), f"{path}.{name}", DATA_KEYS.get(name, 0))


def choices(kind):
    return get_args(kind) if get_origin(kind) is Literal else [x for part in get_args(kind) for x in choices(part)]


def exports():
    for module in (samehand, samehand.api):
        yield module.__name__, [name for name in module.__all__ if hasattr(module, name)]
    for name in samehand.__all__:
        thing = getattr(samehand, name)
        if is_typeddict(thing):
            yield name, [*thing.__annotations__, *(f"requires {key}" for key in thing.__required_keys__)]
        elif inspect.isclass(thing) and issubclass(thing, Exception):
            yield name, [f"is a {base.__name__}" for base in thing.__mro__]
        elif callable(thing):
            yield name, parameters(thing)
            for member in attributes(thing) if inspect.isclass(thing) else ():
                yield name, [f".{member}"]
                if inspect.isroutine(getattr(thing, member, None)):
                    yield f"{name}.{member}", parameters(getattr(thing, member))


def methods():
    for name in METHODS:
        method = make_method(name, None, {})
        yield f"method {name}", [f"default {key}={value!r}" for key, value in method.get_params().items()]
        for key, kind in method.setting_types().items():
            yield f"method {name}", [f"choice {key}={value}" for value in choices(kind)]
        for member in ESTIMATOR:
            yield f"method {name}.{member}", parameters(getattr(method, member))


def flags(command):
    yield "exists"
    for at, each in enumerate(each for each in command.params if each.param_type_name == "argument"):
        yield f"argument {at}"
        yield from [f"argument {at} repeats"] * (each.nargs == -1) + [f"requires argument {at}"] * each.required
    for each in (each for each in command.params if each.param_type_name == "option"):
        for flag in (*each.opts, *each.secondary_opts):
            yield f"{flag} is a switch" if each.is_flag else f"{flag} takes a value"
            yield from [f"{flag} repeats"] * each.multiple
        yield f"requires {each.opts[0]}" if each.required else f"default {each.opts[0]}={each.default!r}"


def commands():
    group = get_command(make_app())
    yield "command", flags(group)
    for name, command in group.commands.items():
        yield f"command {name}", flags(command)


def request_fields(schema):
    yield from (f"requires {name}" for name in schema.get("required", ()))
    for name, field in schema["properties"].items():
        yield name
        if "default" in field:
            yield f"default {name}={field['default']!r}"


def routes():
    for name, job in JOBS.items():
        schema = job.model_json_schema()
        yield f"request /api/{name}", request_fields(schema)
        yield "request upload", request_fields(schema["$defs"]["Upload"])


def answers(folder):
    """Runs every job, on inputs that fill the lists in its result."""
    pan = writers.write_pan(folder / "pan", writers.problems(12))
    group = writers.write_authors(folder / "class", range(100, 104), works=2)
    for path in group.glob("*/work0.txt"):
        path.write_text(f"{' '.join(OTHER.read_text('utf-8').split()[:25])} {path.read_text()}", "utf-8")
    writers.write_authors(group, [200], works=1)
    (group / "writer100" / "broken.pdf").write_bytes(b"%PDF-")
    short, joined, model, out = (folder / name for name in ("short.txt", "joined.txt", "m.samehand", "out"))
    short.write_text(text_by(100, 9, 20))
    joined.write_text(f"{text_by(3, 0, 170)} {text_by(4, 0, 140)}")
    others = writers.write_authors(folder / "others", range(300, 311), works=2, sentences=30)
    serial, answered = ("--jobs", 1), out / "answers.txt"
    for command in (
        ("verify", OTHER, KNOWN, *serial),
        ("verify", KNOWN, SAME, *serial),
        ("verify", short, group / "writer101" / "work1.txt", "--reference", others, *serial),
        ("attribute", short, group, *serial),
        ("scan", joined, *serial),
        ("screen", group, *serial),
        ("train", pan, "-o", model, "--method", "similarity", *serial),
        ("predict", pan, "-o", out, "-m", model, *serial),
        ("score", answered, answered, pan),
        ("validate", pan, "-m", model, *serial),
        ("study", pan, "--set", "trees=5", *serial),
        ("text", group / "writer100"),
        ("corpus", group),
        ("info",),
        ("info", "en"),
    ):
        yield f"json {command[0]}", shape(run_json(*command))
    for name, result in {
        "verify": samehand.verify(SAME, KNOWN, jobs=1),
        "attribute": samehand.attribute(short, group, jobs=1),
        "scan": samehand.scan(joined, jobs=1),
        "screen": samehand.screen(group, jobs=1),
        "predict": samehand.predict(pan, out, model=model, jobs=1),
        "score": samehand.score(answered, pan),
        "validate": samehand.validate(pan, model=model, jobs=1),
        "study": samehand.study(pan, trees=5, jobs=1),
        "builtin": samehand.builtin("en"),
        "read_corpus": samehand.read_corpus(group),
    }.items():
        yield f"result {name}", shape(result)
    yield "result verify", shape(samehand.verify(OTHER, KNOWN, jobs=1))
    yield "result verify", shape(samehand.verify(KNOWN, OTHER, jobs=1))
    files = [{"name": p.relative_to(group).as_posix(), "text": p.read_text("utf-8")} for p in group.glob("*/*.txt")]
    with TestClient(create_app(), base_url="http://localhost") as client:
        yield "response /", [f"status {client.get('/').status_code}"]
        for name, request in {
            "verify": {"questioned": short.read_text(), "known": files[:1]},
            "attribute": {"questioned": short.read_text(), "candidates": files},
            "scan": {"document": joined.read_text()},
            "screen": {"texts": files},
            "no-such-job": {},
        }.items():
            response = client.post(f"/api/{name}", json=request | {"report": True})
            # What lies deeper is the command's JSON.
            yield f"response /api/{name}", [f"status {response.status_code}", *response.json()]


def record():
    found = defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        for part in (exports(), methods(), commands(), routes(), answers(Path(folder))):
            for subject, facts in part:
                found[subject].update(facts)
    return {subject: sorted(facts) for subject, facts in sorted(found.items())}


if __name__ == "__main__":
    print(json.dumps(record(), indent=1))
