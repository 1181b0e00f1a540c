"""Noting each tool call for the window's list of activity."""

import time
from collections.abc import Mapping
from typing import Any

from codetray.contract.activity import RecordCall, ToolCall
from codetray.contract.base import Requests
from codetray.contract.errors import CodetrayError
from codetray.system.clock import timestamp

# The first of these that a call has says what it is about.
_SUBJECTS = ("query", "symbol", "repo_path", "name", "directory", "job_id")
# A call with none of them is about these together.
_DETAILS = ("branch", "path", "args", "run_id")
_MOST_REPOSITORIES = 3


class Recorder:
    def __init__(self, service: Requests, client: str, tool: str, arguments: Mapping[str, Any]) -> None:
        self._service = service
        self._client = client
        self._tool = tool
        self._about = _about(arguments)
        self._at = timestamp()
        self._started = time.perf_counter()
        self._repos: dict[str, str] = {}

    def note_repository(self, name: str, path: str) -> None:
        self._repos[path] = name

    def answered(self, fields: Mapping[str, Any]) -> None:
        results = fields.get("results", ()) if self._tool == "search_code" else ()
        files = dict.fromkeys(f"{one['repo']}/{one['file_path']}" for one in results)
        if "source" in fields and "file_path" in fields:
            files[f"{fields['source']['repo']}/{fields['file_path']}"] = None
        self._record(tuple(files), None)

    def failed(self, error: CodetrayError) -> None:
        self._record((), error)

    def _record(self, files: tuple[str, ...], error: CodetrayError | None) -> None:
        repos = self._repos.copy()  # A call that was given up on may still be running.
        call = ToolCall(
            self._client,
            self._tool,
            self._about,
            self._at,
            round((time.perf_counter() - self._started) * 1000),
            files,
            error=brief(error.message) if error else None,
            error_code=error.code.value if error else None,
            repos=tuple(repos.values())[:_MOST_REPOSITORIES],
            repo_path=next(iter(repos)) if len(repos) == 1 else None,
        )
        self._service.command(RecordCall(call))


def _about(arguments: Mapping[str, Any]) -> str:
    subjects = [name for name in _SUBJECTS if arguments.get(name)][:1]
    return " · ".join(brief(str(arguments[name])) for name in subjects or _DETAILS if arguments.get(name))


def client_label(name: str) -> str:
    """Return how the list of activity shows a client that gave this name."""
    return brief(name, 80) or "An unnamed client"


def brief(text: str, length: int = 300) -> str:
    """Return one short line of valid Unicode, whatever a client sent."""
    line = " ".join(text[: length * 2].encode(errors="replace").decode().split())
    return line if len(line) <= length else line[: length - 1] + "…"
