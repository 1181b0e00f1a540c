"""Serving on a loopback port, from a thread of its own so that no dialog can hold it up."""

import asyncio
import errno
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from sse_starlette.sse import AppStatus
from starlette.types import ASGIApp

from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import LOOPBACK


class PortUnavailableError(CodetrayError):
    pass


def listen(port: int) -> socket.socket:
    # asyncio turns off Nagle's delay only on a socket that says it is TCP; without it a call takes 40 ms.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if sys.platform == "win32":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((LOOPBACK, port))
        listener.listen(512)
    except OSError as error:
        listener.close()
        taken = error.errno == errno.EADDRINUSE
        cause = "is already in use by another program" if taken else f"cannot be used: {error.strerror}"
        raise PortUnavailableError(Code.HOST_UNAVAILABLE, f"Port {port} {cause}.", port=port) from error
    return listener


def free_port() -> int:
    with listen(0) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def serving(app: ASGIApp, listener: socket.socket) -> Iterator[None]:
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=120,
        timeout_graceful_shutdown=1,
    )
    server = _Server(config)
    AppStatus.should_exit = False
    thread = threading.Thread(target=lambda: asyncio.run(server.serve([listener])), name="http", daemon=True)
    thread.start()
    try:
        while not server.started:
            thread.join(0.005)
            if not thread.is_alive():
                raise CodetrayError(Code.HOST_UNAVAILABLE, "The HTTP server did not start; the log says why.")
        yield
    finally:
        AppStatus.should_exit = True  # Ends the event streams that clients hold open.
        server.should_exit = True
        thread.join(5)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the host."""
        yield
