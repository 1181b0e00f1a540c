"""Everything that questions keep in memory between calls, under one bound."""

import gc
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from codetray.contract.budget import checkpoint
from codetray.system.platform import release_memory

T = TypeVar("T")

MAX_BYTES = 400_000_000
_IN_USE_SECONDS = 300.0
_POLL_SECONDS = 0.02


@dataclass
class _Entry:
    value: Any
    version: object
    size: Callable[[Any], int]
    is_essential: bool
    depends_on: Collection[Hashable]
    used_at: float = field(default_factory=time.monotonic)


class Cache:
    """A cache that evicts the least recently used. Its lock guards the table alone, and no loading.

    A key holds one version of a value. A value is either shared between threads (`load`), or has one user
    at a time (`take` and `put`), and then a second user makes its own rather than wait.

    An essential value is one that no question about its repository can do without, such as its keyword
    index. It is not evicted while it is in use, even beyond the bound, since it would only be loaded again.
    """

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._loading: dict[Hashable, threading.Event] = {}
        self._garbage_bytes = 0

    def load(
        self,
        key: Hashable,
        version: object,
        make: Callable[[T | None], T],
        size: Callable[[T], int],
        *,
        is_essential: bool = False,
    ) -> T:
        """Return this version of a shared value, making it if need be from the version that is held.

        A thread that needs what another is making waits for that within its own budget, since it could only
        do the same work again. If the other runs out of time, this one takes over.
        """
        while True:
            with self._lock:
                held = self._entries.get(key)
                if held and held.version == version:
                    held.used_at = time.monotonic()
                    self._entries.move_to_end(key)
                    return held.value  # type: ignore[no-any-return]
                if (loading := self._loading.get(key)) is None:
                    loading = self._loading[key] = threading.Event()
                    break
            while not loading.wait(_POLL_SECONDS):
                checkpoint()
        try:
            value = make(held.value if held else None)
            self._store(key, _Entry(value, version, size, is_essential, ()))
            return value
        finally:
            with self._lock:
                self._loading.pop(key).set()

    def take(self, key: Hashable, version: object = None) -> Any:
        """Remove and return a value that has one user at a time, or None if this version is not there."""
        with self._lock:
            held = self._entries.get(key)
            return self._entries.pop(key).value if held and held.version == version else None

    def put(
        self,
        key: Hashable,
        value: T,
        size: Callable[[T], int],
        version: object = None,
        depends_on: Collection[Hashable] = (),
    ) -> None:
        """Keep a value for `take`. It is dropped along with any of the keys that it `depends_on`."""
        self._store(key, _Entry(value, version, size, False, depends_on))

    def values(self, kind: type[T]) -> list[T]:
        """Return the held values of one type, the most recently used first."""
        with self._lock:
            return [one.value for one in reversed(self._entries.values()) if isinstance(one.value, kind)]

    def trim(self) -> None:
        """Evict down to the bound. A value can grow while it is held, so each question ends with this."""
        with self._lock:
            entries = list(self._entries.items())
        recently = time.monotonic() - _IN_USE_SECONDS
        sizes = {key: entry.size(entry.value) for key, entry in entries}
        spared = {key for key, entry in entries if entry.is_essential and entry.used_at > recently}
        # What is spared cannot be evicted, so it must not take all the room from what can be.
        room = self._max_bytes - min(sum(sizes[key] for key in spared), self._max_bytes // 2)
        excess = sum(size for key, size in sizes.items() if key not in spared) - room
        # The newest stays with all that it depends on, or a large question could never go on.
        if entries:
            spared |= {entries[-1][0], *entries[-1][1].depends_on}
        evicted = []
        for key in (key for key in sizes if key not in spared):
            if excess > 0:
                excess -= sizes[key]
                evicted.append(key)
        self._drop(evicted)
        del entries  # It would keep what was evicted alive.
        self._collect(above=self._max_bytes // 4)

    def forget(self, unused_for: float = 0) -> None:
        """Drop whatever has not been used for so many seconds."""
        before = time.monotonic() - unused_for
        with self._lock:
            unused = [key for key, entry in self._entries.items() if entry.used_at <= before]
        self._drop(unused)
        if unused:
            self._collect(above=0)

    def _collect(self, above: int) -> None:
        """Free what was dropped, if that is more than so many bytes.

        A graph is a reference cycle, so only a full collection frees it. The host seldom runs one, because it
        stops every thread, and gigabytes of evicted graphs would pile up in between.
        """
        if self._garbage_bytes > above:
            self._garbage_bytes = 0
            gc.collect()
            release_memory()

    def _store(self, key: Hashable, entry: _Entry) -> None:
        if key in self._entries:
            self._drop([key], inherited=entry.size(entry.value))
        with self._lock:
            self._entries[key] = entry
            self._entries.move_to_end(key)

    def _drop(self, keys: Collection[Hashable], inherited: int = 0) -> None:
        """Drop values and all that depends on them. A newer version lives on in `inherited` bytes of them."""
        if not (doomed := set(keys)):
            return
        with self._lock:
            doomed |= {key for key, entry in self._entries.items() if not doomed.isdisjoint(entry.depends_on)}
            dropped = [self._entries.pop(key, None) for key in doomed]
        self._garbage_bytes += max(sum(one.size(one.value) for one in dropped if one) - inherited, 0)
        del dropped  # Freeing a large value takes a while, so it happens outside the lock.
