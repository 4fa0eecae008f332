"""Checks a method's settings against their type hints, and reads them from `--set KEY=VALUE`."""

import math
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from samehand.core.errors import InputError, unknown_choice

_MAY_BE_ZERO = {"seed", "mutation", "elite", "newcomers", "softness"}
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


def read_setting(key: str, kind: Any, value: object) -> Any:
    """``value``, or what it spells, as the type ``kind``. No number may be below 0."""
    word = str(value).strip().lower()
    if get_origin(kind) in (Union, UnionType):
        (inner,) = (option for option in get_args(kind) if option is not NoneType)
        return None if word == "none" else read_setting(key, inner, value)
    if get_origin(kind) is Literal or kind is bool:
        options = _BOOLEANS if kind is bool else {str(option).lower(): option for option in get_args(kind)}
        if word not in options:
            raise unknown_choice(key, value, options)
        return options[word]
    if kind not in (int, float):
        return value
    try:
        number = kind(word)
    except ValueError:
        number = -1
    may_be_zero = key in _MAY_BE_ZERO
    if not 0 <= number < math.inf or (number == 0 and not may_be_zero):
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(f"{key} must be {wanted} {'from' if may_be_zero else 'above'} 0, not {value!r}.")
    return number
