"""One page of a search."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from codetray.contract.search import SearchCode, SearchResult
from codetray.embedding.models import Models
from codetray.search.cursor import Position, fingerprint
from codetray.search.finder import Search
from codetray.search.hits import Hit, Results, SearchTarget
from codetray.search.view import Views
from codetray.storage import snapshots
from codetray.storage.chroma.client import Chroma
from codetray.storage.database import Database
from codetray.system.priority_gate import PriorityGate


class Page(NamedTuple):
    results: list[SearchResult]
    next: Position[SearchCode] | None
    semantic: bool
    notices: list[str]
    changed: set[tuple[Path, str]]  # Files, by root and path, that turned out to differ from the index.


class Searcher:
    def __init__(
        self, database: Database, chroma: Chroma, models: Models, priority_gate: PriorityGate
    ) -> None:
        self.views = Views()
        self._database = database
        self._chroma = chroma
        self._models = models
        self._priority_gate = priority_gate

    def page(self, position: Position[SearchCode], targets: Sequence[SearchTarget]) -> Page:
        with self._priority_gate.taken(), self._database.read() as db:
            scope = [(one, snapshot) for one in targets if (snapshot := snapshots.get(db, one.snapshot_id))]
            search = Search(db, position.request, self.views, self._chroma, self._models)
            hits = _distinct(search.hits(scope))

            # The earlier pages are found again: if they come out the same, this one follows from them.
            basis: list[object] = [(snapshot.id, snapshot.generation) for _, snapshot in scope]
            basis += map(_identity, islice(hits, position.offset))
            position.require(fingerprint(basis))

            checker = Results(db)
            results: list[SearchResult] = []
            following = None
            for offset, hit in enumerate(hits, position.offset):
                if len(results) == position.request.limit:
                    following = Position(position.request, offset, fingerprint(basis))
                    break
                basis.append(_identity(hit))
                if result := checker.of(hit):
                    results.append(result)
            return Page(results, following, search.semantic, list(search.notices), checker.changed)


def _distinct(hits: Iterable[Hit]) -> Iterator[Hit]:
    """Several checkouts of one repository hold mostly the same, which is worth showing once."""
    seen = set()
    for hit in hits:
        if (key := (hit.target.repo_id, hit.file, hit.place)) not in seen:
            seen.add(key)
            yield hit


def _identity(hit: Hit) -> object:
    return hit.target.snapshot_id, hit.file.path, hit.place
