"""find_symbols and find_usages."""

from codetray.contract.outlines import symbols_text, usages_text
from codetray.contract.symbols import FindSymbols, FindUsages, Symbols, Usages
from codetray.mcp.context import Context
from codetray.mcp.tools.tool import Reply, Tool, ending, page_that_fits


def find_symbols(request: FindSymbols, context: Context) -> Reply:
    def reply(found: Symbols) -> Reply:
        return Reply(found, f"{symbols_text(found)}\n\n{ending('find_symbols', found)}")

    return page_that_fits(request, context, reply, lambda found: len(found.symbols))


def find_usages(request: FindUsages, context: Context) -> Reply:
    def reply(found: Usages) -> Reply:
        return Reply(found, f"{usages_text(found)}\n\n{ending('find_usages', found)}")

    return page_that_fits(request, context, reply, lambda found: len(found.usages))


TOOLS = [
    Tool(
        "find_symbols",
        "Find definitions by name (exact, then prefix, then fuzzy), or give path alone for an outline.",
        FindSymbols,
        find_symbols,
        lane="search",
    ),
    Tool(
        "find_usages",
        "List a definition's callers, importers and implementers, or what it uses. "
        "certain uses are resolved; possible ones match by name.",
        FindUsages,
        find_usages,
        lane="search",
    ),
]
