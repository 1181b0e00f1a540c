"""Reading and changing settings. It needs no running host, so a taken port can still be changed."""

import os
import threading
from collections.abc import Callable, Collection
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from msgspec.structs import asdict, replace

from codetray.contract.base import Caller
from codetray.contract.errors import invalid
from codetray.contract.host import Check, Done
from codetray.contract.settings import (
    KEY_IS_SET,
    KEY_OF,
    ChangeSettings,
    GetSettings,
    MarkHintSeen,
    RememberWindow,
    SettingsView,
    TrySettings,
)
from codetray.contract.wire import read_request
from codetray.system import autostart
from codetray.system.bundle import login_command
from codetray.system.credentials import Credentials
from codetray.system.files import size_of
from codetray.system.home import Home
from codetray.system.settings import Settings, load_settings, save_settings, settings_warnings


class SettingsHandlers:
    """Handles the requests that read, change and try settings.

    `move_port` starts using a new port and saves it. `on_change` is told of each change, and of the names of
    new keys.
    """

    def __init__(
        self,
        home: Home,
        move_port: Callable[[int], None],
        on_change: Callable[[Settings, SettingsView, Collection[str]], None] = lambda *change: None,
    ) -> None:
        self._home = home
        self._move_port = move_port
        self._on_change = on_change
        self._credentials = Credentials(home)
        self._lock = threading.Lock()

    def get(self, request: GetSettings, caller: Caller) -> SettingsView:
        return self._view(load_settings(self._home))

    def change(self, request: ChangeSettings, caller: Caller) -> SettingsView:
        with self._lock:
            # A file that is broken is reported before anything changes.
            changes, keys = self._split_keys(request, load_settings(self._home))
            if "port" in changes:
                self._move_port(changes.pop("port"))
            if "start_at_login" in changes:
                self._start_at_login(changes.pop("start_at_login"))
            for name, value in keys.items():
                self._credentials.set(name, value)
            return self._save(keys, **changes)

    def reload(self) -> None:
        """Apply the stored settings again, as is needed when a pause runs out."""
        with self._lock:
            self._save(())

    def try_out(self, request: TrySettings, caller: Caller) -> Check:
        # This is imported late, because it brings the stores with it.
        from codetray.service.connection_checks import CONNECTION_CHECKS

        settings, name = load_settings(self._home), f"{request.part}_key"
        changes, keys = self._split_keys(read_request(ChangeSettings, request.changes), settings)
        changes.pop("start_at_login", None)
        key = partial(keys.__getitem__ if name in keys else self._credentials.get, name)
        return CONNECTION_CHECKS[request.part](replace(settings, **changes), key, self._home)

    def mark_seen(self, request: MarkHintSeen, caller: Caller) -> SettingsView:
        with self._lock:
            return self._save((), hints_seen=sorted({*load_settings(self._home).hints_seen, request.hint}))

    def remember_window(self, request: RememberWindow, caller: Caller) -> Done:
        with self._lock:
            save_settings(self._home, window=asdict(request.size))
        return Done("Remembered.")

    def _split_keys(self, request: ChangeSettings, before: Settings) -> tuple[dict[str, Any], dict[str, str]]:
        """Split the requested changes into settings and API keys.

        A key is forgotten when its address changes, so that no other address is sent it.
        """
        changes, keys = request.changes, {}
        for name in ("model", "chroma_ca_file"):
            is_local = name != "model" or not changes.get("model_url", before.model_url)
            if is_local and os.path.isabs(path := changes.get(name, "")) and not os.path.exists(path):
                raise invalid(name, f"Invalid {name}: {path} does not exist")
        for url, key in KEY_OF.items():
            old = getattr(before, url)
            if key in changes:
                keys[key] = changes.pop(key)
            elif (
                old
                and urlsplit(changes.get(url, old))[:2] != urlsplit(old)[:2]
                and self._credentials.has(key)
            ):
                keys[key] = ""
        return changes, keys

    def _start_at_login(self, wanted: bool) -> None:
        """Turn the system's autostart entry on or off.

        That entry is the only record of the setting, since people also change it there.
        """
        if wanted:
            autostart.enable(login_command(), self._home.environment)
        else:
            autostart.disable()

    def _save(self, new_keys: Collection[str], **changes: object) -> SettingsView:
        save_settings(self._home, **changes)
        settings = load_settings(self._home)
        view = self._view(settings)
        self._on_change(settings, view, new_keys)
        return view

    def _view(self, settings: Settings) -> SettingsView:
        return SettingsView(
            **asdict(settings),
            model_key=KEY_IS_SET * self._credentials.has("model_key"),
            chroma_key=KEY_IS_SET * self._credentials.has("chroma_key"),
            start_at_login=autostart.is_enabled(),
            data_folder=str(self._home.data),
            data_bytes=size_of(self._home.data),
            log_folder=str(self._home.logs),
            warnings=settings_warnings(self._home),
        )
