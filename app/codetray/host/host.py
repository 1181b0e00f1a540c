"""A running host, with or without a desktop."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from filelock import FileLock, Timeout

from codetray import __version__
from codetray.contract.errors import BlockedError, Code, CodetrayError
from codetray.contract.host import Endpoint
from codetray.host.handlers import Ending
from codetray.host.wiring import HostParts, wire
from codetray.service.router import Router
from codetray.storage.errors import has_room
from codetray.storage.formats import refuse_newer_data
from codetray.storage.reserve import using_reserve
from codetray.system.address import withdraw
from codetray.system.home import Home
from codetray.system.logs import logging_to
from codetray.system.ports import listen
from codetray.system.settings import load_settings

log = logging.getLogger(__name__)


class AlreadyRunningError(CodetrayError):
    """Another process holds the lock on the data folder."""


class Host:
    """A host that runs while it is entered as a context manager.

    `port` overrides the setting, and the port that the host gets is remembered.
    """

    def __init__(self, home: Home, port: int | None = None, *, headless: bool = False) -> None:
        self.home = home
        self._port = port
        self._headless = headless
        self._cleanup = ExitStack()
        self._parts: HostParts | None = None

    @property
    def parts(self) -> HostParts:
        assert self._parts is not None, "The host has not been entered."
        return self._parts

    @property
    def service(self) -> Router:
        return self.parts.service

    @property
    def endpoint(self) -> Endpoint:
        return self.parts.endpoint.current

    @property
    def quit_requested(self) -> bool:
        return self.ended_by is not None

    @property
    def ended_by(self) -> Ending | None:
        """The request that asked the host to quit, if any has."""
        return self._parts.handlers.ended_by if self._parts else None

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            try:
                self._parts = self._start(cleanup)
            except (BlockedError, OSError) as error:
                raise _cannot_start(self.home, error) from error
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        log.info("Stopping")
        self._cleanup.close()

    def _start(self, cleanup: ExitStack) -> HostParts:
        """Take the lock, build the parts and start them.

        Shutdown is this in reverse: stop answering, stop builds and jobs, stop the children, unlock.
        """
        home = self.home
        home.create()
        cleanup.callback(_lock(home))
        withdraw(home)
        cleanup.callback(withdraw, home)
        refuse_newer_data(home)
        settings = load_settings(home)
        listener = cleanup.enter_context(listen(settings.port if self._port is None else self._port))
        log_secrets: list[str] = []
        cleanup.enter_context(logging_to(home, log_secrets))
        log.info("Starting Codetray %s", __version__)

        with using_reserve(home):
            parts = wire(home, settings, cleanup, headless=self._headless, log_secrets=log_secrets)
        parts.scheduler.start()
        parts.supervisor.start()
        parts.maintenance.start()
        parts.segment_upkeep.start()
        parts.server.open(listener)
        if notice := parts.endpoint.current.token_notice:
            log.warning("%s", notice)
        return parts


def _cannot_start(home: Home, error: Exception) -> CodetrayError:
    cause = str(error)
    if not has_room(home.data):
        cause = (
            f"The disk that holds {home.data} is full. Free 1 MB, and `codetray remove` can then free more. "
            f"It is safe to delete {home.chroma}, which is filled again when there is room."
        )
    return CodetrayError(Code.HOST_UNAVAILABLE, f"Codetray cannot start. {cause}")


def _lock(home: Home) -> Callable[[], None]:
    """Lock the data folder, and return the function that unlocks it.

    The system releases the lock when its holder dies, however that happens.
    """
    lock = FileLock(home.lock_file, thread_local=False)
    try:
        lock.acquire(timeout=0.2)
    except Timeout:
        message = (
            f"Another Codetray process holds {home.lock_file} but does not answer. End it and try again."
        )
        raise AlreadyRunningError(Code.HOST_UNAVAILABLE, message) from None
    return lock.release
