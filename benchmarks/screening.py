"""Classes of bloggers with one text swapped in, and the time for 1,000 texts: python -m benchmarks.screening"""

import json
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

import samehand
from benchmarks.measuring import SAMEHAND, cost_of
from samehand import Corpus, Document
from samehand.core.parallel import parallel_map
from samehand.text.views import View
from training.data import data_folder

CLASS_SIZE = 30
CLASSES = 19


def one_class(_: None, authors: list[list[Document]]) -> tuple[bool, bool, int, float, int]:
    *members, outsider = authors
    swapped = replace(outsider[0], author=members[0][0].author)
    documents = [swapped, *members[0][1:], *(document for own in members[1:] for document in own)]
    result = samehand.screen(Corpus("class", "list", documents=documents))
    caught = any(text.flagged for text in result.texts if text.path == swapped.name)
    in_top_five = swapped.name in [text.path for text in result.texts[:5]]
    return in_top_five, caught, result.flags - caught, result.expected_flags, len(result.texts) - 1


def thousand_texts(authors: list[list[Document]], folder: Path) -> None:
    for own in authors[:500]:
        words = " ".join(document.text for document in own).split()
        (folder / own[0].author).mkdir()
        for number in range(2):
            (folder / own[0].author / f"{number}.txt").write_text(" ".join(words[1000 * number :][:1000]), "utf-8")


def main() -> None:
    authors = list(samehand.read_corpus(data_folder() / "authors" / "en-blogs-bac").by_author().values())
    classes = [authors[at * (CLASS_SIZE + 1) :][: CLASS_SIZE + 1] for at in range(CLASSES)]
    top, caught, flags, expected, honest = np.mean(
        parallel_map(one_class, None, classes, None, "Classes", slow_items=True), axis=0
    )
    print(f"In {CLASSES} classes the swapped text was in the top five in {top:.0%}, and flagged in {caught:.0%}")
    print(f"A class had {flags:.1f} flags on its {honest:.0f} honest texts, where {expected:.1f} were announced")
    with tempfile.TemporaryDirectory() as folder:
        thousand_texts(sorted(authors, key=lambda own: -sum(len(d.text) for d in own)), Path(folder))
        cost = cost_of(*SAMEHAND, "screen", folder, "--json")
        print(f"{len(json.loads(cost.output)['texts']):,} texts took {cost.seconds:.0f} s and {cost.megabytes:.0f} MB")
        with patch.object(View, "ngrams", autospec=True, side_effect=View.ngrams) as count:
            samehand.screen(folder)
    analysed = Counter(call.args[1] for call in count.call_args_list if call.args[0].name == "grammar")
    print(f"{len(analysed):,} distinct texts were analysed {analysed.total():,} times")


if __name__ == "__main__":
    main()
