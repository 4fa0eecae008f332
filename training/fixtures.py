"""Save a small model of each method that has none yet, with its scores: python -m training.fixtures

These files stand for released model files. Never rebuild one: a test that fails on it has found a break.
"""

import json
from pathlib import Path

import numpy as np

import samehand
from samehand.methods import METHODS
from samehand.models.archive import FORMAT_VERSION
from tests import writers
from tests.test_contract import quick

FOLDER = Path(__file__).parent.parent / "tests" / "fixtures" / f"format-{FORMAT_VERSION}"
# The smallest one, for the parts that only built-in models have.
BUILT_IN = "built-in"
# An ensemble that holds the scorer of that model, so its texts pass for Latin.
WITH_MEMBER = "ensemble-builtin"


def made(name: str) -> samehand.Model:
    if name == BUILT_IN:
        return samehand.builtin("la")
    if name == WITH_MEMBER:
        return samehand.train(writers.problems(12), members="likeness+builtin", language="la", jobs=1)
    return samehand.train(writers.problems(12), quick(name), jobs=1)


def main() -> None:
    file = FOLDER / "scores.json"
    cases = [[problem.questioned, problem.known] for problem in writers.problems(4, 300, known=2)]
    saved = json.loads(file.read_text()) if file.exists() else {"problems": cases}
    for name in {*METHODS, BUILT_IN, WITH_MEMBER} - saved.keys():
        model = made(name)
        model.save(FOLDER / f"{name}.samehand")
        saved[name] = np.round(
            model.trained.weigh([samehand.Problem(*sides) for sides in saved["problems"]]), 6
        ).tolist()
    file.write_text(json.dumps(saved, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
