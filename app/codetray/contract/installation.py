"""The program itself: how it got onto this computer, installing it, and removing it."""

from typing import Literal

from codetray.contract.base import Command, Data, Query
from codetray.contract.host import Done

# A download is the single file, which `installed` is the unpacked copy of. A package manager or an installer
# put a package in place, and pip or `scripts/run` a copy of the source.
ProgramKind = Literal["download", "installed", "package", "source"]


class Program(Data, frozen=True):
    """The running program. `how_to_remove` is set if Codetray cannot delete it itself."""

    version: str
    kind: ProgramKind
    path: str
    can_install: bool
    how_to_remove: str | None


class GetProgram(Query[Program], frozen=True):
    pass


class Licenses(Data, frozen=True):
    text: str


class GetLicenses(Query[Licenses], frozen=True):
    pass


class Installed(Data, frozen=True):
    """The installed program's `path`. `notices` say which of the ways to start it could not be set up.

    `is_download_spare` means that there is a download, and that nothing needs it any more.
    """

    path: str
    version: str
    message: str
    notices: tuple[str, ...] = ()
    is_download_spare: bool = False


class Install(Command[Installed], frozen=True):
    """Installs the download for this user."""


class SwitchToInstalled(Command[Done], frozen=True):
    """Stops the host, and opens the installed program in its place."""


class Uninstalled(Data, frozen=True):
    """What a removal did. `problems` say what it had to leave, and why."""

    message: str
    problems: tuple[str, ...] = ()


class Uninstall(Command[Done], frozen=True):
    """Stops the host and then removes Codetray. The index, settings and logs go only with `data`."""

    data: bool = False
