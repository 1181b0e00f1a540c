"""Serving on a loopback port, from a thread of its own so that no dialog can hold it up."""

import asyncio
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from sse_starlette.sse import AppStatus
from starlette.types import ASGIApp

from codetray.contract.errors import Code, CodetrayError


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
        AppStatus.should_exit = False  # It is global, and another port may be in use.


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals alone, since they belong to the host."""
        yield
