"""Where the corpora are."""

import os
from pathlib import Path


def data_folder() -> Path:
    folder = Path(os.environ.get("SAMEHAND_DATA", "no corpora"))
    if not (folder / "authors").is_dir():
        raise SystemExit("Set SAMEHAND_DATA to the folder that holds the corpora.")
    return folder
