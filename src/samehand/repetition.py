"""Runs a saved result again, and says what differs."""

import json
import math
from collections.abc import Iterator
from contextlib import chdir
from inspect import signature
from itertools import islice
from pathlib import Path
from typing import Any, get_args, get_type_hints

from samehand import api
from samehand.api.inputs import Location
from samehand.api.options import OFFERS
from samehand.core.errors import InputError, about
from samehand.core.outcome import Inputs
from samehand.core.packing import unpack
from samehand.methods.own_code import CodeLike, import_named
from samehand.models.builtin import names_builtin
from samehand.reading.files import parse_json, read_text
from samehand.report.jobs import report_on
from samehand.report.repetition import Difference, Repetition

JOBS = ("verify", "attribute", "scan", "screen", "explore", "contrast", "concordance")
MOST_DIFFERENCES = 100
# Another processor can change the last bits of a sum.
_TOLERANCE = 1e-5
# Where the files lay, the program's version, the rows that were opened and a class's records are no part of a result.
_NOT_COMPARED = {"inputs", "samehand_version", "opened", "history", "checked_now"}
_ABOUT_READING = {"skipped_file", "already_in_class", "names_joined"}
_FIRST = ("finding", "log10_lr", "best")


def repeat(
    result: Location, *, folder: Location | None = None, jobs: int | None = None, code: CodeLike = None
) -> Repetition:
    """Run a saved result again, on the files and with the options that it records.

    The process works in the texts' folder while this runs, so do not call it from several threads.

    Parameters
    ----------
    result : path
        What a command printed with ``--json``.
    folder : path, optional
        Where the result's relative paths start. Default: the first that has them all of the result's own folder,
        the current one, and the one in which it was made.
    jobs : int, optional
        Processes to use. Default: all cores.
    code : str, class, function or a list of these, optional
        Your own code that the result's model names. See `load`. The result itself cannot ask for any.

    Returns
    -------
    Repetition
        ``same``, the ``changed_files`` and the ``differences``.

    Examples
    --------
    >>> again = samehand.repeat("result.json")
    >>> moved = [(each.key, each.saved, each.now) for each in again.differences]
    """
    path = Path(result)
    saved = parse_json(read_text(path))
    with about(path):
        inputs = _inputs_of(saved)
        arguments = _arguments(inputs, saved["options"])
    places = [Path(folder)] if folder else [path.parent, Path(), Path(inputs.folder or "")]
    place = min(places, key=lambda each: len(_missing(inputs, each)))
    if missing := _missing(inputs, place):
        note = "It was not run again. If the files have moved, say where with --folder."
        return Repetition(False, inputs.command, 0, dict.fromkeys(missing, "missing"), [], [note])
    # Now, so that the result cannot choose the folder that the code comes from.
    import_named(code)
    with chdir(place if inputs.folder else Path()):
        now = json.loads(json.dumps(report_on(getattr(api, inputs.command)(**arguments, jobs=jobs, code=code)).json))
    changed = _changed(inputs.sha256, now["inputs"]["sha256"])
    ordered = {key: saved[key] for key in _FIRST if key in saved} | saved
    differences = list(islice(_differences(_without_skipped(ordered), _without_skipped(now), ""), MOST_DIFFERENCES))
    notes = _version_notes(saved, now)
    return Repetition(not changed and not differences, inputs.command, len(inputs.sha256), changed, differences, notes)


def _inputs_of(saved: Any) -> Inputs:
    try:
        inputs: Inputs = unpack(Inputs, saved["inputs"], [])
        usable = inputs.command in JOBS and isinstance(saved["options"], dict)
    except (KeyError, TypeError, ValueError, AttributeError):
        usable = False
    if not usable:
        raise InputError(
            f"is not a result that records its inputs. Give what one of {', '.join(JOBS)} prints with --json, "
            "from this version of samehand or a later one."
        )
    return inputs


def _arguments(inputs: Inputs, options: dict[str, Any]) -> dict[str, Any]:
    job = getattr(api, inputs.command)
    if "code" in options.keys() | inputs.paths.keys():
        raise InputError("names code to import, which a saved result may not do. Undo the edit, and give --code.")
    if "class_file" in options.keys() | inputs.paths.keys():
        raise InputError("names a class file to change, which a saved result may not do. Undo the edit.")
    kinds = get_type_hints(job) | {name: offer.given_as for name, offer in OFFERS.items()}
    arguments = {name: value for name, value in options.items() if value is not None and name not in inputs.paths}
    if wrong := [name for name, value in arguments.items() if name == "jobs" or not _is_a(value, kinds.get(name))]:
        raise InputError(f"records an option {wrong[0]!r} that this version cannot use. Upgrade, or undo the edit.")
    for name, paths in inputs.paths.items():
        if not paths:
            raise InputError(f"its {name} was not given as a file, so it cannot be read again. Run it on files.")
        one = name in OFFERS or name in ("corpus", "candidates")
        arguments[name] = Path(paths[0]) if one or len(paths) == 1 else list(map(Path, paths))
    try:
        signature(job).bind(**arguments)
    except TypeError as error:
        raise InputError(f"is incomplete ({error}). Use the file as it was saved.") from error
    if unknown := arguments.keys() - kinds.keys():
        raise InputError(f"records an input {min(unknown)!r} that this version cannot use. Upgrade, or undo the edit.")
    return arguments


def _is_a(value: object, kind: Any) -> bool:
    if kind == list[str]:
        return isinstance(value, list) and all(isinstance(each, str) for each in value)
    allowed = get_args(kind) or [kind]
    return type(value) in allowed or (type(value) is int and float in allowed)


def _missing(inputs: Inputs, folder: Path) -> list[str]:
    named = [(name, path) for name, paths in inputs.paths.items() for path in paths or ()]
    files = [path for name, path in named if name != "model" or not names_builtin(path)]
    return [path for path in files if not (folder / path).exists()]


def _changed(saved: dict[str, str], now: dict[str, str]) -> dict[str, str]:
    names = [name for name in saved | now if saved.get(name) != now.get(name)]
    return {name: "new" if name not in saved else "changed" if name in now else "missing" for name in names}


def _without_skipped(result: dict[str, Any]) -> dict[str, Any]:
    """A file that is passed over, such as a report that was saved beside the texts, is no part of a result."""

    def counts(entry: Any) -> bool:
        if not isinstance(entry, dict):
            return True
        was_read = "path" not in entry or str(entry["path"]).partition(", line ")[0] in result["inputs"]["sha256"]
        return was_read and entry.get("code") not in _ABOUT_READING

    lists = [key for key in ("warnings", "not_checked") if isinstance(result.get(key), list)]
    return result | {key: list(filter(counts, result[key])) for key in lists}


def _differences(saved: Any, now: Any, key: str) -> Iterator[Difference]:
    """Keys that a later version adds are no difference."""
    if isinstance(saved, dict) and isinstance(now, dict):
        for name, value in saved.items():
            if name not in _NOT_COMPARED:
                yield from _differences(value, now.get(name), f"{key}.{name}".removeprefix("."))
    elif isinstance(saved, list) and isinstance(now, list):
        if len(saved) != len(now):
            yield Difference(f"{key} (length)", len(saved), len(now))
        for at, pair in enumerate(zip(saved, now, strict=False)):
            yield from _differences(*pair, f"{key}[{at}]")
    elif isinstance(saved, float) and isinstance(now, float):
        if not math.isclose(saved, now, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE):
            yield Difference(key, saved if math.isfinite(saved) else str(saved), now)
    elif saved != now:
        yield Difference(key, saved, now)


def _version_notes(saved: dict[str, Any], now: dict[str, Any]) -> list[str]:
    models: list[dict[str, Any]] = [
        each["model"] if isinstance(each.get("model"), dict) else {} for each in (saved, now)
    ]
    then, today = models
    return [
        f"The {what} was {then.get(key)}, and is now {today.get(key)}."
        for key, what in (("samehand_version", "version of samehand"), ("sha256", "model's SHA-256"))
        if then.get(key) != today.get(key)
    ]
