"""How a method reaches the built-in models, which belong to a higher layer."""

from collections.abc import Callable
from typing import Any, ClassVar


class Lender:
    models: ClassVar[Callable[[], Any]]
    """Gives the module that has ``lend``. The package supplies this, so every process has it."""
