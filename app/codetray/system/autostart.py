"""Starting at login. The system's own entry is the only record, so its settings page and ours agree."""

import os
import plistlib
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol
from xml.parsers.expat import ExpatError

from codetray.contract.errors import Code, CodetrayError
from codetray.system.desktop_entry import desktop_keys, escaped, exec_line, exec_words
from codetray.system.files import write_atomically
from codetray.system.home import VARIABLE
from codetray.system.installation import APP_ID, ICON

_NAME = "Codetray"


def is_enabled() -> bool:
    with _translating_errors("tell whether Codetray starts at login"):
        return _entry().is_enabled()


def enable(command: Sequence[str], environment: Mapping[str, str]) -> None:
    """Make `command` run at login.

    This replaces any earlier entry, even one that the system's settings have switched off.
    """
    with _translating_errors("make Codetray start at login"):
        _entry().write(command, environment)


def disable() -> None:
    with _translating_errors("stop Codetray from starting at login"):
        _entry().remove()


def follow(command: Sequence[str], environment: Mapping[str, str]) -> None:
    """Make the entry run `command`, if it is on, is for the same home, and runs another program."""
    with _translating_errors("update how Codetray starts at login"):
        entry = _entry()
        if entry.is_enabled() and is_for(environment) and not runs(command[0]):
            entry.write(command, environment)


def is_for(environment: Mapping[str, str]) -> bool:
    """Return whether the entry starts the home that these variables lead to. All homes share one entry."""
    homes = [word for word in _entry().words() if word.startswith(f"{VARIABLE}=")]
    return homes == [f"{name}={value}" for name, value in environment.items() if name == VARIABLE]


def runs(program: str) -> bool:
    with _translating_errors("tell what starts at login"):
        return program in _entry().words()


class AutostartEntry(Protocol):
    """One platform's record of what to start at login."""

    def is_enabled(self) -> bool: ...
    def write(self, command: Sequence[str], environment: Mapping[str, str]) -> None: ...
    def remove(self) -> None: ...

    def words(self) -> list[str]:
        """Return the command's words, with a `NAME=value` for each of its variables."""


def _entry() -> AutostartEntry:
    if sys.platform == "win32":
        import winreg

        return RunKey(winreg)
    if sys.platform == "darwin":
        return LaunchAgent(Path.home() / "Library/LaunchAgents" / f"{APP_ID}.plist")
    config = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    return DesktopFile(
        (config if config.is_absolute() else Path.home() / ".config") / "autostart/codetray.desktop"
    )


@dataclass(frozen=True)
class DesktopFile:
    """The XDG autostart entry that Linux desktops read."""

    path: Path

    def is_enabled(self) -> bool:
        keys = self._keys()
        switched_off = keys.get("Hidden") == "true" or keys.get("X-GNOME-Autostart-enabled") == "false"
        return "Exec" in keys and not switched_off

    def write(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        icon = Path(command[0]).parent / ICON  # A package puts its icon in the theme instead.
        lines = [
            "[Desktop Entry]",
            "Type=Application",
            f"Name={_NAME}",
            "Comment=Keeps your code searchable for IDE agents",
            f"Icon={escaped(str(icon)) if os.path.isfile(icon) else 'codetray'}",
            f"Exec={exec_line(command, environment)}",
            "Terminal=false",
            "StartupNotify=false",
            "X-GNOME-Autostart-enabled=true",
        ]
        _write(self.path, "".join(f"{line}\n" for line in lines).encode())

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)

    def words(self) -> list[str]:
        return exec_words(self._keys().get("Exec", ""))

    def _keys(self) -> dict[str, str]:
        return desktop_keys(_read(self.path).decode(errors="replace"))


@dataclass(frozen=True)
class LaunchAgent:
    """The property list that launchd reads at the next login on macOS.

    It is not loaded when it is written, because that would start a second Codetray.
    """

    path: Path

    def is_enabled(self) -> bool:
        agent = self._agent()
        return bool(agent.get("RunAtLoad")) and not agent.get("Disabled")

    def write(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        agent = {
            "Label": APP_ID,
            "ProgramArguments": list(command),
            "EnvironmentVariables": dict(environment),
            "RunAtLoad": True,
            "LimitLoadToSessionType": "Aqua",
            "ProcessType": "Interactive",  # launchd throttles an agent's CPU and disk otherwise.
        }
        _write(self.path, plistlib.dumps(agent))

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)

    def words(self) -> list[str]:
        agent = self._agent()
        variables = (f"{name}={value}" for name, value in agent.get("EnvironmentVariables", {}).items())
        return [*variables, *agent.get("ProgramArguments", ())]

    def _agent(self) -> dict[str, Any]:
        try:
            agent = plistlib.loads(_read(self.path))
        except (ValueError, ExpatError):  # It is missing, or too broken for launchd as well.
            return {}
        return agent if isinstance(agent, dict) else {}


@dataclass(frozen=True)
class RunKey:
    """The value under the user's Run key that Windows starts at login.

    `registry` is the `winreg` module.
    """

    registry: Any

    RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
    # Task Manager keeps a switch here for each Run value. An odd first byte means off.
    APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
    LONGEST_COMMAND = 260

    def is_enabled(self) -> bool:
        approval = self._value(self.APPROVED)
        switched_off = isinstance(approval, bytes) and int.from_bytes(approval[:1]) % 2 == 1
        return bool(self._value(self.RUN)) and not switched_off

    def write(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        line = _through_cmd(command, environment) if environment else subprocess.list2cmdline(command)
        if len(line) > self.LONGEST_COMMAND:
            raise ValueError(f"Windows allows {self.LONGEST_COMMAND} characters, and the command is {line}")
        with self.registry.CreateKey(self.registry.HKEY_CURRENT_USER, self.RUN) as key:
            self.registry.SetValueEx(key, _NAME, 0, self.registry.REG_SZ, line)
        self._delete(self.APPROVED)

    def remove(self) -> None:
        self._delete(self.RUN)
        self._delete(self.APPROVED)

    def words(self) -> list[str]:
        line = re.sub('^cmd.exe .*? /c "', "", str(self._value(self.RUN) or ""))
        return [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|([^\s"]+)', line)]

    def _value(self, path: str) -> object:
        with suppress(FileNotFoundError), self._open(path, self.registry.KEY_READ) as key:
            return self.registry.QueryValueEx(key, _NAME)[0]
        return None

    def _delete(self, path: str) -> None:
        with suppress(FileNotFoundError), self._open(path, self.registry.KEY_SET_VALUE) as key:
            self.registry.DeleteValue(key, _NAME)

    def _open(self, path: str, access: int) -> Any:
        return self.registry.OpenKey(self.registry.HKEY_CURRENT_USER, path, 0, access)


def _through_cmd(command: Sequence[str], environment: Mapping[str, str]) -> str:
    """Return a cmd.exe command line that sets the variables and then starts the command.

    A Run value has no place for variables. Between quotes, cmd takes all but `%` and `"` literally.
    """
    assignments = [f"{name}={value}" for name, value in environment.items()]
    for word in (*assignments, *command):
        if re.search('[%"]', word):
            raise ValueError(f"Windows cannot pass on the % or quote in {word}")
    steps = [f'set "{assignment}"' for assignment in assignments]
    steps.append('start "" ' + " ".join(f'"{word}"' for word in command))
    return f'cmd.exe /d /v:off /s /c "{" && ".join(steps)}"'


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return b""


def _write(path: Path, data: bytes) -> None:
    if _read(path) != data:  # macOS announces a new background item whenever the file changes.
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)


@contextmanager
def _translating_errors(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        raise CodetrayError(Code.DATABASE_ERROR, f"Cannot {action}: {cause}") from error
    except ValueError as error:  # The entry's format cannot hold this command.
        raise CodetrayError(Code.VALIDATION_ERROR, f"Cannot {action}: {error}") from error
