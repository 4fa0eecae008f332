"""Did the person who wrote these known texts also write this questioned one?"""

from importlib import import_module
from typing import TYPE_CHECKING

from samehand.core.lending import Lender as _Lender
from samehand.core.outcome import Result as _Result
from samehand.core.version import __version__ as __version__

_Result.views = lambda: import_module("samehand.report.results")
_Lender.models = lambda: import_module("samehand.models.builtin")

# The names load on first use, so that the command line can set NumPy up before it is imported.
if TYPE_CHECKING:
    from samehand.api import *  # noqa: F403
    from samehand.conformance import check_method as check_method
    from samehand.repetition import repeat as repeat
else:

    def _load():
        api, conformance = import_module("samehand.api"), import_module("samehand.conformance")
        public = {name: getattr(api, name) for name in api.__all__} | {"check_method": conformance.check_method}
        public["repeat"] = import_module("samehand.repetition").repeat
        globals().update(public, __all__=[*public, "__version__"])
        return globals()

    def __getattr__(name):
        if name == "api":
            return import_module("samehand.api")
        if name not in _load():
            raise AttributeError(f"module 'samehand' has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return list(_load())
