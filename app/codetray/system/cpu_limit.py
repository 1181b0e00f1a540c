"""Ending a child process that computes for too long, even inside native code that holds the GIL.

CPU time, unlike the clock, gives the same result on a busy machine.
"""

import ctypes
import multiprocessing
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

if sys.platform == "win32":
    from codetray.system.windows import thread_seconds

    OUT_OF_CPU_TIME = None
    _shared: Any = [0.0, 0.0]

    @contextmanager
    def cpu_limit(seconds: float) -> Iterator[None]:
        """Have the parent end this process if the block computes for longer. Windows has no such timer."""
        _shared[:] = threading.get_native_id(), time.thread_time() + seconds
        try:
            yield
        finally:
            _shared[1] = 0

    class CpuWatch:
        """A child's thread and its deadline, in memory that the parent reads."""

        def __init__(self) -> None:
            self._shared = multiprocessing.RawArray(ctypes.c_double, 2)

        def join(self) -> None:
            """Have this process's `cpu_limit` blocks watched. The child calls this."""
            global _shared
            _shared = self._shared

        def is_over(self) -> bool:
            # The thread's time is read first, so that it never meets the deadline of an earlier block.
            used = thread_seconds(int(self._shared[0]))
            return bool(0 < self._shared[1] < used)

else:
    OUT_OF_CPU_TIME = -signal.SIGPROF  # This is the exit code of a process that `cpu_limit` ended.

    @contextmanager
    def cpu_limit(seconds: float) -> Iterator[None]:
        """End this process if the block computes for longer."""
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    class CpuWatch:
        """A watch with nothing to do, because the system's own timer ends the process."""

        def join(self) -> None:
            pass

        def is_over(self) -> bool:
            return False
