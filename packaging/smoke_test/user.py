"""A new user: an empty home whose path has a space and an accent, and the commands that are run in it."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import psutil

T = TypeVar("T")

LINUX, MACOS, WINDOWS = (sys.platform == name for name in ("linux", "darwin", "win32"))
SECONDS = 120
_NOT_INHERITED = ("CODETRAY_", "XDG_", "HF_", "QT_", "DBUS_", "SSH_", "DISPLAY", "WAYLAND_", "PYTHON", "_PYI")
_HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "smoke", "version": "1"},
}


class CheckError(Exception):
    """The program did not do what it should."""


def soon(condition: Callable[[], T]) -> T:
    """Return the first true result of `condition`, or its last one if time runs out."""
    deadline = time.monotonic() + SECONDS
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return result


class User:
    def __init__(self, work: Path, program: Path) -> None:
        self.work, self.program = work, program
        self.home, self.temporary = work / "Zoë Example", work / "tmp"
        self.roaming, self.local = self.home / "AppData/Roaming", self.home / "AppData/Local"
        for folder in (self.home, self.temporary, *(self.roaming, self.local) * WINDOWS):
            folder.mkdir(parents=True)
        places = {"HOME": self.home, "TMPDIR": self.temporary, "LD_LIBRARY_PATH": work / "the user's own"}
        if WINDOWS:
            places = {
                "HOME": self.home,
                "USERPROFILE": self.home,
                "TEMP": self.temporary,
                "TMP": self.temporary,
            }
            for prefix, local in (("", "LOCALAPPDATA"), ("WIN_PD_OVERRIDE_", "LOCAL_APPDATA")):
                places |= {f"{prefix}APPDATA": self.roaming, f"{prefix}{local}": self.local}
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)},
            **{name: str(place) for name, place in places.items()},
            "HF_HUB_OFFLINE": "1",
        }
        if MACOS:  # In a home with no keychain, macOS would ask what to do in a dialog.
            self.environment["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        self._git = shutil.which("git")

    def run(
        self, *arguments: object, program: Path | None = None, folder: Path | None = None, text: str = ""
    ) -> str:
        """Run a command, and return all that it printed."""
        return b"".join(self._streams(arguments, program, folder, text)).decode()

    def json(self, *arguments: object, program: Path | None = None) -> Any:
        printed, said = self._streams((*arguments, "--json"), program, None, "")
        try:
            return json.loads(printed)
        except ValueError:
            raise CheckError(f"codetray {arguments[0]} printed no JSON: {(printed + said)!r}") from None

    def start(self, *arguments: str, **variables: str) -> subprocess.Popen[bytes]:
        with (self.work / "app.log").open("wb") as log:
            command, environment = [str(self.program), *arguments], self.environment | variables
            return subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def git(self, folder: Path, *arguments: str) -> None:
        if self._git is None:
            raise CheckError("The smoke test needs git.")
        author = ("-c", "user.name=Zoë", "-c", "user.email=zoe@example.invalid")
        command = [self._git, "-C", str(folder), *author, *arguments]
        subprocess.run(
            command, env=self.environment, stdin=subprocess.DEVNULL, capture_output=True, check=True
        )

    def call_over_http(self, endpoint: dict[str, str], tool: str, **arguments: object) -> str:
        url = urlsplit(endpoint["url"])
        headers = {
            "Authorization": f"Bearer {endpoint['token']}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        for message in _conversation(tool, arguments):
            connection = HTTPConnection(url.netloc, timeout=SECONDS)
            connection.request("POST", url.path, message, headers)
            response = connection.getresponse()
            if session := response.getheader("Mcp-Session-Id"):
                headers["Mcp-Session-Id"] = session
            answer = response.read().decode()
            connection.close()
        return answer

    def call_over_stdio(self, command: list[str], tool: str, **arguments: object) -> str:
        text = "".join(f"{message}\n" for message in _conversation(tool, arguments))
        return self.run(*command[1:], program=Path(command[0]), text=text)

    def files(self) -> list[str]:
        """Return every file of the home, but for those of git and of the system's font cache."""
        found = (path.relative_to(self.home) for path in self.home.rglob("*") if not path.is_dir())
        return sorted(path.as_posix() for path in found if not {".git", "fontconfig"} & {*path.parts})

    def logs(self) -> str:
        tails = {file.name: file.read_text("utf-8", "replace")[-3000:] for file in self.work.rglob("*.log")}
        return "\n".join(f"--- {name}\n{tail}" for name, tail in tails.items() if tail)

    def leave(self) -> None:
        """End whatever still runs in this home."""
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get("HOME") == str(self.home):
                    process.kill()

    def _streams(
        self, arguments: tuple[object, ...], program: Path | None, folder: Path | None, text: str
    ) -> tuple[bytes, bytes]:
        command = [str(word) for word in (program or self.program, *arguments)]
        try:
            finished = subprocess.run(
                command,
                env=self.environment,
                cwd=folder or self.home,
                input=text.encode(),
                capture_output=True,
                timeout=SECONDS,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise CheckError(str(error)) from error
        return finished.stdout, finished.stderr


def _conversation(tool: str, arguments: dict[str, object]) -> list[str]:
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": _HELLO},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": tool, "arguments": arguments}},
    ]
    return [json.dumps({"jsonrpc": "2.0"} | message) for message in messages]
