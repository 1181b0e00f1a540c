"""Making the reply of `search_code` fit."""

from collections.abc import Callable

from msgspec.structs import replace

from codetray.contract.search import SearchResults
from codetray.mcp.tools.replies import MAX_CHARACTERS, Reply, longest_that_fits

_LONGEST_CONTENT = MAX_CHARACTERS // 4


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

    if (whole := reply_to(found)).fits:
        return whole
    found = _without_long_content(found)
    return longest_that_fits(len(found.results), with_content)


def _without_long_content(found: SearchResults) -> SearchResults:
    """Shorten each result that would leave no room for the others, such as a match of many lines."""
    results, numbers = list(found.results), []
    for at, result in enumerate(results):
        if len(result.content) > _LONGEST_CONTENT:
            results[at] = replace(result, content=result.content[:_LONGEST_CONTENT].rpartition("\n")[0])
            numbers.append(str(at + 1))
    notice = f"Cut to fit: only the first lines are shown of result {', '.join(numbers)}."
    return replace(found, results=tuple(results), notices=(*found.notices, notice)) if numbers else found
