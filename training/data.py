"""Where the corpora are, and where what was made from them is kept."""

import os
import pickle
from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

from samehand.core.output import replacing

T = TypeVar("T")

BUILD = Path(__file__).parent.parent / "build"


def data_folder() -> Path:
    folder = Path(os.environ.get("SAMEHAND_DATA", "no corpora"))
    if not (folder / "authors").is_dir():
        raise SystemExit("Set SAMEHAND_DATA to the folder that holds the corpora.")
    return folder


def kept(key: str, make: Callable[[], T]) -> T:
    """What ``make`` gives, made once. Delete build/kept when a corpus, or the code that reads or counts it, changes."""
    if (path := BUILD / "kept" / blake2b(key.encode(), digest_size=12).hexdigest()).exists():
        return pickle.loads(path.read_bytes())
    made = make()
    with replacing(path) as (draft,):
        draft.write_bytes(pickle.dumps(made, pickle.HIGHEST_PROTOCOL))
    return made
