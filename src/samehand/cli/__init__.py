"""The command line. Each command reads its arguments, calls the API and prints."""

import gc
import io
import os
import sys


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Read when NumPy is first imported. By default its idle threads spin, and take a core from ours.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Imports make no garbage, so searching them for it, then and at exit, is wasted time.
    gc.disable()
    from samehand.cli.app import make_app

    app = make_app(sys.argv[1:2])
    gc.freeze()
    gc.enable()
    app(prog_name="samehand")
