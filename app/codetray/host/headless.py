"""The host with no display."""

import queue
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack

from codetray.contract.base import Event
from codetray.contract.errors import CodetrayError
from codetray.contract.host import Endpoint, QuitRequested
from codetray.contract.jobs import StartIndexing
from codetray.host.host import Host
from codetray.host.launch import become_host
from codetray.mcp.server.http import PortUnavailableError, free_port
from codetray.remote.client import Remote
from codetray.system.home import Home


def run_headless(
    home: Home, port: int | None, announce: Callable[[Endpoint, bool], None], folder: str | None = None
) -> None:
    """Until told to quit. `announce` gets the endpoint, and whether it is that of a host already running."""

    def yields_to(other: Remote, endpoint: Endpoint) -> bool:
        if folder:
            other.command(StartIndexing(folder))
        announce(endpoint, True)
        return True

    stops: queue.SimpleQueue[object] = queue.SimpleQueue()  # Unlike an Event, safe in a signal handler.

    def on_event(event: Event) -> None:
        if isinstance(event, QuitRequested):
            stops.put(event)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: stops.put(number))
    host = Host(home, port, headless=True)
    with ExitStack() as stack:
        try:
            if not become_host(host, stack, yields_to):
                return
        except PortUnavailableError as error:
            advice = f"Pick another, which is then remembered: codetray serve --headless --port {free_port()}"
            raise CodetrayError(error.code, f"{error.message} {advice}", **error.details) from error
        host.service.subscribe(on_event)
        if folder:
            host.service.command(StartIndexing(folder))
        announce(host.endpoint, False)
        while not host.quit_requested:
            try:
                stops.get(timeout=1 if sys.platform == "win32" else None)  # Ctrl+C ends no wait on Windows.
                return
            except queue.Empty:
                continue
