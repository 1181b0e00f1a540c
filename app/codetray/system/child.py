"""A child process that runs functions for the host and never outlives it."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar, cast

from codetray.system.platform import OUT_OF_CPU_TIME, lower_own_priority, release_memory

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")

# An orphan may finish the call it is in: ChromaDB survives a stop between writes, but not during one.
_ORPHAN_GRACE = 2.0
_RELEASE_SECONDS = 10.0


class ChildError(Exception):
    """The function raised an exception in the child process, which is still running."""


class ChildDiedError(ChildError):
    """The child crashed, was killed, or ran out of time."""

    def __init__(self, name: str, exit_code: int | None) -> None:
        """Describe how the child ended. An `exit_code` of None means that it gave no answer in time."""
        self.killed_from_outside = exit_code in (-9, -15)
        self.hung = exit_code is None or exit_code == OUT_OF_CPU_TIME
        how = "took too long" if self.hung else f"ended unexpectedly (exit code {exit_code})"
        super().__init__(f"The {name} process {how}")


class Child:
    """A child process that runs one function call at a time.

    Functions are pickled by name, so each must be defined at the top level of a module.
    """

    def __init__(self, name: str, *, low_priority: bool) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, child_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(child_end, low_priority), name=name, daemon=True)
        self._process.start()
        child_end.close()

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    def call(self, function: Callable[..., T], *arguments: Any, timeout: float) -> T:
        try:
            self._pipe.send((function, arguments))
            if not self._pipe.poll(timeout):
                self.kill()
                raise ChildDiedError(self._process.name, None)
            result, failure = self._pipe.recv()
        except (EOFError, OSError) as error:
            self._process.join(1)
            self.kill()
            raise ChildDiedError(self._process.name, self._process.exitcode) from error
        if failure:
            summary, trace = failure
            raised = ChildError(summary)
            raised.add_note(trace)
            raise raised
        return cast(T, result)

    def stop(self) -> None:
        """Let the process exit by itself, and kill it if it does not. Call this only between calls."""
        self._pipe.close()
        self._process.join(_ORPHAN_GRACE)
        self.kill()

    def kill(self) -> None:
        """Kill the process. Any thread may do this, even during a call."""
        self._process.kill()
        self._process.join()


def _serve(pipe: "Connection[Any, Any]", low_priority: bool) -> None:
    # Ctrl+C reaches the whole process group; the host decides when its children stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if low_priority:
        lower_own_priority()
    busy = threading.Lock()
    threading.Thread(target=_exit_with_parent, args=(busy,), daemon=True).start()
    released_at = time.monotonic()
    with suppress(EOFError, OSError):
        while True:
            if not pipe.poll(_RELEASE_SECONDS) or time.monotonic() - released_at > _RELEASE_SECONDS:
                release_memory()
                released_at = time.monotonic()
            function, arguments = pipe.recv()
            with busy:
                reply = _attempt(function, arguments)
            pipe.send(reply)
    os._exit(0)


def _attempt(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, tuple[str, str] | None]:
    try:
        return function(*arguments), None
    except BaseException as error:  # A Rust panic is not an Exception.
        return None, (f"{type(error).__name__}: {error}", traceback.format_exc())


def _exit_with_parent(busy: threading.Lock) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    busy.acquire(timeout=_ORPHAN_GRACE)
    os._exit(0)
