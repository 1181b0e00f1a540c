"""Where the single file installs itself for one user, and the record of what it put there."""

import os
from pathlib import Path

from msgspec import Struct

from codetray import __version__
from codetray.contract.errors import CodetrayError
from codetray.system.files import read_json
from codetray.system.platform import WINDOWS

# Desktops match a window to its menu entry by this name.
APP_ID = "app.codetray.codetray"
# The single file carries the program to install in this folder, under the name of its folder of libraries.
LAUNCHER = "launcher"
LIBRARIES_PREFIX = "libraries-"


class InstallRecord(Struct, frozen=True):
    """The installed version, its folder of libraries, and the files that lead to it from elsewhere."""

    version: str
    libraries: str
    shortcuts: tuple[str, ...] = ()


def program_folder() -> Path:
    if WINDOWS:
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "Programs/Codetray")
    return Path.home() / ".local/lib/codetray"


def installed_program() -> Path:
    return program_folder() / ("codetray.exe" if WINDOWS else "codetray")


def record_file() -> Path:
    return program_folder() / "installation.json"


def find_installation() -> InstallRecord | None:
    """Return the record of this user's installation. One that is damaged counts as none."""
    try:
        record = read_json(record_file(), InstallRecord)
    except CodetrayError:
        return None
    is_whole = record and installed_program().is_file() and (program_folder() / record.libraries).is_dir()
    return record if is_whole else None


def age_of(version: str | None) -> int:
    """Return 1 if a version is older than this one, 0 if it is the same, and -1 if it is newer.

    The first release did not tell its version, so None is older than any.
    """
    if version in (None, __version__):
        return int(version is None)
    from packaging.version import Version

    own, other = Version(__version__), Version(str(version))
    return (own > other) - (own < other)
