"""Letting a search go ahead of background threads, which would otherwise share the interpreter with it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_WAIT = 0.05


class PriorityGate:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._urgent = 0
        self._own = threading.local()

    @contextmanager
    def taken(self) -> Iterator[None]:
        with self._changed:
            self._urgent += 1
        try:
            yield
        finally:
            with self._changed:
                self._urgent -= 1
                self._changed.notify_all()

    def give_way(self) -> None:
        """A thread then works for a third as long as it waited, so that no stream of searches can stop it."""
        if not self._urgent or (started := time.monotonic()) < getattr(self._own, "works_until", 0):
            return
        with self._changed:
            self._changed.wait_for(lambda: not self._urgent, _LONGEST_WAIT)
        now = time.monotonic()
        self._own.works_until = now + (now - started) / 3
