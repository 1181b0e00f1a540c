"""Following every registered folder, and the branches and worktrees that were asked about lately."""

import math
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
from codetray.system.priority_gate import PriorityGate
from codetray.upkeep.head_starts import HeadStarts
from codetray.upkeep.jobs import JobCoordinator, will_scan
from codetray.upkeep.on_demand import OnDemandIndex
from codetray.upkeep.syncer import Lag, Syncer
from codetray.upkeep.vectors import VectorUpkeep

# An agent searches right after it saves. A short wait gives it the new text instead of a warning.
_SETTLE_SECONDS = 0.5
# A branch's vectors wait this long, so that the call that asked about it is answered first.
_VECTOR_DELAY_SECONDS = 0.5
# A worktree takes a thread and many watches, so one that nobody asks about is released.
_IDLE_SECONDS = 3600.0


class Target(NamedTuple):
    """A place that a call is about. `commit` is where its ref points now."""

    registration: Registration
    place: Place
    commit: str | None = None


class Supervisor:
    """Owns a syncer for each followed folder, and an on-demand index for each branch or worktree."""

    # A call waits this long for a branch, a new repository or a pending job to be parsed.
    catch_up_seconds = 3.0

    def __init__(
        self,
        resources: IndexResources,
        jobs: JobCoordinator,
        head_starts: HeadStarts,
        gate: PriorityGate,
        on_change: Callable[[], None],
        on_chunks_added: Callable[[int], None],
    ) -> None:
        self.head_starts = head_starts
        self._resources = resources
        self._jobs = jobs
        self._gate = gate
        self._on_chunks_added = on_chunks_added
        self._on_change = on_change
        self._watcher = system_watcher()
        self._vectors = VectorUpkeep(jobs, on_change)
        self._lock = threading.Lock()
        self._syncers: dict[Place, Syncer] = {}
        self._on_demand: dict[Place, OnDemandIndex] = {}
        self._scanning: set[str] = set()

    def start(self) -> None:
        """Catch up with all that happened while no host ran."""
        for place in {one.place for one in self._jobs.catalog.all}:
            self._syncer_for(place)
            self._resources.models.current.poll()  # The first search then need not wait for it.
        self.invalidate_all()

    def close(self) -> None:
        self.head_starts.close()
        self._release({*self._syncers, *self._on_demand})
        self._vectors.close()
        self._watcher.close()

    def follow(self, place: Place) -> None:
        """Start following a registered folder whose job has just been started."""
        if place not in self._syncers:
            self._syncer_for(place).change_queue.request_routine_scan()

    def unfollow(self, gone: Registration) -> None:
        """Stop following a folder that has left every project.

        With a repository's last checkout, its branches and worktrees are released too.
        """
        remains = self._jobs.catalog.owner(gone.place) is not None
        queued = (record.place for record in self._jobs.scheduler.registry.active())
        known = {*self._syncers, *self._on_demand, *queued}
        self._release(
            place
            for place in known
            if place.repo_id == gone.repo_id and (str(place.root) == gone.path or not remains)
        )

    def invalidate_all(self) -> None:
        """Have every index compared with its files again."""
        self.head_starts.wake()
        for index in list(self._on_demand.values()):
            index.invalidate()
        for syncer in list(self._syncers.values()):
            syncer.change_queue.notice(None)
            self._vectors.request(syncer.context, [""])

    def renew_vectors(self) -> None:
        """Give every index its vectors in a new model or on a new server.

        Each registered folder gets a job, unless the user cancelled its last one.
        """
        scheduler = self._jobs.scheduler
        scheduler.interrupt()
        scheduler.unblock()
        for place in dict.fromkeys(one.place for one in self._jobs.catalog.all):
            last, syncer = scheduler.last_on(place), self._syncers.get(place)
            is_wanted = last is None or last.status in (Status.COMPLETED, Status.FAILED)
            if is_wanted and syncer and place.root.is_dir():
                self._jobs.delegate(syncer.context)
        for index in list(self._on_demand.values()):
            index.invalidate()

    def lags(self, targets: Sequence[Target], timeout: float = math.inf) -> list[Lag]:
        """Return how far behind each index is, after giving it a moment to catch up.

        That lasts about `catch_up_seconds` at most, or `timeout` if it is less. A job does what is left.
        """
        started = time.monotonic()
        self._watcher.drain()
        settled_by = started + min(timeout, _SETTLE_SECONDS)
        deadline = started + min(timeout, self.catch_up_seconds)
        return [self._lag(target, settled_by, deadline) for target in targets]

    def notice(self, root: Path, path: str) -> None:
        """Report a change that was found some other way than by a watch."""
        for place, syncer in list(self._syncers.items()):
            if place.root == root:
                syncer.change_queue.notice(path)

    def job_changed(self, job: Job, place: Place) -> None:
        """Take over from a job once it has read its folder, or has ended."""
        if job.status is not Status.RUNNING or (job.job_id in self._scanning and not will_scan(job)):
            self.head_starts.wake()
        if will_scan(job):
            self._scanning.add(job.job_id)
        elif job.job_id in self._scanning or not job.status.active:
            self._scanning.discard(job.job_id)
            if syncer := self._syncers.get(place):
                syncer.take_over_from(job)
            if not job.status.active:
                self.check_vectors(place.repo_id)

    def check_vectors(self, repo_id: int) -> None:
        """Have the vectors of all the repository's followed snapshots checked."""
        known: dict[Place, OnDemandIndex | Syncer] = {**self._on_demand, **self._syncers}
        for place, one in known.items():
            if place.repo_id == repo_id:
                self._vectors.request(one.context, [""])

    def close_idle(self) -> None:
        """Release the branches and worktrees that are gone, or that nobody has asked about lately."""
        registered = {one.place for one in self._jobs.catalog.all}
        indexes = {place: index for place, index in list(self._on_demand.items()) if place not in registered}
        gone = {place for place in indexes if place.ref is None and not place.root.exists()}
        idle = {
            place for place, index in indexes.items() if time.monotonic() - index.asked_at > _IDLE_SECONDS
        }
        self._release(gone | idle)
        with self._resources.database.write() as db:
            for place in indexes.keys() - gone:
                snapshots.mark_used(db, place.snapshot_id)
            for place in gone:
                snapshots.delete(db, place.snapshot_id)

    def _lag(self, target: Target, settled_by: float, deadline: float) -> Lag:
        place = target.place
        index = None if place == target.registration.place else self._on_demand_for(place)
        if syncer := self._syncers.get(place):
            return syncer.lag(settled_by - time.monotonic())
        if index is None:
            return Lag()
        current = index.catch_up(target.registration, target.commit, deadline)
        if place.ref is None and not index.closed:
            # Its watches come afterwards, so the next call waits for a scan that closes the gap.
            self._syncer_for(place).change_queue.notice(None)
        return Lag(stale=not current, last_error=index.last_error)

    def _on_demand_for(self, place: Place) -> OnDemandIndex:
        with self._lock:
            if place not in self._on_demand:
                self._on_demand[place] = OnDemandIndex(
                    place, self._resources, self._jobs, self._synced_on_demand
                )
            self._on_demand[place].asked_at = time.monotonic()
            return self._on_demand[place]

    def _syncer_for(self, place: Place) -> Syncer:
        with self._lock:
            if place not in self._syncers:
                self._syncers[place] = Syncer(
                    place, self._resources, self._watcher, self._jobs, self._gate, self._synced_changes
                )
            return self._syncers[place]

    def _release(self, places: Iterable[Place]) -> None:
        syncers = {}
        with self._lock:
            for place in (places := list(places)):
                if index := self._on_demand.pop(place, None):
                    index.closed = True
                if syncer := self._syncers.pop(place, None):
                    syncer.change_queue.close()  # All are told before any is waited for.
                    syncers[place] = syncer
        self.head_starts.stop(places)
        for place in places:
            if place in syncers:
                syncers[place].close()
            self._vectors.release(place)

    def _synced_changes(self, context: IndexContext, published: dict[str, FileState]) -> None:
        if published:
            self._jobs.resume_if_readable(context)
            self._vectors.request(context, published)
            self._on_chunks_added(sum(state.chunk_count for state in published.values()))
        self._on_change()

    def _synced_on_demand(self, context: IndexContext) -> None:
        self._jobs.resume_if_readable(context)
        self._vectors.request(context, [""], delay=_VECTOR_DELAY_SECONDS)
