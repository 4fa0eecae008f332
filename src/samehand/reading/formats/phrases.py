"""What mail and chat programs write, in all the languages of messages.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path


@cache
def pattern(template: str) -> re.Pattern[str]:
    """Compiled on first use, with each <<key>> standing for that key's entries."""
    return re.compile(re.sub(r"<<(\w+)>>", lambda key: _either(key[1]), template), re.IGNORECASE)


def _either(key: str) -> str:
    return "(?:{})".format("|".join(entries[key] for entries in _languages().values() if key in entries))


@cache
def _languages() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("messages.toml").read_text("utf-8"))
