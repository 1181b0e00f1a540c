"""Waiting for a condition rather than for a time."""

import time


def eventually(condition, timeout=90, every=0.02):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still {value!r} after {timeout} s"
        time.sleep(every)
    return value
