"""How a process that was given almost no environment finds the user's usual home.

The TypeScript SDK passes a stdio server little more than `HOME` and `PATH`. So each host leaves a signpost in
a place that `HOME` alone leads to.
"""

import logging
import os
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from codetray.contract.errors import Code, CodetrayError
from codetray.system.files import read_json, write_json
from codetray.system.home import VARIABLE, Home

log = logging.getLogger(__name__)

_FOLDER_VARIABLES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")
# A host also needs the ways to the model and to the keyring. None of these holds a secret.
_VARIABLES = (*_FOLDER_VARIABLES, "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "DBUS_SESSION_BUS_ADDRESS")
_ADVICE = "Start Codetray once yourself, so that it notes where its folders are now."


class Signpost(Struct, frozen=True):
    """The folders of the last host, and the variables that start another like it."""

    config: str
    data: str
    logs: str
    environment: dict[str, str]

    @property
    def home(self) -> Home:
        return Home(Path(self.config), Path(self.data), Path(self.logs))

    def reachable_home(self) -> Home:
        """Return the home, or raise if its data was moved to a place that is gone, such as a drive."""
        if "XDG_DATA_HOME" in self.environment and not os.path.isdir(self.data):
            raise CodetrayError(Code.HOST_UNAVAILABLE, f"its data folder {self.data} is missing. {_ADVICE}")
        return self.home


def leave_signpost(home: Home) -> None:
    """Point to the home of this host. One that `CODETRAY_HOME` names is nobody's usual home."""
    if os.environ.get(VARIABLE):
        return
    environment = {name: os.environ[name] for name in _VARIABLES if os.environ.get(name)}
    try:
        if environment:
            _file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_json(_file(), Signpost(str(home.config), str(home.data), str(home.logs), environment))
        else:
            _file().unlink(missing_ok=True)
    except (OSError, UnicodeError, CodetrayError) as error:
        log.warning("A stdio client that passes on no XDG variables may not find this host: %s", error)


def find_signpost() -> Signpost | None:
    """Return the signpost, unless this process has been told where its folders are."""
    if any(os.environ.get(name) for name in (VARIABLE, *_FOLDER_VARIABLES)):
        return None
    try:
        return read_json(_file(), Signpost)
    except CodetrayError as error:
        raise CodetrayError(Code.HOST_UNAVAILABLE, f"{error.message}. {_ADVICE}") from error


def remove_signpost(home: Home) -> None:
    with suppress(OSError, CodetrayError):
        if (signpost := read_json(_file(), Signpost)) and signpost.home == home:
            _file().unlink()


def _file() -> Path:
    return Path.home() / ".local/state/codetray/signpost.json"
