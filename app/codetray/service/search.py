"""Searching: scope, paging, and an honest account of the index behind the answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from codetray.contract.base import Caller
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.repos import Freshness
from codetray.contract.search import DEFAULT_MODE, DEFAULT_RESULTS, SearchCode, SearchResults
from codetray.repos import git
from codetray.search.cursor import Cursors
from codetray.search.hits import Target
from codetray.search.searcher import Searcher
from codetray.service import scope
from codetray.service.states import IndexStates, Known, combined
from codetray.storage.catalog import Catalog, Registration
from codetray.upkeep.keeper import Keeper


@dataclass
class SearchHandlers:
    searcher: Searcher
    catalog: Catalog
    states: IndexStates
    keeper: Keeper
    cursors: Cursors

    def search(self, request: SearchCode, caller: Caller) -> SearchResults:
        request = replace(request, project_id=scope.named_project(request.project_id, caller))
        position = self.cursors.read(request, mode=DEFAULT_MODE, limit=DEFAULT_RESULTS)
        request = position.request
        known = self.states.of(self._repositories(request), request.project_id)
        page = self.searcher.page(position, list(map(_target, known)))
        for root, path in page.changed:
            self.keeper.notice(root, path)
        for one in known:
            _allow_for(page.changed, one)

        notices = [notice for one in known for notice in _notices(one)]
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

    def _repositories(self, request: SearchCode) -> list[Registration]:
        """Each folder once, however many projects it is in."""
        if request.repo:
            chosen = [scope.checkout(self.catalog, request.repo, request.project_id, Caller()).registration]
        else:
            by_path = {one.path: one for one in reversed(scope.visible(self.catalog, request.project_id))}
            chosen = [by_path[path] for path in sorted(by_path)]
        if not request.branch:
            return chosen
        on_branch = [one for one in chosen if git.head(Path(one.path)).branch == request.branch]
        if not on_branch:
            raise CodetrayError(
                Code.GIT_ERROR,
                f"Branch {request.branch} is not checked out in {request.repo or 'any repository'}. "
                "Only checkouts are indexed; leave out branch to search them.",
                branch=request.branch,
            )
        return on_branch


def _target(known: Known) -> Target:
    available = known.index.state is not Freshness.UNAVAILABLE
    one = known.registration
    return Target(one.name, Path(one.path), one.repo_id, known.snapshot.id, available)


def _allow_for(changed: set[tuple[Path, str]], known: Known) -> None:
    """The search itself may have met changes that no watch has reported yet."""
    count = sum(root == Path(known.registration.path) for root, _ in changed)
    if count and known.index.state is Freshness.READY:
        known.index = replace(known.index, state=Freshness.STALE, pending_files=count)


def _notices(known: Known) -> Iterator[str]:
    name, state = known.registration.name, known.index.state
    if state is Freshness.UNAVAILABLE:
        yield f"The folder of {name} is not there now, so its results are as last indexed."
    elif state is Freshness.STALE:
        yield f"{name} has changes that are not indexed yet; results that no longer hold were left out."
    elif state is Freshness.PARTIAL and (known.index.job_id or known.snapshot.abandoned_at is None):
        yield f"{name} is not fully indexed yet."
    elif state is Freshness.PARTIAL:
        yield f"{name} is only partly indexed. Index it again to finish."
    yield from (warning.message for warning in known.warnings)
