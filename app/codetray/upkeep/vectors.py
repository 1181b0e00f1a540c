"""Vectors outside jobs: those of edited files, and those that ChromaDB has lost."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from codetray.contract.errors import BlockedError, CodetrayError, StoppedError
from codetray.contract.jobs import Status
from codetray.indexing.context import IndexContext
from codetray.indexing.embed import Embedding
from codetray.indexing.mirror import mirror_snapshot
from codetray.repos.region import Region
from codetray.storage.catalog import Place
from codetray.upkeep.jobs import Jobs

log = logging.getLogger(__name__)

# About ten seconds of one core. More than this is a job.
_SMALL_CHUNKS = 3000
_RETRY_SECONDS = 15.0


@dataclass
class _Errand:
    work: IndexContext
    paths: set[str] = field(default_factory=set)
    due: float = 0.0


class VectorUpkeep:
    """One thread for all repositories, so that neither the model nor ChromaDB ever delays a save."""

    def __init__(self, jobs: Jobs, on_done: Callable[[], None]) -> None:
        self._jobs = jobs
        self._on_done = on_done
        self._changed = threading.Condition()
        self._errands: dict[Place, _Errand] = {}
        self._current: Place | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="vectors", daemon=True)
        self._thread.start()

    def request(self, work: IndexContext, paths: Iterable[str], delay: float = 0) -> None:
        """See to the vectors of these paths. The empty path has the whole store checked."""
        with self._changed:
            errand = self._errands.setdefault(work.place, _Errand(work))
            errand.paths.update(paths)
            errand.work, errand.due = work, time.monotonic() + delay
            self._changed.notify_all()

    def release(self, place: Place) -> None:
        """Return once nothing here touches `place`, whose pass must have been stopped."""
        with self._changed:
            self._changed.wait_for(lambda: self._current != place, timeout=10)
            self._errands.pop(place, None)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join(10)

    def _run(self) -> None:
        while errand := self._next():
            try:
                self._do(errand)
            except StoppedError:
                pass
            except Exception as error:
                expected = isinstance(error, BlockedError | CodetrayError)
                fields = {"repo": str(errand.work.root)}
                log.info("Vectors have to wait: %s", error, exc_info=not expected, extra=fields)
                self.request(errand.work, errand.paths, _RETRY_SECONDS)

    def _next(self) -> _Errand | None:
        with self._changed:
            self._current = None
            self._changed.notify_all()
            while not self._closed:
                first = min(self._errands.values(), key=lambda errand: errand.due, default=None)
                if first is not None and first.due <= time.monotonic():
                    self._current = first.work.place
                    return self._errands.pop(self._current)
                self._changed.wait(first.due - time.monotonic() if first else None)
            return None

    def _do(self, errand: _Errand) -> None:
        work = errand.work
        work.check()
        standing = self._jobs.standing(work)
        if any(job.status is Status.RUNNING for job in standing.active) or standing.snapshot is None:
            return  # The job sees to it, and its end brings a check of everything.
        # Behind the parsing of saves, which must show within a second.
        embedding = Embedding(replace(work, urgent=False), lambda share: work.check())
        if (copied := mirror_snapshot(work, embedding.store, Region(errand.paths))) and "" in errand.paths:
            log.info("Copied %d vectors into ChromaDB", copied, extra={"repo": str(work.root)})
        if standing.active:
            return
        left = embedding.files_left()
        edits_only = standing.held_since is not None or self._jobs.is_left_to_others(work)
        files = [file for file in left if file.path in errand.paths] if edits_only else left
        if sum(file.chunk_count for file in files) > _SMALL_CHUNKS and not edits_only:
            self._jobs.hand_over(work)
            return
        if files:
            for _ in embedding.embed(files):
                pass
            mirror_snapshot(work, embedding.store, Region(file.path for file in files))
        if len(files) == len(left) and standing.snapshot.model != embedding.store.model:
            embedding.take_over()
        if files:
            self._on_done()
