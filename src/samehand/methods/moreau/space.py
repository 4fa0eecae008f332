"""The space of configurations, declared once. Every key is a gene, and every value one of its alleles."""

import math
from collections.abc import Mapping
from typing import Any

from samehand.core.errors import InputError, unknown_choice
from samehand.methods.moreau.observations import OBSERVATION_TYPES, needs_tags

Configuration = dict[str, Any]
Space = Mapping[str, tuple[Any, ...]]

VALUES = ("consistency", "distinctiveness", "confidence", "distance")
SCORING: Space = {
    "regressor": ("polynomial SVM", "RBF SVM", "regression tree"),
    "SVM cost": (0.03, 0.1, 0.3, 1.0, 3.0),
    "polynomial degree": (1, 2, 3),
    "RBF gamma": (0.1, 0.3, 1.0),
    "tree leaf size": (5, 10, 20),
    "tree pruning": (0.0, 0.01, 0.03),
    "confidence model": ("none", "seen cases", "held-out cases"),
    "confidence model learner": ("RBF SVM", "regression tree"),
    "confidence model inputs": ("score", "score and features"),
    "confidence needed": (0.5, 0.6, 0.7),
}
SPACE: Space = {
    **dict.fromkeys(OBSERVATION_TYPES, (False, True)),
    "least count in a text": (2, 3, 5),
    "least share of reference texts": (0.1, 0.25, 0.5),
    "least share of known texts": (0.3, 0.51),
    "consistency": ("deviation", "range", "quartile ratio"),
    "distinctiveness": (
        *("difference of means", "difference of medians"),
        *("Bhattacharyya distance", "Bhattacharyya coefficient", "Hellinger distance"),
    ),
    "confidence": ("product", "mean", "geometric mean", "weighted product", "ranks", "distinctiveness alone"),
    "consistency weight": (0.25, 0.75, 0.9),
    "observations kept": (10, 25, 50, 100, 250, 500),
    "distance": ("cosine", "Jaccard", "normal likelihood"),
    "frequencies compared": ("as they are", "relative to the reference"),
    "distance weighting": ("none", "confidence", "root of confidence"),
    "layout": ("per observation type", "global"),
    **{f"use {value}": (False, True) for value in VALUES},
    **SCORING,
}


def paper_space(language: str) -> Space:
    """Without our own gene and, as in the paper's footnote 6, without tags for Greek."""
    untagged = [kind for kind in OBSERVATION_TYPES if needs_tags(kind) and language == "el"]
    return {**SPACE, **dict.fromkeys(untagged, (False,)), "frequencies compared": ("as they are",)}


def space_size(space: Space = SPACE) -> int:
    return math.prod(map(len, space.values()))


def check_configuration(configuration: object) -> Configuration:
    if not isinstance(configuration, dict):
        raise InputError("is not a configuration. Export one with `samehand info MODEL --export-config FILE`.")
    if unknown := configuration.keys() - SPACE.keys():
        raise unknown_choice("gene", min(unknown), SPACE)
    for gene, alleles in SPACE.items():
        if configuration.get(gene) not in alleles:
            raise unknown_choice(f"value of {gene!r}:", configuration.get(gene), alleles)
    return {gene: alleles[alleles.index(configuration[gene])] for gene, alleles in SPACE.items()}


def in_words(genes: Configuration) -> list[str]:
    """The genes that have an effect."""
    weight = f" (consistency to the power {genes['consistency weight']})" * (genes["confidence"] == "weighted product")
    return [
        f"observations: {', '.join(kind for kind in OBSERVATION_TYPES if genes[kind])}",
        f"thresholds: at least {genes['least count in a text']} times in a text, in "
        f"{genes['least share of reference texts']:.0%} of the reference texts and in "
        f"{genes['least share of known texts']:.0%} of the known texts",
        f"consistency: {genes['consistency']}; distinctiveness: {genes['distinctiveness']}",
        f"confidence: {genes['confidence']}{weight}, keeping the best {genes['observations kept']} observations",
        f"distance: {genes['distance']} of frequencies {genes['frequencies compared']}, "
        f"weighted by {genes['distance weighting'].replace('none', 'nothing')}",
        f"features, {genes['layout']}: {', '.join(value for value in VALUES if genes[f'use {value}'])}",
        *scoring_in_words(genes),
    ]


def scoring_in_words(genes: Configuration) -> list[str]:
    settings = {
        "polynomial SVM": ("polynomial degree", "SVM cost"),
        "RBF SVM": ("RBF gamma", "SVM cost"),
        "regression tree": ("tree leaf size", "tree pruning"),
    }[genes["regressor"]]
    doubt = (
        f"{genes['confidence model learner']} on the {genes['confidence model inputs']} of "
        f"{genes['confidence model']}; no answer below a {genes['confidence needed']:.0%} chance of being right"
    )
    return [
        f"regressor: {genes['regressor']} ({', '.join(f'{gene} {genes[gene]}' for gene in settings)})",
        f"confidence model: {'none' if genes['confidence model'] == 'none' else doubt}",
    ]
