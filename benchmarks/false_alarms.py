"""How often the checks on a text's words fire on the corpora: python -m benchmarks.false_alarms

Every alarm is counted as false, though some of these texts do hold code, quoted mail or stray letters.
"""

import argparse
import random
import time
from collections import Counter

from benchmarks.measuring import print_table
from samehand import Document, InputError
from samehand.core.notices import Notice
from samehand.reading.checks import checked
from training.data import data_folder

CHARACTERS = 12_000


def flaws_of(text: str) -> tuple[Notice, ...]:
    try:
        return checked([Document(text, "text")])[0].flaws
    except InputError as error:
        return (Notice("refused", str(error)),)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=int, default=15, help="from each corpus")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each warning")
    options = parser.parse_args()
    corpora = sorted(path for path in (data_folder() / "authors").iterdir() if path.is_dir())
    rng, rows, texts, alarmed, seconds = random.Random(options.seed), [], 0, 0, 0.0
    for corpus in corpora:
        authors = sorted(path for path in corpus.iterdir() if path.is_dir())
        paths = {rng.choice(sorted(author.glob("*.txt"))) for author in rng.choices(authors, k=options.texts)}
        codes: Counter[str] = Counter()
        for path in sorted(paths):
            text, start = path.read_text(encoding="utf-8")[:CHARACTERS], time.process_time()
            flaws = flaws_of(text)
            seconds, texts, alarmed = seconds + time.process_time() - start, texts + 1, alarmed + bool(flaws)
            codes.update(flaw.code for flaw in flaws)
            for flaw in flaws * options.show:
                print(corpus.name, flaw.code, flaw.message[:100])
        if codes:
            rows.append([corpus.name, len(paths), ", ".join(f"{code} {count}" for code, count in codes.items())])
    print_table(["corpus", "texts", "warnings"], rows)
    print(f"{alarmed} of {texts} texts from {len(corpora)} corpora; {1000 * seconds / texts:.1f} CPU ms a text")


if __name__ == "__main__":
    main()
