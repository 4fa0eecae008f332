"""Messages in the page's words: its fields in place of flags and commands."""

import re
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from typing import Any

from samehand.core.notices import Notice
from samehand.text.language import get_language

Wording = Callable[[str], str]

LABELS = {
    "--author": "Speaker",
    "--candidates": "Candidates",
    "--culling": "Culling",
    "--encoding": "Text encoding",
    "--exclude-author": "Leave out of the comparison",
    "--flag-rate": "Honest texts that may be flagged",
    "--keep-all": "Keep quotations",
    "--kind": "Kind of text",
    "--known": "Known texts",
    "--known-author": "Speaker in the known texts",
    "--language": "Language",
    "--measure": "Measure",
    "--name-matches": "Name a closer classmate",
    "--prior": "Probability beforehand",
    "--prior-none": "Probability of none beforehand",
    "--read-as": "Read it as",
    "--reference": "Reference texts",
    "--sample": "Sample length",
    "--since": "Messages since",
    "--until": "Messages until",
    "--words": "Number of words",
}
# What has no field, or would read badly with only its flag changed.
_PHRASES = {
    ", or train a model with `samehand train` and give --model": "",
    " `samehand validate` repeats the choice inside each fold.": "",
    "with `samehand text`": "in the list of files",
    "with `samehand corpus`": "in the list of files",
    "--author NAME": "--author",
}
_VERBS = {"give": "set", "drop": "clear", "leave out": "clear", "use": "tick"}
_OTHER_VERBS = {("give", "--reference"): "add"}
_FLAG = "|".join(sorted(LABELS, key=len, reverse=True))
_OURS = (
    rf"(?P<phrase>{'|'.join(map(re.escape, _PHRASES))})"
    rf"|(?<![^\s(])(?:(?P<verb>(?i:{'|'.join(_VERBS)})) )?(?P<flag>{_FLAG})(?![\w-])(?!\.\w)"
    r"(?:(?<=--language) (?P<code>[a-z]{2,3})(?=\.| or --language))?"
)
# Messages quote users' words, and give their files as paths.
_THEIRS = r"""(?<!\w)"[^"\n]{0,200}"|(?<!\w)'[^'\n]{0,200}'|\w/[^:\n]{0,300}?\.\w{2,8}\b"""
_SENTENCES = {"warnings", "notes", "reason", "cautions"}


def label_of(field: str) -> str:
    return LABELS.get(f"--{field.replace('_', '-')}", field)


def field_named(flag: str, verb: str) -> str:
    """The page's `Speller`."""
    if not verb:
        return f"“{LABELS[flag]}”"
    action = "add" if (verb.lower(), flag) == ("give", "--reference") else _VERBS[verb.lower()]
    return f"{action.capitalize() if verb[0].isupper() else action} “{LABELS[flag]}”"


def page_wording(theirs: Iterable[str] = ()) -> Wording:
    """``theirs`` are names and values from the user, which stay as they are."""
    ours = re.compile(_OURS)
    # A name that is nothing but a flag cannot be told from one, except by its quotes or its path.
    kept = {text for text in theirs if text not in LABELS and ours.search(text)}
    pattern = re.compile("|".join([*map(re.escape, sorted(kept, key=len, reverse=True)), _THEIRS, _OURS]))
    return lambda message: pattern.sub(_replacement, message)


def _replacement(match: re.Match[str]) -> str:
    if phrase := match["phrase"]:
        return re.sub(_FLAG, lambda flag: f"“{LABELS[flag[0]]}”", _PHRASES[phrase])
    if not (flag := match["flag"]):
        return match[0]
    label = f"“{LABELS[flag]}”" + (f" set to {get_language(match['code']).name}" if match["code"] else "")
    if not (verb := match["verb"]):
        return label
    ours = _OTHER_VERBS.get((verb.lower(), flag), _VERBS[verb.lower()])
    return f"{ours.capitalize() if verb[0].isupper() else ours} {label}"


def reworded(value: Any, wording: Wording, *, is_sentence: bool = False) -> Any:
    """A result with its messages reworded, in place. Its texts and names are not touched."""
    if isinstance(value, Notice):
        return Notice(value.code, wording(value.message), value.cap)
    if isinstance(value, str):
        return wording(value) if is_sentence else value
    if isinstance(value, list) and value and not isinstance(value[0], int | float):
        return [reworded(item, wording, is_sentence=is_sentence) for item in value]
    if is_dataclass(value):
        for name in {field.name for field in fields(value)} - {"case"}:
            part = reworded(getattr(value, name), wording, is_sentence=name in _SENTENCES)
            object.__setattr__(value, name, part)
    return value
