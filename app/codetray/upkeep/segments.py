"""Deciding when segments are built: while a large repository is parsed, and soon after any other change."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any

from codetray.contract.base import Event
from codetray.contract.errors import BlockedError, CodetrayError, StoppedError
from codetray.contract.jobs import Job, JobChanged, Status
from codetray.contract.repos import RepositoriesChanged
from codetray.indexing.context import IndexResources, Priority
from codetray.indexing.segments import build, drop_unusable, next_plan
from codetray.jobs.scheduler import Scheduler
from codetray.storage.errors import require_room
from codetray.system.child import ChildError
from codetray.system.priority_gate import PriorityGate

log = logging.getLogger(__name__)

# A job reports its progress many times a second, and each report is a reason to look.
_PAUSE_SECONDS = 0.5
_UNASKED_SECONDS = 60.0
_POLL_SECONDS = 0.05
_MANY_FILES = 20_000
_LAST_FILES = 1_000


class SegmentUpkeep:
    """The thread that builds segments. Nothing waits for it, since loose contents answer too, only slower."""

    def __init__(self, resources: IndexResources, scheduler: Scheduler, gate: PriorityGate) -> None:
        self._gate = gate
        self._resources = resources
        self._scheduler = scheduler
        self._wake = threading.Event()
        self._closed = threading.Event()
        self._is_verified = False
        self._thread = threading.Thread(target=self._run, name="segments", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(10)

    def on_event(self, event: Event) -> None:
        """Have the thread look for a segment to build, if contents may have been added."""
        if isinstance(event, JobChanged | RepositoriesChanged):
            self._wake.set()

    def _run(self) -> None:
        while not self._closed.wait(_PAUSE_SECONDS):
            self._wake.clear()
            try:
                self._build_all()
            except StoppedError:
                return
            except Exception as error:
                is_expected = isinstance(error, BlockedError | CodetrayError | ChildError | OSError)
                log.info("Segments have to wait: %s", error, exc_info=not is_expected)
                self._closed.wait(_UNASKED_SECONDS)
            else:
                self._wake.wait(_UNASKED_SECONDS)

    def _build_all(self) -> None:
        database = self._resources.database
        if not (self._is_verified and self._being_parsed()):  # Parsing wakes this thread all the time.
            drop_unusable(database, self._check, read_through=not self._is_verified)
        self._is_verified = True
        while not self._resources.settings.paused:
            being_parsed = self._being_parsed()
            with database.read() as db:
                if (plan := next_plan(db, being_parsed)) is None:
                    return
            require_room(self._resources.home.data)
            build(database, plan, self._in_worker)

    def _being_parsed(self) -> set[int]:
        jobs = self._scheduler.registry.active()
        return {one.repo_id for one in jobs if _has_more_to_parse(one.job)}

    def _in_worker(self, function: Callable[..., str], *arguments: Any) -> str:
        future = self._resources.workers.submit(Priority.PARSE, function, *arguments)
        while not wait([future], _POLL_SECONDS).done:
            self._check()
        return future.result()

    def _check(self) -> None:
        if self._closed.is_set():
            raise StoppedError
        self._gate.give_way()


def _has_more_to_parse(job: Job) -> bool:
    """Return whether a job will yet fill a segment.

    A large repository's last files are packed as they come, since its first search has enough else to load.
    """
    left = job.files_scanned - job.files_indexed - job.files_reused - job.files_skipped
    is_nearly_done = job.files_scanned >= _MANY_FILES and left <= _LAST_FILES
    return job.status is Status.RUNNING and not job.searchable and not is_nearly_done
