"""Vectors outside jobs: those of edited files, and those that ChromaDB has lost."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from codetray.contract.errors import BlockedError, CodetrayError, StoppedError
from codetray.contract.jobs import Status
from codetray.indexing.context import IndexContext
from codetray.indexing.embed import Embedder
from codetray.indexing.mirror import mirror_snapshot
from codetray.repos.region import Region
from codetray.storage.catalog import Place
from codetray.upkeep.jobs import JobCoordinator, waits_for_a_file

log = logging.getLogger(__name__)

# These take about ten seconds of one core. Any more go to a job.
_SMALL_CHUNKS = 3000
_RETRY_SECONDS = 15.0


@dataclass
class _VectorTask:
    context: IndexContext
    paths: set[str] = field(default_factory=set)
    due: float = 0.0


class VectorUpkeep:
    """The thread that computes and copies vectors outside jobs.

    It serves all repositories, apart from their syncers, so that neither the model nor ChromaDB ever delays a
    save.
    """

    def __init__(self, jobs: JobCoordinator, on_done: Callable[[], None]) -> None:
        self._jobs = jobs
        self._on_done = on_done
        self._changed = threading.Condition()
        self._tasks: dict[Place, _VectorTask] = {}
        self._current: Place | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="vectors", daemon=True)
        self._thread.start()

    def request(self, context: IndexContext, paths: Iterable[str], delay: float = 0) -> None:
        """Queue these paths to get their vectors. The empty path has the whole store checked."""
        with self._changed:
            task = self._tasks.setdefault(context.place, _VectorTask(context))
            task.paths.update(paths)
            task.context, task.due = context, time.monotonic() + delay
            self._changed.notify_all()

    def release(self, place: Place) -> None:
        """Wait until nothing here touches `place`, whose context must have been stopped."""
        with self._changed:
            self._changed.wait_for(lambda: self._current != place, timeout=10)
            self._tasks.pop(place, None)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join(10)

    def _run(self) -> None:
        while task := self._next():
            try:
                self._perform(task)
            except StoppedError:
                pass
            except Exception as error:
                expected = isinstance(error, BlockedError | CodetrayError)
                fields = {"repo": str(task.context.root)}
                log.info("Vectors have to wait: %s", error, exc_info=not expected, extra=fields)
                self.request(task.context, task.paths, _RETRY_SECONDS)

    def _next(self) -> _VectorTask | None:
        with self._changed:
            self._current = None
            self._changed.notify_all()
            while not self._closed:
                first = min(self._tasks.values(), key=lambda task: task.due, default=None)
                if first is not None and first.due <= time.monotonic():
                    self._current = first.context.place
                    return self._tasks.pop(self._current)
                self._changed.wait(first.due - time.monotonic() if first else None)
            return None

    def _perform(self, task: _VectorTask) -> None:
        context = task.context
        context.check()
        state = self._jobs.state_of(context)
        if any(job.status is Status.RUNNING for job in state.active) or state.snapshot is None:
            return  # The job does this work, and its end brings a check of everything.
        # Embedding goes behind the parsing of saves, which must show within a second.
        embedder = Embedder(replace(context, urgent=False), lambda share: context.check())
        # This comes first, so that vectors which another repository computes meanwhile are not passed over.
        left = embedder.files_left()
        if (copied := mirror_snapshot(context, embedder.store, Region(task.paths))) and "" in task.paths:
            log.info("Copied %d vectors into ChromaDB", copied, extra={"repo": str(context.root)})
        if not all(map(waits_for_a_file, state.active)):
            return
        edits_only = state.abandoned_at is not None or self._jobs.is_embedded_elsewhere(context)
        files = [file for file in left if file.path in task.paths] if edits_only else left
        if sum(file.chunk_count for file in files) > _SMALL_CHUNKS and not edits_only:
            self._jobs.delegate(context)
            return
        if files:
            for _ in embedder.embed(files):
                pass
            mirror_snapshot(context, embedder.store, Region(file.path for file in files))
        if len(files) == len(left) and state.snapshot.model != embedder.store.model:
            embedder.record_model()
        if files:
            self._on_done()
