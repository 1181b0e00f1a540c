"""The symbol graph of the checkout or branch that a request names."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from codetray.contract.base import Caller
from codetray.graph.finding import Finder
from codetray.graph.graph import Graph
from codetray.graph.stored import StoredSources
from codetray.languages.registry import resolver_of
from codetray.service import scope
from codetray.service.states import IndexStates, IndexStatus
from codetray.storage import snapshots
from codetray.storage.catalog import Catalog
from codetray.storage.database import Database

_GRAPHS_KEPT = 6
# An unpacked file takes about 30 KB, so a graph that has grown past this is made afresh.
_MAX_UNPACKED = 5000


class Scoped(Protocol):
    @property
    def repo(self) -> str | None: ...

    @property
    def branch(self) -> str | None: ...

    @property
    def project_id(self) -> str | None: ...


class Opened(NamedTuple):
    finder: Finder
    known: IndexStatus

    @property
    def graph(self) -> Graph:
        return self.finder.graph

    @property
    def basis(self) -> str:
        """For a cursor: it changes whenever the files do."""
        return f"{self.known.snapshot.id:x}.{self.finder.sources.generation:x}"


class Graphs:
    def __init__(self, database: Database, catalog: Catalog, states: IndexStates) -> None:
        self._database = database
        self._catalog = catalog
        self._states = states
        self._kept: dict[int, tuple[Finder, float]] = {}
        self._turns: dict[int, threading.Lock] = defaultdict(threading.Lock)

    @contextmanager
    def open(self, request: Scoped, caller: Caller) -> Iterator[Opened]:
        """The graph is the caller's alone, and is not to be used after the block."""
        project_id = scope.named_project(request.project_id, caller)
        checkout = scope.checkout(self._catalog, request.repo, project_id, caller)
        (known,) = self._states.of([checkout], request.branch, project_id)
        snapshot_id = known.snapshot.id
        with self._turns[snapshot_id], self._database.read() as db:
            snapshot = snapshots.get(db, snapshot_id) or known.snapshot
            finder, _ = self._kept.pop(snapshot_id, (None, 0))
            if finder is None or finder.sources.generation != snapshot.generation:
                finder = Finder(StoredSources(db, snapshot, finder.sources if finder else None), resolver_of)
            finder.sources.db = db
            try:
                yield Opened(finder, known)
            finally:
                if finder.sources.unpacked <= _MAX_UNPACKED:
                    self._kept[snapshot_id] = finder, time.monotonic()
        for oldest in list(self._kept)[:-_GRAPHS_KEPT]:
            self._kept.pop(oldest, None)

    def forget(self, unused_for: float = 0) -> None:
        for snapshot_id, (_, used) in list(self._kept.items()):
            if time.monotonic() - used >= unused_for:
                self._kept.pop(snapshot_id, None)
