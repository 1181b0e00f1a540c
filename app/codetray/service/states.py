"""How far an index can be trusted right now."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from codetray.contract.repos import Freshness, IndexState, Repository
from codetray.embedding.model import MODEL_ID
from codetray.jobs.scheduler import Scheduler
from codetray.storage import snapshots, vectors
from codetray.storage.catalog import Registration
from codetray.storage.database import Connection, Database
from codetray.storage.snapshots import Snapshot


@dataclass
class IndexStates:
    database: Database
    scheduler: Scheduler

    def describe(self, registration: Registration) -> Repository:
        with self.database.read() as db:
            snapshot = _snapshot(db, registration)
            files, skipped = snapshots.count_files(db, snapshot.id)
            semantic = vectors.any_in(db, snapshot.id, MODEL_ID)
        index = self._state(registration, snapshot, registration.project_id, semantic)
        return Repository(
            registration.name,
            registration.path,
            registration.project_id,
            snapshot.branch,
            files,
            skipped,
            index,
        )

    def of(self, registration: Registration, project_id: str | None) -> IndexState:
        with self.database.read() as db:
            snapshot = _snapshot(db, registration)
        return self._state(registration, snapshot, project_id, semantic=False)

    def _state(
        self, registration: Registration, snapshot: Snapshot, project_id: str | None, semantic: bool
    ) -> IndexState:
        jobs = [
            job for job in self.scheduler.active_on(registration.path) if project_id in (None, job.project_id)
        ]
        if not os.path.isdir(registration.path):
            state = Freshness.UNAVAILABLE
        elif not snapshot.complete:
            state = Freshness.PARTIAL
        else:
            state = Freshness.STALE if snapshot.pending_files else Freshness.READY
        return IndexState(
            state, snapshot.commit, snapshot.pending_files, jobs[0].job_id if jobs else None, semantic
        )


def combined(states: Sequence[IndexState], semantic: bool) -> IndexState:
    """An answer from several indexes is as good as the worst of them."""
    return IndexState(
        state=max((one.state for one in states), key=list(Freshness).index, default=Freshness.UNAVAILABLE),
        commit=states[0].commit if len(states) == 1 else None,
        pending_files=sum(one.pending_files for one in states),
        job_id=next((one.job_id for one in states if one.job_id), None),
        semantic=semantic,
    )


def _snapshot(db: Connection, registration: Registration) -> Snapshot:
    """A repository whose first job has not started has an empty one."""
    return snapshots.get(db, registration.repo_id) or Snapshot(registration.repo_id, registration.repo_id)
