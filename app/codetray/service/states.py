"""How far an index can be trusted right now."""

import dataclasses
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from codetray.contract.errors import Code, CodetrayError
from codetray.contract.jobs import Job, Status
from codetray.contract.phrases import listed
from codetray.contract.repos import Caveat, Freshness, IndexState, Repository
from codetray.indexing.faults import Faults, describe
from codetray.jobs.scheduler import Scheduler
from codetray.repos import refs
from codetray.repos.folders import is_available
from codetray.repos.names import printable
from codetray.service.scope import Checkout
from codetray.storage import snapshots, vectors
from codetray.storage.catalog import Place, Registration
from codetray.storage.database import Database
from codetray.storage.snapshots import SnapshotRecord
from codetray.system.real_paths import real_path
from codetray.upkeep.supervisor import Supervisor, Target
from codetray.upkeep.syncer import Lag


@dataclass
class IndexStatus:
    """How far the index of one checkout or branch is behind, and why."""

    registration: Registration
    place: Place
    record: SnapshotRecord
    index: IndexState
    warnings: tuple[Caveat, ...]
    failure: str | None
    is_behind: bool  # Changes wait to be indexed. A partial index may only be missing its vectors.
    lacks_only_vectors: bool
    has_moved: bool  # It is a branch, and its tip is no longer the commit that was indexed.
    uncovered: str | None = None  # The caller is in this part of the folder, of which nothing is indexed.

    @property
    def name(self) -> str:
        name, ref = self.registration.name, self.place.ref
        return name if ref is None else f"{name} at {refs.short_name(ref)}"

    @property
    def is_on_disk(self) -> bool:
        """Whether there are files to check an answer against."""
        return self.place.ref is None and self.index.state is not Freshness.UNAVAILABLE

    @property
    def has_changes(self) -> bool:
        """Whether it is behind for the usual reason, which is that files may have changed."""
        state = self.index.state
        is_stale = state is Freshness.STALE or (
            state is Freshness.PARTIAL and self.lacks_only_vectors and self.is_behind
        )
        return is_stale and not self.has_moved

    def allowing_for(self, changed: Collection[tuple[Path, str]]) -> "IndexStatus":
        """Return this status, given that a question met changed files that no watch has reported yet."""
        count = sum(root == self.place.root for root, _ in changed)
        if not count or self.index.state is not Freshness.READY:
            return self
        return dataclasses.replace(
            self, index=replace(self.index, state=Freshness.STALE, pending_files=count)
        )

    @property
    def notices(self) -> Iterator[str]:
        """Sentences on whatever keeps an answer from this index from being whole."""
        name, state = self.name, self.index.state
        if state is Freshness.UNAVAILABLE:
            yield f"The folder of {name} is not there now, so its results are as last indexed."
        elif self.has_changes:
            yield changes_notice([name])
        elif state is Freshness.STALE:
            yield f"{name} has moved to a commit that is not indexed yet, so its results are as last indexed."
        elif state is Freshness.PARTIAL and self.failure:
            yield f"The last indexing of {name} failed. {self.failure}"
        elif state is Freshness.PARTIAL and self.lacks_only_vectors:
            if not self.index.job_id:  # While a job runs, a search says how many vectors it had.
                yield (
                    f"All files of {name} are indexed, but search by meaning is not ready. "
                    "Index it again to finish."
                )
        elif state is Freshness.PARTIAL and (self.index.job_id or self.record.abandoned_at is None):
            yield f"{name} is not fully indexed yet."
        elif state is Freshness.PARTIAL:
            yield f"{name} is only partly indexed. Index it again to finish."
        if self.uncovered:
            yield f"{self.uncovered} is ignored or empty, so this answer covers only the rest of {name}."
        yield from (warning.message for warning in self.warnings)


def changes_notice(names: Sequence[str]) -> str:
    """Say that changes are waiting, in one notice, since after a start they may be in every repository."""
    verb = "has" if len(names) == 1 else "may have"
    return (
        f"{listed(names)} {verb} changes that are not indexed yet; results that no longer hold were left out."
    )


@dataclass
class IndexStates:
    """Tells the status of indexes. Ask before reading one, so that it is at least as fresh as this says."""

    database: Database
    scheduler: Scheduler
    supervisor: Supervisor
    faults: Faults
    paused: Callable[[], bool]

    def of(
        self,
        checkouts: Sequence[Checkout],
        branch: str | None,
        project_id: str | None,
        *,
        needs_vectors: bool,
    ) -> list[IndexStatus]:
        """Return the status of each checkout, or of `branch` in each repository that has it."""
        if branch:
            targets, passed_over = _on_branch(checkouts, branch)
        else:
            targets, passed_over = [Target(one.registration, one.place()) for one in checkouts], []
        places = [one.place for one in targets]
        self.supervisor.head_starts.give(places, self.supervisor.catch_up_seconds)
        statuses = self._statuses(targets, project_id, needs_vectors)
        # A branch or a large change may only now have been left to a job.
        self.supervisor.head_starts.give(places)
        if passed_over:
            statuses[0].warnings += tuple(passed_over)
        for job_id in filter(None, (one.index.job_id for one in statuses)):
            self.scheduler.hurry(job_id)
        return statuses

    def note_uncovered(self, statuses: Sequence[IndexStatus], path: str) -> None:
        """Mark the index around the caller's path if it has nothing of that path."""
        if not os.path.isabs(path) or not os.path.exists(path):
            return
        real = Path(real_path(path))
        around = [one for one in statuses if one.is_on_disk and real.is_relative_to(one.place.root)]
        status = max(around, key=lambda one: len(one.place.root.parts), default=None)
        if status is None or status.place.root == real or status.index.state is not Freshness.READY:
            return
        inside = real.relative_to(status.place.root).as_posix()
        with self.database.read() as db:
            status.uncovered = (
                None if snapshots.has_files(db, status.record.id, inside) else printable(inside)
            )

    def describe(self, registrations: Sequence[Registration], project_id: str | None) -> list[Repository]:
        described = []
        targets = [Target(one, one.place) for one in registrations]
        for status in self._statuses(targets, project_id, needs_vectors=True):
            one, snapshot = status.registration, status.record
            with self.database.read() as db:
                files, skipped = snapshots.count_files(db, snapshot.id)
                index = replace(status.index, semantic=vectors.any_in(db, snapshot.id))
            facts = snapshot.branch, files, skipped, index, status.warnings, one.builds_allowed
            described.append(Repository(one.name, one.path, one.project_id, *facts))
        return described

    def _statuses(
        self, targets: Sequence[Target], project_id: str | None, needs_vectors: bool
    ) -> list[IndexStatus]:
        lags = self.supervisor.lags(targets)
        # Jobs are read first, because one that ends has marked its snapshot by then.
        active = [self.scheduler.active_on(one.place) for one in targets]
        faults = [self.faults.of(one.place.snapshot_id) for one in targets]
        with self.database.read() as db:
            stored = [snapshots.get(db, one.place.snapshot_id) for one in targets]
        every = zip(targets, lags, active, faults, stored, strict=True)
        return [self._status(*one, project_id, needs_vectors) for one in every]

    def _status(
        self,
        target: Target,
        lag: Lag,
        active: Sequence[Job],
        faults: Mapping[str, str],
        stored: SnapshotRecord | None,
        project_id: str | None,
        needs_vectors: bool,
    ) -> IndexStatus:
        one, place, tip = target
        jobs = [job for job in active if project_id in (None, job.project_id)]
        snapshot = stored or SnapshotRecord(place.snapshot_id, place.repo_id)
        last = None if snapshot.complete else self.scheduler.last_on(place)
        is_behind = bool(snapshot.pending_files or lag.stale or faults)
        if active:  # A save makes an index stale while its vectors are computed, as it does afterwards.
            is_parsed = any(job.searchable for job in active) and not (snapshot.pending_files or faults)
        else:
            is_parsed = last is not None and last.searchable and not is_behind
        is_parsed &= stored is not None and not snapshot.complete
        is_enough = is_parsed and bool(active) and not needs_vectors
        if not is_available(place.root, snapshot.mount_point):
            state = Freshness.UNAVAILABLE
        elif not snapshot.complete and not is_enough:
            state = Freshness.PARTIAL
        else:
            state = Freshness.STALE if is_behind else Freshness.READY
        pending = max(snapshot.pending_files, len(faults)) + lag.pending_files
        index = IndexState(state, snapshot.commit, pending, jobs[0].job_id if jobs else None)
        failure = last.error_message if last and last.status is Status.FAILED else None
        # A job that is blocked with only vectors left keeps nothing from a question that needs none.
        awaited = [job for job in jobs if not is_enough and (needs_vectors or not job.searchable)]
        warnings = tuple(_caveats(one.name, snapshot, lag, awaited, faults, self.paused()))
        has_moved = tip not in (None, snapshot.commit)
        return IndexStatus(one, place, snapshot, index, warnings, failure, is_behind, is_parsed, has_moved)


def _on_branch(checkouts: Sequence[Checkout], branch: str) -> tuple[list[Target], list[Caveat]]:
    """Return the branch in each repository that has it, and a caveat for each where git will not say."""
    targets: dict[tuple[int, str], Target] = {}
    refused = []
    for one in checkouts:
        look_up = refs.resolve if len(checkouts) == 1 else refs.find
        if ref := look_up(one.root, branch):
            place = one.place(ref.name)
            targets.setdefault((place.repo_id, ref.name), Target(one.registration, place, ref.commit))
        elif refusal := refs.refusal(one.root):
            message = f"{one.registration.name} was not searched, because git refuses it: {refusal}."
            refused.append(Caveat("git", message))
    if checkouts and not targets:
        message = f"No repository has a branch, tag or commit named {branch}."
        raise CodetrayError(
            Code.GIT_ERROR, " ".join([message, *(one.message for one in refused)]), branch=branch
        )
    return list(targets.values()), refused


def _caveats(
    name: str,
    snapshot: SnapshotRecord,
    lag: Lag,
    jobs: Sequence[Job],
    faults: Mapping[str, str],
    paused: bool,
) -> Iterator[Caveat]:
    if lag.polling:
        yield Caveat("polling", f"Codetray is polling {name} for changes, because {lag.polling}.")
    if snapshot.git_refusal:
        message = f"git refuses {name} ({snapshot.git_refusal}), so its files are chosen by .gitignore alone."
        yield Caveat("git", message)
    if paused:
        yield Caveat("paused", "Indexing is paused, so changes are not being indexed.")
    elif blocked := next((job for job in jobs if job.status is Status.BLOCKED), None):
        yield Caveat("blocked", f"The indexing of {name} is blocked. {blocked.error_message}")
    elif lag.last_error:
        yield Caveat("blocked", f"Changes in {name} cannot be indexed now. {lag.last_error}")
    elif faults:
        yield Caveat("blocked", f"Part of {name} cannot be indexed now. {describe(faults)}")


def combined(states: Sequence[IndexState], semantic: bool) -> IndexState:
    """Return the state of an answer from several indexes, which is that of the worst."""
    return IndexState(
        state=max((one.state for one in states), key=list(Freshness).index, default=Freshness.UNAVAILABLE),
        commit=states[0].commit if len(states) == 1 else None,
        pending_files=sum(one.pending_files for one in states),
        job_id=next((one.job_id for one in states if one.job_id), None),
        semantic=semantic,
    )
