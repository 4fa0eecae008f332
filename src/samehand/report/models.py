"""Model cards, for a terminal and for JSON."""

from dataclasses import asdict
from typing import Any

from samehand.core.version import __version__
from samehand.methods import DEFAULT_METHOD, METHODS, method_class
from samehand.models.archive import FORMAT_VERSION
from samehand.models.builtin import builtin_languages
from samehand.models.trained import Trained
from samehand.report import answer, plain
from samehand.report.answer import Answer
from samehand.report.blocks import Blocks, Facts, Items, Paragraph, Section, Warnings
from samehand.report.measures import measures_table, rates_table
from samehand.report.wording import ratio_text
from samehand.text.language import get_language


def card_json(model: Trained) -> dict[str, Any]:
    calibration = model.calibrated.calibration
    return asdict(model.card) | {
        "method": model.method.name,
        "settings": model.settings(),
        "code": model.code,
        "format_version": FORMAT_VERSION,
        "log10_lr_bounds": [calibration.lowest, calibration.highest],
        "kinds": model.method.kinds,
        "learned": model.method.describe(),
    }


def card_text(model: Trained) -> str:
    return plain.draw([*_card(model), Warnings(model.card.notices)])


def info_text(model: Trained, *, details: bool = False) -> str:
    return answer.text([*_answer(model).opening(), *_card(model)], details=details)


def _answer(model: Trained) -> Answer:
    card, rates = model.card, model.calibrated.record.error_rates()
    return Answer(
        f"This model ({card.name}) is for {get_language(card.language).name}, and uses the {model.method.name} "
        f"method. It learned from {card.texts:,} texts by {card.authors:,} authors or groups of texts.",
        how_often_wrong=f"In its tests it leaned towards one writer in {rates.false_support:.0%} of the cases with "
        f"two, and towards two writers in {rates.false_opposition:.0%} of the cases with one. That counts even the "
        "slightest lean.",
        reasons=[
            Items("Your own code, which --code must name", [own.describe() for own in model.method.own_members()]),
            Items("Kinds of text that it knows", [", ".join(model.method.kinds)]),
        ],
        advice="Check in the details how it does on your kind and length of text, and where it is weak."
        + " It learned only from old prose, so these rates may not hold for modern writing." * card.only_old_prose,
        warnings=card.notices,
    )


def _card(model: Trained) -> Blocks:
    card, calibration = model.card, model.calibrated.calibration
    settings = {key: value for key, value in model.settings().items() if value is not None}
    facts = {
        "Model": card.name,
        "Language": f"{get_language(card.language).name} ({card.language})",
        "Method": f"{model.method.name} ({', '.join(f'{key}={value}' for key, value in settings.items())})",
        "Trained on": f"{card.trained_on}: {card.problems:,} problems, {card.texts:,} texts, "
        f"{card.authors:,} authors or groups of texts",
        "Ratios": f"bounded to {ratio_text(calibration.lowest)} .. {ratio_text(calibration.highest)}"
        + " at most, by kind and length" * bool(model.method.kinds),
    } | ({"Kinds": ", ".join(model.method.kinds)} if model.method.kinds else {})
    return [
        Facts(facts),
        Items("Your own code, which --code must name", [own.describe() for own in model.method.own_members()]),
        measures_table("Held-out results", card.held_out),
        *(rates_table("", by, rows) for by, rows in card.breakdowns.items()),
        Items("Where it is weak", card.cautions),
        Items("What it learned", model.method.describe()),
        Items("Sources", [f"{s.corpus}: {s.credit}. Terms: {s.terms}." for s in card.sources]),
    ]


def overview_json() -> dict[str, Any]:
    methods = {name: method_class(name) for name in METHODS}
    return {
        "version": __version__,
        "models": [{"language": code, "name": get_language(code).name} for code in builtin_languages()],
        "default_method": DEFAULT_METHOD,
        "methods": [
            {"name": name, "summary": method.summary(), "settings": method().get_params()}
            for name, method in methods.items()
        ],
    }


def overview_text(overview: dict[str, Any], *, details: bool = False) -> str:
    def method_line(method: dict[str, Any]) -> str:
        default = " (the default)" if method["name"] == DEFAULT_METHOD else ""
        keys = [key for key in method["settings"] if key not in ("seed", "jobs", "checkpoint", "resume")]
        return f"{method['name']}{default}: {method['summary']}" + (f" Settings: {', '.join(keys)}." if keys else "")

    models = ", ".join(f"{model['name']} ({model['language']})" for model in overview["models"])
    names = ", ".join(method["name"] for method in overview["methods"])
    short = [
        Paragraph(f"samehand {overview['version']}"),
        Paragraph(f"Built-in models: {models}. For a model's card, run: samehand info en"),
        Paragraph(f"Methods to train: {names}. The default is {DEFAULT_METHOD}."),
    ]
    methods = Items("Methods for train and validate", list(map(method_line, overview["methods"])))
    return answer.text([Section("", short), methods], details=details)
