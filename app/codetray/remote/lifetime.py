"""Starting a host in the background, and stopping one."""

import subprocess
import time

from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import Done, Quit
from codetray.remote.client import Remote, running_host
from codetray.system.address import find_address
from codetray.system.bundle import own_command, user_environment
from codetray.system.home import Home
from codetray.system.platform import start_detached

_TIMEOUT_SECONDS = 60.0
_POLL_SECONDS = 0.03


def ensure_host(home: Home) -> Remote:
    """Return a client of the running host, or of a new headless one that outlives this command."""
    if running := running_host(home):
        return running[0]
    home.create()
    output = home.logs / "start.log"
    with output.open("wb") as file:
        process = start_detached(
            [*own_command(), "serve", "--headless"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=file,
            env=user_environment() | home.environment,
        )
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    # It exits with 0 if another command's host got there first.
    while time.monotonic() < deadline and not process.poll():
        if running := running_host(home):
            return running[0]
        time.sleep(_POLL_SECONDS)
    cause = output.read_text(errors="replace").strip().removeprefix("codetray: ")[-2000:]
    raise CodetrayError(
        Code.HOST_UNAVAILABLE, cause or f"Codetray did not start within {_TIMEOUT_SECONDS:.0f} s."
    )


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
