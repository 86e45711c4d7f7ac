"""Where cached base matrices are kept."""

import threading
import uuid
import warnings
import zlib
from collections import OrderedDict, deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakValueDictionary

import joblib

from genkern._input.tables import FloatArray

Entry = tuple[FloatArray, bool, list[list[int]]]
"""Float64 values, whether the samples were float32, and the empty rows of X and of Y."""

_FOLDER = "genkern-cache"


class Store(Protocol):
    one_call: bool
    """Whether it is dropped before the user can change any code."""

    def fetch(self, key: str, compute: Callable[[int | None], Entry | None]) -> Entry | None:
        """The entry for `key`. `compute(limit)` makes it, or None if it would exceed `limit`."""

    def clear(self) -> None: ...


def _size(entry: Entry) -> int:
    # The key and the headers count too, so that tiny entries cannot pile up without end.
    return entry[0].nbytes + 512


class MemoryStore:
    """Drops the least recently used entries. Copies of a kernel share it within a process."""

    def __init__(self, limit: int, identity: str | None = None, *, one_call: bool = False) -> None:
        self.limit = limit
        self.one_call = one_call
        self._identity = identity or uuid.uuid4().hex
        self._entries: OrderedDict[str, Entry] = OrderedDict()
        self.n_bytes = 0
        self._lock = threading.Lock()
        _alive[self._identity] = self

    def fetch(self, key: str, compute: Callable[[int | None], Entry | None]) -> Entry | None:
        with self._lock:
            found = self._entries.get(key)
            if found is not None:
                self._entries.move_to_end(key)
            self._shrink()
        if found is None and (found := compute(self.limit)) is not None:
            with self._lock:
                if key not in self._entries:  # another thread may have been quicker
                    self._entries[key] = found
                    self.n_bytes += _size(found)
                self._shrink()
        return found

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self.n_bytes = 0

    def _shrink(self) -> None:
        while self._entries and self.n_bytes > self.limit:
            self.n_bytes -= _size(self._entries.popitem(last=False)[1])

    def _content(self) -> None:
        """Which store a kernel has is no part of what it is."""

    def __deepcopy__(self, memo: dict[int, Any]) -> "MemoryStore":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.limit, self._identity)


_alive: WeakValueDictionary[str, MemoryStore] = WeakValueDictionary()
# A worker process drops its kernel after each task, and the next task wants the same store.
_recently_restored: deque[MemoryStore] = deque(maxlen=4)


def _restore(limit: int, identity: str) -> MemoryStore:
    """Pickles name this function, so it stays where it is."""
    store = _alive.get(identity)
    if store is None:
        store = MemoryStore(limit, identity)
        _recently_restored.append(store)
    return store


def _seal(key: str, entry: Entry) -> str:
    """Shows a file that belongs to another key, or whose bytes have changed."""
    return repr((str(key), entry[0].shape, zlib.crc32(entry[0].reshape(-1).data), entry[1:]))


class DiskStore:
    """joblib renames each finished file into place, and only warns if it cannot write one.

    Its backend is used directly: `Memory.cache` also keeps a copy of the function's source, and
    clears the cache or fails if two processes meet at that file or it is cut short.
    """

    one_call = False

    def __init__(self, location: Any) -> None:
        self._location = location

    def _open(self) -> tuple[Any, list[str]]:
        """joblib's backend, and the way from its top to the one folder that is ours."""
        if isinstance(self._location, joblib.Memory):
            return self._location.store_backend, [_FOLDER]
        # joblib writes a .gitignore at its top, so that must not be the user's directory.
        return joblib.Memory(Path(self._location, _FOLDER), verbose=0).store_backend, []

    def clear(self) -> None:
        backend, folder = self._open()
        if backend is not None:
            backend.clear_path(folder)

    def fetch(self, key: str, compute: Callable[[int | None], Entry | None]) -> Entry | None:
        try:
            backend, folder = self._open()
        except OSError as error:
            warnings.warn(f"the cache is unusable, so it is left out: {error}", stacklevel=2)
            return None
        place = [*folder, str(key)]
        if backend is None:  # Memory(None) is joblib's way to switch caching off
            return None
        # A missing or damaged file can raise nearly anything.
        with suppress(Exception):
            stored: tuple[str, Entry] = backend.load_item(place, verbose=0)
            if stored[0] == _seal(key, stored[1]):
                return stored[1]
        if (entry := compute(None)) is not None:
            backend.dump_item(place, (_seal(key, entry), entry), verbose=0)
        return entry
