"""The report on one case."""

from collections.abc import Sequence
from itertools import accumulate, takewhile
from typing import Any

import numpy as np

from samehand.casework.request import Request
from samehand.evaluation.scale import SCALE, SCALE_NAME, posterior
from samehand.jobs.verify import Verification
from samehand.report.html import charts, render
from samehand.text.normalise import normalise

PRIORS = (0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99)
# About five printed pages of each side.
_CHARACTERS_SHOWN = 20_000
_SHADES = 3


def verification_html(result: Verification) -> str:
    if (weighed := result.case) is None:
        raise ValueError("A report needs the case behind the result.")
    views = result.evidence.get("views", [])
    names = [document.place for document in weighed.case.known]
    unshaded = [[(normalise(document.text), 0.0)] for document in weighed.case.questioned]
    return render(
        "verification",
        result=result,
        scale=_scale(result),
        scale_name=SCALE_NAME,
        chart=charts.distribution(weighed.validation, result.log10_lr),
        widest=max([abs(view["contribution"]) for view in views] + [1e-9]),
        questioned=_shaded(weighed.reasons.shading() if weighed.reasons else unshaded),
        known=_first_of([(name, normalise(d.text)) for name, d in zip(names, weighed.case.known, strict=True)]),
        posteriors={prior: posterior(result.log10_lr, prior) for prior in sorted({*PRIORS, result.prior})},
        cautions=weighed.model.card.cautions,
        repeat=repeat_facts(result.model, weighed.request, f"--prior {result.prior:g}"),
    )


def repeat_facts(model: dict[str, Any], request: Request, *options: str) -> dict[str, str]:
    facts = {
        "Program": f"samehand {model['samehand_version']}",
        "Model": f"{model['name']} (method {model['method']}, language {model['language']})",
        "Model SHA-256": model["sha256"] or "not saved to a file",
        "Options": " ".join([*options, *request.options]) or "none",
    }
    if request.reference:
        facts["Reference"] = f"{request.reference.source}; SHA-256 of its texts: {request.reference.digest()}"
    return facts


def _scale(result: Verification) -> list[dict[str, Any]]:
    """The steps from the strongest support for two authors to the strongest for one, as far as the model can reach."""
    reach = max(100, *(10 ** abs(bound) for bound in result.model["log10_lr_bounds"]))
    limits = [*SCALE.values(), None]
    steps = [(name, low, high) for (name, low), high in zip(SCALE.items(), limits[1:], strict=True) if 1 < low <= reach]
    cells = [
        ("different", name, f"1/{low:,}" + (f" to 1/{high:,}" if high else " or less"))
        for name, low, high in steps[::-1]
    ]
    cells += [("neither", "neither", "1/2 to 2")]
    cells += [("same", name, f"{low:,}" + (f" to {high:,}" if high else " or more")) for name, low, high in steps]
    here = (result.supports, result.strength)
    return [{"side": side, "name": name, "range": span, "here": (side, name) == here} for side, name, span in cells]


def _shaded(texts: list[list[tuple[str, float]]]) -> dict[str, Any]:
    """Each sentence with a shade from -3 to 3, relative to the text's own range."""
    sentences = [
        (sentence + "\n" * (at == len(text) - 1), weight)
        for text in texts
        for at, (sentence, weight) in enumerate(text)
    ]
    unit = np.quantile([abs(weight) for _, weight in sentences] or [0], 0.9) or 1
    shown = _first_of(
        [(round(float(np.clip(_SHADES * weight / unit, -_SHADES, _SHADES))), text) for text, weight in sentences]
    )
    return shown | {"shaded": any(weight for _, weight in sentences)}


def _first_of(parts: Sequence[tuple[Any, str]]) -> dict[str, Any]:
    used = takewhile(lambda size: size < _CHARACTERS_SHOWN, accumulate((len(text) for _, text in parts), initial=0))
    shown = [(label, text[: _CHARACTERS_SHOWN - before]) for (label, text), before in zip(parts, used, strict=False)]
    return {"parts": shown, "cut": sum(len(text) for _, text in parts) > _CHARACTERS_SHOWN}
