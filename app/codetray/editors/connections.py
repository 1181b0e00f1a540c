"""Connecting editors to the endpoint, keeping them connected, and disconnecting them."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from codetray.contract.arguments import check_choice
from codetray.contract.editors import CLIENTS, Editor, EditorChange, EditorList, Extra
from codetray.contract.errors import CodetrayError
from codetray.editors import snippets
from codetray.editors.attempts import describe_error, edit_file
from codetray.editors.clients import BY_ID, Client
from codetray.editors.entries import ConnectionInfo
from codetray.editors.extras import extras_of
from codetray.editors.installer import ExtrasInstaller
from codetray.editors.machine import Machine
from codetray.editors.records import ConnectionRecord, ConnectionRecords
from codetray.editors.settings_file import SettingsFile
from codetray.editors.syntax import UneditableError
from codetray.system.home import Home

log = logging.getLogger(__name__)


class Editors:
    """Adds, updates and removes Codetray's entry in the settings of each client."""

    def __init__(self, home: Home, machine: Machine | None = None) -> None:
        self._records = ConnectionRecords(home)
        self._machine = machine or Machine.current()
        self._extras = ExtrasInstaller(self._records, self._machine)

    def connect(self, client: str, connection: ConnectionInfo, extras: Sequence[Extra] = ()) -> EditorChange:
        chosen = _client(client)
        with self._records.locked():
            self._extras.check(chosen, extras, connection)
            file = chosen.file(self._machine)
            changed = self._change(chosen, file, connection, SettingsFile.connect)
            about_extras = self._extras.install(chosen, extras, connection)
        if not changed:
            sentences = [f"{chosen.name} is already connected.", *about_extras]
        else:
            sentences = [f"Connected {chosen.name} in {file}.", *about_extras, chosen.next_step]
            if file.is_symlink() and chosen.entry_format.holds_token:
                sentences.append(f"The token is now in {file.resolve()}: keep it out of version control.")
        return EditorChange(self._describe(chosen, connection), " ".join(sentences))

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
            about_extras = self._extras.uninstall(chosen, connection)
        editor = self._describe(chosen, connection)
        if changed:
            message = f"Disconnected {chosen.name} in {' and '.join(changed)}."
        elif editor.state == "outdated":
            message = f"This Codetray did not write the codetray entry in {editor.file}. Remove it by hand."
        else:
            message = f"{chosen.name} was not connected."
        return EditorChange(editor, " ".join([message, *about_extras]))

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

    def disconnect_all(self, connection: ConnectionInfo) -> list[str]:
        """Restore every file that this home changed. Returns what went wrong, if anything."""
        clients = {one.client for one in self._records.all()}.union(
            *(one.clients for one in self._records.extras())
        )
        problems = []
        for client in sorted(clients & BY_ID.keys()):
            try:
                self.disconnect(client, connection)
            except CodetrayError as error:
                problems.append(f"{BY_ID[client].name} is still connected. {error.message}")
        return problems

    def list(self, connection: ConnectionInfo) -> EditorList:
        editors = tuple(self._describe(BY_ID[client], connection) for client in CLIENTS)
        return EditorList(editors, snippets.for_others(self._machine, connection))

    def _update(self, record: ConnectionRecord, connection: ConnectionInfo) -> str | None:
        client = BY_ID[record.client]
        try:
            self._change(client, Path(record.file), connection, SettingsFile.update)
            self._extras.refresh(client, connection)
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

        def attempt() -> bool:
            record = self._records.find(client.id, file)
            return action(SettingsFile(client, file, record, connection), self._records)

        return edit_file(client, file, attempt, snippet=snippets.for_client(client, file, connection))

    def _describe(self, client: Client, connection: ConnectionInfo) -> Editor:
        """Return a client's state.

        It is read from the file that this environment leads to, unless another environment connected a
        different one.
        """
        records: dict[Path, ConnectionRecord] = {}
        created: Sequence[Path] = ()
        extras: tuple[Extra, ...] = ()
        with suppress(CodetrayError):  # Editors can be listed without them.
            records = {Path(one.file): one for one in self._records.all() if one.client == client.id}
            created = self._records.created()
            extras = self._extras.installed(client, connection)
        found = client.is_installed(self._machine, created_by_us=created)

        def described(file: Path) -> Editor:
            snippet = snippets.for_client(client, file, connection)
            editor = Editor(client.id, client.name, found, "unreadable", str(file), snippet)
            try:
                return structs.replace(editor, state=SettingsFile(client, file, None, connection).state)
            except (UneditableError, OSError) as error:
                return structs.replace(editor, problem=describe_error(file, error))

        editors = [described(file) for file in dict.fromkeys([client.file(self._machine), *records])]
        editor = next((editor for editor in editors if editor.state != "not_connected"), editors[0])
        return structs.replace(editor, extras=extras, available_extras=extras_of(client.id))


def _client(client: str) -> Client:
    check_choice("client", client, CLIENTS)
    return BY_ID[client]
