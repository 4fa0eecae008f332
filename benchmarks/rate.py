"""`predict` with the built-in English model, beside another version: python -m benchmarks.rate OTHER/src"""

import argparse
import os
import tempfile
from pathlib import Path

import samehand
from benchmarks.measuring import SAMEHAND, print_table, seconds_of
from benchmarks.streaming import write
from samehand.reading.answers import read_answers


def measure(source: Path, corpus: Path, output: Path, jobs: int) -> tuple[float, float]:
    """Seconds from start to exit, and the CPU seconds of the command and its workers."""
    before = os.times()
    command = [*SAMEHAND, "predict", corpus, "-o", output, "--jobs", jobs]
    seconds = seconds_of(*command, environment={"PYTHONPATH": str(source)})
    after = os.times()
    return seconds, after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the folder that holds the other version's samehand package")
    parser.add_argument("--problems", type=int, default=2000)
    parser.add_argument("--words", type=int, default=500, help="of each text")
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    if not (arguments.other / "samehand" / "__init__.py").is_file():
        parser.error(f"{arguments.other}: holds no samehand package. Give the other version's src folder.")
    sources = {"other": arguments.other.absolute(), "this": Path(samehand.__file__).parents[1]}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        corpus = write(folder / "corpus", arguments.problems, arguments.words)
        costs = {key: measure(source, corpus, folder / key, arguments.jobs) for key, source in sources.items()}
        theirs, ours = (read_answers(folder / key) for key in sources)
    rows = [[key, seconds, cpu, arguments.problems / seconds] for key, (seconds, cpu) in costs.items()]
    wall, cpu = (other / this for other, this in zip(*costs.values(), strict=True))
    print_table(["version", "seconds", "CPU seconds", "problems a second"], [*rows, ["gain", wall, cpu, wall]])
    print(f"{sum(ours[id] != theirs[id] for id in ours)} of {len(ours)} answers differ.")


if __name__ == "__main__":
    main()
