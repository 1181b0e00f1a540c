"""Listing, finding and removing repositories."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from codetray.analysis.cursor import Cursors, Position, fingerprint
from codetray.analysis.paging import fit
from codetray.contract.base import Caller
from codetray.contract.errors import BlockedError, Code, CodetrayError
from codetray.contract.jobs import Job
from codetray.contract.repos import (
    DescribeDirectory,
    DiscoverRepositories,
    FindRepository,
    FoundRepositories,
    ListRepositories,
    RemoveRepository,
    RepositoriesChanged,
    Repository,
    RepositoryList,
    RepositoryRemoved,
    Workspace,
)
from codetray.indexing.context import IndexResources
from codetray.indexing.mirror import delete_unused_stores, stores_in_use
from codetray.indexing.sync import empty_snapshot
from codetray.jobs.scheduler import Scheduler
from codetray.repos import discovery
from codetray.repos.folders import existing_folder
from codetray.service import scope
from codetray.service.events import Events
from codetray.service.states import IndexStates
from codetray.storage import garbage, snapshots
from codetray.storage.catalog import Catalog, Registration
from codetray.storage.reserve import using_reserve
from codetray.upkeep.supervisor import Supervisor

_CANCEL_SECONDS = 10.0


@dataclass
class RepositoryHandlers:
    """Handles the requests about registered repositories."""

    catalog: Catalog
    states: IndexStates
    scheduler: Scheduler
    supervisor: Supervisor
    resources: IndexResources
    free_memory: Callable[[], None]
    events: Events
    cursors: Cursors

    def list(self, request: ListRepositories, caller: Caller) -> RepositoryList:
        position = self.cursors.read(
            replace(request, project_id=scope.named_project(request.project_id, caller))
        )
        request, start = position.request, position.offset
        every = scope.visible(self.catalog, request.project_id)
        every.sort(key=lambda one: (one.name.casefold(), one.path, one.project_id))
        position.require_version(version := fingerprint(every))
        described = self.states.describe(every[start:][: request.limit], request.project_id)

        def list_of(count: int) -> RepositoryList:
            following = Position(request, start + count, version)
            cursor = self.cursors.write(following) if following.offset < len(every) else None
            return RepositoryList(tuple(described[:count]), cursor)

        return fit(len(described), list_of, caller.reply_size)

    def find(self, request: FindRepository, caller: Caller) -> Repository:
        project_id = scope.named_project(request.project_id, caller)
        registration = scope.registered(self.catalog, request.repo, project_id)[0]
        return self.states.describe([registration], project_id)[0]

    def discover(self, request: DiscoverRepositories, caller: Caller) -> FoundRepositories:
        if request.folder is None:
            return discovery.in_usual_places(Path.home())
        return discovery.inside(existing_folder(request.folder, "repo_path", "Repository path"))

    def describe_directory(self, request: DescribeDirectory, caller: Caller) -> Workspace:
        directory = existing_folder(request.directory, "directory", "Working directory")
        # The directory that this one replaces has no say.
        project_id = scope.project_for(directory, None, Caller(caller.project_id))
        own_first = sorted(
            scope.visible(self.catalog, caller.project_id), key=lambda one: one.project_id != project_id
        )
        holder = scope.around(own_first, str(directory))
        if holder and scope.ignored_clone(holder, str(directory)):
            holder = None
        return Workspace(str(directory), project_id, holder.registration.name if holder else None)

    def remove(self, request: RemoveRepository, caller: Caller) -> RepositoryRemoved:
        with using_reserve(self.resources.home) as is_tight:
            return self._remove(request.repo, scope.named_project(request.project_id, caller), is_tight)

    def _remove(self, repo: str, project_id: str | None, is_tight: bool) -> RepositoryRemoved:
        with self._locked_registrations(repo, project_id) as leaving:
            gone = leaving[0]
            # Removing a folder that has gone says nothing against whatever is cloned there later.
            self.catalog.remove(*leaving, remember=os.path.isdir(gone.path))
            shared = self.catalog.has(gone.path)
            try:
                if not shared:
                    self.supervisor.unfollow(gone)
                self._cancel_jobs(leaving)
                if not shared:
                    with _reporting_leftovers(gone):
                        self._delete_snapshots(gone, is_tight)
            finally:
                self.events.publish(RepositoriesChanged())
        if shared:
            message = (
                f"Removed {gone.name} from project {gone.project_id}. Another project still uses its index."
            )
        else:
            self.free_memory()
            with _reporting_leftovers(gone):
                delete_unused_stores(self.resources).result(60)
                garbage.collect(self.resources.database)
            message = f"Removed {gone.name} and its index. The folder itself is untouched."
        return RepositoryRemoved(gone.name, gone.path, message)

    def _delete_snapshots(self, gone: Registration, is_tight: bool) -> None:
        """Delete a folder's snapshot, and with a repository's last folder those of its branches too."""
        resources = self.resources
        last = self.catalog.owner(gone.place) is None
        if last and is_tight:
            # The vector stores go first: deleting them needs no room, and makes room for the rest.
            with suppress(BlockedError):
                resources.chroma.keep_only(
                    lambda: [one for one in stores_in_use(resources) if one.repo_id != gone.repo_id]
                ).result(60)
        with resources.database.read() as db:
            family = [one.id for one in snapshots.every(db) if one.repo_id == gone.repo_id]
        for snapshot_id in family if last else [gone.place.snapshot_id]:
            empty_snapshot(resources.database, snapshot_id)
        with resources.database.write() as db:
            snapshots.delete(db, gone.place.snapshot_id)
            if last:
                snapshots.delete_repository(db, gone.repo_id)

    @contextmanager
    def _locked_registrations(self, repo: str, project_id: str | None) -> Iterator[Sequence[Registration]]:
        """Find a folder's registrations, and hold its repository's lock."""
        while True:  # The name can pass to another repository while the lock is waited for.
            repo_id = scope.registered(self.catalog, repo, project_id)[0].repo_id
            with self.catalog.registration_lock(repo_id):
                found = scope.registered(self.catalog, repo, project_id)
                if found[0].repo_id == repo_id:
                    yield found
                    return

    def _cancel_jobs(self, leaving: Sequence[Registration]) -> None:
        """Cancel the jobs of a folder that is being removed.

        The jobs of its branches and worktrees are cancelled too, unless their project still has the
        repository.
        """
        place = leaving[0].place
        staying = {one.project_id for one in self.catalog.all if one.repo_id == place.repo_id}

        def is_leaving(job: Job) -> bool:
            own = job.repo_path == str(place.root) or job.project_id not in staying
            return not staying or (own and any(job.project_id == one.project_id for one in leaving))

        for job in self.scheduler.disown(place.repo_id, is_leaving):
            with suppress(CodetrayError):  # It has just ended by itself.
                self.scheduler.cancel(job.job_id, _CANCEL_SECONDS)


@contextmanager
def _reporting_leftovers(gone: Registration) -> Iterator[None]:
    """Say that a repository has left the list, if its index cannot be deleted. Maintenance tries again."""
    try:
        yield
    except BlockedError as error:
        message = f"Removed {gone.name}, but its index will have to be deleted later. {error.message}"
        raise CodetrayError(Code.DATABASE_ERROR, message, cause=error.kind) from error
