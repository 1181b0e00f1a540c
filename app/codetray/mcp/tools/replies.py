"""A tool's reply, and the ways to make one fit what clients show."""

import json
from collections.abc import Callable
from typing import Any

import msgspec

from codetray.contract.base import Query, R
from codetray.contract.phrases import count, on_branch
from codetray.contract.questions import IndexResult
from codetray.contract.repos import IndexState
from codetray.mcp.context import Context
from codetray.system.lazy import lazy_property

# Some clients show only the text and some only the fields, and each cuts off what is much longer.
MAX_CHARACTERS = 15_800


class Reply:
    """A result as fields and as text, either of which must serve an agent alone."""

    def __init__(self, result: object, text: str, **more_fields: Any) -> None:
        self.fields: dict[str, Any] = msgspec.to_builtins(result) | more_fields
        self.text = text

    @lazy_property
    def size(self) -> int:
        return max(len(self.text), len(json.dumps(self.fields)))

    @property
    def fits(self) -> bool:
        return self.size <= MAX_CHARACTERS


def longest_that_fits(most: int, reply_with: Callable[[int], Reply], least: int = 0) -> Reply:
    """Return the reply with as many items as fit, up to `most` and never fewer than `least`."""
    if (whole := reply_with(most)).fits:
        return whole
    low, high = min(least, most), most - 1
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if reply_with(middle).fits else (low, middle - 1)
    return reply_with(low)


def page_that_fits(request: Query[R], context: Context, reply_to: Callable[[R], Reply]) -> Reply:
    """Return the reply to the longest page that fits. The service shortens it, and sets its cursor."""
    tried: list[Reply] = []

    def share(found: R) -> float:
        tried.append(reply_to(found))
        return tried[-1].size / MAX_CHARACTERS

    context.query(request, share)
    return tried[-1]


def question_reply(tool: str, found: IndexResult, text: str) -> Reply:
    """Return the reply to a question. Its text ends with the index's state, the notices and the cursor."""
    more = [f"More: {tool} cursor={found.next_cursor}"] if found.next_cursor else []
    # An agent may act on the first line alone.
    warning = ["The index is partial, so this answer may lack results."] * found.is_partial
    return Reply(found, "\n".join([*warning, text, "", index_line(found.index), *found.notices, *more]))


def commit_label(repo: str, branch: str | None, commit: str | None) -> str | None:
    return commit and f"[{on_branch(repo, branch)}, commit {commit[:12]}]"


def index_line(index: IndexState) -> str:
    facts = [
        index.state.value,
        index.commit and f"commit {index.commit[:12]}",
        index.pending_files and f"{count(index.pending_files, 'file')} pending",
        index.job_id and f"job {index.job_id}",
        index.semantic and "with vectors",
    ]
    return "index: " + ", ".join(str(fact) for fact in facts if fact)
