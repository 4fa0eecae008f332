"""How many writers of the training corpora use each form. `python -m training.forms` builds the tables."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from samehand.core.arrays import Array
from samehand.text.ngrams import code_of

FOLDER = Path(__file__).parent / "tables"
# A word of one writer's may be private, and such words would double the tables.
LEAST_WRITERS = 2


def short_code(key: str) -> int:
    return code_of(key) >> 32


@dataclass(frozen=True)
class Table:
    codes: Array
    """Sorted one-way codes of words and other forms."""
    counts: Array
    """Their writers, shape (genres, codes)."""
    standard: Array
    """Whether each is a word that edited prose uses."""
    genres: list[str]
    kinds: list[str]
    writers: Array
    """The kind of text that each genre is, and its number of writers."""
    old: bool
    """Whether most of them wrote long ago."""

    def _place(self, key: str) -> int | None:
        code = np.uint32(short_code(key))
        at = int(self.codes.searchsorted(code))
        return at if at < len(self.codes) and self.codes[at] == code else None

    def users_by_genre(self, key: str) -> Array:
        return np.zeros(len(self.genres), int) if (at := self._place(key)) is None else self.counts[:, at]

    def users(self, key: str) -> int:
        """It is 0 for a word with fewer than `LEAST_WRITERS`."""
        return 0 if (at := self._place(key)) is None else int(self.counts[:, at].sum())

    @property
    def size(self) -> int:
        return int(self.writers.sum())

    def is_standard(self, word: str) -> bool:
        return (at := self._place(word)) is not None and bool(self.standard[at])

    def save(self, path: Path) -> None:
        # The gaps between codes take less room than the codes, and least with each of their four bytes in a row.
        gaps = np.diff(self.codes, prepend=0).astype("<u4").view(np.uint8).reshape(-1, 4).T.copy()
        np.savez_compressed(
            path,
            gaps=gaps,
            counts=self.counts,
            standard=self.standard,
            genres=self.genres,
            kinds=self.kinds,
            writers=self.writers,
            old=self.old,
        )


@cache
def table_for(language: str) -> Table | None:
    if not language.isalpha() or not (path := FOLDER / f"{language}.npz").is_file():
        return None
    with np.load(path) as saved:
        codes = np.cumsum(saved["gaps"].T.copy().view("<u4"), dtype=np.uint32)
        genres, kinds = saved["genres"].tolist(), saved["kinds"].tolist()
        return Table(codes, saved["counts"], saved["standard"], genres, kinds, saved["writers"], bool(saved["old"]))
