"""How far an index can be trusted right now."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from codetray.contract.jobs import Job, Status
from codetray.contract.repos import Caveat, Freshness, IndexState, Repository
from codetray.embedding.model import MODEL_ID
from codetray.jobs.scheduler import Scheduler
from codetray.repos.folders import is_available
from codetray.storage import snapshots, vectors
from codetray.storage.catalog import Registration
from codetray.storage.database import Database
from codetray.storage.snapshots import Snapshot
from codetray.upkeep.follower import Lag
from codetray.upkeep.keeper import Keeper


@dataclass
class Known:
    registration: Registration
    snapshot: Snapshot
    index: IndexState
    warnings: tuple[Caveat, ...]


@dataclass
class IndexStates:
    database: Database
    scheduler: Scheduler
    keeper: Keeper
    paused: Callable[[], bool]

    def of(self, registrations: Sequence[Registration], project_id: str | None) -> list[Known]:
        """Ask before reading the index, so that what is read is at least as fresh as this says."""
        lags = self.keeper.lags(one.path for one in registrations)
        return [self._known(one, lags[one.path], project_id) for one in registrations]

    def describe(self, registrations: Sequence[Registration], project_id: str | None) -> list[Repository]:
        described = []
        for known in self.of(registrations, project_id):
            one, snapshot = known.registration, known.snapshot
            with self.database.read() as db:
                files, skipped = snapshots.count_files(db, snapshot.id)
                index = replace(known.index, semantic=vectors.any_in(db, snapshot.id, MODEL_ID))
            described.append(
                Repository(
                    one.name,
                    one.path,
                    one.project_id,
                    snapshot.branch,
                    files,
                    skipped,
                    index,
                    known.warnings,
                    one.builds_allowed,
                )
            )
        return described

    def _known(self, one: Registration, lag: Lag, project_id: str | None) -> Known:
        jobs = [job for job in self.scheduler.active_on(one.path) if project_id in (None, job.project_id)]
        with self.database.read() as db:
            snapshot = snapshots.get(db, one.repo_id) or Snapshot(one.repo_id, one.repo_id)
        if not is_available(Path(one.path), snapshot.mount_point):
            state = Freshness.UNAVAILABLE
        elif not snapshot.complete:
            state = Freshness.PARTIAL
        else:
            state = Freshness.STALE if snapshot.pending_files or lag.stale else Freshness.READY
        pending = snapshot.pending_files + lag.pending_files
        index = IndexState(state, snapshot.commit, pending, jobs[0].job_id if jobs else None)
        return Known(one, snapshot, index, tuple(_caveats(one.name, snapshot, lag, jobs, self.paused())))


def _caveats(name: str, snapshot: Snapshot, lag: Lag, jobs: Sequence[Job], paused: bool) -> Iterator[Caveat]:
    if lag.polling:
        yield Caveat("polling", f"Codetray is polling {name} for changes, because {lag.polling}.")
    if snapshot.git_refusal:
        message = f"git refuses {name} ({snapshot.git_refusal}), so its files are chosen by .gitignore alone."
        yield Caveat("git", message)
    if paused:
        yield Caveat("paused", "Indexing is paused, so changes are not being indexed.")
    elif blocked := next((job for job in jobs if job.status is Status.BLOCKED), None):
        yield Caveat("blocked", f"The indexing of {name} is blocked. {blocked.error_message}")
    elif lag.trouble:
        yield Caveat("blocked", f"Changes in {name} cannot be indexed now. {lag.trouble}")


def combined(states: Sequence[IndexState], semantic: bool) -> IndexState:
    """An answer from several indexes is as good as the worst of them."""
    return IndexState(
        state=max((one.state for one in states), key=list(Freshness).index, default=Freshness.UNAVAILABLE),
        commit=states[0].commit if len(states) == 1 else None,
        pending_files=sum(one.pending_files for one in states),
        job_id=next((one.job_id for one in states if one.job_id), None),
        semantic=semantic,
    )
