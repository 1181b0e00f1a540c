"""Settings and editors for a command, in its own process.

There the editors' files are found by the person's own environment, and no host has to be running.
"""

from collections.abc import Callable

from codetray.contract.base import Requests
from codetray.contract.editors import ConnectEditor, DisconnectEditor, ListEditors
from codetray.contract.host import Endpoint, url_for
from codetray.contract.settings import ChangeSettings, GetSettings, TrySettings
from codetray.service.editors import EditorHandlers
from codetray.service.events import Events
from codetray.service.router import Handlers, Router
from codetray.service.settings import SettingsHandlers
from codetray.system.home import Home
from codetray.system.ports import listen
from codetray.system.settings import load_settings, save_settings


def stored_editors(home: Home, running: Endpoint | None = None) -> EditorHandlers:
    """Return handlers that give editors the running host's address, or else the next one's."""

    def credentials() -> tuple[str, str]:
        if running:
            return running.url, running.token
        from codetray.system.token import load_token  # The keyring is slow to import.

        return url_for(load_settings(home).port), load_token(home).value

    home.create()
    return EditorHandlers(home, credentials)


def setup_service(home: Home, running: Endpoint | None, warn: Callable[[str], None]) -> Requests:
    editors = stored_editors(home, running)

    def move_port(port: int) -> None:
        with listen(port) as listener:
            save_settings(home, port=listener.getsockname()[1])
        for problem in editors.update():
            warn(problem)

    settings = SettingsHandlers(home, move_port)
    handlers: Handlers = {
        GetSettings: settings.get,
        ChangeSettings: settings.change,
        TrySettings: settings.try_out,
        ListEditors: editors.every,
        ConnectEditor: editors.connect,
        DisconnectEditor: editors.disconnect,
    }
    return Router(handlers, Events())
