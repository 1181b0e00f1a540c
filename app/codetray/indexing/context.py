"""What the stages of indexing work with."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from typing import Any, Protocol, TypeVar

from codetray.contract.errors import BlockedError, StoppedError
from codetray.contract.jobs import ON_BATTERY, PAUSED
from codetray.embedding.models import Models
from codetray.indexing.faults import Faults
from codetray.repos import refs
from codetray.repos.commits import CommitTree
from codetray.repos.listing import Files, Tree
from codetray.storage import snapshots
from codetray.storage.catalog import Place
from codetray.storage.chroma.client import Chroma
from codetray.storage.database import Connection, Database
from codetray.storage.errors import require_room
from codetray.storage.snapshots import SnapshotRecord
from codetray.system.home import Home
from codetray.system.lazy import lazy_property
from codetray.system.power import is_on_battery
from codetray.system.settings import Settings
from codetray.system.workers import Workers

T = TypeVar("T")

# A job's worker may be in a long batch of vectors, or get no core on a busy machine. For a minute after a
# question, the foreground worker therefore takes over any parsing of that place which is late.
_ASKED_SECONDS = 60.0
_LATE_SECONDS = 1.0


@dataclass
class IndexResources:
    """The stores, workers, models and settings that all indexing shares."""

    database: Database
    chroma: Chroma
    workers: Workers
    foreground_workers: Workers  # Saves use these, so that they need not wait for a job's batch to end.
    models: Models
    settings: Settings
    home: Home
    faults: Faults = field(default_factory=Faults)
    asked_at: dict[Place, float] = field(default_factory=dict)  # The last question, by `time.monotonic`.

    def refuse_if_paused(self) -> None:
        if self.settings.paused:
            message = "Indexing is paused. Resume it from the tray, or with `codetray config paused false`."
            raise BlockedError(PAUSED, message, cleared=lambda: not self.settings.paused)

    def refuse_on_battery(self) -> None:
        def must_wait() -> bool:
            return self.settings.pause_on_battery and is_on_battery()

        if must_wait():
            message = "Search by meaning waits for mains power, because pause_on_battery is on."
            raise BlockedError(ON_BATTERY, message, cleared=lambda: not must_wait())


class Priority(IntEnum):
    """The order in which tasks get a worker.

    Every job becomes searchable before any computes more vectors.
    """

    PARSE = 0
    TAKEN_OVER = 1  # In the foreground worker, saves go before this.
    EMBED = 2


class WorkerBatch(Protocol):
    """A group of files whose work may have been sent to a worker."""

    @property
    def future(self) -> Future[Any] | None: ...


B = TypeVar("B", bound=WorkerBatch)


@dataclass(frozen=True)
class IndexContext:
    """What one pass over a checkout or a branch works with.

    `check` raises `StoppedError` to end the pass. Whatever was parsed or embedded before `redo_before` is
    done again, which lets a forced job resume like any other. An `urgent` pass uses the foreground workers.
    One that `is_awaited`, by a question, uses them for what is little work.
    """

    resources: IndexResources
    place: Place
    check: Callable[[], None]
    redo_before: float = 0
    urgent: bool = False
    job_id: str | None = None
    is_awaited: bool = False

    @property
    def root(self) -> Path:
        return self.place.root

    @property
    def repo_id(self) -> int:
        return self.place.repo_id

    @lazy_property
    def snapshot_id(self) -> int:
        return self.place.snapshot_id

    def faults(self) -> dict[str, str]:
        """Return the paths that could not be read when they were last tried, each with the reason."""
        return self.resources.faults.of(self.snapshot_id)

    def files(self) -> Files:
        ref = self.place.ref
        if ref is None:
            return self.tree()
        # Only a job's work may wait for the network.
        return CommitTree(self.root, refs.resolve(self.root, ref), self.check if self.job_id else None)

    def tree(self) -> Tree:
        home = self.resources.home
        return Tree(self.root, off_limits=(home.config, home.data, home.logs), check=self.check)

    def snapshot(self) -> SnapshotRecord | None:
        with self.resources.database.read() as db:
            return snapshots.get(db, self.snapshot_id)

    def write(self) -> AbstractContextManager[Connection]:
        """Open a write transaction. The pass can be stopped while it waits for another writer."""
        return self.resources.database.write(self.check)

    def for_little_work(self) -> "IndexContext":
        """Return the context for work that is done sooner than a job's worker may be free."""
        return replace(self, urgent=True) if self.is_awaited else self

    def submit(self, priority: Priority, function: Callable[..., T], *arguments: Any) -> Future[T]:
        workers = self.resources.foreground_workers if self.urgent else self.resources.workers
        return workers.submit(priority, function, *arguments)

    def result(self, future: Future[T]) -> T:
        """Wait for a future's result, and cancel the future if the pass is stopped."""
        try:
            while True:
                self.check()
                with suppress(TimeoutError):
                    return future.result(timeout=0.05)
                future = self._taken_over_if_late(future)
        except CancelledError:
            raise StoppedError from None
        finally:
            future.cancel()

    def _taken_over_if_late(self, future: Future[T]) -> Future[T]:
        """Return the future to wait for, which is the foreground worker's if it has taken over the task."""
        resources, now = self.resources, time.monotonic()
        task = resources.workers.unfinished(future)
        if task is None or task.priority != Priority.PARSE or now - task.queued_at < _LATE_SECONDS:
            return future
        if now - resources.asked_at.get(self.place, -math.inf) > _ASKED_SECONDS:
            return future
        future.cancel()  # If a worker has begun it, that result is dropped.
        return resources.foreground_workers.submit(Priority.TAKEN_OVER, task.function, *task.arguments)

    @contextmanager
    def pipeline(self, batches: Iterable[B]) -> Iterator[Iterator[B]]:
        """Yield the batches in order, making them just far enough ahead to keep every worker busy."""
        ahead: deque[B] = deque()

        def in_order() -> Iterator[B]:
            for batch in batches:
                ahead.append(batch)
                self.check()
                require_room(self.resources.home.data)
                if len(ahead) > self.resources.workers.size + 1:
                    yield ahead.popleft()
            while ahead:
                yield ahead.popleft()

        try:
            yield in_order()
        finally:
            for batch in ahead:
                if batch.future is not None:
                    batch.future.cancel()
