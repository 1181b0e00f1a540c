"""check_rules and read_view."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import asdict, replace

from codetray.contract.findings import listing_text, report_text, tally, views_text
from codetray.contract.rules import CheckRules, ReadView, RuleReport, Views
from codetray.mcp.context import Context
from codetray.mcp.tools.tool import Listing, Reply, Tool, ending, page_that_fits

# What is not paged must leave room for what is.
_MOST_UNPAGED = {"problems": 12, "unreadable": 8, "rules": 25}
# The characters of a text and the items of a list, tried in turn when even a page of one is too long.
_CLIPPINGS = ((2000, 30), (600, 12), (250, 6), (120, 2))

Found = TypeVar("Found", RuleReport, Views)


def check_rules(request: CheckRules, context: Context) -> Reply:
    def reply(found: RuleReport) -> Reply:
        if found.is_listing:
            return _fitted("check_rules", _with_few(found, "problems"), listing_text, _page_size(found))
        troubled_first = tuple(sorted(found.rules, key=lambda one: one.status == "holds"))
        shown = _with_few(replace(found, rules=troubled_first), "problems", "unreadable", "rules")
        return _fitted("check_rules", shown, lambda one: report_text(one, tally(found)), _page_size(found))

    return page_that_fits(request, context, reply, _page_size)


def read_view(request: ReadView, context: Context) -> Reply:
    def reply(found: Views) -> Reply:
        return _fitted("read_view", _with_few(found, "problems"), views_text, _page_size(found))

    return page_that_fits(request, context, reply, _page_size)


def _page_size(found: RuleReport | Views) -> int:
    if isinstance(found, RuleReport):
        return len(found.rules if found.is_listing else found.violations)
    return len(found.views if found.is_listing else (*found.views[0].boundaries, *found.views[0].gotchas))


def _with_few(found: Found, *fields: str) -> Found:
    for field in fields:
        items, most = getattr(found, field), _MOST_UNPAGED[field]
        if len(items) > most:
            notice = f"Cut to fit: {field} has only the first {most} of {len(items):,}."
            found = replace(found, notices=(*found.notices, notice), **{field: items[:most]})
    return found


def _fitted(tool: str, found: Found, text_of: Callable[[Found], str], page_size: int) -> Reply:
    """A longer page is left as it is, to be asked for again with a lower limit."""

    def reply_with(shown: Found) -> Reply:
        return Reply(shown, f"{text_of(shown)}\n\n{ending(tool, cast(Listing, shown))}")  # It has an index.

    reply = reply_with(found)
    for characters, items in _CLIPPINGS:
        if reply.fits or page_size > 1:
            break
        notices = (*found.notices, "Cut to fit: long texts and lists are shortened.")
        short = replace(_clipped(found, characters, items), next_cursor=found.next_cursor, notices=notices)
        reply = reply_with(short)
    return reply


def _clipped(value: Any, characters: int, items: int) -> Any:
    if isinstance(value, Struct):
        return replace(
            value, **{name: _clipped(one, characters, items) for name, one in asdict(value).items()}
        )
    if isinstance(value, tuple):
        return tuple(_clipped(one, characters, items) for one in value[:items])
    return f"{value[:characters]}…" if isinstance(value, str) and len(value) > characters else value


TOOLS = [
    Tool(
        "check_rules",
        "Find what breaks the repository's architecture rules, or list them.",
        CheckRules,
        check_rules,
        lane="search",
    ),
    Tool(
        "read_view",
        "Read the architecture: boundaries, gotchas, their code, and whether their rules hold.",
        ReadView,
        read_view,
        lane="search",
    ),
]
