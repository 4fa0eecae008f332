"""What every result says of its model and its files."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from samehand.core.problems import Document
from samehand.core.version import __version__
from samehand.models.trained import Trained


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
    files: dict[str, dict[str, Any]] = {}
    for document in documents:
        blank = {"role": role, "name": document.name, "sha256": document.sha256, "left_out": Counter()}
        files.setdefault(document.name, blank)["left_out"].update(document.left_out)
    return [file | {"left_out": dict(file["left_out"])} for file in files.values()]
