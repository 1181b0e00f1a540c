"""Starting at login: each system's entry, and on Linux a real launch of it."""

import json
import plistlib
import shutil
import subprocess
import sys
from contextlib import nullcontext

import pytest

from codetray.contract.errors import CodetrayError
from codetray.system import autostart
from codetray.system.autostart import DesktopFile, LaunchAgent, RunKey
from tests.support.systems import LINUX, lacking
from tests.support.waiting import eventually

COMMAND = ["/opt/Code Tray/codetray", "open", "--background"]
WINDOWS_COMMAND = [r"C:\Program Files\Codetray\codetray.exe", "open", "--background"]

on_linux = lacking(LINUX, "Only Linux starts desktop files at login")


class Registry:
    """The part of `winreg` in use, with its errors."""

    HKEY_CURRENT_USER, REG_SZ, KEY_READ, KEY_SET_VALUE = "HKCU", 1, 0x20019, 2

    def __init__(self):
        self.keys = {}

    def CreateKey(self, root, path):
        return nullcontext(self.keys.setdefault(path, {}))

    def OpenKey(self, root, path, reserved, access):
        return nullcontext(self._find(self.keys, path))

    def SetValueEx(self, key, name, reserved, kind, value):
        key[name] = value

    def QueryValueEx(self, key, name):
        return self._find(key, name), self.REG_SZ

    def DeleteValue(self, key, name):
        self._find(key, name)
        del key[name]

    def _find(self, among, name):
        if name not in among:
            raise FileNotFoundError(2, "The system cannot find the file specified")
        return among[name]


@pytest.fixture
def desktop_file(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return tmp_path / "config/autostart/codetray.desktop"


@pytest.mark.parametrize("kind", [DesktopFile, LaunchAgent, RunKey])
def test_it_is_off_until_enabled_and_each_step_can_be_repeated(kind, tmp_path):
    entry = kind(Registry() if kind is RunKey else tmp_path / "new folder/entry")
    for _ in range(2):
        assert not entry.is_enabled()
        entry.remove()
    for _ in range(2):
        entry.write(COMMAND, {})
        assert entry.is_enabled()
    entry.remove()
    assert not entry.is_enabled()


@on_linux
def test_a_changed_command_replaces_the_old_one(desktop_file):
    autostart.enable(["/old/codetray"], {"CODETRAY_HOME": "/old"})
    autostart.enable(COMMAND, {})
    assert '\nExec="/opt/Code Tray/codetray" open --background\n' in desktop_file.read_text()
    autostart.disable()
    assert list(desktop_file.parent.iterdir()) == []


@on_linux
@lacking(shutil.which("gio"), "GLib's gio is not installed")
@pytest.mark.parametrize("with_home", [False, True])
@pytest.mark.parametrize("name", ["a $HOME \"b\" 'c' \\ \\\\ `id` é;#~\n\t", "100%f %%", "a=b"])
def test_the_desktop_launches_exactly_the_command(name, with_home, desktop_file, tmp_path):
    program, report = tmp_path / name / "codetray", tmp_path / "report"
    program.parent.mkdir()
    program.write_text(
        f"#!{sys.executable}\nimport json, os, sys\n"
        f"print(json.dumps([sys.argv, os.environ.get('CODETRAY_HOME')]), file=open({str(report)!r}, 'w'))"
    )
    program.chmod(0o755)
    command, environment = [str(program), name, "", "open"], {"CODETRAY_HOME": name} if with_home else {}

    autostart.enable(command, environment)
    subprocess.run(["gio", "launch", desktop_file], check=True)

    launched = json.loads(eventually(lambda: report.exists() and report.read_text(), 30))
    assert launched == [command, environment.get("CODETRAY_HOME")]


@on_linux
@pytest.mark.parametrize(
    ("addition", "enabled"),
    [
        ("Hidden=true", False),
        ("Hidden = true\r", False),
        ("X-GNOME-Autostart-enabled=false", False),
        ("Hidden=false", True),
        ("#Hidden=true", True),
        ("[Desktop Action other]\nHidden=true", True),
    ],
)
def test_the_desktops_own_switch_counts(addition, enabled, desktop_file):
    autostart.enable(COMMAND, {})
    desktop_file.write_text(f"{desktop_file.read_text()}{addition}\n")
    assert autostart.is_enabled() is enabled
    autostart.enable(COMMAND, {})
    assert autostart.is_enabled()


@on_linux
@pytest.mark.parametrize("config_home", ["", "relative"])
def test_an_unusable_config_home_means_the_default(config_home, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", config_home)
    autostart.enable(COMMAND, {})
    assert (tmp_path / ".config/autostart/codetray.desktop").is_file()


@on_linux
def test_a_failure_names_its_cause(desktop_file):
    desktop_file.parent.parent.write_text("a file where the folder should be")
    assert not autostart.is_enabled()
    with pytest.raises(
        CodetrayError, match=r"Cannot make Codetray start at login: .*config.*Not a directory"
    ):
        autostart.enable(COMMAND, {})


def test_the_launch_agent_holds_the_command_and_is_not_rewritten_needlessly(tmp_path):
    agent = LaunchAgent(tmp_path / "agent.plist")
    command, environment = ["/Applications/R&D <é>.app/codetray", "open"], {"CODETRAY_HOME": "/a b"}
    agent.write(command, environment)
    stored, inode = plistlib.loads(agent.path.read_bytes()), agent.path.stat().st_ino
    assert (stored["ProgramArguments"], stored["EnvironmentVariables"]) == (command, environment)
    assert "KeepAlive" not in stored, "Quit must stay quit"
    agent.write(command, environment)
    assert agent.path.stat().st_ino == inode


@pytest.mark.parametrize(
    "content", [plistlib.dumps({"RunAtLoad": True, "Disabled": True}), plistlib.dumps([]), b"<?xml broken"]
)
def test_a_disabled_or_broken_launch_agent_is_off(content, tmp_path):
    (tmp_path / "agent.plist").write_bytes(content)
    assert not LaunchAgent(tmp_path / "agent.plist").is_enabled()


def test_the_run_value_is_a_windows_command_line():
    registry = Registry()
    RunKey(registry).write(WINDOWS_COMMAND, {})
    assert registry.keys[RunKey.RUN] == {
        "Codetray": r'"C:\Program Files\Codetray\codetray.exe" open --background'
    }

    RunKey(registry).write(WINDOWS_COMMAND, {"CODETRAY_HOME": r"D:\R&D"})
    assert registry.keys[RunKey.RUN]["Codetray"] == (
        r'cmd.exe /d /v:off /s /c "set "CODETRAY_HOME=D:\R&D" && '
        r'start "" "C:\Program Files\Codetray\codetray.exe" "open" "--background""'
    )


@pytest.mark.parametrize(("home", "cause"), [(r"D:\%TEMP%", "cannot pass on"), ("x" * 260, "260 characters")])
def test_a_command_that_windows_would_mangle_is_refused(home, cause):
    registry = Registry()
    with pytest.raises(ValueError, match=cause):
        RunKey(registry).write(WINDOWS_COMMAND, {"CODETRAY_HOME": home})
    assert registry.keys == {}


def test_task_managers_switch_counts():
    registry = Registry()
    entry = RunKey(registry)
    entry.write(WINDOWS_COMMAND, {})
    registry.keys[RunKey.APPROVED] = {"Codetray": b"\x02" + bytes(11), "Other": b"\x03"}
    assert entry.is_enabled()
    registry.keys[RunKey.APPROVED]["Codetray"] = b"\x03" + bytes(11)
    assert not entry.is_enabled()
    entry.write(WINDOWS_COMMAND, {})
    assert entry.is_enabled()
    assert registry.keys[RunKey.APPROVED] == {"Other": b"\x03"}
