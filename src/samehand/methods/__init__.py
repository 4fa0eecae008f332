"""Verification methods, one module or package each, behind the contract in ``base``."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from samehand.core.errors import unknown_choice
from samehand.methods.base import Method
from samehand.methods.foreign import Foreign, import_estimator

DEFAULT_METHOD = "ensemble"
# Imported on use, so that one verification loads one method.
METHODS = {
    "ensemble": "ensemble:Ensemble",
    "similarity": "similarity:Similarity",
    "impostors": "impostors:Impostors",
    "lambdag": "lambdag:LambdaG",
    "differential": "differential:Differential",
    "robust": "moreau.robust:Robust",
    "fine-grained": "moreau.fine_grained:FineGrained",
    "mixed": "moreau.mixed:Mixed",
    "general": "general:General",
}


def method_class(name: str) -> type[Method[Any]]:
    if name not in METHODS:
        raise unknown_choice("method", name, METHODS)
    module, _, attribute = METHODS[name].partition(":")
    found: type[Method[Any]] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found


def make_method(method: object, jobs: int | None, settings: dict[str, object]) -> Method[Any]:
    """A fresh method from a name, ``module:Class`` or an estimator, with these settings."""
    if isinstance(method, str) and ":" in method:
        method = import_estimator(method)
    if method is None or isinstance(method, str):
        made = method_class((method or DEFAULT_METHOD).strip().lower())()
    else:
        made = replace(method) if isinstance(method, Method) else Foreign(estimator=method)
    return made.set_params(**{"jobs": jobs, **settings})


def is_storable(method: Method[Any]) -> bool:
    return method.name in METHODS and type(method) is method_class(method.name)
