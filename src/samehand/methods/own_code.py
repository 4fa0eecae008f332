"""A user's code: how a model file names it, and how it is found again on the user's word alone."""

import inspect
import shlex
import sys
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any, Self

from samehand.core.errors import InputError
from samehand.scoring.fusion import Member

ENCODER_PREFIX = "encoder:"

Code = str | Callable[..., Any]
CodeLike = Code | Sequence[Code] | None


@dataclass
class OwnMember(Member):
    """A member that runs a user's code. Its fields are what a model file holds, so the code is none of them."""

    code: str

    @property
    @abstractmethod
    def source(self) -> Code:
        """The class or function that it runs."""

    def stored(self) -> Self:
        """With all that it learned in its fields."""
        return self

    @abstractmethod
    def attach(self, code: Any) -> None:
        """Take the class or function that the user gave for ``self.code``, and check that it behaves as it did."""

    def describe(self) -> str:
        return self.code

    def changed_code(self) -> InputError:
        return InputError(
            f"{self.code} does not give the numbers that it gave when the model was saved. "
            "Use the code and the library versions of that time, or train again."
        )


def import_code(name: str) -> Any:
    """What ``module:name`` names. The module may be in the current folder."""
    module, _, attribute = name.partition(":")
    if module not in sys.modules and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        if not (can_be_imported(name) or module == "__main__"):
            raise ValueError(f"{attribute!r} is not a name")
        return attrgetter(attribute)(import_module(module))
    except (ImportError, AttributeError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(
            f"{name}: cannot be loaded ({error}). Write it as module:Class or module:function, "
            "with the module installed or in the current folder."
        ) from error


def name_of(code: Any) -> str:
    """Angle brackets mark what no import can give, as they do in Python's own ``<lambda>``."""
    if inspect.isclass(code) or inspect.isfunction(code):
        return f"{code.__module__}:{code.__qualname__}"
    named = code if inspect.ismethod(code) else type(code)
    return f"{named.__module__}:<{named.__qualname__}>"


def attach_code(members: Sequence[OwnMember], given: CodeLike) -> None:
    """Only what is in ``given`` is ever imported. The names in ``members`` are a file's, and are only compared."""
    offered = _listed(given)
    found = [[each for each in offered if _is_named(each, member.code)] for member in members]
    if not all(found):
        raise InputError(_wanted(list(dict.fromkeys(member.code for member in members)), bool(offered)))
    for member, (*namesakes, last) in zip(members, found, strict=True):
        # Two lambdas have one name, and only their numbers tell them apart.
        if not any(_attaches(member, each) for each in namesakes):
            member.attach(_resolved(last))


def _attaches(member: OwnMember, code: Code) -> bool:
    try:
        member.attach(_resolved(code))
    except InputError:
        return False
    return True


def _resolved(code: Any) -> Any:
    return import_code(code) if isinstance(code, str) else code


def import_named(given: CodeLike) -> None:
    for each in _listed(given):
        _resolved(each)


def without_prefix(name: str) -> str:
    """A module may itself be called encoder."""
    return name.removeprefix(ENCODER_PREFIX) if name.count(":") > 1 else name


def _listed(given: CodeLike) -> list[Any]:
    items = [] if given is None else given if isinstance(given, list | tuple) else [given]
    return [without_prefix(each.strip()) if isinstance(each, str) else each for each in items]


def can_be_imported(name: str) -> bool:
    module, _, attribute = name.partition(":")
    return module != "__main__" and all(part.isidentifier() for part in attribute.split("."))


def _is_named(code: Any, name: str) -> bool:
    if not can_be_imported(name):
        # It was made in a notebook or script, and may have moved to a module since.
        return _last_part(name_of(_resolved(code))) == _last_part(name)
    if isinstance(code, str):
        return code == name
    module, _, attribute = name.partition(":")
    # The name may be that of a ready object, or of one that a package takes from elsewhere.
    named = getattr(sys.modules.get(module), "__dict__", {}).get(attribute)
    return name_of(code) == name or named is code or type(named) is code


def _last_part(name: str) -> str:
    return name.replace(":", ".").rpartition(".")[2]


def _wanted(names: list[str], others_given: bool) -> str:
    if all(map(can_be_imported, names)):
        flags = " ".join(f"--code {shlex.quote(name)}" for name in names)
        fix = f"add {flags}, or in Python give code={names[0] if len(names) == 1 else names!r}"
    else:
        fix = "give the class or function itself as code= in Python, or put it in a module and add --code MODULE:NAME"
    return (
        f"needs the code {' and '.join(names)}{', which is not what was given' * others_given}. "
        f"A model file never imports code by itself. If you trust that code, {fix}."
    )
