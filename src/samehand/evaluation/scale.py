"""The verbal scale for likelihood ratios, adapted from the ENFSI guideline of 2015."""

import math

from samehand.core.errors import InputError
from samehand.core.spelling import option

SCALE_NAME = "adapted from the ENFSI Guideline for Evaluative Reporting in Forensic Science (2015)"
# The smallest ratio that earns each name.
SCALE = {
    "neither": 1,
    "weak": 2,
    "moderate": 10,
    "moderately strong": 100,
    "strong": 1_000,
    "very strong": 10_000,
}


def strength(log10_lr: float) -> str:
    return [name for name, least in SCALE.items() if abs(log10_lr) >= math.log10(least)][-1]


def supports(log10_lr: float) -> str:
    if strength(log10_lr) == "neither":
        return "neither"
    return "same" if log10_lr > 0 else "different"


def posterior(log10_lr: float, prior: float) -> float:
    """Bayes's rule: the probability of one author, given the prior probability."""
    if not 0 < prior < 1:
        raise InputError(f"{option('--prior')} must lie between 0 and 1, such as 0.5, not {prior}.")
    weighted = prior * 10**log10_lr
    return weighted / (weighted + 1 - prior)
