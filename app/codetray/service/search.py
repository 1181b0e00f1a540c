"""Searching: scope, paging, and an honest account of the index behind the answer."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from codetray.contract.base import Caller
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.repos import Freshness, IndexState
from codetray.contract.search import DEFAULT_MODE, DEFAULT_RESULTS, SearchCode, SearchResults
from codetray.repos import git
from codetray.search.cursor import Cursors
from codetray.search.hits import Target
from codetray.search.searcher import Searcher
from codetray.service import scope
from codetray.service.states import IndexStates, combined
from codetray.storage.catalog import Catalog, Registration


@dataclass
class SearchHandlers:
    searcher: Searcher
    catalog: Catalog
    states: IndexStates
    cursors: Cursors

    def search(self, request: SearchCode, caller: Caller) -> SearchResults:
        request = replace(request, project_id=scope.named_project(request.project_id, caller))
        position = self.cursors.read(request, mode=DEFAULT_MODE, limit=DEFAULT_RESULTS)
        request = position.request
        states = {one: self.states.of(one, request.project_id) for one in self._repositories(request)}
        targets = [
            Target(
                one.name, Path(one.path), one.repo_id, one.repo_id, state.state is not Freshness.UNAVAILABLE
            )
            for one, state in states.items()
        ]
        page = self.searcher.page(position, targets)
        for one, state in states.items():
            changed = [path for root, path in page.changed if root == Path(one.path)]
            if changed and state.state is Freshness.READY:
                states[one] = replace(state, state=Freshness.STALE, pending_files=len(changed))

        notices = [notice for one, state in states.items() if (notice := _notice(one.name, state))]
        if not states:
            where = (
                f"Project {request.project_id} has no repositories"
                if request.project_id
                else "Nothing is indexed"
            )
            notices.append(f"{where} yet. Add a folder first.")
        return SearchResults(
            results=tuple(page.results),
            next_cursor=self.cursors.write(page.next) if page.next else None,
            index=combined(list(states.values()), page.semantic),
            notices=tuple((notices + page.notices)[:10]),
        )

    def _repositories(self, request: SearchCode) -> list[Registration]:
        """Each folder once, however many projects it is in."""
        if request.repo:
            found = scope.find(self.catalog, request.repo, request.project_id)
            chosen = [next((one for one in found if one.name == request.repo), found[0])]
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


def _notice(name: str, index: IndexState) -> str | None:
    if index.state is Freshness.UNAVAILABLE:
        return f"The folder of {name} is not there now, so its results are as last indexed."
    if index.state is Freshness.STALE:
        return f"{name} has changes that are not indexed yet; results that no longer hold were left out."
    if index.state is Freshness.PARTIAL and index.job_id:
        return f"{name} is still being indexed."
    if index.state is Freshness.PARTIAL:
        return f"{name} is only partly indexed. Index it again to finish."
    return None
