"""Brings the manifest of an older model file up to today's format. Every raw score stays as it was."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from samehand.core.arrays import Array
from samehand.core.packing import pack, unpack
from samehand.evaluation.calibration import Calibration
from samehand.models.archive import UnsupportedModelError, require_known_version
from samehand.text.normalise import ANALYSIS_VERSION
from samehand.text.tagger import TAGGER_VERSION

_STEADY = {f"steadiness of {view}": view for view in ("word patterns", "grammar", "punctuation and capitals")}
_LIKE = ["likeness", "likeness against the cohort"]
_RETIRED_SIGNS = {"misfit": 0.75, "clear misfit": 0.15}


def require_reproducible(path: Path, manifest: dict[str, Any]) -> None:
    """Under another analysis or tagger than its own, a model would load and give other scores."""
    for what, key, own in (("text analysis", "analysis", ANALYSIS_VERSION), ("tagger", "tagger", TAGGER_VERSION)):
        require_known_version(path, what, version := manifest[f"{key}_version"], own)
        if version != own:
            raise UnsupportedModelError(f"{path}: needs {what} version {version}. Use the samehand that saved it.")


def migrate(manifest: dict[str, Any], arrays: list[Array]) -> None:
    if manifest["format_version"] == 1:
        _from_format_1(manifest, arrays)
    if manifest["format_version"] < 4:
        for parts in (manifest, *manifest.get("reduced", {}).values()):
            for calibrated in filter(None, (parts["calibrated"], parts["reference_calibrated"])):
                _onto_one_calibration(calibrated, arrays)
            if manifest["method"] == "general" and (scorer := parts["fitted"].pop("kinds", None)):
                space = scorer["space"]
                space["background"] = {key: space.pop(key) for key in ("vocabulary", "kinds", "rarities")}
                parts["fitted"]["scorer"] = scorer


def _onto_one_calibration(calibrated: dict[str, Any], arrays: list[Array]) -> None:
    """The calibration within a kind serves every case, and signs that are no longer read take their usual values."""
    if across := calibrated.pop("across", None):
        gate = unpack(Calibration, across["gate"], arrays)
        calibrated["gate"] = pack(gate.at_prior(across["prior"]), arrays)
    own = unpack(Calibration, calibrated["calibration"], arrays)
    fixed = np.array([np.nan] * 3 + [_RETIRED_SIGNS.get(sign, np.nan) for sign in own.signs])
    least, most = (np.where(np.isnan(fixed), limits, fixed) for limits in (own.least, own.most))
    calibrated["calibration"] = pack(replace(own, least=least, most=most), arrays)


def _from_format_1(manifest: dict[str, Any], arrays: list[Array]) -> None:
    manifest["reference_calibrated"] = manifest.pop("with_reference")
    for calibrated in filter(None, (manifest["calibrated"], manifest["reference_calibrated"])):
        calibrated["calibration"]["signs"] = ["distance from neighbours", "likeness of halves"]
    method, fitted = manifest["method"], manifest["fitted"]

    def numbers(stored: object) -> list[float]:
        return list(unpack(Array, stored, arrays).tolist())

    if method in ("ensemble", "similarity", "impostors", "lambdag"):
        fusion = fitted["fusion"]
        names = fusion.pop("names")
        names = [method] if method in ("impostors", "lambdag") else names
        fusion["weights"] = dict(zip(names, numbers(fusion["weights"]), strict=True))
    if method == "ensemble":
        fitted |= fitted.pop("panel")
        space, views = fitted.pop("space"), {"steadiness of punctuation": "punctuation and capitals"}
        steadiness = {"vocabulary": space["cohort"]["vocabulary"], "views": views}
        fitted |= {"likeness": {"space": space}, "steadiness": steadiness if fitted["steadiness"] else None}
    if method == "general":
        space, own, lent = fitted["space"], numbers(fitted["weights"]), numbers(fitted["reference_weights"])
        manifest["fitted"] = {
            "likeness": {"space": space, "referenced": fitted["referenced"]},
            "steadiness": {
                "vocabulary": space["cohort"]["vocabulary"],
                "views": _STEADY,
                "weights": fitted["drift_weights"],
                "halved": True,
            },
            "fusion": {"weights": dict(zip([*_LIKE, *_STEADY], own[:-1], strict=True)), "bias": own[-1]},
            "reference_fusion": {"weights": dict(zip(_LIKE, lent, strict=False)), "bias": lent[-1]},
        }
