"""The only way from the main thread to the blocking service, and back."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from codetray.contract.base import Command, Event, Query, R, Service
from codetray.contract.errors import CodetrayError
from codetray.contract.questions import Scoped

log = logging.getLogger(__name__)

_SLICE_SECONDS = 0.01


class Bridge(QObject):
    """Calls the service on other threads, and brings its results and events to the main thread.

    Both public signals are emitted on the main thread, and neither after `close`.
    """

    event_received = Signal(object)  # It carries an Event from the host.
    failed = Signal(str)  # It says why a spawned task failed, in words for the user.
    _arrived = Signal()

    def __init__(self, service: Service) -> None:
        super().__init__()
        self._service = service
        self._loop = asyncio.get_running_loop()
        self._calls = ThreadPoolExecutor(4, "ui-call")
        self._questions = ThreadPoolExecutor(3, "ui-question")  # A slow one must not hold up a cancel.
        self._tasks: set[asyncio.Task[Any]] = set()
        self._unsubscribe: Callable[[], None] | None = None
        self._closed = False
        self._queue: deque[Event] = deque()
        self._pause_timer = QTimer(self, singleShot=True, interval=1)
        self._pause_timer.timeout.connect(self._deliver)
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    async def query(self, request: Query[R]) -> R:
        return await self.compute(lambda: self._service.query(request))

    async def command(self, request: Command[R]) -> R:
        return await self.compute(lambda: self._service.command(request))

    async def ask(self, request: Scoped[R]) -> R:
        """Ask a question about the code, which may take seconds."""
        return await self._loop.run_in_executor(self._questions, lambda: self._service.query(request))

    async def compute(self, work: Callable[[], R]) -> R:
        return await self._loop.run_in_executor(self._calls, work)

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Run `work` on the main thread. Whatever it raises is reported through `failed`."""
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        if self._closed:
            task.cancel()
        return task

    def listen(self) -> None:
        self._unsubscribe = self._service.subscribe(self._receive)

    def close(self) -> None:
        self._closed = True
        if self._unsubscribe:
            self._unsubscribe()
            self._unsubscribe = None
        for task in self._tasks:
            task.cancel()
        for executor in (self._calls, self._questions):
            executor.shutdown(wait=False, cancel_futures=True)

    def _receive(self, event: Event) -> None:
        """Queue an event for the main thread. Any thread may call this."""
        self._queue.append(event)
        self._arrived.emit()

    def _deliver(self) -> None:
        """Emit the queued events in slices, with time between them to paint and to handle keys."""
        deadline = time.monotonic() + _SLICE_SECONDS
        while self._queue and not self._closed and not self._pause_timer.isActive():
            self.event_received.emit(self._queue.popleft())
            if time.monotonic() > deadline:
                self._pause_timer.start()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error is None or self._closed:
            return
        if isinstance(error, CodetrayError):
            self.failed.emit(error.message)
        else:
            log.error("A task of the window failed", exc_info=error)
            self.failed.emit(f"Something went wrong: {error}. The log has the details.")


class LatestTask:
    """Runs one task at a time. A new one cancels the last, so a stale answer is never shown."""

    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge
        self._task: asyncio.Task[Any] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None and not self._task.done()

    def run(self, work: Coroutine[Any, Any, Any]) -> None:
        self.cancel()
        self._task = self._bridge.spawn(work)

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()


class Reloader:
    """A callable that runs `load`. Calls made meanwhile add up to one more run, so a burst is cheap."""

    def __init__(self, bridge: Bridge, load: Callable[[], Awaitable[None]]) -> None:
        self._bridge, self._load = bridge, load
        self._task: asyncio.Task[None] | None = None
        self._wanted = False

    def __call__(self) -> None:
        self._wanted = True
        if self._task is None or self._task.done():
            self._task = self._bridge.spawn(self._run())

    async def _run(self) -> None:
        while self._wanted:
            self._wanted = False
            try:
                await self._load()
            except Exception:
                if self._wanted:  # This task ends by reporting the error, so another does that run.
                    self._task = self._bridge.spawn(self._run())
                raise
