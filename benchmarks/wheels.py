"""Check that the required dependencies, and theirs, have wheels everywhere: python -m benchmarks.wheels

It exits with 1 if any is missing. pip judges environment markers by the machine that it runs on, so a package that
another needs only on one system (colorama, on Windows) is checked only there.
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
# pip takes a macOS tag to include the older ones, but a manylinux tag only as it stands.
_GLIBCS = ["2014", *(f"_2_{minor}" for minor in range(17, 29))]
PLATFORMS = {
    "Windows": ["win_amd64"],
    "Intel Mac": ["macosx_14_0_x86_64"],
    "ARM Mac": ["macosx_14_0_arm64"],
    "x86 Linux": [f"manylinux{glibc}_x86_64" for glibc in _GLIBCS],
    "ARM Linux": [f"manylinux{glibc}_aarch64" for glibc in _GLIBCS],
}


def fault(requirements: list[str], python: str, tags: list[str], folder: str) -> str:
    """What pip says if it cannot get a wheel of everything."""
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary", ":all:", "--dest", folder]
    command += ["--python-version", python, *(f"--platform={tag}" for tag in tags), *requirements]
    done = subprocess.run(command, capture_output=True, text=True)
    return "" if done.returncode == 0 else done.stderr.strip() or "pip failed"


def main() -> None:
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for python in reversed(PYTHONS):
            for platform, tags in PLATFORMS.items():
                message = fault(project["dependencies"], python, tags, folder)
                print(f"Python {python}, {platform}: {message or 'ok'}", flush=True)
                failed |= bool(message)
    sys.exit(failed)


if __name__ == "__main__":
    main()
