"""The forms that are looked for by name. `lists/CODE.toml` holds a language's, and `lists/any.toml` everyone's."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent / "lists"
_GREETING = r"^(?i:{0})\b(?=[,.!:]| *$| \p{{Lu}}| \p{{L}}+[,!:])"
_SIGN_OFF = r"(?i:{0}(?<=(?:^ *|[.!?] +){0}))(?=[,.!]*(?: +-?\p{{Lu}}\w*\.?){{0,2}} *$)"


@dataclass(frozen=True)
class Form:
    name: str
    kind: str
    usual: str | None = None
    """What most people write instead."""
    regex: str | None = None
    """Without one, the name is looked for as a phrase."""
    cue: str = ""
    """In lower case, what a text must hold for the regular expression to match."""

    @property
    def key(self) -> str:
        return f"{self.kind}: {self.name}" if self.regex else self.name


@dataclass
class Catalogue:
    choices: list[list[Form]] = field(default_factory=list)
    """Ways to write one thing."""
    marked: list[Form] = field(default_factory=list)
    """Every form that is not the usual one."""


def has_lists(language: str) -> bool:
    return language.isalpha() and (_FOLDER / f"{language}.toml").is_file()


@cache
def catalogue(language: str) -> Catalogue:
    found = Catalogue()
    for name in ["any", language] if has_lists(language) else ["any"]:
        _add(found, tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8")))
    return found


def _add(found: Catalogue, lists: dict[str, Any]) -> None:
    for kind, groups in lists.get("words", {}).items():
        for group in _entries(groups):
            *others, last = group.split("/")
            marked = [Form(name, kind, last) for name in others]
            found.marked += marked or [Form(last, kind)]
            if marked:
                found.choices.append([*marked, Form(last, kind)])
    for kind, patterns in lists.get("patterns", {}).items():
        found.marked += [Form(name, kind, regex=pattern) for name, pattern in patterns.items()]
    for kind, key, pattern in (("greeting", "greetings", _GREETING), ("sign-off", "sign_offs", _SIGN_OFF)):
        found.marked += [Form(name, kind, None, pattern.format(name), name) for name in _entries(lists.get(key, ""))]


def _entries(listed: str) -> list[str]:
    return [entry.replace("_", " ") for entry in listed.split()]
