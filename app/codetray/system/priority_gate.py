"""Letting a question go ahead of background threads, which would otherwise share the interpreter with it."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_LONGEST_WAIT = 0.05
# Threads that compete for the interpreter slow each other: twenty at once answer less than four do.
_URGENT_AT_ONCE = 4
# This must be longer than the usual gap between two answers, or a crowd gets in faster than it leaves.
_TURN_SECONDS = 0.125
_QUEUE_SECONDS = 1.0


class PriorityGate:
    """A count of the threads with urgent work, which other threads give way to."""

    def __init__(self) -> None:
        self._queue = threading.Lock()
        self._changed = threading.Condition()
        self._urgent = self._slow = 0
        self._own = threading.local()

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Make this thread's work urgent, after a turn in the queue if there is a crowd.

        Both waits are short, and after them the thread goes in even if no place is free. So nothing that
        happens inside can keep it out.
        """
        with ExitStack() as turn:
            if self._queue.acquire(timeout=_QUEUE_SECONDS):
                turn.callback(self._queue.release)
            with self._changed:
                self._changed.wait_for(lambda: self._urgent < _URGENT_AT_ONCE, _TURN_SECONDS)
                self._urgent += 1
        try:
            yield
        finally:
            with self._changed:
                self._urgent -= 1
                self._changed.notify_all()

    @contextmanager
    def ahead_of_background(self) -> Iterator[None]:
        """Keep this thread's work ahead of background work, though it is no longer urgent."""
        with self._changed:
            self._slow += 1
        try:
            yield
        finally:
            with self._changed:
                self._slow -= 1
                self._changed.notify_all()

    def give_way(self, *, only_to_urgent: bool = False) -> None:
        """Pause while there is work that goes first.

        The thread then works for a third as long as it waited, so that no stream of questions can stop it.
        """

        def is_free() -> bool:
            return not self._urgent and (only_to_urgent or not self._slow)

        if is_free() or (started := time.monotonic()) < getattr(self._own, "works_until", 0):
            return
        with self._changed:
            self._changed.wait_for(is_free, _LONGEST_WAIT)
        now = time.monotonic()
        self._own.works_until = now + (now - started) / 3
