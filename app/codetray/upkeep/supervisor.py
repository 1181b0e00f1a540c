"""Following every registered folder, and the branches and worktrees that were asked about lately."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from codetray.contract.jobs import Job, Status
from codetray.indexing.context import IndexContext, IndexResources
from codetray.repos.watching import system_watcher
from codetray.storage import snapshots
from codetray.storage.catalog import Place, Registration
from codetray.storage.snapshots import FileState
from codetray.upkeep.jobs import Jobs, will_scan
from codetray.upkeep.on_demand import OnDemandIndex
from codetray.upkeep.syncer import Lag, Syncer
from codetray.upkeep.vectors import VectorUpkeep

# An agent searches right after it saves. A short wait gives it the new text instead of a warning.
_PATIENCE = 0.5
# A worktree takes a thread and many watches, so one that nobody asks about is let go.
_VISIT_SECONDS = 3600.0


class Target(NamedTuple):
    """A place that a call is about. `commit` is where its ref points now."""

    registration: Registration
    place: Place
    commit: str | None = None


class Supervisor:
    def __init__(
        self,
        resources: IndexResources,
        jobs: Jobs,
        on_change: Callable[[], None],
        on_chunks_added: Callable[[int], None],
    ) -> None:
        self._resources = resources
        self._jobs = jobs
        self._on_chunks_added = on_chunks_added
        self._on_change = on_change
        self._watcher = system_watcher()
        self._vectors = VectorUpkeep(jobs, on_change)
        self._joining = threading.Lock()
        self._followers: dict[Place, Syncer] = {}
        self._visits: dict[Place, OnDemandIndex] = {}
        self._scanning: set[str] = set()

    def start(self) -> None:
        """Catch up with all that happened while no host ran."""
        for place in {one.place for one in self._jobs.catalog.all}:
            self._follower(place)
            self._resources.models.current.poll()  # So that the first search need not wait for it.
        self.invalidate_all()

    def close(self) -> None:
        self._let_go({*self._followers, *self._visits})
        self._vectors.close()
        self._watcher.close()

    def follow(self, place: Place) -> None:
        """For a registered folder whose job has just been started."""
        if place not in self._followers:
            self._follower(place).change_queue.double_check()

    def unfollow(self, gone: Registration) -> None:
        """For a folder that has left every project. With the last checkout, all of the repository goes."""
        remains = self._jobs.catalog.owner(gone.place) is not None
        known = {*self._followers, *self._visits}
        self._let_go(
            place
            for place in known
            if place.repo_id == gone.repo_id and (str(place.root) == gone.path or not remains)
        )

    def invalidate_all(self) -> None:
        for visit in list(self._visits.values()):
            visit.invalidate()
        for follower in list(self._followers.values()):
            follower.change_queue.notice(None)
            self._vectors.request(follower.work, [""])

    def renew_vectors(self) -> None:
        """For another model or server: a job for each registered folder, unless the user stopped its last."""
        scheduler = self._jobs.scheduler
        scheduler.interrupt()
        scheduler.unblock()
        for place in dict.fromkeys(one.place for one in self._jobs.catalog.all):
            last, follower = scheduler.last_on(place), self._followers.get(place)
            is_wanted = last is None or last.status in (Status.COMPLETED, Status.FAILED)
            if is_wanted and follower and place.root.is_dir():
                self._jobs.hand_over(follower.work)
        for visit in list(self._visits.values()):
            visit.invalidate()

    def lags(self, targets: Sequence[Target], timeout: float = 3.0) -> list[Lag]:
        """Return how far behind each index is, after giving it a moment to catch up.

        The whole call takes about `timeout` seconds at most. A job does what is left by then.
        """
        started = time.monotonic()
        self._watcher.drain()
        settled_by, deadline = started + min(timeout, _PATIENCE), started + timeout
        return [self._lag(target, settled_by, deadline) for target in targets]

    def notice(self, root: Path, path: str) -> None:
        """A change that was found some other way than by a watch."""
        for place, follower in list(self._followers.items()):
            if place.root == root:
                follower.change_queue.notice(path)

    def job_changed(self, job: Job, place: Place) -> None:
        if will_scan(job):
            self._scanning.add(job.job_id)
        elif job.job_id in self._scanning or not job.status.active:
            self._scanning.discard(job.job_id)
            if follower := self._followers.get(place):
                follower.look_again()
            if not job.status.active:
                self.check_vectors(place.repo_id)

    def _lag(self, asked: Target, settled_by: float, deadline: float) -> Lag:
        place = asked.place
        visit = None if place == asked.registration.place else self._visit(place)
        if follower := self._followers.get(place):
            return follower.lag(settled_by - time.monotonic())
        if visit is None:
            return Lag()
        current = visit.catch_up(asked.registration, asked.commit, deadline)
        if place.ref is None and not visit.closed:
            # Its watches come afterwards, so the next call waits for a look that closes the gap.
            self._follower(place).change_queue.notice(None)
        return Lag(stale=not current)

    def _visit(self, place: Place) -> OnDemandIndex:
        with self._joining:
            if place not in self._visits:
                self._visits[place] = OnDemandIndex(place, self._resources, self._jobs, self._visited)
            self._visits[place].asked_at = time.monotonic()
            return self._visits[place]

    def _follower(self, place: Place) -> Syncer:
        with self._joining:
            if place not in self._followers:
                self._followers[place] = Syncer(
                    place, self._resources, self._watcher, self._jobs, self._updated
                )
            return self._followers[place]

    def close_idle(self) -> None:
        registered = {one.place for one in self._jobs.catalog.all}
        visits = {place: visit for place, visit in list(self._visits.items()) if place not in registered}
        gone = {place for place in visits if place.ref is None and not place.root.exists()}
        idle = {
            place for place, visit in visits.items() if time.monotonic() - visit.asked_at > _VISIT_SECONDS
        }
        self._let_go(gone | idle)
        with self._resources.database.write() as db:
            for place in visits.keys() - gone:
                snapshots.mark_used(db, place.snapshot_id)
            for place in gone:
                snapshots.delete(db, place.snapshot_id)

    def _let_go(self, places: Iterable[Place]) -> None:
        followers = {}
        with self._joining:
            for place in (places := list(places)):
                if visit := self._visits.pop(place, None):
                    visit.closed = True
                if follower := self._followers.pop(place, None):
                    follower.change_queue.close()  # All are told before any is waited for.
                    followers[place] = follower
        for place in places:
            if place in followers:
                followers[place].close()
            self._vectors.release(place)

    def _updated(self, work: IndexContext, published: dict[str, FileState]) -> None:
        if published:
            self._vectors.request(work, published)
            self._on_chunks_added(sum(state.chunk_count for state in published.values()))
        self._on_change()

    def _visited(self, work: IndexContext) -> None:
        self._vectors.request(work, [""], delay=_PATIENCE)  # After the answer that the call is waiting for.

    def check_vectors(self, repo_id: int) -> None:
        known: dict[Place, OnDemandIndex | Syncer] = {**self._visits, **self._followers}
        for place, one in known.items():
            if place.repo_id == repo_id:
                self._vectors.request(one.work, [""])
