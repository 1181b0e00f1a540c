"""How long a question may take, and how it is stopped.

A thread cannot be interrupted, so long work calls `checkpoint()` as it goes. What that checks is set for the
thread as a whole, which spares every function on the way an argument.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from codetray.contract.errors import Code, CodetrayError


class OutOfTimeError(CodetrayError):
    """The question's time is up, or its client has cancelled it."""

    def __init__(self) -> None:
        message = "Time ran out before there was anything to answer. What was loaded is kept, so ask again."
        super().__init__(Code.LIMIT_EXCEEDED, message)


class Budget:
    """The time that one call may take, counted from its arrival."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.is_cancelled = False
        self._arrived = time.monotonic()

    def spent(self) -> float:
        return time.monotonic() - self._arrived

    def left(self) -> float:
        return 0.0 if self.is_cancelled else max(self.seconds - self.spent(), 0.0)

    def cancel(self) -> None:
        """End the call at its next checkpoint. Any thread may call this."""
        self.is_cancelled = True

    def check(self) -> None:
        if not self.left():
            raise OutOfTimeError


_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
_left: ContextVar[Callable[[], float]] = ContextVar("left", default=lambda: math.inf)


def checkpoint() -> None:
    """Raise `OutOfTimeError` if the question that this thread works on has to stop.

    Call it only where the work so far is kept, so that trying again gets further.
    """
    _check.get()()


def current_call() -> object:
    """Return a token that tells the call that this thread works on from any other."""
    return _check.get()


def seconds_left() -> float:
    """Return how long the question that this thread works on may still wait for something."""
    return _left.get()()


@contextmanager
def checking(check: Callable[[], None], left: Callable[[], float] = lambda: math.inf) -> Iterator[None]:
    """Make `checkpoint` call `check` and `seconds_left` call `left`, on this thread and in this block."""
    with_check, with_left = _check.set(check), _left.set(left)
    try:
        yield
    finally:
        _check.reset(with_check)
        _left.reset(with_left)


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """Give work that an answer can do without only so many seconds, and at most half of the time left."""
    outer, budget = _check.get(), Budget(min(seconds, seconds_left() / 2))

    def check() -> None:
        outer()
        budget.check()

    with checking(check, budget.left):
        yield
