"""The endpoint of a running host. Its port and its token can change while it runs."""

import logging
import os
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack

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
    """Each secret goes into `hidden` before it is used, to keep it out of the log."""

    def __init__(self, home: Home, headless: bool, hidden: list[str], on_change: Callable[[], None]) -> None:
        self._home = home
        self._headless = headless
        self._hidden = hidden
        self._on_change = on_change
        self._lock = threading.Lock()
        self._token = load_token(home)
        self._key = secrets.token_urlsafe(32)
        self._port = 0
        self._server = ExitStack()
        hidden += [self._token.value, self._key]

    @property
    def current(self) -> Endpoint:
        return Endpoint(url_for(self._port), self._token.value, os.getpid(), self._headless, self._token.file)

    def open(self, routes: Routes, listener: socket.socket) -> None:
        self._routes = routes
        self._serve(listener)

    def close(self) -> None:
        self._server.close()

    def move(self, port: int) -> None:
        """The old port is given up only once the new one answers."""
        with self._lock:
            if port == self._port:
                return
            old = self._server
            self._serve(listen(port))
        # From another thread, since this may be a request that the old server has yet to answer.
        threading.Thread(target=old.close, name="old port", daemon=True).start()
        self._on_change()

    def rotate(self) -> None:
        with self._lock:
            token = rotate_token(self._home)
            self._hidden.append(token.value)
            self._token = token
        log.info("The token was rotated")
        self._on_change()

    def _serve(self, listener: socket.socket) -> None:
        with ExitStack() as server:
            server.enter_context(listener)
            port, before = listener.getsockname()[1], self._port
            save_settings(self._home, port=port)
            self._port = port
            try:
                app = self._routes.app(lambda token: self._token.admits(token), self._key)
                server.enter_context(serving(app, listener))
                announce(self._home, Address(os.getpid(), port, self._key))
            except Exception:
                self._port = before
                raise
            self._server = server.pop_all()
        log.info("Listening at %s", self.current.url)
