"""Twenty uploads at once, and the time for a report: python -m benchmarks.web"""

import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx

import samehand
from benchmarks.measuring import SAMEHAND, cost_of
from training.data import data_folder

UPLOADS = 20


@contextmanager
def running_server() -> Iterator[str]:
    """The address of a real `samehand serve` on a free loopback port."""
    with subprocess.Popen(
        [*SAMEHAND, "serve", "--port", "0", "--no-browser"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http://\S+", server.stderr.readline())[0]
        finally:
            server.kill()


def main() -> None:
    novels = sorted(data_folder().glob("authors/en-novels-refcor/*/*.txt"))[: 2 * UPLOADS]
    texts = [" ".join(path.read_text("utf-8").split()[:2000]) for path in novels]
    cases = [{"questioned": first, "known": second} for first, second in zip(texts[::2], texts[1::2], strict=True)]
    with running_server() as address, ThreadPoolExecutor(UPLOADS) as pool:
        started = time.perf_counter()
        answers = list(
            pool.map(lambda case: httpx.post(f"{address}api/verify", json=case, timeout=120, trust_env=False), cases)
        )
        seconds = time.perf_counter() - started
    right = sum(a.json()["score"] == samehand.verify(**case).score for a, case in zip(answers, cases, strict=True))
    print(f"{right} of {UPLOADS} uploads at once got their own right answer, in {seconds:.1f} s for all")
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("questioned.txt", "known.txt")]
        for file, text in zip(files, texts, strict=False):
            file.write_text(text, "utf-8")
        cost = cost_of(*SAMEHAND, "verify", *files, "--report", Path(folder, "report.html"))
    print(f"A whole process that writes a report on two 2,000-word texts took {cost.seconds:.1f} s")


if __name__ == "__main__":
    main()
