"""Answering a question about the code: its scope, its budget, its page, and how far it can be trusted."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from codetray.analysis.comparison import SnapshotComparison
from codetray.analysis.cursor import Cursors, Position, fingerprint
from codetray.analysis.disk import DiskCheck
from codetray.analysis.paging import ResultSets, WithinBudget, fit
from codetray.analysis.snapshot import ReadResources, Snapshot
from codetray.contract.base import Caller, Request
from codetray.contract.budget import Budget, checking
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.questions import IndexResult, Paged, Scoped
from codetray.contract.repos import Freshness
from codetray.contract.review import Compared
from codetray.contract.rules import CheckFolder, CheckRules
from codetray.features import all_features
from codetray.service import notices, scope
from codetray.service.comparisons import Comparisons
from codetray.service.states import IndexStates, IndexStatus, combined
from codetray.storage.catalog import Catalog
from codetray.system.priority_gate import PriorityGate
from codetray.system.real_paths import real_path

# For this long a question goes ahead of other work. After that it is slow, and gives way to quick ones.
_URGENT_SECONDS = 0.5
# A commit starts a scan of the folder. A comparison waits longer for that, or it would have to scan too.
_WAITS_FOR_A_COMPARISON = 3
_MAPPED_BYTES = 100_000_000


class Questions:
    """Runs every feature the same way. `on_changed` is told of each file that turns out to differ on disk."""

    def __init__(
        self,
        resources: ReadResources,
        catalog: Catalog,
        states: IndexStates,
        comparisons: Comparisons,
        cursors: Cursors,
        gate: PriorityGate,
        on_changed: Callable[[Path, str], None],
    ) -> None:
        self._resources = resources
        self._catalog = catalog
        self._states = states
        self._comparisons = comparisons
        self._cursors = cursors
        self._gate = gate
        self._on_changed = on_changed
        self._features = all_features()
        self._result_sets = ResultSets(resources.cache)

    @property
    def handlers(self) -> dict[type[Request[Any]], Callable[[Any, Caller], Any]]:
        return {CheckFolder: self.check_folder} | dict.fromkeys(self._features, self.ask)

    def ask(self, request: Scoped[Any], caller: Caller) -> IndexResult:
        budget = caller.budget or Budget(request.budget_seconds)
        request = replace(request, project_id=scope.named_project(request.project_id, caller))
        position = self._cursors.read(request)
        # The statuses come first, so that the snapshots are at least as fresh as they say.
        return self._answer(position, self._statuses(position.request, caller), budget, caller)

    def check_folder(self, request: CheckFolder, caller: Caller) -> IndexResult:
        """Return a whole report or refuse, in which case `codetray check` does the work itself."""
        budget = caller.budget or Budget(request.budget_seconds)
        directory = real_path(request.directory)
        if not self._catalog.has(directory):
            raise CodetrayError(Code.REPO_NOT_FOUND, f"Repository not found: {request.directory}")
        filters = request.path, request.profile, request.rule, request.severity
        asked = CheckRules("run", *filters, request.expr, request.table, repo=directory)
        (status,) = self._statuses(asked, caller)
        if status.index.state is Freshness.READY:
            report = self._answer(Position(asked), [status], budget, caller)
            if report.index.state is Freshness.READY and not report.timed_out:
                return report
        raise CodetrayError(Code.INVALID_STATUS, f"The index of {status.name} cannot give a whole report now")

    def _answer(
        self, position: Position[Any], statuses: Sequence[IndexStatus], budget: Budget, caller: Caller
    ) -> IndexResult:
        is_behind = any(one.is_behind for one in statuses)
        disk = DiskCheck({one.record.id for one in statuses if one.is_on_disk}, budget, is_behind=is_behind)
        try:
            with self._with_priority(budget) as timed:
                return self._page(position, statuses, disk, timed, caller)
        finally:
            for root, path in disk.changed:
                self._on_changed(root, path)
            self._resources.cache.trim()
            self._resources.segment_files.release_pages(above=_MAPPED_BYTES)

    def _page(
        self,
        position: Position[Any],
        statuses: Sequence[IndexStatus],
        disk: DiskCheck,
        timed: WithinBudget,
        caller: Caller,
    ) -> IndexResult:
        request: Scoped[Any] = position.request
        with self._resources.database.read() as db:
            snapshots = [
                Snapshot(self._resources, db, one.place, one.registration.name, list(one.notices))
                for one in statuses
            ]
        version = fingerprint([(one.id, one.record.generation) for one in snapshots])
        position.require_version(version)
        found = self._result_sets.take(position) if version == position.version else None
        if found is None:
            feature = self._features[type(request)]
            with timed():
                answer = feature(self._subject(request, snapshots, statuses), request)
            found = self._result_sets.start(answer, snapshots)
        limit = getattr(request, "limit", None)
        shown, following, unexamined = found.read(position.offset, limit, disk, timed)
        if (digest := found.digest(position.offset)) is not None:
            position.require_digest(digest)
        present = found.presenter(disk)

        def result_with(count: int) -> IndexResult:
            result: IndexResult = present(shown[:count])
            end = shown[count] if count < len(shown) else following
            cursor = None
            if end is not None and isinstance(request, Paged):
                # While a question that is run again has not got back to the cursor, the old digest stands.
                before = found.digest(end) or position.digest
                cursor = self._cursors.write(Position(request, end, version, before, found.name))
            now = [one.allowing_for(disk.changed) for one in statuses]
            first = [*notices.out_of_time(request, unexamined), *notices.cut(request, count, len(shown))]
            last = [*notices.left_out(disk.left_out), *result.notices]
            index = combined([one.index for one in now], bool(result.index and result.index.semantic))
            return replace(
                result,
                next_cursor=cursor,
                index=replace(index, commit=result.index.commit) if isinstance(request, Compared) else index,
                notices=notices.in_order(first, notices.of_indexes(request, now), last),
                timed_out=unexamined is not None,
            )

        result = fit(len(shown), result_with, caller.reply_size)
        if result.next_cursor:
            self._result_sets.keep(found)
        return result

    def _subject(
        self, request: Scoped[Any], snapshots: list[Snapshot], statuses: Sequence[IndexStatus]
    ) -> list[Snapshot] | Snapshot | SnapshotComparison:
        """Return what the request's feature reads."""
        if isinstance(request, Compared):
            return self._comparisons.open(statuses[0], snapshots[0], request)
        return snapshots if request.covers_all_repositories else snapshots[0]

    def _statuses(self, request: Scoped[Any], caller: Caller) -> list[IndexStatus]:
        project_id = scope.named_project(request.project_id, caller)
        if request.covers_all_repositories and not request.repo:
            checkouts = scope.every_checkout(self._catalog, project_id, caller)
        else:
            checkouts = [scope.checkout(self._catalog, request.repo, project_id, caller)]
        for one in checkouts:
            caller.on_repository(one.registration.name, one.registration.path)
        # Both sides of a comparison are made from the checkout's index, so its branch needs none of its own.
        branch = None if isinstance(request, Compared) else request.branch
        for _ in range(_WAITS_FOR_A_COMPARISON if isinstance(request, Compared) else 1):
            statuses = self._states.of(checkouts, branch, project_id, needs_vectors=request.uses_vectors)
            if not any(one.has_changes for one in statuses):
                break
        self._states.note_uncovered(statuses, request.repo or caller.working_directory or "")
        return statuses

    @contextmanager
    def _with_priority(self, budget: Budget) -> Iterator[WithinBudget]:
        """Go ahead of background work, and give a context manager inside which the budget counts.

        Python runs one thread at a time, so a slow question would hold up quick ones even with no lock.
        """
        with self._gate.ahead_of_background(), ExitStack() as urgency:
            urgency.enter_context(self._gate.taken())
            urgent_until = time.monotonic() + _URGENT_SECONDS

            def check() -> None:
                budget.check()
                if time.monotonic() > urgent_until:
                    urgency.close()
                    self._gate.give_way(only_to_urgent=True)

            yield partial(checking, check, budget.left)
