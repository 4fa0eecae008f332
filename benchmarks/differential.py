"""The analysis of Bartoli et al. on the PAN 2015 training sets: python -m benchmarks.differential"""

import json
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measuring import SAMEHAND, cost_of, print_table
from training.data import data_folder

LANGUAGES = ["english", "dutch", "greek", "spanish"]
METHOD = ["--method", "differential", "--set", "groups=all"]


def main() -> None:
    sets = [data_folder() / "pan15" / f"{language}-train" for language in LANGUAGES]
    with tempfile.TemporaryDirectory() as folder:
        times = {
            "train": [cost_of(*SAMEHAND, "train", path, "-o", Path(folder, "m"), *METHOD).seconds for path in sets]
        }
    for folds in ("oob", "5"):
        costs = [cost_of(*SAMEHAND, "study", path, "--folds", folds, "--json") for path in sets]
        times[f"study --folds {folds}"] = [cost.seconds for cost in costs]
        rows = []
        for variant in zip(*(json.loads(cost.output)["variants"] for cost in costs), strict=True):
            figures = np.array([[row["c_at_1"], row["auc"]] for row in variant])
            rows.append([variant[0]["name"], *(f"{a:.2f} / {b:.3f}" for a, b in (*figures, figures.mean(axis=0)))])
        print_table([f"c@1 / AUC, folds {folds}", *LANGUAGES, "mean"], rows)
    print_table(["seconds", *LANGUAGES], ([name, *map(round, seconds)] for name, seconds in times.items()))
    found = json.loads(cost_of(*SAMEHAND, "validate", sets[0], *METHOD, "--folds", "loo", "--json").output)
    print(f"True leave-one-out, English, forest abs: c@1 {found['c_at_1']:.2f}, AUC {found['auc']:.3f}")


if __name__ == "__main__":
    main()
