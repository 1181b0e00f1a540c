"""Connecting editors to the endpoint, keeping them connected, and disconnecting them."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from codetray.contract.arguments import check_choice
from codetray.contract.editors import CLIENTS, Editor, EditorChange, EditorList
from codetray.contract.errors import Code, CodetrayError
from codetray.editors import snippets
from codetray.editors.clients import BY_ID, Client
from codetray.editors.disk import FileChangedError
from codetray.editors.entries import ConnectionInfo
from codetray.editors.machine import Machine
from codetray.editors.records import ConnectionRecord, ConnectionRecords
from codetray.editors.settings_file import SettingsFile
from codetray.editors.syntax import UneditableError
from codetray.system.home import Home

__all__ = ["ConnectionInfo", "Editors"]

log = logging.getLogger(__name__)

_ATTEMPTS = 5


class Editors:
    """Adds, updates and removes Codetray's entry in the settings of each client."""

    def __init__(self, home: Home, machine: Machine | None = None) -> None:
        self._records = ConnectionRecords(home)
        self._machine = machine or Machine.current()

    def connect(self, client: str, connection: ConnectionInfo) -> EditorChange:
        chosen = _client(client)
        with self._records.locked():
            file = chosen.file(self._machine)
            changed = self._change(chosen, file, connection, SettingsFile.connect)
        if not changed:
            message = f"{chosen.name} is already connected."
        else:
            message = f"Connected {chosen.name} in {file}. {chosen.next_step}"
            if file.is_symlink() and chosen.entry_format.holds_token:
                message += f" The token is now in {file.resolve()}: keep it out of version control."
        return EditorChange(self._describe(chosen, connection), message)

    def disconnect(self, client: str, connection: ConnectionInfo) -> EditorChange:
        """Disconnect a client in every file where this home connected it, in any environment."""
        chosen = _client(client)
        with self._records.locked():
            files = [Path(record.file) for record in self._records.all() if record.client == client]
            changed = [
                str(file)
                for file in files or [chosen.file(self._machine)]
                if self._change(chosen, file, connection, SettingsFile.disconnect)
            ]
        editor = self._describe(chosen, connection)
        if changed:
            message = f"Disconnected {chosen.name} in {' and '.join(changed)}."
        elif editor.state == "outdated":
            message = f"This Codetray did not write the codetray entry in {editor.file}. Remove it by hand."
        else:
            message = f"{chosen.name} was not connected."
        return EditorChange(editor, message)

    def update(self, connection: ConnectionInfo) -> list[str]:
        """Bring connected editors to a new port, token or command. Returns what went wrong, if anything."""
        try:
            if not self._records.all():
                return []
            with self._records.locked():
                records = [record for record in self._records.all() if record.client in BY_ID]
                return [problem for record in records if (problem := self._update(record, connection))]
        except CodetrayError as error:
            return [f"No editor was updated. {error.message}"]

    def list(self, connection: ConnectionInfo) -> EditorList:
        editors = tuple(self._describe(BY_ID[client], connection) for client in CLIENTS)
        return EditorList(editors, snippets.for_others(self._machine, connection))

    def _update(self, record: ConnectionRecord, connection: ConnectionInfo) -> str | None:
        client = BY_ID[record.client]
        try:
            self._change(client, Path(record.file), connection, SettingsFile.update)
        except CodetrayError as error:
            return f"{client.name} could not be updated. {error.message}"
        except Exception:  # One odd file must stop neither the others nor the host's start.
            log.exception("Updating %s failed", record.file)
            return f"{client.name} could not be updated. Connect it again."
        return None

    def _change(
        self,
        client: Client,
        file: Path,
        connection: ConnectionInfo,
        action: Callable[[SettingsFile, ConnectionRecords], bool],
    ) -> bool:
        """Apply an action to a settings file, starting over if the client writes the file meanwhile."""
        try:
            for _ in range(_ATTEMPTS):
                with suppress(FileChangedError):
                    record = self._records.find(client.id, file)
                    return action(SettingsFile(client, file, record, connection), self._records)
            raise UneditableError(f"{client.name} keeps rewriting the file")
        except (UneditableError, OSError) as error:
            raise CodetrayError(
                Code.VALIDATION_ERROR,
                f"{_describe_error(file, error)} "
                "It was left alone: mend that and try again, or edit it by hand.",
                file=str(file),
                line=error.line if isinstance(error, UneditableError) else None,
                snippet=snippets.for_client(client, file, connection),
            ) from error

    def _describe(self, client: Client, connection: ConnectionInfo) -> Editor:
        """Return a client's state.

        It is read from the file that this environment leads to, unless another environment connected a
        different one.
        """
        records: dict[Path, ConnectionRecord] = {}
        with suppress(CodetrayError):  # Editors can be listed without them.
            records = {Path(one.file): one for one in self._records.all() if one.client == client.id}
        created = [path for record in records.values() for path in record.created]
        found = client.is_installed(self._machine, created_by_us=created)

        def described(file: Path) -> Editor:
            snippet = snippets.for_client(client, file, connection)
            editor = Editor(client.id, client.name, found, "unreadable", str(file), snippet)
            try:
                return structs.replace(editor, state=SettingsFile(client, file, None, connection).state)
            except (UneditableError, OSError) as error:
                return structs.replace(editor, problem=_describe_error(file, error))

        editors = [described(file) for file in dict.fromkeys([client.file(self._machine), *records])]
        return next((editor for editor in editors if editor.state != "not_connected"), editors[0])


def _client(client: str) -> Client:
    check_choice("client", client, CLIENTS)
    return BY_ID[client]


def _describe_error(file: Path, error: UneditableError | OSError) -> str:
    if isinstance(error, OSError):
        return f"{file}: {(error.strerror or str(error)).lower()}."
    return f"{file}, line {error.line}: {error.problem}." if error.line else f"{file}: {error.problem}."
