"""How upkeep shares the work with jobs."""

from contextlib import suppress
from dataclasses import dataclass

from codetray.contract.errors import Code, CodetrayError
from codetray.contract.jobs import Job, Phase, Status
from codetray.indexing.context import Pass
from codetray.jobs.scheduler import Scheduler
from codetray.repos import git
from codetray.storage.catalog import Catalog
from codetray.storage.snapshots import Snapshot
from codetray.system.clock import seconds_of


def will_scan(job: Job) -> bool:
    """Whether the job is still to read the folder, so that changes can be left to it."""
    return job.status.active and job.phase is not Phase.EMBEDDING


def _gave_up(job: Job) -> bool:
    return job.status in (Status.CANCELLED, Status.FAILED) and job.error_type != Code.REPO_NOT_FOUND


@dataclass(frozen=True)
class Standing:
    """`held_since` is when the last job was cancelled or failed: what it left undone stays undone."""

    active: list[Job]
    snapshot: Snapshot | None
    held_since: float | None

    @property
    def is_a_jobs_to_scan(self) -> bool:
        """A job that merely waits to index a whole index again is no reason for changes to wait too."""
        whole = self.snapshot is not None and self.snapshot.complete
        return any(will_scan(job) and not (whole and job.status is Status.PENDING) for job in self.active)

    @property
    def unfinished(self) -> bool:
        """The index or its job was lost, and nobody decided that."""
        return not self.active and self.held_since is None and not (self.snapshot and self.snapshot.complete)


@dataclass
class Jobs:
    scheduler: Scheduler
    catalog: Catalog

    def standing(self, work: Pass) -> Standing:
        # Jobs first: one that ends has marked its snapshot by then.
        active = self.scheduler.active_on(str(work.root))
        last = self.scheduler.last_on(str(work.root))
        snapshot = work.snapshot()
        held_since = snapshot.abandoned_at if snapshot else None
        # On a full disk, or after damage, the snapshot has not heard of it.
        if held_since is None and last and _gave_up(last):
            ended = last.cancelled_at or last.completed_at or last.created_at
            held_since = None if snapshot and snapshot.complete else seconds_of(ended)
        return Standing(active, snapshot, None if active else held_since)

    def hand_over(self, work: Pass) -> None:
        """Have a job do it, where it shows, waits its turn and can be cancelled."""
        path = str(work.root)
        active = self.scheduler.active_on(path)
        if active and not any(map(will_scan, active)):
            with suppress(CodetrayError):  # It has just ended, and its end brings another look.
                self.scheduler.restart(active[0].job_id)
        owner = next((one for one in self.catalog.all if one.path == path), None)
        if not active and owner is not None:
            self.scheduler.submit(path, owner.name, owner.project_id, git.head(work.root).branch, force=False)
