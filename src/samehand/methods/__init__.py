"""Verification methods, one module or package each, behind the contract in ``base``."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from samehand.core.errors import unknown_choice
from samehand.methods.base import Method

DEFAULT_METHOD = "similarity"
# Imported on use, so that one verification loads one method.
METHODS = {
    "similarity": "similarity:Similarity",
    "differential": "differential:Differential",
    "robust": "moreau.robust:Robust",
    "fine-grained": "moreau.fine_grained:FineGrained",
    "mixed": "moreau.mixed:Mixed",
}
# The built-in models' method learns from several genres at once, so `train` does not offer it.
STORED_METHODS = METHODS | {"general": "general:General"}


def method_class(name: str, among: dict[str, str] = METHODS) -> type[Method[Any]]:
    if name not in among:
        raise unknown_choice("method", name, among)
    module, _, attribute = among[name].partition(":")
    found: type[Method[Any]] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found


def make_method(method: object, jobs: int | None, settings: dict[str, object]) -> Method[Any]:
    """A fresh method from a name or an estimator, with these settings."""
    if isinstance(method, Method):
        made = replace(method)
    else:
        made = method_class(str(method or DEFAULT_METHOD).strip().lower())()
    return made.set_params(**{"jobs": jobs, **settings})


def is_storable(method: Method[Any]) -> bool:
    return method.name in STORED_METHODS and type(method) is method_class(method.name, STORED_METHODS)
