"""A running host, with or without a desktop."""

import logging
import os
import secrets
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from filelock import FileLock, Timeout
from PySide6.QtCore import QThreadPool

from codetray import __version__
from codetray.contract.base import Caller
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import (
    LOOPBACK,
    MCP_PATH,
    Done,
    Endpoint,
    GetEndpoint,
    Quit,
    QuitRequested,
    ShowWindow,
    WindowRequested,
)
from codetray.contract.jobs import MAX_RUNNING_JOBS
from codetray.mcp.server.http import listen, serving
from codetray.mcp.server.routes import Routes
from codetray.service.core import Core
from codetray.storage.formats import refuse_newer_data
from codetray.system.address import Address, announce, withdraw
from codetray.system.home import Home
from codetray.system.logs import logging_to
from codetray.system.settings import load_settings, save_setting
from codetray.system.token import load_token

log = logging.getLogger(__name__)


class AlreadyRunningError(CodetrayError):
    pass


class Host:
    """Runs while it is entered. `port` overrides the setting, and the port that it gets is remembered."""

    service: Core
    endpoint: Endpoint

    def __init__(self, home: Home, port: int | None = None, *, headless: bool = False) -> None:
        self.home = home
        self.quit_requested = False
        self._port = port
        self._headless = headless

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            self._start(cleanup)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        log.info("Stopping")
        self._cleanup.close()

    def _start(self, cleanup: ExitStack) -> None:
        """Shutdown is this in reverse: stop answering, stop the jobs, stop the children, release the lock."""
        home = self.home
        home.create()
        cleanup.callback(_lock(home))
        withdraw(home)
        cleanup.callback(withdraw, home)
        refuse_newer_data(home)
        settings = load_settings(home)
        listener = cleanup.enter_context(listen(settings.port if self._port is None else self._port))
        port = listener.getsockname()[1]
        hidden: list[str] = []
        cleanup.enter_context(logging_to(home, hidden))

        self.pool = QThreadPool()
        self.pool.setMaxThreadCount(MAX_RUNNING_JOBS)
        cleanup.callback(self.pool.waitForDone, 5000)
        self.service = Core(home, settings, self.pool.start, cleanup)
        self.service.handlers |= {
            GetEndpoint: self._endpoint,
            ShowWindow: self._show_window,
            Quit: self._quit,
        }

        token, key = load_token(home), secrets.token_urlsafe(32)
        hidden += [token.value, key]
        url = f"http://{LOOPBACK}:{port}{MCP_PATH}"
        self.endpoint = Endpoint(url, token.value, os.getpid(), self._headless, token.file)
        save_setting(home, "port", port)

        self.service.start()
        routes = Routes(self.service, self.service.handlers)
        cleanup.callback(routes.close)
        cleanup.enter_context(serving(routes.app(token.admits, key), listener))
        announce(home, Address(os.getpid(), port, key))
        log.info("Codetray %s is listening at %s", __version__, url)
        if notice := self.endpoint.token_notice:
            log.warning("%s", notice)

    def _endpoint(self, request: GetEndpoint, caller: Caller) -> Endpoint:
        return self.endpoint

    def _show_window(self, request: ShowWindow, caller: Caller) -> Done:
        self.service.events.publish(WindowRequested())
        return Done("Codetray is already running; its window is open.")

    def _quit(self, request: Quit, caller: Caller) -> Done:
        self.quit_requested = True
        self.service.events.publish(QuitRequested())
        return Done("Codetray has quit. Unfinished jobs resume at its next start.")


def _lock(home: Home) -> Callable[[], None]:
    """The system releases the lock when its holder dies, however that happens."""
    lock = FileLock(home.lock_file, thread_local=False)
    try:
        lock.acquire(timeout=0.2)
    except Timeout:
        message = (
            f"Another Codetray process holds {home.lock_file} but does not answer. End it and try again."
        )
        raise AlreadyRunningError(Code.HOST_UNAVAILABLE, message) from None
    return lock.release
