"""Which system this is, and how Linux, macOS and Windows differ in processes, memory, locks and mounts."""

import mmap
import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

SYSTEM: str = sys.platform
LINUX, MACOS, WINDOWS = (name == SYSTEM for name in ("linux", "darwin", "win32"))
_M_ARENA_MAX, _MADV_PAGEOUT = -8, 21
_SENT_SIGNALS = (1, 2, 3, 9, 15)  # SIGHUP, SIGINT, SIGQUIT, SIGKILL and SIGTERM.
_ABORTED, _CONSOLE_CLOSED = 3, 0xC000_013A


def was_killed(exit_code: int, system: str = SYSTEM) -> bool:
    """Whether somebody ended a process that never exits by itself, as opposed to its having crashed."""
    if system != "win32":
        return -exit_code in _SENT_SIGNALS
    # Whoever kills a process chooses its exit code: Task Manager gives 1, and PowerShell -1.
    is_fault = 0x8000_0000 <= exit_code < 0xFFFF_FFFF and exit_code != _CONSOLE_CLOSED
    return not is_fault and exit_code != _ABORTED


def has_display() -> bool:
    if sys.platform != "linux":
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def mark_in_use(file: Path) -> None:
    """Make `is_in_use` true of a file until this process ends. Any number of processes may do so."""
    descriptor = os.open(file, os.O_RDWR | os.O_CREAT, 0o600)
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)


def is_in_use(file: Path) -> bool:
    try:
        if sys.platform == "win32":
            file.unlink()  # Windows refuses that while any process has the file open.
        else:
            import fcntl

            with file.open("rb") as opened:
                fcntl.flock(opened, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return False


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def lower_own_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        kernel.SetPriorityClass(ctypes.c_void_p(-1), subprocess.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)


def use_one_heap() -> None:
    """Have all threads allocate from one heap. Call this before the second thread starts.

    glibc would give them heaps of their own, and `release_memory` cannot return the free end of those.
    """
    if sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc has this function.
            _libc().mallopt(_M_ARENA_MAX, 1)


def release_memory() -> None:
    """Return freed memory to the system.

    glibc keeps what was freed, which after one large piece of work can be most of a process.
    """
    if sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc has this function.
            _libc().malloc_trim(0)


def release_mapped_pages(data: mmap.mmap) -> None:
    """Stop holding the pages of a mapped file. They come back from the system's cache when they are read."""
    if sys.platform != "win32":
        data.madvise(mmap.MADV_DONTNEED)


def release_libraries() -> None:
    """Let the system take back the pages of this process's libraries. It reads them again when they run."""
    if sys.platform == "linux":
        from ctypes import c_size_t, c_void_p

        for line in Path("/proc/self/maps").read_bytes().splitlines():
            addresses, permissions, *_ = line.split()
            if b".so" in line and b"w" not in permissions:
                start, end = (int(one, 16) for one in addresses.split(b"-"))
                _libc().madvise(c_void_p(start), c_size_t(end - start), _MADV_PAGEOUT)


@cache
def _libc() -> Any:
    import ctypes

    return ctypes.CDLL(None)


def is_on_network_drive(folder: Path) -> bool:
    """Whether a folder is on a network mount whose changes the file watcher would miss.

    Linux reports only the changes that this machine makes there. Other systems relay the rest.
    """
    if sys.platform != "linux":
        return False
    kinds = {}
    with suppress(OSError):
        for line in Path("/proc/self/mounts").read_text(errors="replace").splitlines():
            _, mount_point, kind, *_ = line.split(" ")
            kinds[Path(mount_point.replace("\\040", " "))] = kind
    kind = next((kinds[path] for path in (folder, *folder.parents) if path in kinds), "")
    return kind in ("nfs", "nfs4", "cifs", "smb3", "9p", "vboxsf", "fuse.sshfs", "fuse.rclone")


def port_option() -> int:
    """Return the socket option that lets a restarted host rebind its port, and nobody else share it."""
    if sys.platform == "win32":
        return socket.SO_EXCLUSIVEADDRUSE
    return socket.SO_REUSEADDR


def start_detached(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Start a process that outlives its parent and the parent's terminal."""
    if sys.platform == "win32":
        # A process's working directory cannot be deleted or renamed, and ours may be a repository.
        options.setdefault("cwd", os.environ["SYSTEMROOT"])
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        # An editor may have put us in a job that ends with it. Not every job lets a process leave.
        with suppress(PermissionError):
            return subprocess.Popen(
                command, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **options
            )
        return subprocess.Popen(command, creationflags=flags, **options)
    return subprocess.Popen(command, start_new_session=True, **options)


def windowless() -> dict[str, Any]:
    """Return the options for `Popen` that keep a console program from flashing a window."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW}
    return {}


def delete_after_exit(folder: Path, script: Path | None) -> bool:
    """Have a folder deleted shortly and return True, on a system that cannot delete a running program.

    The `script` that may have started this program goes last, because cmd reads on in it afterwards.
    """
    if sys.platform == "win32":
        pause = "ping -n 2 127.0.0.1"
        last = f'{pause} & del "%SCRIPT%" & ' * bool(script)
        attempt = f'{pause} & rd /s /q "%GONE%" & if not exist "%GONE%" ({last}exit)'
        shell = Path(os.environ["SYSTEMROOT"], "System32/cmd.exe")
        start_detached(
            f'"{shell}" /d /v:off /s /c "(for /l %i in (1,1,60) do ({attempt})) & {last}exit"',
            cwd=shell.parent,
            env=os.environ | {"GONE": str(folder), "SCRIPT": str(script)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    return WINDOWS
