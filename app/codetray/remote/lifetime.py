"""Starting a host in the background, and stopping one."""

import os
import re
import subprocess
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import Done, Quit
from codetray.remote.client import Remote, running_host
from codetray.system.address import find_address
from codetray.system.bundle import login_command, own_command, user_environment
from codetray.system.desktop_session import find_desktop
from codetray.system.files import read_json, write_json
from codetray.system.home import Home
from codetray.system.platform import start_detached

_TIMEOUT_SECONDS = 60.0
_HANDOVER_SECONDS = 5.0
_POLL_SECONDS = 0.03


class _FailedStart(Struct, frozen=True):
    """Why a host did not start. `attempt` tells one failure from the next with the same cause."""

    attempt: str
    cause: str


class _Way(NamedTuple):
    """One way to start a host."""

    command: list[str]
    environment: dict[str, str]


def ensure_host(home: Home, defaults: Mapping[str, str] | None = None, *, in_tray: bool = False) -> Remote:
    """Return a client of the running host, or of a new one that outlives this command.

    A new host is headless, unless it is wanted `in_tray` and there is a desktop. `defaults` are variables
    that it gets unless this process has its own.
    """
    if not running_host(home):
        if not os.path.exists(program := own_command()[0]):  # An editor's bridge can outlive a removal.
            raise CodetrayError(Code.HOST_UNAVAILABLE, f"{program} has been moved or removed.")
        home.create()
        environment = {**(defaults or {}), **user_environment(), **home.environment}
        ways = [_Way([*own_command(), "serve", "--headless"], environment)]
        if in_tray and (desktop := find_desktop(home)) is not None:
            ways.insert(0, _Way([*login_command(), "--unattended"], environment | desktop))
        try:
            _start_or_wait(home, ways)
        except OSError as error:
            raise CodetrayError(Code.HOST_UNAVAILABLE, f"No host could be started: {error}") from error
    return Remote(home)


def _start_or_wait(home: Home, ways: list[_Way]) -> None:
    """Start a host, or share the outcome of a start that is under way in any process.

    An editor opens a bridge for each of its windows, all at once, and each host would load everything before
    it found that it was not needed.
    """
    from filelock import FileLock, Timeout  # It is slow to import, and a host is usually running.

    earlier_failure = _last_failure(home)
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        with suppress(Timeout), FileLock(home.start_lock_file, timeout=1):
            if running_host(home):
                return
            if (failure := _last_failure(home)) and failure != earlier_failure:
                raise CodetrayError(Code.HOST_UNAVAILABLE, failure.cause)
            if cause := _start_somehow(home, ways):
                with suppress(CodetrayError):  # On a full disk, each of the others tries for itself.
                    write_json(home.start_failure_file, _FailedStart(uuid.uuid4().hex, cause))
                raise CodetrayError(Code.HOST_UNAVAILABLE, cause)
            return
        if running_host(home):  # The lock's holder may have been suspended after it started one.
            return
    raise CodetrayError(
        Code.HOST_UNAVAILABLE,
        f"Another command holds {home.start_lock_file}, but has started no host in {_TIMEOUT_SECONDS:.0f} s.",
    )


def _start_somehow(home: Home, ways: list[_Way]) -> str | None:
    """Try each way until one gives a host. If none does, return the last one's cause."""
    for way in ways:
        if (cause := _start(home, way)) is None:
            break
    return cause


def _start(home: Home, way: _Way) -> str | None:
    """Start a host and wait until one answers. If none does, return the cause."""
    output = home.start_log
    with output.open("wb") as file:
        process = start_detached(
            way.command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=file,
            env=way.environment,
        )
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while time.monotonic() < deadline and not process.poll():
        if running_host(home):
            return None
        # 0 is the exit code of one that left the work to another host. A crash can end with it too.
        if process.poll() == 0:
            deadline = min(deadline, time.monotonic() + _HANDOVER_SECONDS)
        time.sleep(_POLL_SECONDS)
    if cause := re.split("(?m)^codetray: ", output.read_text("utf-8", "replace"))[-1].strip()[-2000:]:
        return cause
    if process.poll() is None:
        return f"Codetray did not start within {_TIMEOUT_SECONDS:.0f} s."
    code = hex(process.returncode) if process.returncode > 0xFF else process.returncode
    return (
        f"Codetray exited at once, with exit code {code}, and could not say why in {output}. "
        f"Is that disk full? If not, look in {home.crash_log}."
    )


def _last_failure(home: Home) -> _FailedStart | None:
    with suppress(CodetrayError):
        return read_json(home.start_failure_file, _FailedStart)
    return None


def stop_host(home: Home) -> Done:
    """Ask the host to quit, and wait until it has stopped its jobs and children and freed its port."""
    address = find_address(home)
    if not running_host(home):
        return Done("Codetray is not running.")
    done = Remote(home).command(Quit())
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while find_address(home) == address:
        if time.monotonic() > deadline:
            raise CodetrayError(
                Code.HOST_UNAVAILABLE, f"Codetray has not quit after {_TIMEOUT_SECONDS:.0f} s."
            )
        time.sleep(_POLL_SECONDS)
    return done
