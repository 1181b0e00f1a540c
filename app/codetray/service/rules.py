"""Rules and views over the index: scope, what is kept between calls, and paging."""

import os
import threading
import time
from dataclasses import dataclass, field
from typing import TypeVar

from msgspec.structs import replace

from codetray.contract.base import Caller
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.repos import Freshness
from codetray.contract.rules import (
    DEFAULT_CONTEXT_LINES,
    DEFAULT_PAGE,
    CheckFolder,
    CheckRules,
    ReadView,
    RuleReport,
    Views,
)
from codetray.rules import report, views
from codetray.rules.checker import Checker
from codetray.rules.files.loading import load, rule_paths
from codetray.rules.files.rulebook import Rulebook, no_such
from codetray.search.cursor import Cursors, Position
from codetray.service.folder_check import path_test
from codetray.service.graphs import Graphs, Opened
from codetray.service.scope import named_project
from codetray.storage import snapshots
from codetray.storage.catalog import Catalog

_SNAPSHOTS_KEPT = 4
_CHECKERS_KEPT = 4  # For each snapshot.

T = TypeVar("T")
Paged = TypeVar("Paged", CheckRules, ReadView)


@dataclass
class _Kept:
    texts: dict[str, str]
    book: Rulebook
    checkers: dict[object, Checker] = field(default_factory=dict)
    used_at: float = 0


class RuleHandlers:
    """What is kept for a snapshot is used only while its graph is open, and so by one thread at a time."""

    def __init__(self, graphs: Graphs, catalog: Catalog, cursors: Cursors) -> None:
        self._graphs = graphs
        self._catalog = catalog
        self._cursors = cursors
        self._kept: dict[int, _Kept] = {}
        self._keeping = threading.Lock()

    def check(self, request: CheckRules, caller: Caller) -> RuleReport:
        request = replace(request, project_id=named_project(request.project_id, caller))
        position = self._cursors.read(request, limit=DEFAULT_PAGE, action="run")
        request = position.request
        with self._graphs.open(request, caller) as opened:
            position.require(opened.basis)
            found = self._report(opened, request)
            if request.action == "list":
                rules, following = self._page(found.rules, position, opened)
                return replace(found, rules=rules, next_cursor=following)
            violations, following = self._page(found.violations, position, opened)
            return replace(found, violations=violations, next_cursor=following)

    def check_folder(self, request: CheckFolder, caller: Caller) -> RuleReport:
        directory = os.path.realpath(request.directory)
        if all(one.path != directory for one in self._catalog.all):
            raise CodetrayError(Code.REPO_NOT_FOUND, f"Repository not found: {request.directory}")
        asked = CheckRules("run", request.path, request.profile, request.rule, request.severity, directory)
        with self._graphs.open(asked, caller) as opened:
            if opened.known.index.state is not Freshness.READY:
                raise CodetrayError(
                    Code.INVALID_STATUS, f"The index of {opened.known.name} is not up to date"
                )
            return self._report(opened, asked)

    def read_view(self, request: ReadView, caller: Caller) -> Views:
        request = replace(request, project_id=named_project(request.project_id, caller))
        usual = {"moniker_format": "none", "include_code": False, "context_lines": DEFAULT_CONTEXT_LINES}
        position = self._cursors.read(request, limit=DEFAULT_PAGE, **usual)
        request = position.request
        with self._graphs.open(request, caller) as opened:
            position.require(opened.basis)
            book, known = self._kept_for(opened).book, opened.known
            if request.view is None:
                plans, following = self._page(tuple(book.views.values()), position, opened)
                problems = self._report(opened, CheckRules("list")).problems
                headings = tuple(map(views.heading, plans))
                return Views(headings, problems, following, known.index, (*known.notices,), is_listing=True)
            if (plan := book.views.get(request.view)) is None:
                error = no_such("view", request.view, book.views)
                faults = [f"{one.file_path}:{one.line}: {one.message}" for one in book.problems[:3]]
                raise CodetrayError(error.code, " ".join([error.message, *faults]), **error.details)
            checked = self._report(opened, CheckRules("run"))
            sections, following = self._page(plan.sections, position, opened)
            view = replace(
                views.heading(plan),
                summary=plan.summary,
                rules=views.rule_statuses(sections, book, checked.rules),
                boundaries=tuple(
                    views.boundary(one, opened.graph, request) for one in sections if not one.is_gotcha
                ),
                gotchas=tuple(views.gotcha(one, opened.graph, request) for one in sections if one.is_gotcha),
            )
            named = {one.rule_id for one in view.rules}
            problems = tuple(
                one for one in checked.problems if one.file_path == view.file_path or one.rule_id in named
            )
            return Views((view,), problems, following, known.index, (*known.notices,))

    def forget(self, unused_for: float = 0) -> None:
        with self._keeping:
            now = time.monotonic()
            self._kept = {key: kept for key, kept in self._kept.items() if now - kept.used_at < unused_for}

    def _report(self, opened: Opened, request: CheckRules) -> RuleReport:
        root, kept = opened.known.place.root, self._kept_for(opened)
        rules = kept.book.select(request.profile, request.rule, request.severity)
        checker = kept.checkers.pop(rules, None) or Checker(root, kept.book, rules, lasts=True)
        kept.checkers = dict([*kept.checkers.items(), (rules, checker)][-_CHECKERS_KEPT:])
        states = snapshots.file_states(opened.finder.sources.db, opened.known.snapshot.id)
        skipped = {path: state.skipped for path, state in states.items() if state.skipped}
        if request.action == "list":
            found = report.listing(checker, skipped)
        else:
            found = report.run(checker, opened.graph, skipped, path_test(root, request.path))
        return replace(found, index=opened.known.index, notices=(*opened.known.notices, *found.notices))

    def _kept_for(self, opened: Opened) -> _Kept:
        sources, key = opened.graph.sources, opened.known.snapshot.id
        texts = {path: sources.text(path) or "" for path in rule_paths(sources.languages)}
        kept = self._kept.get(key)
        if kept is None or kept.texts != texts:
            kept = _Kept(texts, load(texts))
        kept.used_at = time.monotonic()
        with self._keeping:
            self._kept.pop(key, None)
            self._kept = dict([*self._kept.items(), (key, kept)][-_SNAPSHOTS_KEPT:])
        return kept

    def _page(
        self, items: tuple[T, ...], position: Position[Paged], opened: Opened
    ) -> tuple[tuple[T, ...], str | None]:
        end = position.offset + (position.request.limit or DEFAULT_PAGE)
        following = Position(position.request, end, opened.basis)
        return items[position.offset : end], self._cursors.write(following) if end < len(items) else None
