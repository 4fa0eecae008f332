"""How often exhibits are said to disagree, and what a case with a reference costs: python -m benchmarks.casework"""

import argparse
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import samehand
from benchmarks.measuring import SAMEHAND, cost_of, print_table
from samehand.jobs.verify.exhibits import point_opposite_ways

_QUESTIONED, _KNOWN = 3, 3
_REFERENCE_TEXTS, _A_WRITER = 250, 10


def _folder(name: str) -> Path:
    return Path(os.environ["SAMEHAND_DATA"]) / "authors" / name


def exhibits(corpus: str, cases: int) -> Iterator[list[object]]:
    """Three questioned files against three known, with the built-in model."""
    works = samehand.read_corpus(_folder(corpus)).by_author()
    names = sorted(name for name, texts in works.items() if len(texts) >= _QUESTIONED + _KNOWN)
    for label, by_another in (("all by the known writer", 0), ("one by another", 1), ("all by another", _QUESTIONED)):
        rng, found = np.random.default_rng(0), []
        for _ in range(cases):
            own, other = ([works[n][at] for at in rng.permutation(len(works[n]))] for n in rng.choice(names, 2, False))
            result = samehand.verify([*other[:by_another], *own[by_another:_QUESTIONED]], own[-_KNOWN:], jobs=1)
            codes = {warning.code for warning in result.warnings}
            opposite = point_opposite_ways(result.exhibits)
            found.append(["exhibits_disagree" in codes, opposite, "one_known_decides" in codes])
        yield [corpus, label, cases, *(f"{share:.0%}" for share in np.mean(found, axis=0))]


def speed(corpus: str) -> Iterator[list[object]]:
    """Three questioned files and four known, by the writer who has most, against 250 texts by others."""
    own, *others = sorted((sorted(w.iterdir()) for w in sorted(_folder(corpus).glob("*/"))), key=len, reverse=True)
    sets = {
        "questioned": own[:_QUESTIONED],
        "known": own[_QUESTIONED:][:4],
        "reference": [file for files in others for file in files[:_A_WRITER]][:_REFERENCE_TEXTS],
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for role, files in sets.items():
            for file in files:
                (folder / role / file.parent.name).mkdir(parents=True, exist_ok=True)
                shutil.copy(file, folder / role / file.parent.name)
        command = [*SAMEHAND, "verify", folder / "questioned", folder / "known", "--reference", folder / "reference"]
        for label, more in (("none", []), ("statement", ["--report", folder / "statement.docx"])):
            cost = cost_of(*command, *more)
            yield [corpus, len(sets["reference"]), label, f"{cost.seconds:.1f}", f"{cost.cpu_seconds:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["exhibits", "speed"])
    parser.add_argument("corpora", nargs="*", default=["en-email-enron"])
    parser.add_argument("--cases", type=int, default=100)
    arguments = parser.parse_args()
    if arguments.part == "speed":
        header = ["corpus", "reference texts", "report", "seconds", "CPU seconds"]
        print_table(header, (row for corpus in arguments.corpora for row in speed(corpus)))
    else:
        header = ["corpus", "questioned files", "cases", "disagree", "opposite ways", "one known file decides"]
        print_table(header, (row for corpus in arguments.corpora for row in exhibits(corpus, arguments.cases)))


if __name__ == "__main__":
    main()
