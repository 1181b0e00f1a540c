"""Answering in a session whose working directory may have been lost, as when 0.1.0 began it."""

from collections.abc import Callable
from typing import Any

from codetray.contract.base import Caller, Request
from codetray.contract.builds import GetToolchain, Make
from codetray.contract.errors import CodetrayError, invalid
from codetray.contract.jobs import StartIndexing
from codetray.mcp.tools.replies import Reply

# It fits in the room that a reply of the greatest length leaves.
_NOTICE = (
    "Codetray no longer has this session's working directory, if one was set. "
    "Call set_working_directory, or pass {argument}."
)


def answer_without_directory(request: Request[Any], caller: Caller, answer: Callable[[], Reply]) -> Reply:
    """Answer a call, and say so if the working directory could have changed that answer.

    A build is refused instead, because a `make clean` in the wrong checkout cannot be taken back.
    """
    if (argument := _left_to_directory(request, caller)) is None:
        return answer()
    notice = _NOTICE.format(argument=argument)
    if isinstance(request, Make):
        raise invalid(argument, f"Nothing was built. {notice}")
    try:
        reply = answer()
    except CodetrayError as error:
        raise CodetrayError(error.code, f"{error.message}\n{notice}", **error.details) from error
    return Reply(reply.fields, f"{reply.text}\n{notice}", notices=[*reply.fields.get("notices", ()), notice])


def _left_to_directory(request: Request[Any], caller: Caller) -> str | None:
    """Return the argument that a call leaves out and a working directory would stand in for, if any."""
    if isinstance(request, StartIndexing):
        return None if request.project_id or caller.project_id else "project_id"
    if isinstance(request, GetToolchain) or (isinstance(request, Make) and request.run_id):
        return None
    return "repo" if getattr(request, "repo", "") is None else None
