"""What every result says of its model and its files."""

from collections.abc import Sequence
from typing import Any

from samehand.core.problems import Corpus, Document
from samehand.core.version import __version__
from samehand.jobs.shared.case import by_file
from samehand.models.trained import Trained
from samehand.reading.remarks import flaw_codes, left_out_of


def model_summary(model: Trained) -> dict[str, Any]:
    calibration = model.calibrated.calibration
    return {
        "name": model.card.name,
        "method": model.method.name,
        "language": model.language,
        "built_in": model.card.built_in,
        "sha256": model.sha256,
        "log10_lr_bounds": [calibration.lowest, calibration.highest],
        "samehand_version": __version__,
    }


def file_summaries(documents: Sequence[Document], role: str) -> list[dict[str, Any]]:
    return [
        {
            "role": role,
            "name": name,
            "sha256": parts[0].sha256,
            "left_out": left_out_of(parts),
            "flaws": flaw_codes(parts),
        }
        for name, parts in by_file(documents).items()
    ]


def corpus_summaries(corpus: Corpus | None, role: str) -> list[dict[str, Any]]:
    """Only the files of which there is something to say, since a corpus has one digest for all."""
    return [
        file for file in file_summaries(corpus.documents if corpus else (), role) if file["left_out"] or file["flaws"]
    ]
