"""samehand beside its peers on the PAN 2014 English test sets: python -m benchmarks.speed --python python3.12"""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import samehand
from benchmarks.measuring import SAMEHAND, cost_of, print_table
from benchmarks.models import member_lacking
from samehand.evaluation.measures import auc
from samehand.text.cache import forget_texts
from training.data import data_folder

PEERS = ["bitig==0.3.1", "faststylometry==1.0.15", "lambdag==0.2.0"]
NAMES = {
    "bitig": "bitig, GeneralImpostors",
    "faststylometry": "faststylometry, Delta",
    "lambdag": "lambdag package",
    "tfidf": "scikit-learn tf-idf cosine",
}
METHODS = ["impostors", "similarity", "lambdag", "ensemble"]
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
LEAST_FOR_AUC = 50


def score_ours(model: str, test: str) -> None:
    """The same output as benchmarks/peers.py. Each problem starts cold, as it does for the peers."""
    method, problems = samehand.load(model).method, samehand.read_corpus(test).problems
    distinct = [
        samehand.Problem(p.questioned[0] + " " * at, [text + " " * at for text in p.known])
        for at, p in enumerate(problems)
    ]
    forget_texts()
    started = time.process_time()
    scores = method.decision_function(distinct)
    print(json.dumps({"scores": scores.tolist(), "seconds": time.process_time() - started}))


def rows(genre: str, python: Path, folder: str) -> Iterator[list[object]]:
    training, test = (data_folder() / "pan14" / f"english-{genre}-{split}" for split in ("train", "test"))
    truth = np.array([problem.same for problem in samehand.read_corpus(test).problems])
    commands = {
        name: [python, "-P", Path(__file__).with_name("peers.py"), key, training, test] for key, name in NAMES.items()
    }
    # The shipped model learned from these writers, so one that lacks them takes its place.
    models = {"built-in model": member_lacking(training, test)}
    for method in METHODS:
        settings = {"builtin": models["built-in model"]} if method == "ensemble" else {}
        models[method] = f"{folder}/{method}"
        samehand.train(training, method, **settings).save(models[method])
    for name, model in models.items():
        commands[f"samehand {name}"] = [sys.executable, "-m", "benchmarks.speed", "--score", model, test]
    for name, command in commands.items():
        cost = cost_of(*command, environment=ONE_THREAD)
        found = json.loads(cost.output.splitlines()[-1])
        count = len(found["scores"])
        quality = auc(truth[:count], np.array(found["scores"])) if count >= LEAST_FOR_AUC else "too few"
        yield [name, count, quality, f"{found['seconds'] / count:.4f}", round(cost.megabytes)]


def start_up() -> None:
    """Every 25th essay problem and the longest, each timed in turn with the import."""
    # pip compiles what it installs, but not an editable install.
    compileall.compile_dir(Path(samehand.__file__).parent, quiet=1)
    problems = sorted((data_folder() / "pan14" / "english-essays-test").glob("*/"))
    longest = max(problems, key=lambda problem: sum(path.stat().st_size for path in problem.iterdir()))
    *sample, worst = (start_up_row(problem) for problem in (*problems[::25], longest))
    rows = [[f"median of {len(sample)}", *np.median(sample, axis=0)], ["the longest", *worst]]
    print_table(["essay problem", "verify, seconds", "importing sklearn.ensemble", "ratio", "peak MB"], rows)


def start_up_row(problem: Path) -> list[float]:
    commands = (
        [*SAMEHAND, "verify", problem / "unknown.txt", *problem.glob("known*")],
        [sys.executable, "-c", "import sklearn.ensemble"],
    )
    ours, theirs = zip(*([cost_of(*command) for command in commands] for _ in range(3)), strict=True)
    first, second = (statistics.median(cost.seconds for cost in costs) for costs in (ours, theirs))
    return [first, second, first / second, max(cost.megabytes for cost in ours)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default="python3.12", help="faststylometry needs Python 3.12")
    parser.add_argument("--environment", type=Path, default=Path(".venv-peers"))
    parser.add_argument("--score", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.score:
        score_ours(*arguments.score)
        return
    python = arguments.environment.absolute() / ("Scripts" if os.name == "nt" else "bin") / "python"
    subprocess.run([arguments.python, "-m", "venv", arguments.environment], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS], check=True)
    start_up()
    with tempfile.TemporaryDirectory() as folder:
        for genre in ("essays", "novels"):
            print_table([genre, "problems", "AUC", "CPU seconds a problem", "peak MB"], rows(genre, python, folder))


if __name__ == "__main__":
    main()
