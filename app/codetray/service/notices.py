"""The sentences that say what keeps an answer from being whole."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from codetray.contract.phrases import count
from codetray.contract.questions import Paged, Scoped
from codetray.repos.names import printable
from codetray.service import scope
from codetray.service.states import IndexStatus, changes_notice

_MAX_NOTICES = 10


def out_of_time(request: Scoped[Any], unexamined: str | None) -> list[str]:
    if unexamined is None:
        return []
    advice = "Follow the cursor for the rest" if isinstance(request, Paged) else "Ask for less"
    return [f"Out of time, so this answer is incomplete. Not examined: {unexamined}. {advice}."]


def cut(request: Scoped[Any], shown: int, found: int) -> list[str]:
    """Say that a reply was shortened, if it has no cursor to show that."""
    if shown == found or isinstance(request, Paged):
        return []
    return [f"This answer is incomplete: only {shown:,} of {found:,} results fit in the reply. Ask for less."]


def left_out(files: Collection[tuple[Path, str]]) -> list[str]:
    """Name the files in which results were left out, lest an edited use be taken for a deleted one."""
    if not files:
        return []
    first = printable(min(path for _, path in files))
    others = f" and {count(len(files) - 1, 'more file')}" if len(files) > 1 else ""
    return [f"Results were left out because {first}{others} changed. They may be there in another form."]


def of_indexes(request: Scoped[Any], statuses: Sequence[IndexStatus]) -> list[str]:
    if not statuses:
        return [scope.nothing_indexed(request.project_id)]
    changed = [one.name for one in statuses if one.has_changes]
    together = {changes_notice([name]): changes_notice(changed) for name in changed}
    return list(dict.fromkeys(together.get(notice, notice) for one in statuses for notice in one.notices))


def in_order(first: list[str], indexes: list[str], last: list[str]) -> tuple[str, ...]:
    """Return as many notices as a reply has room for. Those of many indexes do not crowd out the others."""
    room = max(_MAX_NOTICES - len(first) - len(last), _MAX_NOTICES // 2)
    return tuple(_at_most(_MAX_NOTICES, list(dict.fromkeys([*first, *_at_most(room, indexes), *last]))))


def _at_most(room: int, notices: list[str]) -> list[str]:
    if len(notices) <= room:
        return notices
    more = len(notices) - room + 1
    return [*notices[: room - 1], f"{more:,} more notices do not fit. Ask about one repository at a time."]
