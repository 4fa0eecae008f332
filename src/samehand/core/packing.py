"""Dataclasses to JSON plus plain arrays, and back.

Unpacking follows the type hints in the code. Nothing in the data can name a class or a function.
"""

import math
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from samehand.core.arrays import Array

_ARRAY_KEY = "$array"
_hints = cache(get_type_hints)


def pack(value: Any, arrays: list[Array]) -> Any:
    """JSON for ``value``. Its arrays are added to ``arrays`` and referred to by position."""
    if isinstance(value, np.ndarray):
        if not any(value is stored for stored in arrays):
            arrays.append(value)
        return {_ARRAY_KEY: [value is stored for stored in arrays].index(True)}
    if is_dataclass(value):
        return {field.name: pack(getattr(value, field.name), arrays) for field in fields(value)}
    if isinstance(value, dict):
        return {key: pack(item, arrays) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [pack(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def unpack(kind: Any, data: Any, arrays: list[Array]) -> Any:
    """The value of type ``kind`` that ``data`` describes. Raises ValueError if it describes none."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any or (kind is NoneType and data is None) or (origin is Literal and data in arguments):
        return data
    if kind in (str, bool, int) and type(data) is kind:
        return data
    if kind is float and type(data) in (int, float) and math.isfinite(data):
        return float(data)
    if origin is list and isinstance(data, list):
        return [unpack(arguments[0], item, arrays) for item in data]
    if origin in (Union, UnionType):
        for option in arguments:
            with suppress(ValueError):
                return unpack(option, data, arrays)
    if isinstance(data, dict):
        if kind == Array and type(data.get(_ARRAY_KEY)) is int and 0 <= data[_ARRAY_KEY] < len(arrays):
            return arrays[data[_ARRAY_KEY]]
        if origin is dict:
            return {key: unpack(arguments[1], item, arrays) for key, item in data.items()}
        if isinstance(kind, type) and is_dataclass(kind):
            needed = {f.name for f in fields(kind) if f.default is MISSING and f.default_factory is MISSING}
            if needed <= data.keys() <= {field.name for field in fields(kind)}:
                return kind(**{key: unpack(_hints(kind)[key], item, arrays) for key, item in data.items()})
    raise ValueError(f"expected {getattr(kind, '__name__', kind)}")
