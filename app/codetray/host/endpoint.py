"""The endpoint of a running host. Its port and its token can change while it runs."""

import logging
import os
import secrets
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack

from codetray import __version__
from codetray.contract.host import Endpoint, url_for
from codetray.mcp.server.http import serving
from codetray.mcp.server.routes import Routes
from codetray.system.address import Address, announce
from codetray.system.home import Home
from codetray.system.ports import listen
from codetray.system.settings import save_settings
from codetray.system.token import load_token, rotate_token

log = logging.getLogger(__name__)


class LiveEndpoint:
    """The current port, the agents' token and the command line's key.

    Each secret is added to `log_secrets` before it is used, which keeps it out of the log.
    """

    def __init__(self, home: Home, port: int, headless: bool, log_secrets: list[str]) -> None:
        self.port = port
        self.control_key = secrets.token_urlsafe(32)
        self._home = home
        self._headless = headless
        self._log_secrets = log_secrets
        self._lock = threading.Lock()
        self._token = load_token(home)
        log_secrets += [self._token.value, self.control_key]

    @property
    def current(self) -> Endpoint:
        token, is_moved = self._token, not os.path.exists(sys.executable)
        url = url_for(self.port)
        return Endpoint(url, token.value, os.getpid(), self._headless, token.file, __version__, is_moved)

    def admits(self, token: str) -> bool:
        return self._token.admits(token)

    def rotate_token(self) -> None:
        with self._lock:
            token = rotate_token(self._home)
            self._log_secrets.append(token.value)
            self._token = token
        log.info("The token was rotated")


class EndpointServer:
    """The HTTP server behind the endpoint. `on_listening` is called each time it answers on a new port."""

    def __init__(
        self, home: Home, endpoint: LiveEndpoint, routes: Routes, on_listening: Callable[[], None]
    ) -> None:
        self._home = home
        self._endpoint = endpoint
        self._routes = routes
        self._on_listening = on_listening
        self._lock = threading.Lock()
        self._server = ExitStack()

    def open(self, listener: socket.socket) -> None:
        self._serve(listener)
        self._on_listening()

    def close(self) -> None:
        self._server.close()

    def move(self, port: int) -> None:
        """Listen on another port. The old port is given up only once the new one answers."""
        with self._lock:
            if port == self._endpoint.port:
                return
            old = self._server
            self._serve(listen(port))
        # Another thread closes it, since this may be a request that the old server has yet to answer.
        threading.Thread(target=old.close, name="old port", daemon=True).start()
        self._on_listening()

    def _serve(self, listener: socket.socket) -> None:
        endpoint = self._endpoint
        with ExitStack() as server:
            server.enter_context(listener)
            port, before = listener.getsockname()[1], endpoint.port
            save_settings(self._home, port=port)
            endpoint.port = port
            try:
                app = self._routes.app(endpoint.admits, endpoint.control_key)
                server.enter_context(serving(app, listener))
                announce(self._home, Address(os.getpid(), port, endpoint.control_key))
            except Exception:
                endpoint.port = before
                raise
            self._server = server.pop_all()
        log.info("Listening at %s", endpoint.current.url)
