"""Verification methods, one module or package each, behind the contract in ``base``."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from samehand.core.errors import unknown_choice
from samehand.methods.base import Method
from samehand.methods.own_code import ENCODER_PREFIX, import_code, without_prefix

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
# What wraps a user's code. A model file may name these too.
_WRAPPERS = {"own method": "foreign:Foreign", "encoder": "encoder:Encoded"}


def method_class(name: str) -> type[Method[Any]]:
    if name not in METHODS | _WRAPPERS:
        raise unknown_choice("method", name, METHODS)
    module, _, attribute = (METHODS | _WRAPPERS)[name].partition(":")
    found: type[Method[Any]] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found


def make_method(method: object, jobs: int | None, settings: dict[str, object]) -> Method[Any]:
    """A fresh method from a name, ``module:Class``, ``encoder:module:function`` or an estimator."""
    if method is None or (isinstance(method, str) and ":" not in method):
        if (name := (method or DEFAULT_METHOD).strip().lower()) not in METHODS:
            raise unknown_choice("method", name, [*METHODS, "MODULE:CLASS", f"{ENCODER_PREFIX}MODULE:FUNCTION"])
        made = method_class(name)()
    else:
        made = replace(method) if isinstance(method, Method) else _own_method(method)
    return made.set_params(**{"jobs": jobs, **settings})


def is_storable(method: Method[Any]) -> bool:
    return method.name in METHODS | _WRAPPERS and type(method) is method_class(method.name)


def _own_method(given: object) -> Method[Any]:
    from samehand.methods.encoder import Encoded, Encoder
    from samehand.methods.foreign import Foreign, as_estimator

    code = given.strip() if isinstance(given, str) else ""
    if (function := without_prefix(code)) != code:
        return Encoded(encoder=Encoder(import_code(function), function))
    found = as_estimator(import_code(code) if code else given)
    if isinstance(found, Encoded):
        return replace(found, encoder=Encoder(found.encoder.function, code))
    return replace(found) if isinstance(found, Method) else Foreign(estimator=found, code=code)
