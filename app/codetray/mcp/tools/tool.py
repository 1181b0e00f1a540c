"""What every tool is made of."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol

import msgspec
from msgspec.structs import replace

from codetray.contract.base import Query, R, Request
from codetray.contract.phrases import on_branch
from codetray.contract.repos import IndexState
from codetray.mcp.context import Context

# Some clients show only the text and some only the fields, and each cuts off what is much longer.
BUDGET = 15_800

# Each lane has threads of its own, so that a crowd of searches or builds never delays a job's status.
Lane = Literal["quick", "search", "files", "build"]


class Reply:
    def __init__(self, result: object, text: str, **more_fields: Any) -> None:
        self.fields: dict[str, Any] = msgspec.to_builtins(result) | more_fields
        self.text = text

    @cached_property
    def size(self) -> int:
        return max(len(self.text), len(json.dumps(self.fields)))

    @property
    def fits(self) -> bool:
        return self.size <= BUDGET


class Listing(Protocol):
    """A page of an answer from the index."""

    @property
    def index(self) -> IndexState: ...

    @property
    def notices(self) -> tuple[str, ...]: ...

    @property
    def next_cursor(self) -> str | None: ...


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    request: type[Request[Any]]
    answer: Callable[[Any, Context], Reply]
    effect: Literal["reads", "adds", "destroys"] = "reads"
    lane: Lane = "quick"


def longest_that_fits(count: int, reply_with: Callable[[int], Reply], least: int = 0) -> Reply:
    """The reply with as many of `count` items as the budget allows, and never fewer than `least`."""
    if (whole := reply_with(count)).fits:
        return whole
    low, high = min(least, count), count - 1
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if reply_with(middle).fits else (low, middle - 1)
    return reply_with(low)


def page_that_fits(
    request: Query[R], context: Context, reply_to: Callable[[R], Reply], size_of: Callable[[R], int]
) -> Reply:
    """Asking again for fewer keeps the cursor right behind the last one shown."""
    while True:
        found = context.query(request)
        reply = reply_to(found)
        if reply.fits or size_of(found) <= 1:
            return reply
        request = replace(request, limit=max(int(size_of(found) * 0.95 * BUDGET / reply.size), 1))


def ending(tool: str, found: Listing) -> str:
    more = [f"More: {tool} cursor={found.next_cursor}"] if found.next_cursor else []
    return "\n".join([index_line(found.index), *found.notices, *more])


def commit_label(repo: str, branch: str | None, commit: str | None) -> str | None:
    return commit and f"[{on_branch(repo, branch)}, commit {commit[:12]}]"


def index_line(index: IndexState) -> str:
    facts = [
        index.state.value,
        index.commit and f"commit {index.commit[:12]}",
        index.pending_files and f"{index.pending_files:,} files pending",
        index.job_id and f"job {index.job_id}",
        index.semantic and "with vectors",
    ]
    return "index: " + ", ".join(str(fact) for fact in facts if fact)
