"""Writes a validation's problems, folds and held-out answers, for other systems to use."""

import json
from pathlib import Path

from samehand.core.output import write_files
from samehand.research.validate import Validation

FILES = ("pairs.jsonl", "truth.jsonl", "folds.jsonl", "answers.jsonl")


def export(validation: Validation, folder: Path) -> None:
    """The folder is also a PAN 2020 corpus. ``pair`` joins each side's texts; the two lists keep them apart."""
    problems, held_out = validation.problems, validation.held_out
    ids = [problem.id for problem in problems]
    ids = ids if len(set(ids)) == len(ids) else [f"case-{at + 1:04}" for at in range(len(ids))]
    pairs = (
        {
            "id": id,
            "pair": ["\n\n".join(p.known), "\n\n".join(p.questioned)],
            "known": p.known,
            "questioned": p.questioned,
        }
        for id, p in zip(ids, problems, strict=True)
    )
    truth = (
        {"id": id, "same": p.same} | ({"authors": p.authors[::-1]} if p.authors else {})
        for id, p in zip(ids, problems, strict=True)
    )
    folds = (
        {"fold": number, "train": [ids[at] for at in train], "test": [ids[at] for at in test]}
        for number, (train, test) in enumerate(validation.folds.splits)
    )
    rows = zip(held_out.positions, held_out.answers, held_out.scores, validation.record.log10_lrs, strict=True)
    answers = ({"id": ids[at], "value": value, "score": score, "log10_lr": lr} for at, value, score, lr in rows)
    files = zip(FILES, (pairs, truth, folds, answers), strict=True)
    write_files({folder / name: (json.dumps(record) + "\n" for record in records) for name, records in files})
