"""Searching: scope, paging, and an honest account of the index behind the answer."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from codetray.contract.base import Caller
from codetray.contract.repos import Freshness
from codetray.contract.search import DEFAULT_MODE, DEFAULT_RESULTS, SearchCode, SearchResults
from codetray.repos import refs
from codetray.search.cursor import Cursors
from codetray.search.hits import SearchTarget
from codetray.search.searcher import Searcher
from codetray.service import scope
from codetray.service.states import IndexStates, IndexStatus, combined
from codetray.storage.catalog import Catalog
from codetray.upkeep.supervisor import Supervisor


@dataclass
class SearchHandlers:
    searcher: Searcher
    catalog: Catalog
    states: IndexStates
    supervisor: Supervisor
    cursors: Cursors

    def search(self, request: SearchCode, caller: Caller) -> SearchResults:
        request = replace(request, project_id=scope.named_project(request.project_id, caller))
        position = self.cursors.read(request, mode=DEFAULT_MODE, limit=DEFAULT_RESULTS)
        request = position.request
        known = self.states.of(self._checkouts(request, caller), request.branch, request.project_id)
        page = self.searcher.page(position, list(map(_target, known)))
        for root, path in page.changed:
            self.supervisor.notice(root, path)
        for one in known:
            _allow_for(page.changed, one)

        notices = [notice for one in known for notice in one.notices]
        if not known:
            where = (
                f"Project {request.project_id} has no repositories"
                if request.project_id
                else "Nothing is indexed"
            )
            notices.append(f"{where} yet. Add a folder first.")
        return SearchResults(
            results=tuple(page.results),
            next_cursor=self.cursors.write(page.next) if page.next else None,
            index=combined([one.index for one in known], page.semantic),
            notices=tuple(dict.fromkeys(notices + page.notices))[:10],
        )

    def _checkouts(self, request: SearchCode, caller: Caller) -> list[scope.Checkout]:
        if request.repo:
            return [scope.checkout(self.catalog, request.repo, request.project_id, caller)]
        return scope.every_checkout(self.catalog, request.project_id, caller)


def _target(known: IndexStatus) -> SearchTarget:
    place = known.place
    on_disk = place.ref is None and known.index.state is not Freshness.UNAVAILABLE
    branch = place.ref and refs.short_name(place.ref)
    return SearchTarget(
        known.registration.name, place.root, place.repo_id, known.snapshot.id, on_disk, branch
    )


def _allow_for(changed: set[tuple[Path, str]], known: IndexStatus) -> None:
    """The search itself may have met changes that no watch has reported yet."""
    count = sum(root == known.place.root for root, _ in changed)
    if count and known.index.state is Freshness.READY:
        known.index = replace(known.index, state=Freshness.STALE, pending_files=count)
