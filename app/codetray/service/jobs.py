"""Starting, watching and cancelling jobs."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from codetray.contract.base import Caller
from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.jobs import (
    MAX_RUNNING_JOBS,
    CancelJob,
    GetJob,
    GetJobHistory,
    Job,
    JobCancelled,
    JobHistory,
    JobPage,
    JobStarted,
    ListJobs,
    StartIndexing,
    Status,
)
from codetray.contract.repos import FolderAdded, RepositoriesChanged
from codetray.indexing.context import IndexResources
from codetray.jobs.scheduler import Scheduler
from codetray.repos import refs
from codetray.repos.folders import repository_root
from codetray.repos.names import printable
from codetray.repos.worktrees import origin_of
from codetray.service.events import Events
from codetray.service.moves import earlier_registration, missing_namesakes
from codetray.service.scope import named_project, project_for
from codetray.storage.catalog import Catalog, Registration
from codetray.storage.database import Database
from codetray.storage.jobs import JobRecord
from codetray.system.real_paths import is_absolute, real_path
from codetray.system.shell import typed_path
from codetray.upkeep.jobs import branch_of
from codetray.upkeep.supervisor import Supervisor

_CANCEL_SECONDS = 0.7


@dataclass
class JobHandlers:
    """Handles the requests about indexing jobs."""

    scheduler: Scheduler
    supervisor: Supervisor
    catalog: Catalog
    databases: tuple[Database, ...]
    events: Events
    resources: IndexResources

    def start(
        self,
        request: StartIndexing,
        caller: Caller,
        before_job: Callable[[Registration], None] = lambda _: None,
    ) -> JobStarted:
        """Register a folder and queue its job. `before_job` runs in between, while nothing can remove it."""
        root = repository_root(request.repo_path)
        if root.is_relative_to(self.resources.home.data):
            raise invalid("repo_path", f"Repository path cannot be Codetray's own data: {request.repo_path}")
        project_id = project_for(root, request.project_id, caller)
        self._check_databases()
        ref = refs.resolve(root, request.branch).name if request.branch else None
        fresh = Registration(str(root), project_id, root.name, self._origin(root))
        place = fresh.place._replace(ref=ref)
        branch = branch_of(place)
        moved = earlier_registration(fresh, self.catalog, self.resources)
        with self.catalog.registration_lock(place.repo_id):
            before = self.catalog.get(str(root), project_id)
            registration = before or self._inheriting(fresh, moved)
            registration = replace(registration, name=(name := request.name or registration.name))
            # It is registered first, so that a crash cannot leave a job with no repository.
            if before is None:
                self.catalog.add(registration)
            try:
                before_job(registration)
                job, new = self.scheduler.submit(place, name, project_id, branch, request.force_reindex)
            except Exception:
                if before is None:
                    self.catalog.remove(registration)
                raise
            self.supervisor.follow(registration.place)
            if new:
                self.catalog.add(registration)
        caller.on_repository(name, str(root))
        if moved:
            self._forget(moved)
        if not new:
            message = f"{job.repo_name} is already being indexed by job {job.job_id}"
            if request.force_reindex:
                message += "; to force a re-index, start again when it has ended"
            return JobStarted(job.job_id, job.status, message, project_id, code="DUPLICATE_JOB")
        self.events.publish(RepositoriesChanged())
        if before is None:
            self.events.publish(FolderAdded(name, str(root), caller.client))
        message = f"Indexing {name} in the background"
        if job.status is Status.PENDING:
            message = f"Queued {name}: at most {MAX_RUNNING_JOBS} jobs run at once, and one for each folder"
        if moved:
            message += f". It has moved here from {moved.path}, which is no longer registered"
        elif missing := missing_namesakes(registration, self.catalog):
            message += (
                f". Another {name} is registered, but its folder is missing. If it has moved here, run "
                f"`codetray remove {typed_path(missing[0].path)}`"
            )
        return JobStarted(job.job_id, job.status, message, project_id)

    def get(self, request: GetJob, caller: Caller) -> Job:
        return self._find(request.job_id, named_project(request.project_id, caller)).job

    def history(self, request: GetJobHistory, caller: Caller) -> JobHistory:
        return JobHistory(self._find(request.job_id, caller.project_id).events)

    def list(self, request: ListJobs, caller: Caller) -> JobPage:
        self._check_databases()
        project_id = named_project(request.project_id, caller)
        paths = _spellings(request.repo_path or "")
        jobs = [
            job
            for job in (record.job for record in reversed(self.scheduler.registry.all()))
            if request.status in (None, job.status)
            and project_id in (None, job.project_id)
            and any(path in os.path.join(job.repo_path, "") for path in paths)
        ]
        page = tuple(jobs[request.offset : request.offset + request.limit])
        return JobPage(
            page, len(jobs), request.limit, request.offset, request.next_call(len(page), len(jobs))
        )

    def cancel(self, request: CancelJob, caller: Caller) -> JobCancelled:
        self._find(request.job_id, named_project(request.project_id, caller))
        job = self.scheduler.cancel(request.job_id, _CANCEL_SECONDS)
        status, verb = ("cancelling", "Cancelling") if job.status.active else ("cancelled", "Cancelled")
        message = f"{verb} the indexing of {job.repo_name}. What was indexed stays searchable."
        return JobCancelled(job.job_id, status, message, job.files_indexed, job.chunks_created)

    def _origin(self, root: Path) -> str | None:
        """Return the folder's counterpart in the main checkout, if it is in a linked worktree."""
        if known := next((one for one in self.catalog.all if one.path == str(root)), None):
            return known.origin
        origin = printable(str(origin_of(root)))
        return origin if origin != str(root) else None

    def _inheriting(self, new: Registration, moved: Registration | None) -> Registration:
        """Return a new registration with what the user chose for it in other projects, or before a move."""
        if moved and moved.name != Path(moved.path).name:
            new = replace(new, name=moved.name)
        relative = self.catalog.owner(new.place) or moved
        return replace(new, builds_allowed=relative is not None and relative.builds_allowed)

    def _forget(self, moved: Registration) -> None:
        """Drop the path that a folder has left. The job can reuse its index until the next cleanup."""
        with self.catalog.registration_lock(moved.repo_id):
            self.catalog.remove(moved)
            if not self.catalog.has(moved.path):
                self.supervisor.unfollow(moved)
            for job in self.scheduler.active_in(moved.repo_id):
                if (job.repo_path, job.project_id) == (moved.path, moved.project_id):
                    with suppress(CodetrayError):  # It has just ended by itself.
                        self.scheduler.cancel(job.job_id, 0)
        self.events.publish(RepositoriesChanged())

    def _find(self, job_id: str, project_id: str | None) -> JobRecord:
        self._check_databases()
        record = self.scheduler.record(job_id)
        if project_id not in (None, record.job.project_id):
            message = f"Job {job_id} not found in project {project_id}"
            raise CodetrayError(Code.JOB_NOT_FOUND, message, job_id=job_id, project_id=project_id)
        return record

    def _check_databases(self) -> None:
        for database in self.databases:
            database.ping()


def _spellings(path: str) -> set[str]:
    """Return the texts that a path filter should match.

    Jobs hold real paths, and the filter may be a path that goes through a link.
    """
    if is_absolute(path) and os.path.isdir(path):
        return {path, os.path.join(real_path(path), "")}
    return {path}
