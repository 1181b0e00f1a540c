"""Adding a git repository when a call first asks about it, as the setting `auto_index` allows."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from codetray.contract.arguments import DEFAULT_PROJECT
from codetray.contract.base import Caller
from codetray.contract.builds import Make
from codetray.contract.checkouts import FileText, GitOutput, ListFiles, Listing, ReadFile, RunGit
from codetray.contract.errors import BlockedError, Code, CodetrayError
from codetray.contract.jobs import StartIndexing, Status
from codetray.contract.questions import IndexResult, Scoped
from codetray.indexing.context import IndexContext
from codetray.indexing.sync import SyncOutcome, sync
from codetray.repos import git
from codetray.service import scope
from codetray.service.jobs import JobHandlers
from codetray.service.router import Handlers
from codetray.service.unregistered import CalledFolder, RepositoryCall, called_folder
from codetray.storage.catalog import Registration
from codetray.upkeep.supervisor import Target

_POLL_SECONDS = 0.01


class AutoIndex:
    """Stands before the handlers of calls about a repository, and adds it or else says how to."""

    def __init__(self, jobs: JobHandlers) -> None:
        self._jobs = jobs
        self._catalog = jobs.catalog
        self._resources = jobs.resources
        self._locks: dict[Path, threading.Lock] = defaultdict(threading.Lock)

    def before(self, handlers: Handlers) -> Handlers:
        calls = (Scoped, ListFiles, ReadFile, RunGit, Make)
        return {
            kind: partial(self._handle, handler) if issubclass(kind, calls) else handler
            for kind, handler in handlers.items()
        }

    def _handle(self, handler: Callable[[Any, Caller], Any], request: RepositoryCall, caller: Caller) -> Any:
        added = self._add_if_new(request, caller) if self._resources.settings.auto_index else None
        if added and (size := caller.reply_size):  # The notice needs room in the reply too.
            caller = replace(caller, reply_size=lambda result: size(_with_notice(result, added)))
        try:
            result = handler(request, caller)
        except CodetrayError as error:
            is_unknown = error.code is Code.REPO_NOT_FOUND
            if not (remark := added or (is_unknown and self._advice(request, caller))):
                raise
            raise CodetrayError(error.code, f"{error.message}\n{remark}", **error.details) from error
        return _with_notice(result, added) if added else result

    def _add_if_new(self, request: RepositoryCall, caller: Caller) -> str | None:
        """Add the call's repository if it is not registered and may be, and return a notice of that."""
        deadline = time.monotonic() + self._jobs.supervisor.catch_up_seconds
        if (folder := called_folder(request, caller)) is None:
            return None
        # Calls that arrive together wait here for the first, and then find the repository registered.
        with self._locks[folder.root]:
            if not self._is_addable(folder, request, caller) or self._objection(folder):
                return None
            if not git.is_top(folder.root):
                return None
            # A branch or another worktree has an index of its own, which needs the time instead. A folder
            # that is in another project has been parsed already.
            is_asked_about = folder.top == folder.root and not request.branch
            parses_now = is_asked_about and not self._catalog.has(str(folder.root))
            start = StartIndexing(str(folder.root), project_id=request.project_id)
            project_id = self._add(start, caller, deadline if parses_now else None)
        where = "" if project_id == DEFAULT_PROJECT else f" to project {project_id}"
        return f"Added the repository {folder.root}{where}, because auto_index is on."

    def _is_addable(self, folder: CalledFolder, request: RepositoryCall, caller: Caller) -> bool:
        is_covered = folder.is_covered(self._catalog, scope.named_project(request.project_id, caller))
        return not is_covered and folder.may_be_added(self._resources.home.data)

    def _objection(self, folder: CalledFolder) -> str | None:
        """Return what the user did that speaks against adding a repository unasked, if anything."""
        if folder.was_removed(self._catalog):
            return "the user removed it"
        # It can be registered in a project other than the call's.
        others = (one.place for one in self._catalog.all if one.path == str(folder.root))
        if any(job and job.status is Status.CANCELLED for job in map(self._jobs.scheduler.last_on, others)):
            return "the user cancelled its indexing"
        return None

    def _add(self, request: StartIndexing, caller: Caller, deadline: float | None) -> str:
        """Register a folder with a job, and return its project.

        Until `deadline`, the call parses files itself, since the job may have to wait for three others.
        """
        parsed: list[Registration] = []

        def parse(new: Registration) -> None:
            context = IndexContext(self._resources, new.place, self._resources.refuse_if_paused)
            with suppress(BlockedError, CodetrayError):  # The job meets the same fault, and reports it.
                if deadline and sync(context, complete=True, deadline=deadline) is SyncOutcome.UPDATED:
                    parsed.append(new)

        started = self._jobs.start(request, caller, before_job=parse)
        if deadline and parsed:
            self._wait_for_watches(parsed[0], deadline)
        elif deadline and (record := self._jobs.scheduler.registry.get(started.job_id)):
            self._jobs.supervisor.head_starts.give([record.place])
        return started.project_id

    def _wait_for_watches(self, new: Registration, deadline: float) -> None:
        """Wait until the folder is watched. Before that, even a whole index counts as stale."""
        while (left := deadline - time.monotonic()) > 0:
            (lag,) = self._jobs.supervisor.lags([Target(new, new.place)], left)
            if not lag.stale:
                return
            time.sleep(_POLL_SECONDS)

    def _advice(self, request: RepositoryCall, caller: Caller) -> str | None:
        """Return how to add the folder that a call is about, if that would help."""
        folder = called_folder(request, caller)
        if folder is None or not self._is_addable(folder, request, caller):
            return None
        if not self._resources.settings.auto_index:
            return f"To add the folder, {folder.how_to_add}."
        if objection := self._objection(folder):
            return f"auto_index did not add it, because {objection}. If they want it, {folder.how_to_add}."
        return f"auto_index adds only what git takes for a repository. To add it anyway, {folder.how_to_add}."


def _with_notice(result: object, notice: str) -> object:
    match result:
        case IndexResult():
            return replace(result, notices=(*result.notices, notice))
        case Listing() | FileText() | GitOutput():
            notices = " ".join(filter(None, [result.source.notice, notice]))
            return replace(result, source=replace(result.source, notice=notices))
    return result
