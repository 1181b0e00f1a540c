"""Holding one thread at a chosen point, to see that another gets on meanwhile."""

import threading
from concurrent.futures import Future

# Only a test that fails waits this long.
DEADLINE = 30


class Barrier:
    """Holds each thread that passes through it until the `with` block ends."""

    def __init__(self):
        self._reached, self._open = threading.Event(), threading.Event()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._open.set()

    def hold(self):
        self._reached.set()
        self._open.wait()

    def before(self, function):
        """Return `function`, made to wait here first."""

        def held(*arguments, **options):
            self.hold()
            return function(*arguments, **options)

        return held

    def wait_until_reached(self):
        assert self._reached.wait(DEADLINE)


def in_background(function, *arguments):
    """Call `function` on a thread that cannot keep the tests from ending, and return its future."""
    future = Future()

    def run():
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def without_blocking(function, *arguments):
    """Return the result of `function`, or fail if it is stuck."""
    return in_background(function, *arguments).result(DEADLINE)
