"""Options that mean the same in every command."""

import sys
from collections.abc import Callable
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from samehand.cli.console import Command
from samehand.core.errors import InputError
from samehand.reading.files import MAX_FILE_BYTES, within_limit
from samehand.reading.sides import Content
from samehand.report.plain import harmless


def _ending_in(*suffixes: str) -> Callable[[Path | None], Path | None]:
    """So that a slip such as `--report essay.txt` cannot overwrite a text."""

    def check(path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in suffixes:
            raise BadParameter(f"{harmless(str(path))} must end in {suffixes[0]}")
        return path

    return check


CorpusPath = Annotated[
    Path, Argument(metavar="CORPUS", help="A PAN corpus, or a folder, zip or table of texts by author.")
]
ModelFile = Annotated[
    Path | None, Option("--model", "-m", metavar="FILE", help="A trained model. Default: the built-in one.")
]
Language = Annotated[str | None, Option(metavar="CODE", help="The texts' language. Default: detected.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The encoding of text files. Default: detected.")]
Jobs = Annotated[int | None, Option(metavar="N", min=1, help="Processes to use. Default: all cores.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Seed = Annotated[int, Option(metavar="N", min=0, help="Fixes every random choice.")]
MethodName = Annotated[str | None, Option("--method", metavar="NAME", help="A method that `samehand info` lists.")]
Settings = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting of the method.")]
Folds = Annotated[str, Option(metavar="N|loo|oob", help="Folds by author, leave-one-out or out-of-bag.")]
Resume = Annotated[bool, Option("--resume", help="Continue a run that was stopped.")]
KeepAll = Annotated[bool, Option("--keep-all", help="Keep quotations, references, page headers and the like.")]
Speaker = Annotated[str | None, Option("--author", metavar="NAME", help="The speaker to take from messages.")]
KnownSpeaker = Annotated[
    str | None, Option("--known-author", metavar="NAME", help="The speaker on the known side, if another.")
]
Report = Annotated[
    Path | None,
    Option(metavar="FILE.html", callback=_ending_in(".html", ".htm"), help="Also write a report to read or hand on."),
]
Csv = Annotated[Path | None, Option(metavar="FILE.csv", callback=_ending_in(".csv"), help="Also write the table.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster, which you trust.")]
Prior = Annotated[float, Option(metavar="P", help="The probability of one author before this evidence.")]
Reference = Annotated[
    Path | None, Option(metavar="CORPUS", help="Other people's texts of the same kind, to compare against.")
]
Excluded = Annotated[
    list[str] | None, Option("--exclude-author", metavar="NAME", help="Take a person out of the cohort.")
]


def with_options(group: type, function: Command) -> Command:
    """Show Typer the fields of the dataclass ``group`` in place of the function's ``**options``."""
    own = [p for p in signature(function).parameters.values() if p.kind is not Parameter.VAR_KEYWORD]
    shared = [p.replace(kind=Parameter.KEYWORD_ONLY) for p in signature(group).parameters.values()]
    vars(function)["__signature__"] = signature(function).replace(parameters=own + shared)
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in own + shared}
    return function


def file_or_input(path: Path) -> Path | Content:
    """A dash stands for standard input."""
    if str(path) != "-":
        return path
    return Content("standard input", within_limit(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input"))


def read_settings(settings: list[str] | None) -> dict[str, str]:
    pairs = [setting.partition("=") for setting in settings or ()]
    if wrong := [key for key, sign, _ in pairs if not sign]:
        raise InputError(f"--set {wrong[0]}: has no value. Write it as --set KEY=VALUE.")
    return {key.strip().lower().replace("-", "_"): value for key, _, value in pairs}
