"""Making the replies of `check_rules` and `read_view` fit."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from codetray.contract.rule_text import counted_report_text, summary_text
from codetray.contract.rules import RuleReport, Views
from codetray.mcp.tools.replies import Reply, question_reply

# What is not paged must leave room for what is.
_MOST_UNPAGED = {"problems": 12, "unreadable": 8, "rules": 25}
# The characters of a text and the items of a list, tried in turn when even a page of one is too long.
_CLIPPINGS = ((2000, 30), (600, 12), (250, 6), (120, 2))

Found = TypeVar("Found", RuleReport, Views)


def short_report(found: RuleReport, reply_to: Callable[[RuleReport], Reply]) -> Reply:
    if found.is_listing:
        return _clipped_to_fit(_with_few(found, "problems"), reply_to, len(found.rules))
    holding_last = tuple(sorted(found.rules, key=lambda one: one.status == "holds"))
    shown = _with_few(replace(found, rules=holding_last), "problems", "unreadable", "rules")

    def with_whole_summary(part: RuleReport) -> Reply:
        return question_reply("check_rules", part, counted_report_text(part, summary_text(found)))

    return _clipped_to_fit(shown, with_whole_summary, len(found.violations))


def short_views(found: Views, reply_to: Callable[[Views], Reply]) -> Reply:
    paged = found.views if found.is_listing else (*found.views[0].boundaries, *found.views[0].gotchas)
    return _clipped_to_fit(_with_few(found, "problems"), reply_to, len(paged))


def _with_few(found: Found, *fields: str) -> Found:
    for field in fields:
        items, most = getattr(found, field), _MOST_UNPAGED[field]
        if len(items) > most:
            notice = f"Cut to fit: {field} has only the first {most} of {len(items):,}."
            found = replace(found, notices=(*found.notices, notice), **{field: items[:most]})
    return found


def _clipped_to_fit(found: Found, reply_to: Callable[[Found], Reply], page_size: int) -> Reply:
    """Return a reply with its long texts and lists clipped, but only if the page cannot get fewer items."""
    reply = reply_to(found)
    for characters, items in _CLIPPINGS:
        if reply.fits or page_size > 1:
            break
        notices = (*found.notices, "Cut to fit: long texts and lists are shortened.")
        reply = reply_to(
            replace(_clipped(found, characters, items), next_cursor=found.next_cursor, notices=notices)
        )
    return reply


def _clipped(value: Any, characters: int, items: int) -> Any:
    if isinstance(value, Struct):
        return replace(
            value, **{name: _clipped(one, characters, items) for name, one in asdict(value).items()}
        )
    if isinstance(value, tuple):
        return tuple(_clipped(one, characters, items) for one in value[:items])
    return f"{value[:characters]}…" if isinstance(value, str) and len(value) > characters else value
