"""Waiting for a condition rather than for a time."""

import time


def eventually(condition, timeout=90, every=None):
    """Return the first true value of `condition()`.

    The longer it has waited, the less often it asks: asking takes the cores that low-priority workers need.
    """
    started = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - started
        assert waited < timeout, f"still {value!r} after {timeout} s"
        time.sleep(every or min(0.02 + waited / 15, 0.25))
    return value
