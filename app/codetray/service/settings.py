"""Reading and changing settings. It needs no running host, so a taken port can still be changed."""

import threading
from collections.abc import Callable

from msgspec.structs import asdict

from codetray.contract.base import Caller
from codetray.contract.settings import ChangeSettings, GetSettings, MarkHintSeen, SettingsView
from codetray.system import autostart
from codetray.system.bundle import own_command
from codetray.system.files import size_of
from codetray.system.home import Home
from codetray.system.settings import Settings, load_settings, save_settings


class SettingsHandlers:
    """`move_port` takes up a new port and saves it. `on_change` hears of every change that was saved."""

    def __init__(
        self,
        home: Home,
        move_port: Callable[[int], None],
        on_change: Callable[[Settings, SettingsView], None] = lambda settings, view: None,
    ) -> None:
        self._home = home
        self._move_port = move_port
        self._on_change = on_change
        self._lock = threading.Lock()

    def get(self, request: GetSettings, caller: Caller) -> SettingsView:
        return self._view(load_settings(self._home))

    def change(self, request: ChangeSettings, caller: Caller) -> SettingsView:
        changes = {name: value for name, value in asdict(request).items() if value is not None}
        with self._lock:
            load_settings(self._home)  # A file that is broken is reported before anything changes.
            if "port" in changes:
                self._move_port(changes.pop("port"))
            if "start_at_login" in changes:
                self._start_at_login(changes.pop("start_at_login"))
            return self._save(**changes)

    def mark_seen(self, request: MarkHintSeen, caller: Caller) -> SettingsView:
        with self._lock:
            return self._save(hints_seen=sorted({*load_settings(self._home).hints_seen, request.hint}))

    def _start_at_login(self, wanted: bool) -> None:
        """The system's own record is the setting, since people also change it there."""
        if wanted:
            autostart.enable([*own_command(windowed=True), "open", "--background"], self._home.environment)
        else:
            autostart.disable()

    def _save(self, **changes: object) -> SettingsView:
        save_settings(self._home, **changes)
        settings = load_settings(self._home)
        view = self._view(settings)
        self._on_change(settings, view)
        return view

    def _view(self, settings: Settings) -> SettingsView:
        return SettingsView(
            **asdict(settings),
            start_at_login=autostart.is_enabled(),
            data_folder=str(self._home.data),
            data_bytes=size_of(self._home.data),
            log_folder=str(self._home.logs),
        )
