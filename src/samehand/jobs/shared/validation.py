"""The trials that vouch for one case's ratio: their figures, and each as a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from samehand.core.arrays import Array
from samehand.core.notices import Notice
from samehand.core.problems import Corpus, Problem
from samehand.evaluation.bootstrap import cllr_interval
from samehand.evaluation.measures import auc, cllr
from samehand.evaluation.record import Record
from samehand.text.language import length_unit
from samehand.text.tokens import tokenise

_HEADER = [
    *("trial", "same_author", "questioned_writer", "known_writer", "questioned_words", "known_words"),
    *("score", "log10_lr", "questioned_files", "known_files"),
]
# Trials under this share of the case's length on a side no longer stand for it. A guess.
_NEAR_ENOUGH = 0.75


@dataclass
class Trials:
    """Cases drawn from a reference, in the order of the record that they gave."""

    problems: Sequence[Problem]
    scores: Array
    pairs: Array
    """A number for the questioned and the known writer, shape (trials, 2)."""


def validation_summary(record: Record, trials: Trials | None) -> dict[str, Any]:
    """Without ``trials`` the record is a model's own, which keeps only the known writer of each case."""
    pairs = trials.pairs if trials else None if record.writers is None else np.column_stack([record.writers] * 2)
    least, median, most = np.quantile(record.words, [0, 0.5, 1], axis=0).astype(int).tolist()
    return {
        "source": "reference" if trials else "model",
        "kind": record.kind,
        "cases": len(record.truth),
        "same_author_cases": int(record.truth.sum()),
        "writers": record.authors if pairs is None else len(np.unique(pairs)),
        "words": {"questioned": median[0], "known": median[1]},
        "words_range": {"questioned": [least[0], most[0]], "known": [least[1], most[1]]},
        "auc": auc(record.truth, record.log10_lrs),
        "cllr": cllr(record.truth, record.log10_lrs),
        "cllr_interval": None if pairs is None else list(cllr_interval(record.truth, record.log10_lrs, pairs)),
    }


def reach_notices(record: Record, case_words: Array, language: str) -> list[Notice]:
    """``case_words`` are the questioned and known words that were weighed at once."""
    reached = np.median(record.words, axis=0)
    message = (
        f"The reference's writers have too little text to match this case. Its trials have about {reached[0]:,.0f} "
        f"questioned and {reached[1]:,.0f} known {length_unit(language)}, against {case_words[0]:,.0f} and "
        f"{case_words[1]:,.0f} here, so the error rates are those of shorter texts. More text a writer would help."
    )
    return [Notice("validation_shorter", message)] if (reached < _NEAR_ENOUGH * case_words).any() else []


def trial_table(
    record: Record, trials: Trials | None, reference: Corpus | None, language: str
) -> tuple[list[str], list[list[object]]]:
    """A model file keeps no names, files or raw scores, so those cells of its own cases are empty."""
    works = reference.by_author() if reference and trials else {}

    def files(writer: str, side: Sequence[str]) -> str:
        own = [(d, tokenise(d.text, language).text) for d in works.get(writer, ())]
        sources = (next((d.place for d, read in own if text == d.text or text in read), "") for text in side)
        return "; ".join(sorted(set(sources) - {""}))

    rows: list[list[object]] = []
    score: float | str = ""
    for at, same in enumerate(record.truth.tolist()):
        if trials:
            problem, score = trials.problems[at], float(trials.scores[at])
            writers = problem.authors or ("", "")
            sources = [files(writers[0], problem.questioned), files(writers[1], problem.known)]
        else:
            known = "" if record.writers is None else f"writer {record.writers[at]}"
            writers, sources = (known * same, known), ["", ""]
        lengths, log10_lr = record.words[at].tolist(), float(record.log10_lrs[at])
        rows.append([at + 1, int(same), *writers, *lengths, score, log10_lr, *sources])
    return list(_HEADER), rows
