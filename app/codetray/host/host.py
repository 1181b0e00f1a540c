"""A running host, with or without a desktop."""

import logging
from collections.abc import Callable, Collection
from contextlib import ExitStack
from typing import Self

from filelock import FileLock, Timeout
from PySide6.QtCore import QThreadPool

from codetray import __version__
from codetray.contract.activity import RecordCall
from codetray.contract.base import Caller
from codetray.contract.editors import ConnectEditor, DisconnectEditor, ListEditors, OpenInEditor
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import (
    Done,
    Endpoint,
    EndpointChanged,
    GetEndpoint,
    Quit,
    QuitRequested,
    RotateToken,
    ShowWindow,
    WindowRequested,
)
from codetray.contract.jobs import MAX_RUNNING_JOBS
from codetray.contract.settings import (
    ChangeSettings,
    GetSettings,
    MarkHintSeen,
    SettingsChanged,
    SettingsView,
    TrySettings,
)
from codetray.host.checkouts import add_checkouts
from codetray.host.endpoint import LiveEndpoint
from codetray.mcp.server.routes import Routes
from codetray.service.core import Core
from codetray.service.editors import EditorHandlers
from codetray.service.settings import SettingsHandlers
from codetray.storage.formats import refuse_newer_data
from codetray.system.address import withdraw
from codetray.system.home import Home
from codetray.system.logs import logging_to
from codetray.system.ports import listen
from codetray.system.settings import Settings, load_settings

log = logging.getLogger(__name__)


class AlreadyRunningError(CodetrayError):
    pass


class Host:
    """Runs while it is entered. `port` overrides the setting, and the port that it gets is remembered."""

    service: Core

    def __init__(self, home: Home, port: int | None = None, *, headless: bool = False) -> None:
        self.home = home
        self.quit_requested = False
        self._port = port
        self._headless = headless

    @property
    def endpoint(self) -> Endpoint:
        return self._endpoint.current

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            self._start(cleanup)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        log.info("Stopping")
        self._cleanup.close()

    def _start(self, cleanup: ExitStack) -> None:
        """Shutdown is this in reverse: stop answering, stop builds and jobs, stop the children, unlock."""
        home = self.home
        home.create()
        cleanup.callback(_lock(home))
        withdraw(home)
        cleanup.callback(withdraw, home)
        refuse_newer_data(home)
        settings = load_settings(home)
        listener = cleanup.enter_context(listen(settings.port if self._port is None else self._port))
        hidden: list[str] = []
        cleanup.enter_context(logging_to(home, hidden))
        log.info("Starting Codetray %s", __version__)

        self.pool = QThreadPool()
        self.pool.setMaxThreadCount(MAX_RUNNING_JOBS)
        cleanup.callback(self.pool.waitForDone, 5000)
        self.service = Core(home, settings, self.pool.start, cleanup)
        self._endpoint = LiveEndpoint(home, self._headless, hidden, self._endpoint_changed)
        self._add_handlers()
        add_checkouts(self.service, home, cleanup)

        self.service.start()
        routes = Routes(self.service, self.service.handlers.keys() - {RecordCall})
        cleanup.callback(routes.close)
        cleanup.callback(self._endpoint.close)
        self._endpoint.open(routes, listener)
        self._endpoint_changed()
        if notice := self.endpoint.token_notice:
            log.warning("%s", notice)

    def _add_handlers(self) -> None:
        """For the requests that concern the host itself, rather than the index."""
        self._editors = editors = EditorHandlers(self.home, lambda: (self.endpoint.url, self.endpoint.token))
        settings = SettingsHandlers(self.home, self._endpoint.move, self._settings_changed)
        self.service.handlers |= {
            GetEndpoint: lambda request, caller: self.endpoint,
            RotateToken: self._rotate_token,
            ShowWindow: self._show_window,
            Quit: self._quit,
            GetSettings: settings.get,
            ChangeSettings: settings.change,
            TrySettings: settings.try_out,
            MarkHintSeen: settings.mark_seen,
            ListEditors: editors.every,
            ConnectEditor: editors.connect,
            DisconnectEditor: editors.disconnect,
            OpenInEditor: editors.open_file,
        }

    def _endpoint_changed(self) -> None:
        problems = self._editors.update()
        for problem in problems:
            log.warning("%s", problem)
        self.service.events.publish(EndpointChanged(self.endpoint, problems))

    def _settings_changed(self, settings: Settings, view: SettingsView, new_keys: Collection[str]) -> None:
        self.service.apply(settings, new_keys)
        self.service.events.publish(SettingsChanged(view))

    def _rotate_token(self, request: RotateToken, caller: Caller) -> Endpoint:
        self._endpoint.rotate()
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
