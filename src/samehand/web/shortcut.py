"""Menu and desktop shortcuts that start the page with no terminal."""

import os
import plistlib
import re
import shlex
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_applications_path, user_desktop_path

from samehand.core.errors import InputError
from samehand.core.output import writing_to

# Every file that is made holds this, and no file without it is replaced or removed.
_MARK = "Made by the command samehand shortcut"
# WScript.Shell, the usual way, loses letters outside the system's code page. Values come through the environment,
# where they need no quoting.
_MAKE_LINK = (
    "$ErrorActionPreference = 'Stop'; "
    "$link = (New-Object -ComObject Shell.Application).NameSpace($env:LINK_FOLDER).ParseName('samehand.lnk').GetLink; "
    "$link.Path = $env:LINK_TARGET; $link.Arguments = $env:LINK_ARGUMENTS; $link.Description = $env:LINK_MARK; "
    "$link.Save()"
)


def make(python: Path, system: str = sys.platform) -> list[Path]:
    """Returns the shortcuts, which run ``python``."""
    # Without -P, files in the folder that the desktop starts us in could take the place of modules.
    command = [str(python), "-P", "-m", "samehand", "serve"]
    places = _places(system)
    if taken := [place for place in places if os.path.lexists(place) and not _is_ours(place)]:
        raise InputError(f"{taken[0]}: is already there, and samehand did not make it. Rename it, and run this again.")
    if system == "darwin":
        files = dict(zip(_files(places[0]), (_app_script(command), _app_description()), strict=True))
    else:
        files = dict.fromkeys(places, _windows_link(command) if system == "win32" else _desktop_entry(command))
    for path, content in files.items():
        with writing_to(path):
            path.write_bytes(content)
            path.chmod(0o755)
    return places


def remove(system: str = sys.platform) -> list[Path]:
    """Returns the shortcuts that were removed."""
    ours = list(filter(_is_ours, _places(system)))
    for place in ours:
        for file in _files(place):
            with writing_to(file):
                file.unlink()
            for folder in file.parents[: len(file.relative_to(place).parts)]:
                with suppress(OSError):
                    folder.rmdir()
    return ours


def _places(system: str) -> list[Path]:
    if system == "darwin":
        # platformdirs would follow XDG_DATA_HOME, where macOS looks for no apps.
        return [Path.home() / "Applications" / "samehand.app"]
    menu, desktop = user_applications_path(), user_desktop_path()
    name = "samehand.lnk" if system == "win32" else "samehand.desktop"
    # Linux says that there is no desktop by naming the home folder.
    return [menu / name, desktop / name] if desktop.is_dir() and desktop != Path.home() else [menu / name]


def _files(place: Path) -> list[Path]:
    return [place / "Contents/MacOS/samehand", place / "Contents/Info.plist"] if place.suffix == ".app" else [place]


def _is_ours(place: Path) -> bool:
    marks = _MARK.encode(), _MARK.encode("utf-16-le")
    try:
        return not place.is_symlink() and all(
            file.is_file() and any(mark in file.read_bytes() for mark in marks) for file in _files(place)
        )
    except OSError:
        return False


def _desktop_entry(command: list[str]) -> bytes:
    if re.search("[%=]", command[0]):
        # The specification bars = from a program's path, and GLib looks for the program before it undoes %%.
        command = ["/bin/sh", "-c", 'exec "$0" "$@"', *command]
    lines = [
        "[Desktop Entry]",
        f"# {_MARK}",
        "Type=Application",
        "Name=samehand",
        "Comment=Weigh the evidence of who wrote a text",
        f"Exec={' '.join(map(_exec_argument, command))}",
        "Icon=accessories-dictionary",
        "Terminal=false",
        "Categories=Office;",
    ]
    return os.fsencode("\n".join(lines) + "\n")


def _exec_argument(argument: str) -> str:
    """Quoted as an argument, and then escaped as a value, as the Desktop Entry Specification asks."""
    if re.fullmatch(r"[\w/.-]+", argument):
        return argument
    quoted = '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument) + '"'
    return quoted.translate(str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t", "%": "%%"}))


def _app_script(command: list[str]) -> bytes:
    # In the background, since macOS does not start an app again while it runs, and a second click must open the page.
    return os.fsencode(f"#!/bin/sh\n# {_MARK}\nnohup {shlex.join(command)} >/dev/null 2>&1 &\n")


def _app_description() -> bytes:
    return plistlib.dumps(
        {
            "CFBundleName": "samehand",
            "CFBundleIdentifier": "local.samehand.shortcut",
            "CFBundleExecutable": "samehand",
            "CFBundlePackageType": "APPL",
            "CFBundleGetInfoString": _MARK,
            "LSUIElement": True,
            # Or an app that is only a script may be run as Intel code, for which the libraries were not installed.
            "LSArchitecturePriority": ["arm64", "x86_64"],
        }
    )


def _windows_link(command: list[str]) -> bytes:
    windowless = Path(command[0]).with_name("pythonw.exe")
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder, "samehand.lnk")
        link.touch()
        values = {
            "LINK_FOLDER": folder,
            "LINK_TARGET": str(windowless) if windowless.exists() else command[0],
            "LINK_ARGUMENTS": subprocess.list2cmdline(command[1:]),
            "LINK_MARK": _MARK,
        }
        powershell = ["powershell", "-NoProfile", "-NonInteractive", "-Command", _MAKE_LINK]
        try:
            subprocess.run(powershell, env=os.environ | values, check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise InputError(
                "PowerShell could not make the shortcut. Right-click the desktop, choose New and Shortcut, and give "
                f'this location: "{values["LINK_TARGET"]}" {values["LINK_ARGUMENTS"]}'
            ) from error
        return link.read_bytes()
