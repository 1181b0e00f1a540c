"""Where the single file installs itself for one user, and the record of what it put there."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from codetray import __version__
from codetray.contract.errors import CodetrayError
from codetray.system.files import read_json, write_json
from codetray.system.home import Home
from codetray.system.platform import WINDOWS

# Desktops match a window to its menu entry by this name.
APP_ID = "app.codetray.codetray"
# The single file carries the program to install in this folder, under the name of its folder of libraries.
LAUNCHER = "launcher"
LIBRARIES_PREFIX = "libraries-"
ICON = "codetray.svg"
_MANIFEST = "manifest.json"


class InstallRecord(Struct, frozen=True):
    """The installed version, and the name of its folder of libraries."""

    version: str
    libraries: Annotated[str, Meta(pattern=rf"^{LIBRARIES_PREFIX}[\w.+-]+$")]

    def __post_init__(self) -> None:
        age_of(self.version)  # msgspec reports its ValueError as a fault of the file.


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
    is_whole = record and installed_program().is_file() and has_all_files(program_folder() / record.libraries)
    return record if is_whole else None


def write_manifest(libraries: Path) -> None:
    files = (path for path in libraries.rglob("*") if path.is_file())
    write_json(libraries / _MANIFEST, {str(one.relative_to(libraries)): one.stat().st_size for one in files})


def has_all_files(libraries: Path) -> bool:
    """Return whether a folder of libraries is as it was installed. A cleaner or a scanner may take a file."""
    with suppress(CodetrayError, OSError):
        sizes = read_json(libraries / _MANIFEST, dict[str, int]) or {}
        return bool(sizes) and all((libraries / name).stat().st_size == size for name, size in sizes.items())
    return False


def note_home(home: Home) -> None:
    """Note that a home depends on the installed program, so that removing that can release it."""
    folders = [str(home.config), str(home.data), str(home.logs)]
    file = program_folder() / "homes" / hashlib.sha256(os.fsencode(home.data)).hexdigest()[:16]
    with suppress(CodetrayError, OSError, UnicodeError):
        file.parent.mkdir(exist_ok=True)
        write_json(file, folders)


def noted_homes() -> list[Home]:
    homes = []
    for file in program_folder().glob("homes/*"):
        with suppress(CodetrayError):
            if (folders := read_json(file, tuple[str, str, str])) and os.path.isdir(folders[1]):
                homes.append(Home(*map(Path, folders)))
    return homes


def age_of(version: str | None) -> int:
    """Return 1 if a version is older than this one, 0 if it is the same, and -1 if it is newer.

    The first release did not tell its version, so None is older than any.
    """
    if version in (None, __version__):
        return int(version is None)
    from packaging.version import Version

    own, other = Version(__version__), Version(str(version))
    return (own > other) - (own < other)
