"""The one cache of analysed texts, bounded in bytes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

from samehand.core.progress import checkpoint

T = TypeVar("T")

# Holds the largest PAN 2014 training set with every view.
CACHE_BYTES = 256 * 2**20
# What Python itself spends on an entry, which matters when the texts are short messages.
_ENTRY_BYTES = 500


class Cache:
    """Forgets the least recently used values first."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.size = 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T], size: Callable[[T], int]) -> T:
        # Every job comes through here for each view of each text.
        checkpoint()
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                kept: T = self._entries[key][0]
                return kept
        value = compute()
        with self._lock:
            if key not in self._entries:
                self._entries[key] = (value, size(value) + _ENTRY_BYTES)
                self.size += self._entries[key][1]
            while self.size > self.limit:
                self.size -= self._entries.popitem(last=False)[1][1]
        return value

    def find(self, key: Hashable) -> Any:
        """The value if it is kept, or else None."""
        with self._lock:
            return self._entries.get(key, (None,))[0]

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self.size = 0


CACHE = Cache(CACHE_BYTES)
_forgetters: list[Callable[[], None]] = [CACHE.clear]


def on_forgetting(forget: Callable[[], None]) -> None:
    _forgetters.append(forget)


def by_word(function: Callable[[str], T]) -> Callable[[str], T]:
    """Remember a function's results for the words met most recently."""
    cached = lru_cache(maxsize=2**16)(function)
    on_forgetting(cached.cache_clear)
    return cached


def forget_texts() -> None:
    """Drop every text and word that analysis has kept."""
    for forget in _forgetters:
        forget()
