"""Making the reply of `search_code` fit."""

from collections.abc import Callable

from msgspec.structs import replace

from codetray.contract.search import SearchResults
from codetray.mcp.tools.replies import Reply, longest_that_fits


def without_lower_content(found: SearchResults, reply_to: Callable[[SearchResults], Reply]) -> Reply:
    """Return a reply in which the lower results lose their content, before any result is dropped."""

    def with_content(kept: int) -> Reply:
        if kept == len(found.results):
            return reply_to(found)
        notice = f"Cut to fit: from result {kept + 1} on, content is left out. Read those lines instead."
        bare = (replace(result, content="") for result in found.results[kept:])
        return reply_to(
            replace(found, results=(*found.results[:kept], *bare), notices=(*found.notices, notice))
        )

    return longest_that_fits(len(found.results), with_content)
