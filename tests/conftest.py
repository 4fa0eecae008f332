import json
import os
import re
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

import samehand
from samehand.cli.app import make_app
from tests import writers

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
KNOWN = FIXTURES / "voices" / "known"
SAME = FIXTURES / "voices" / "questioned" / "same-voice.txt"
OTHER = FIXTURES / "voices" / "questioned" / "other-voice.txt"


def run(*arguments, stdin=None):
    return CliRunner().invoke(make_app(arguments[:1]), list(map(str, arguments)), stdin, catch_exceptions=False)


def run_json(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def refusal(*arguments):
    """The one message of a command that must exit 2."""
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    # A slow machine may print progress first.
    (message,) = (line for line in result.stderr.strip().splitlines() if not re.fullmatch(r"[\w ]+: [\d/]+", line))
    return message


def until(find, tries=600, pause=0.1):
    for _ in range(tries):
        if found := find():
            return found
        time.sleep(pause)
    pytest.fail("It never happened.")


def codes(result):
    warnings = result["warnings"] if isinstance(result, dict) else map(vars, result.warnings)
    return {warning["code"] for warning in warnings}


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("SAMEHAND_DATA", "none")).resolve()
    if not (folder / "pan14").is_dir():
        pytest.skip("needs the corpora: set SAMEHAND_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def training():
    return writers.problems(30)


@pytest.fixture(scope="session")
def unseen():
    return writers.problems(20, first_author=500)


@pytest.fixture(scope="session")
def pan(tmp_path_factory, training):
    return writers.write_pan(tmp_path_factory.mktemp("pan"), training)


@pytest.fixture(scope="session")
def model_file(tmp_path_factory, training):
    path = tmp_path_factory.mktemp("model") / "small.samehand"
    samehand.train(training, "similarity", jobs=1).save(path)
    return path
