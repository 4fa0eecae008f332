import os
import shutil
import subprocess
import sys

import pytest

from tests.conftest import KNOWN, ROOT, SAME

# Runs the command with sockets switched off, and shows which copy of the package ran.
OFFLINE = (
    "import socket; socket.socket.connect = socket.getaddrinfo = None;"
    "import samehand.cli; print(samehand.__file__); samehand.cli.main()"
)
PIP = [sys.executable, "-m", "pip", "--quiet"]
LOCAL = ["--no-deps", "--no-index", "--no-build-isolation"]


def verify_from(source, folder):
    subprocess.run([*PIP, "install", *LOCAL, "--target", folder / "site", source], check=True)
    environment = os.environ | {"PYTHONPATH": str(folder / "site")}
    command = [sys.executable, "-c", OFFLINE, "verify", SAME, KNOWN]
    output = subprocess.check_output(command, cwd=folder, env=environment, text=True)
    assert output.startswith(str(folder / "site"))
    assert "same person" in output


def test_a_wheel_verifies_from_another_folder(tmp_path):
    subprocess.run([*PIP, "wheel", *LOCAL, "--wheel-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 40_000_000
    verify_from(wheel, tmp_path)


@pytest.mark.skipif(not (shutil.which("git") and (ROOT / ".git").exists()), reason="needs a git checkout")
def test_an_install_from_a_git_url_verifies(tmp_path):
    verify_from(f"git+{ROOT.as_uri()}", tmp_path)
