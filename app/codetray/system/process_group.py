"""A program and its descendants, which end together and never outlive this process."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from codetray.system.platform import windowless

# This script leaves a guard in the group, then becomes the program. Only we hold the other end of the
# guard's input, so its `read` returns when we die, however that happens.
_GUARDED = """
exec 3<&0 <"$1"
shift
(trap '' HUP INT TERM; read _ <&3; kill -s TERM 0; sleep 1; kill -s KILL 0) >/dev/null 2>&1 &
exec "$@" 3<&-
"""
_GRACE_SECONDS = 2.0  # This gives make time to delete a target that is half written.


class ProcessGroup:
    """A running program in a process group of its own, with no terminal.

    It reads the file `source`. `output` carries both stdout and stderr, and the reader must close it.
    """

    def __init__(
        self, command: Sequence[str], folder: Path, environment: Mapping[str, str], source: str = os.devnull
    ) -> None:
        guarded = sys.platform != "win32"
        with open(source, "rb") as stream:
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _GUARDED, "sh", source, *command] if guarded else command,
                bufsize=0,
                cwd=folder,
                env=environment,
                stdin=subprocess.PIPE if guarded else stream,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                **windowless(),
            )
        assert self._process.stdout is not None
        self.output = self._process.stdout
        if sys.platform == "win32":
            self._job = _Job(self._process.pid)

    @property
    def exit_code(self) -> int | None:
        return self._process.returncode

    def wait(self, seconds: float) -> bool:
        """Wait up to `seconds`, and return whether the program itself has ended."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self.exit_code is not None

    def end(self) -> int:
        """End whatever is left of the group, and return the program's exit code."""
        if sys.platform == "win32":
            self._process.kill()
            self._job.close()
        else:
            for number in (signal.SIGTERM, signal.SIGKILL):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, number)
                self.wait(_GRACE_SECONDS)
        if self._process.stdin:
            self._process.stdin.close()
        return self._process.wait()


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _EXTENDED_LIMITS = 9
    _KILL_ON_JOB_CLOSE = 0x2000
    _SET_QUOTA_AND_TERMINATE = 0x0101

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags matter here."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    class _Job:
        """A Windows job object, whose processes end when its last handle closes, as it does when we die."""

        def __init__(self, pid: int) -> None:
            self._kernel = kernel = ctypes.WinDLL("kernel32")
            kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = wintypes.HANDLE
            self._handle = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
            limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
            kernel.SetInformationJobObject(
                self._handle, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
            )
            process = wintypes.HANDLE(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
            kernel.AssignProcessToJobObject(self._handle, process)
            kernel.CloseHandle(process)

        def close(self) -> None:
            self._kernel.CloseHandle(self._handle)
