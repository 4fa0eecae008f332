"""Runs the tests on the lowest versions that pyproject.toml allows: python -m benchmarks.floors [PYTEST ARGUMENTS]"""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
ENVIRONMENT = ROOT / "build" / "floors"


def lowest_versions() -> list[str]:
    """The tools for testing have no floors, and are as new as the rest allows."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    needed = [*project["dependencies"], *(each for name in extras.keys() - {"training"} for each in extras[name])]
    return sorted(re.sub(r">=([\d.]+).*", r"==\1", requirement) for requirement in needed)


def main() -> None:
    python = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin") / "python"
    subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
    install = [python, "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*install, *lowest_versions()], check=True)
    subprocess.run([*install, "--no-deps", "--no-build-isolation", "--editable", ROOT], check=True)
    sys.exit(subprocess.run([python, "-m", "pytest", "-n", "2", *sys.argv[1:]], cwd=ROOT).returncode)


if __name__ == "__main__":
    main()
