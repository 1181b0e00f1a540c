"""search_code."""

from msgspec.structs import replace

from codetray.contract.phrases import on_branch
from codetray.contract.search import SearchCode, SearchResult, SearchResults
from codetray.mcp.context import Context
from codetray.mcp.tools.tool import Reply, Tool, ending, longest_that_fits, page_that_fits


def search_code(request: SearchCode, context: Context) -> Reply:
    def reply(found: SearchResults) -> Reply:
        return longest_that_fits(len(found.results), lambda kept: _with_content(found, kept))

    return page_that_fits(request, context, reply, lambda found: len(found.results))


def _with_content(found: SearchResults, kept: int) -> Reply:
    if kept < len(found.results):
        notice = f"Cut to fit: from result {kept + 1} on, content is left out. Read those lines instead."
        bare = (replace(result, content="") for result in found.results[kept:])
        found = replace(found, results=(*found.results[:kept], *bare), notices=(*found.notices, notice))
    blocks = [_result_text(number, result) for number, result in enumerate(found.results, 1)] or [
        "No results."
    ]
    return Reply(found, "\n\n".join([*blocks, ending("search_code", found)]))


def _result_text(number: int, result: SearchResult) -> str:
    repo = on_branch(result.repo, result.branch)
    place = f"{number}. [{repo}] {result.file_path}:{result.start_line}-{result.end_line}"
    return f"{place} {result.symbol or ''} {result.signals or ''}".rstrip() + (
        f"\n{result.content}" if result.content else ""
    )


TOOLS = [
    Tool(
        "search_code",
        "Search indexed code by question, words or identifier. Returns the best definitions with their file, "
        "lines and text. An exact identifier finds its definition first.",
        SearchCode,
        search_code,
        lane="search",
    )
]
