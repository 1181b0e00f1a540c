"""A user's editor settings, and a Codetray to connect them to."""

import stat
from dataclasses import replace
from pathlib import Path

from codetray.editors.connections import Editors
from codetray.editors.entries import ConnectionInfo
from codetray.system.home import Home
from tests.support.systems import HAS_MODES, MACOS, WINDOWS

URL = "http://127.0.0.1:27615/mcp"
HEADERS = {"Authorization": "Bearer first-secret"}
FIRST = ConnectionInfo(URL, "first-secret", ("/opt/codetray/codetray", "stdio"), {})
SECOND = replace(FIRST, url="http://127.0.0.1:4000/mcp", token="second-secret", command=("/new/ct", "stdio"))
PLACEHOLDER = ConnectionInfo("", "", ("/elsewhere/codetray", "stdio"), {})


class User:
    """A user with a home folder, who connects and disconnects editors."""

    def __init__(self, home, codetray_home):
        self.home = home
        self.codetray = Home.at(codetray_home)

    @property
    def settings(self):
        """The folder where this system's applications keep their settings."""
        return self.home / (
            "AppData/Roaming" if WINDOWS else "Library/Application Support" if MACOS else ".config"
        )

    @property
    def editors(self):
        """A new `Editors` each time, as in a new process."""
        return Editors(self.codetray)

    def editor(self, client, connection=FIRST):
        return next(one for one in self.editors.list(connection).editors if one.client == client)

    def write(self, client, content, mode=0o644):
        file = Path(self.editor(client).file)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        file.chmod(mode)
        return file

    def connect(self, client, connection=FIRST, extras=()):
        return Path(self.editors.connect(client, connection, extras).editor.file)

    def disconnect(self, client):
        return self.editors.disconnect(client, PLACEHOLDER)


def tree(folder):
    """Return all that is in a folder, with each file's bytes and mode. Backups stay, so they are left out."""
    paths = (path for path in folder.rglob("*") if path.suffix != ".codetray-backup")
    return {
        path.relative_to(folder).as_posix(): path.is_file() and (path.read_bytes(), mode(path))
        for path in paths
    }


def mode(file):
    return stat.S_IMODE(file.stat().st_mode)


def as_kept(mode):
    """Return a mode as this system keeps it. Windows knows only whether a file may be written."""
    return mode if HAS_MODES else 0o666


def backup(file):
    return file.with_name(file.name + ".codetray-backup")


def edit(file, old, new):
    data = file.read_bytes()
    assert old.encode() in data
    file.write_bytes(data.replace(old.encode(), new.encode(), 1))


def identity(file):
    """Return a value that changes with any write, even of the same bytes."""
    status = file.stat()
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def program(file, script=""):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(script)
    file.chmod(0o755)
    return file
