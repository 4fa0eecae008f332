"""The command line. Each command reads its arguments, calls the API and prints."""

import errno
import gc
import io
import os
import sys

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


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
    try:
        try:
            app(prog_name="samehand")
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except OSError as error:
        # Windows calls a closed pipe an invalid argument.
        closed = error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL and not error.filename)
        if not closed and error.errno not in _NO_ROOM:
            raise
        # Or Python would try to write the rest at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1 if closed else f"Error: the output cannot be written ({error.strerror}). Make room, and run again.")
