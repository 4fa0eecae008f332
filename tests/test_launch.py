"""Starting and stopping the page, and its shortcuts. Every server here is the test's own, under its own home."""

import json
import os
import plistlib
import re
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import httpx
import pytest
from filelock import FileLock

from samehand.web import launch, shortcut
from tests.conftest import refusal, run, until
from tests.writers import text_by

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="moves the home folder in Linux's way")
AWKWARD = 'Zoë\'s "100%" %f $HOME `a` \\ b=c 文'


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("XDG_", "DBUS_"))]:
        monkeypatch.delenv(name)
    (tmp_path / "Desktop").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("BROWSER", str(recorder(tmp_path / "browser", tmp_path / "opened")))
    return tmp_path


@pytest.fixture
def start():
    started = []

    def start(port, *more):
        command = [sys.executable, "-m", "samehand", "serve", "--port", str(port), *map(str, more)]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def busy():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


def recorder(program, record):
    """A program that writes down its arguments."""
    program.parent.mkdir(exist_ok=True)
    program.write_text(f'#!/bin/sh\nprintf "%s\\n" "$*" >> "{record}"\n')
    program.chmod(0o755)
    return program


def lines_of(path):
    return path.read_text().splitlines() if path.exists() else []


def address_of(server):
    return re.search(r"http://\S+", server.stderr.readline())[0]


def ask(method, url, **more):
    return httpx.request(method, url, timeout=60, trust_env=False, **more)


def test_two_starts_at_once_share_a_page_on_a_free_port(start, busy, home, monkeypatch):
    port = busy.getsockname()[1]
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("no_proxy", "")
    both = [start(port), start(port)]
    (address,) = set(map(address_of, both))
    second = until(lambda: next((each for each in both if each.poll() == 0), None))
    (first,) = set(both) - {second}
    assert f"Port {port} is in use" in first.stderr.readline()
    until(lambda: lines_of(home / "opened") == [address, address])
    assert "already running" in run("serve", "--no-browser").stderr
    busy.setblocking(False)
    with pytest.raises(BlockingIOError):
        busy.accept()


def test_a_killed_server_or_another_model_does_not_count(start, busy, model_file):
    port = busy.getsockname()[1]
    killed = start(port)
    address_of(killed)
    killed.kill()
    killed.wait()
    plain, other = address_of(start(port)), address_of(start(port, "--model", model_file))
    assert ask("GET", f"{plain}api/about").json()["model"] is None
    assert ask("GET", f"{other}api/about").json()["model"]
    assert other in run("serve", "--port", port, "--model", model_file, "--no-browser").stderr


@pytest.mark.parametrize("answer", [b"<html>", b"[]", b'{"program": "other"}'])
def test_another_program_is_not_taken_for_samehand(home, answer):
    asked = []

    class Other(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + answer)

    with HTTPServer(("127.0.0.1", 0), Other) as other, FileLock(home / f"1-{other.server_port}.server"):
        Thread(target=other.handle_request, daemon=True).start()
        assert launch._running_port(home, None, None) is None
    assert asked == ["/api/about"]


def test_port_0_starts_anew_and_quit_stops_it_during_a_job(start, busy):
    running = address_of(start(busy.getsockname()[1]))
    server = start(0)
    address = address_of(server)
    assert address != running
    texts = [{"name": f"w{a}/{w}.txt", "text": text_by(a, w, 60)} for a in range(40) for w in range(4)]
    with ThreadPoolExecutor() as pool:
        job = pool.submit(ask, "POST", f"{address}api/screen", json={"texts": texts, "run": "long"})
        until(lambda: ask("GET", f"{address}api/runs/long").json().get("done"))
        assert ask("POST", f"{address}api/quit").status_code == 200
        assert job.result().status_code == 499
    assert (*server.communicate(timeout=60), server.returncode) == ("Stopped.\n", "", 0)


def test_it_runs_with_no_console_and_nowhere_to_keep_state(home, busy):
    (home / ".local").write_text("not a folder")
    pythonw = "import sys; sys.stdin = sys.stdout = sys.stderr = None; from samehand.cli import main; main()"
    with subprocess.Popen([sys.executable, "-c", pythonw, "serve", "--port", str(busy.getsockname()[1])]) as server:
        try:
            (address,) = until(lambda: lines_of(home / "opened"))
            assert ask("POST", f"{address}api/quit").status_code == 200
            assert server.wait(60) == 0
        finally:
            server.kill()


@pytest.mark.skipif(not all(map(shutil.which, ["gio", "desktop-file-validate"])), reason="needs GLib's and XDG's tools")
@pytest.mark.parametrize("folder", ["plain", 'Zoë\'s "own" $HOME `a` \\ 文', AWKWARD])
def test_a_desktop_entry_is_valid_and_launches(home, folder):
    menu, desktop = shortcut.make(recorder(home / folder / "python", home / "ran"), "linux")
    assert (menu, desktop) == (home / ".local/share/applications/samehand.desktop", home / "Desktop/samehand.desktop")
    assert subprocess.check_output(["desktop-file-validate", menu, desktop]) == b""
    subprocess.run(["gio", "launch", desktop], check=True)
    assert until(lambda: lines_of(home / "ran")) == ["-P -m samehand serve"]


def test_the_mac_app_runs_python_and_is_removed_whole(home, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "elsewhere"))
    (app,) = shortcut.make(recorder(home / AWKWARD / "python", home / "ran"), "darwin")
    assert app == home / "Applications/samehand.app"
    program = plistlib.loads((app / "Contents/Info.plist").read_bytes())["CFBundleExecutable"]
    subprocess.run([app / "Contents/MacOS" / program], check=True)
    assert until(lambda: lines_of(home / "ran")) == ["-P -m samehand serve"]
    assert shortcut.remove("darwin") == [app]
    assert list(app.parent.iterdir()) == []


def test_windows_is_asked_for_a_link_to_pythonw(home, monkeypatch):
    def powershell(command, env, **_):
        values = [env[name] for name in re.findall(r"\$env:(\w+)", command[-1])[1:]]
        Path(env["LINK_FOLDER"], "samehand.lnk").write_text(json.dumps(values), "utf-16-le")

    monkeypatch.setattr(subprocess, "run", powershell)
    pythonw = recorder(home / AWKWARD / "pythonw.exe", home / "ran")
    links = shortcut.make(pythonw.with_name("python.exe"), "win32")
    assert [json.loads(link.read_text("utf-16-le"))[:2] for link in links] == [
        [str(pythonw), "-P -m samehand serve"]
    ] * 2
    assert shortcut.remove("win32") == links


def test_only_its_own_shortcuts_are_replaced_or_removed(home):
    assert [run("shortcut").stdout.count("Made ") for _ in range(2)] == [2, 2]
    theirs = home / "Desktop/samehand.desktop"
    theirs.write_text("[Desktop Entry]\nName=Mine\n")
    assert run("shortcut", "--remove").stdout.count("Removed ") == 1
    assert f"{theirs}: is already there" in refusal("shortcut")
    assert list(home.rglob("*.desktop")) == [theirs]
    assert theirs.read_text() == "[Desktop Entry]\nName=Mine\n"
