"""Flags in simulated classes, and the time for 1,000 texts: python -m benchmarks.screening [PART ...]

Classes are drawn afresh and go through the product's scoring, flagging and naming. Reading files and removing shared
passages are left out, except in `whole`. `tuning` draws from the writers on whom the settings were chosen.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import samehand
from benchmarks.classes import Drawn, draw, essays
from benchmarks.measuring import SAMEHAND, cost_of
from benchmarks.models import Quarters, without
from samehand import Corpus, Document
from samehand.jobs.screen import FLAG_RATE, name_classmates
from samehand.jobs.screen.judging import Judged, by_class
from samehand.models.trained import Trained
from training.data import data_folder


def english() -> Trained:
    return Quarters("en").lacking("en-student-ics314")


def spanish() -> Trained:
    return without("es", ["es-learner-cowsl2h"])


def scored(model: Trained, drawn: Drawn, handed_in: list[Document]) -> tuple[list, float | None]:
    return _named(by_class(model, handed_in, drawn.works, {}))


def together(model: Trained, drawn: Drawn, handed_in: list[Document]) -> tuple[list, float | None]:
    """With no known work: a term's essays are checked against each other. Those on the shared task are counted."""
    works = {document.author: [document, *drawn.works[document.author]] for document in handed_in}
    others = [work for own in works.values() for work in own[1:]]
    return _named(by_class(model, handed_in + others, works, {})[: len(handed_in)])


def _named(judged: list[Judged]) -> tuple[list, float | None]:
    rows = [
        SimpleNamespace(flagged=j.error_rate <= FLAG_RATE, place=j.place, classmates=j.classmates, closer_match=None)
        for j in judged
    ]
    return rows, name_classmates(rows, judged)


def whole(model: Trained, drawn: Drawn, handed_in: list[Document]) -> tuple[list, float | None]:
    known = Corpus("known", "list", documents=[work for own in drawn.works.values() for work in own])
    corpus = Corpus("class", "list", documents=handed_in)
    result = samehand.screen(corpus, known=known, model=samehand.Model(model), name_matches=True, jobs=1)
    rows = {row.author: row for row in result.texts}
    unchecked = SimpleNamespace(flagged=False, closer_match=None)
    return [rows.get(document.author, unchecked) for document in handed_in], result.wrong_name_rate


def share(by_writer: dict[str, list[bool]]) -> str:
    """With a 95% interval from redrawing the writers."""
    counts = np.array([[sum(own), len(own)] for own in by_writer.values()])
    redrawn = counts[np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))].sum(axis=1)
    low, high = 100 * np.quantile(redrawn[:, 0] / redrawn[:, 1], [0.025, 0.975])
    return f"{counts[:, 0].sum() / counts[:, 1].sum():.1%} ({low:.1f} to {high:.1f})"


def simulate(
    model: Callable[[], Trained],
    source: tuple,
    classes: int = 40,
    size: int = 25,
    swaps: tuple[int, ...] = (0, 2),
    run: Callable = scored,
    insiders: bool = False,
    written: list[Document] | None = None,
) -> None:
    """``insiders`` hand in a classmate's essay, and that classmate hands in nothing."""
    trained, writers = model(), essays(*source)
    print(f"{source[0]}, {len(writers)} writers, {classes} classes of {size}")
    for count in swaps:
        rng, honest, caught = np.random.default_rng(18), defaultdict(list), defaultdict(list)
        any_flag, names, stated = [], [], []
        for _ in range(classes):
            drawn = draw(writers, size, max(swaps), rng, "codingstandards" if written else None)
            given = [written[at] for at in rng.permutation(len(written))] if written else drawn.outsiders
            given = (drawn.handed_in[::-1] if insiders else given)[:count]
            rows, wrong_name_rate = run(trained, drawn, drawn.with_swaps(given)[: size - count * insiders])
            for document, row in zip(given, rows, strict=False):
                caught[document.author].append(row.flagged)
            for document, row in zip(drawn.handed_in[count:], rows[count:], strict=False):
                honest[document.author].append(row.flagged)
            truths = zip(rows, [*given, *drawn.handed_in[count:]], strict=False)
            names += [row.closer_match and row.closer_match == own.author for row, own in truths if row.flagged]
            any_flag.append(any(row.flagged for row in rows[count:]))
            stated.append(wrong_name_rate)
        print(
            f"  {count} swaps: honest flagged {share(honest)}, in {np.mean(any_flag):.0%} of classes;",
            f"swaps flagged {share(caught)};" if count else "",
            f"of {len(names)} flags, {names.count(True)} named rightly and {names.count(False)} wrongly",
            f"(stated {np.mean(stated):.1%})",
            flush=True,
        )


def model_written() -> None:
    texts = Path(__file__).with_name("model_written_essays.txt").read_text("utf-8").split("\n\n")
    simulate(english, ICS, 15, swaps=(2,), written=[Document(t, "model-written", str(n)) for n, t in enumerate(texts)])


def thousand_texts(authors: list[list[Document]], folder: Path) -> None:
    for own in authors[:500]:
        words = " ".join(document.text for document in own).split()
        (folder / own[0].author).mkdir()
        for number in range(2):
            (folder / own[0].author / f"{number}.txt").write_text(" ".join(words[1000 * number :][:1000]), "utf-8")


def speed() -> None:
    authors = samehand.read_corpus(data_folder() / "authors" / "en-blogs-bac").by_author().values()
    with tempfile.TemporaryDirectory() as folder:
        thousand_texts(sorted(authors, key=lambda own: -sum(len(d.text) for d in own)), Path(folder))
        cost = cost_of(*SAMEHAND, "screen", folder, "--json")
    print(f"{len(json.loads(cost.output)['texts']):,} texts took {cost.seconds:.0f} s and {cost.megabytes:.0f} MB")


SILS = ("en-student-silshack", 3)
ICS, COWS = ("en-student-ics314", 2), ("es-learner-cowsl2h", 4, 0)
PARTS = {
    "english": [partial(simulate, english, ICS)],
    "spanish": [partial(simulate, spanish, COWS)],
    "italian": [partial(simulate, lambda: samehand.builtin("it").trained, ("it-student-cita", 2), 30)],
    "small": [partial(simulate, *each, 50, 8) for each in ((english, ICS), (spanish, COWS))],
    "together": [partial(simulate, *each, 40, 12, run=together) for each in ((english, ICS), (spanish, COWS))],
    "large": [partial(simulate, spanish, COWS[:2], 2, 200, (0, 16))],
    "names": [partial(simulate, english, ICS, 20, swaps=(2,), insiders=True)],
    "model-written": [model_written],
    "whole": [partial(simulate, english, ICS, 10, swaps=(2,), run=whole)],
    "speed": [speed],
    "tuning": [
        partial(simulate, spanish, ("es-learner-cowsl2h", 4, 1), 60, 12, run=together),
        partial(simulate, spanish, ("es-learner-cowsl2h", 4, 1), 80),
        partial(simulate, lambda: Quarters("en").lacking(SILS[0]), SILS, 50),
    ],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    for name in parser.parse_args().parts or PARTS:
        print(f"[{name}]")
        for part in PARTS[name]:
            part()


if __name__ == "__main__":
    main()
