"""Every job, in memory for quick answers and written through to disk for the next start."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from codetray.contract.base import Event
from codetray.contract.errors import BlockedError, CodetrayError
from codetray.contract.jobs import Job, JobChanged, JobEvent, JobsForgotten
from codetray.storage.jobs import JobRecord, JobStore
from codetray.system.clock import timestamp

log = logging.getLogger(__name__)

_MAX_FINISHED = 5000
_MAX_EVENTS = 100


class JobRegistry:
    """The record of every job.

    Writers must take turns, and call `publish_changes` once they have released their lock. Readers need no
    lock, because they get records that never change.
    """

    def __init__(self, store: JobStore, publish: Callable[[Event], None]) -> None:
        self._store = store
        self._publish = publish
        self._unpublished: deque[Event] = deque()
        self._publishing = threading.Lock()
        self._records: dict[str, JobRecord] = {}
        self._active: dict[str, JobRecord] = {}
        self._unsaved: set[str] = set()
        try:
            for record in store.load():
                self._remember(record)
        except BlockedError as error:
            # A damaged file has been set aside. In any other, new jobs would overwrite those not loaded.
            if error.kind != "DATABASE_DAMAGED":
                raise
        self._times_replaced = store.database.times_replaced

    def get(self, job_id: str) -> JobRecord | None:
        return self._records.get(job_id)

    def all(self) -> list[JobRecord]:
        """Return every job's record, oldest first."""
        return list(self._records.values())

    def active(self) -> list[JobRecord]:
        """Return the records of the jobs that have not ended, oldest first."""
        return list(self._active.values())

    @property
    def unsaved(self) -> bool:
        return bool(self._unsaved) or self._times_replaced != self._store.database.times_replaced

    def add(self, job: Job, repo_id: int, force: bool) -> None:
        """Store a new job. A job that cannot be stored is not accepted."""
        last = next(reversed(self._records.values()), None)
        record = _with_event(JobRecord(last.position + 1 if last else 1, job, repo_id, force))
        self._store.save([record])
        self._remember(record)
        self._unpublished.append(JobChanged(job))

    def update(self, record: JobRecord) -> None:
        """Replace a job's record.

        The change takes effect even if it cannot be stored, because a job blocked by a full disk must still
        say so.
        """
        before = self._records[record.job.job_id].job
        if (before.status, before.phase) != (record.job.status, record.job.phase):
            record = _with_event(record)
        self._remember(record)
        self._unsaved.add(record.job.job_id)
        self.flush()
        if record.job != before:
            self._unpublished.append(JobChanged(record.job))

    def flush(self) -> None:
        """Try to store the records that have not been stored yet."""
        if (times_replaced := self._store.database.times_replaced) != self._times_replaced:
            self._times_replaced = times_replaced
            self._unsaved.update(self._records)  # The file was damaged, and the new one is empty.
        with suppress(BlockedError, CodetrayError):
            self._store.save(self._records[job_id] for job_id in list(self._unsaved))
            self._unsaved.clear()

    def publish_changes(self) -> None:
        """Tell the listeners of each change in order, unless another thread is doing so already."""
        while self._unpublished and self._publishing.acquire(blocking=False):
            try:
                while self._unpublished:
                    self._publish(self._unpublished.popleft())
            finally:
                self._publishing.release()

    def forget_finished(self, before: str) -> None:
        finished = [record for record in self.all() if not record.job.status.active]
        surplus = len(finished) - _MAX_FINISHED
        old = [
            record
            for age, record in enumerate(finished)
            if age < surplus or (record.job.completed_at or record.job.cancelled_at or "") < before
        ]
        if not old:
            return
        self._store.delete(old)
        for record in old:
            del self._records[record.job.job_id]
            self._unsaved.discard(record.job.job_id)
        self._unpublished.append(JobsForgotten(tuple(record.job.job_id for record in old)))

    def _remember(self, record: JobRecord) -> None:
        self._records[record.job.job_id] = record
        if record.job.status.active:
            self._active[record.job.job_id] = record
        else:
            self._active.pop(record.job.job_id, None)


def _with_event(record: JobRecord) -> JobRecord:
    job = record.job
    fields = {"job_id": job.job_id, "repo": job.repo_path, "status": job.status, "phase": job.phase}
    log.info("%s", job.progress_message, extra=fields)
    event = JobEvent(timestamp(), job.status, job.progress_message)
    return replace(record, events=(*record.events, event)[-_MAX_EVENTS:])
