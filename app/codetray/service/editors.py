"""Connecting editors. Like settings, it runs in the host and also in a command's own process."""

from collections.abc import Callable
from pathlib import Path

from codetray.contract.base import Caller
from codetray.contract.editors import (
    ConnectEditor,
    DisconnectEditor,
    EditorChange,
    EditorList,
    ListEditors,
    OpenInEditor,
)
from codetray.contract.host import Done
from codetray.editors.connections import Editors
from codetray.editors.entries import ConnectionInfo
from codetray.editors.opening import open_in_editor
from codetray.system.bundle import own_command
from codetray.system.home import Home


class EditorHandlers:
    """Handles the requests that connect editors and open files in them.

    `credentials` returns the endpoint's current URL and token.
    """

    def __init__(self, home: Home, credentials: Callable[[], tuple[str, str]]) -> None:
        self._home = home
        self._editors = Editors(home)
        self._credentials = credentials

    def every(self, request: ListEditors, caller: Caller) -> EditorList:
        return self._editors.list(self._connection())

    def connect(self, request: ConnectEditor, caller: Caller) -> EditorChange:
        return self._editors.connect(request.client, self._connection(), request.extras)

    def disconnect(self, request: DisconnectEditor, caller: Caller) -> EditorChange:
        return self._editors.disconnect(request.client, self._connection())

    def update(self) -> tuple[str, ...]:
        """Bring connected editors up to date, and return a sentence for each that could not be."""
        return tuple(self._editors.update(self._connection()))

    def disconnect_all(self) -> list[str]:
        return self._editors.disconnect_all(self._connection())

    def open_file(self, request: OpenInEditor, caller: Caller) -> Done:
        return Done(open_in_editor(Path(request.repo_path, request.file_path), request.line))

    def _connection(self) -> ConnectionInfo:
        return ConnectionInfo(*self._credentials(), (*own_command(), "stdio"), self._home.environment)
