"""Write docs/warnings.md for the warning codes that the source can raise: python -m training.warning_page"""

import ast
import tomllib
from collections.abc import Iterator
from pathlib import Path

from samehand.reading import symptoms

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "warnings.md"
MEANINGS = Path(__file__).with_name("warnings.toml")
INTRODUCTION = """# Warnings

Each warning has a `code` for programs, and a `message` that says what happened in your case. Some also limit the ratio,
because the tests behind it do not cover such a case. `python -m training.warning_page` writes this page.
"""


def codes_in(module: ast.Module) -> Iterator[str]:
    """The code of each `Notice(...)`. Where it is a variable, the keys of the dicts in the same function."""
    for statement in module.body:
        nodes = list(ast.walk(statement))
        codes = [node.args[0] for node in nodes if is_notice(node) and node.args]
        if any(isinstance(code, ast.Name) for code in codes):
            codes += [key for node in nodes if isinstance(node, ast.Dict) for key in node.keys]
        yield from (code.value for code in codes if isinstance(code, ast.Constant) and code.value)


def is_notice(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "Notice"


def raised_codes() -> set[str]:
    modules = (ast.parse(path.read_text("utf-8")) for path in (ROOT / "src").rglob("*.py"))
    return {code for module in modules for code in codes_in(module)} | set(symptoms._MESSAGES)


def page() -> str:
    sections = tomllib.loads(MEANINGS.read_text("utf-8"))
    if unmatched := raised_codes() ^ {code for meanings in sections.values() for code in meanings}:
        raise ValueError(f"{MEANINGS.name} and the source disagree. Add or remove: {', '.join(sorted(unmatched))}")
    lines = [INTRODUCTION]
    for title, meanings in sections.items():
        rows = [f"| `{code}` | {meanings[code]} |" for code in sorted(meanings)]
        lines += [f"## {title}", "", "| code | meaning |", "|---|---|", *rows, ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
