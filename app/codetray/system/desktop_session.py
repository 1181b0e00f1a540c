"""How a process that an editor started with almost no environment finds the user's desktop."""

import os
from contextlib import suppress

from codetray.contract.errors import CodetrayError
from codetray.system.files import read_json, write_json
from codetray.system.home import Home
from codetray.system.platform import LINUX

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY")
_VARIABLES = (
    *_DISPLAYS,
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
    "XDG_CURRENT_DESKTOP",
    "XDG_SESSION_TYPE",
    "DBUS_SESSION_BUS_ADDRESS",
)


def remember_desktop(home: Home) -> None:
    if variables := _own_desktop():
        with suppress(CodetrayError):  # On a full disk, a bridge starts a host with no tray icon.
            write_json(home.desktop_file, variables)


def find_desktop(home: Home) -> dict[str, str] | None:
    """Return the variables that lead to this process's desktop, or else to the tray app's last one.

    The result is None where there is no desktop. The last one may have ended since.
    """
    if not LINUX:
        return None if _is_remote() else {}
    with suppress(CodetrayError):
        return _own_desktop() or read_json(home.desktop_file, dict[str, str])
    return None


def _own_desktop() -> dict[str, str] | None:
    if _is_remote() or not any(map(os.environ.get, _DISPLAYS)):
        return None
    return {name: os.environ[name] for name in _VARIABLES if os.environ.get(name)}


def _is_remote() -> bool:
    """Return whether this runs over ssh. An app on a forwarded display would end with the connection."""
    return "SSH_CONNECTION" in os.environ
