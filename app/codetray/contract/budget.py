"""How long a question may take, and how it is stopped.

A thread cannot be interrupted, so long work calls `checkpoint()` as it goes. The budget that it checks is
the one that is active on the thread, which spares every function on the way an argument.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

DEFAULT_SECONDS = 5.0


class OutOfTimeError(Exception):
    """The question's time is up, or its client has cancelled it."""


class Budget:
    """The time that one call may take, counted from its arrival."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.is_cancelled = False
        self._arrived = time.monotonic()

    @property
    def spent(self) -> float:
        return time.monotonic() - self._arrived

    @property
    def left(self) -> float:
        return 0.0 if self.is_cancelled else max(self.seconds - self.spent, 0.0)

    def cancel(self) -> None:
        """End the call at its next checkpoint. Any thread may call this."""
        self.is_cancelled = True

    def check(self) -> None:
        if not self.left:
            raise OutOfTimeError


_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


def checkpoint() -> None:
    """Raise `OutOfTimeError` if the question that this thread works on has to stop.

    Call it where stopping loses little, so that asking again gets further.
    """
    _check.get()()


@contextmanager
def checking(check: Callable[[], None]) -> Iterator[None]:
    """Make `checkpoint()` call `check` on this thread, until the block ends."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)
