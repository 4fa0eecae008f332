"""The report on one case."""

from typing import Any

from samehand.evaluation.scale import SCALE, SCALE_NAME, posterior
from samehand.jobs.shared.request import Request
from samehand.jobs.verify import Verification
from samehand.report import limits, validation
from samehand.report.html import charts, render
from samehand.report.html.texts import shown
from samehand.report.plain import Table

PRIORS = (0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99)
_MOST_NAMED = {"questioned": 10, "known": 4}


def verification_html(result: Verification) -> str:
    if (weighed := result.case) is None:
        raise ValueError("A report needs the case behind the result.")
    shading = weighed.reasons.shading() if weighed.reasons else []
    return render(
        "verification",
        result=result,
        named={role.title(): _names(result, role) for role in _MOST_NAMED},
        scale=_scale(result),
        scale_name=SCALE_NAME,
        bound=limits.bound_sentence(result),
        bounds=limits.bounds_sentence(result),
        checks=checks(result),
        validation=validation.validation_sentence(result),
        chart=charts.distribution(weighed.validation, result.log10_lr),
        tippett=charts.tippett(weighed.validation, result.log10_lr),
        tippett_reading=charts.TIPPETT_READING,
        sides={"Questioned": shown(weighed.case.questioned, shading), "Known": shown(weighed.case.known)},
        not_a_probability=limits.NOT_A_PROBABILITY,
        posteriors={prior: posterior(result.log10_lr, prior) for prior in sorted({*PRIORS, result.prior})},
        limits=limits.limits(result),
        repeat=repeat_facts(result.model, weighed.request, f"--prior {result.prior:g}"),
    )


def checks(result: Verification) -> dict[str, tuple[str, Table]]:
    """The further weighings that apply to this case, by title."""
    every = {
        "Each questioned file": (validation.exhibits_sentence, validation.exhibits_table),
        "Without each known text": (validation.without_known_sentence, validation.without_known_table),
        "Among the reference's writers": (validation.lineup_sentence, validation.lineup_table),
    }
    return {title: (said, table(result)) for title, (sentence, table) in every.items() if (said := sentence(result))}


def _names(result: Verification, role: str) -> str:
    names = [file["name"] for file in result.files if file["role"] == role]
    more = len(names) - _MOST_NAMED[role]
    return ", ".join(names[: _MOST_NAMED[role]]) + f" and {more:,} more" * (more > 0)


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
    edges = [*SCALE.values(), None]
    steps = [(name, low, high) for (name, low), high in zip(SCALE.items(), edges[1:], strict=True) if 1 < low <= reach]
    cells = [
        ("different", name, f"1/{low:,}" + (f" to 1/{high:,}" if high else " or less"))
        for name, low, high in steps[::-1]
    ]
    cells += [("neither", "neither", "1/2 to 2")]
    cells += [("same", name, f"{low:,}" + (f" to {high:,}" if high else " or more")) for name, low, high in steps]
    here = (result.supports, result.strength)
    return [{"side": side, "name": name, "range": span, "here": (side, name) == here} for side, name, span in cells]
