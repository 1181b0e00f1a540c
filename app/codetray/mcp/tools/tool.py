"""What every tool is made of."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from codetray.contract.base import Request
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

    @property
    def fits(self) -> bool:
        return len(self.text) <= BUDGET and len(json.dumps(self.fields)) <= BUDGET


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
