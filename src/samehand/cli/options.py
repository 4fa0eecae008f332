"""Options that mean the same in every command."""

import sys
from collections.abc import Iterable
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Context, Option

from samehand.api.inputs import as_trained
from samehand.api.model import Model
from samehand.api.options import NO_PRIOR, OFFERS, flags_of
from samehand.cli.console import Command
from samehand.core.errors import InputError
from samehand.reading.files import MAX_FILE_BYTES, within_limit
from samehand.reading.sides import Content
from samehand.report.plain import harmless


def _output(flag: str, purpose: str, *suffixes: str) -> Any:
    """It must have one of the ``suffixes``, so that a slip such as `--report essay.txt` cannot overwrite a text."""

    def check(path: Path | None) -> Path | None:
        if path and (".html" if path.suffix.lower() == ".htm" else path.suffix.lower()) not in suffixes:
            raise BadParameter(f"{harmless(str(path))} must end in {' or '.join(suffixes)}")
        return path

    return Option(flag, metavar="|".join(f"FILE{suffix}" for suffix in suffixes), callback=check, help=purpose)


def _if_stated(context: Context, prior: float) -> float:
    source = context.get_parameter_source("prior")
    return NO_PRIOR if source and source.name == "DEFAULT" else prior


def _offered(name: str) -> Any:
    offer = OFFERS[name]
    return Option(*flags_of(name), metavar=offer.metavar, min=offer.least, help=offer.help)


CorpusPath = Annotated[
    Path, Argument(metavar="CORPUS", help="A PAN corpus, or a folder, zip or table of texts by author.")
]
ModelFile = Annotated[Path | None, _offered("model")]
Code = Annotated[list[str] | None, _offered("code")]
Language = Annotated[str | None, _offered("language")]
Encoding = Annotated[str | None, _offered("encoding")]
Jobs = Annotated[int | None, _offered("jobs")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Details = Annotated[bool, Option("--details", help="Print everything, and not only the short answer.")]
Seed = Annotated[int, Option(metavar="N", min=0, help="Fixes every random choice.")]
MethodName = Annotated[
    str | None,
    Option("--method", metavar="NAME", help="One that `samehand info` lists, MODULE:CLASS or encoder:MODULE:FUNCTION."),
]
FittedMethod = Annotated[
    str | None, Option("--method", metavar="NAME", help="Fit this method, such as lambdag, on the reference.")
]
MaskContent = Annotated[bool, Option("--mask-content", help="Mask the words of the subject. It needs a reference.")]
Settings = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting of the method.")]
Folds = Annotated[str, Option(metavar="N|loo|oob", help="Folds by author, leave-one-out or out-of-bag.")]
Resume = Annotated[bool, Option("--resume", help="Continue a run that was stopped.")]
KeepAll = Annotated[bool, _offered("keep_all")]
Speaker = Annotated[str | None, _offered("author")]
Since = Annotated[str | None, _offered("since")]
Until = Annotated[str | None, _offered("until")]
Report = Annotated[Path | None, _output("--report", "Also write a report to read or hand on.", ".html")]
Statement = Annotated[
    Path | None,
    _output("--report", "Also write a report to hand on, or a Word statement to edit and sign.", ".html", ".docx"),
]
Csv = Annotated[Path | None, _output("--csv", "Also write the table.", ".csv")]
Features = Annotated[Path | None, _output("--csv", "Also write every feature.", ".csv")]
Trials = Annotated[Path | None, _output("--trials", "Also write every validation trial.", ".csv")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster, which you trust.")]
Prior = Annotated[
    float, Option(metavar="P", callback=_if_stated, help="The probability of one author before this evidence.")
]


def case_options() -> list[Parameter]:
    options = []
    for name, offer in OFFERS.items():
        kind, default = (bool, False) if offer.given_as is bool else (offer.given_as | None, None)
        options.append(
            Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, _offered(name)])
        )
    return options


def with_options(group: Iterable[Parameter], function: Command) -> Command:
    """Show Typer the parameters in ``group`` in place of the function's ``**options``."""
    own = [p for p in signature(function).parameters.values() if p.kind is not Parameter.VAR_KEYWORD]
    shared = [p.replace(kind=Parameter.KEYWORD_ONLY) for p in group]
    vars(function)["__signature__"] = signature(function).replace(parameters=own + shared)
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in own + shared}
    return function


def file_or_input(path: Path) -> Path | Content:
    """A dash stands for standard input."""
    if str(path) != "-":
        return path
    return Content("standard input", within_limit(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input"))


def model_with(model: Path | None, code: list[str] | None) -> Model | None:
    trained = as_trained(model, None, code)
    return Model(trained) if trained else None


def read_settings(settings: list[str] | None) -> dict[str, str]:
    pairs = [setting.partition("=") for setting in settings or ()]
    if wrong := [key for key, sign, _ in pairs if not sign]:
        raise InputError(f"--set {wrong[0]}: has no value. Write it as --set KEY=VALUE.")
    return {key.strip().lower().replace("-", "_"): value for key, _, value in pairs}
