"""Reading the PATH from real shells, each with start-up files in a home of its own."""

import os
import shutil
import time

import psutil
import pytest

from codetray.system import login_path
from codetray.system.login_path import ASKING, adopt_login_path
from tests.support.repos import write
from tests.support.systems import WINDOWS, lacking

pytestmark = lacking(not WINDOWS, "Windows has no login shell")

BARE = "/usr/bin:/bin:/usr/sbin:/sbin"
POSIX = 'export PATH="{}:$PATH"\n'
# Each shell has a file that it reads at login, one that it reads when it is interactive, and a syntax.
SHELLS = {
    "zsh": (".zprofile", ".zshrc", POSIX),
    "bash": (".bash_profile", ".bash_profile", POSIX),
    "dash": (".profile", ".profile", POSIX),
    "fish": (".config/fish/conf.d/login.fish", ".config/fish/config.fish", 'set -x PATH "{}" $PATH\n'),
    "tcsh": (".login", ".tcshrc", 'setenv PATH "{}:$PATH"\n'),
}


@pytest.fixture
def from_finder(tmp_path, monkeypatch):
    """Give this process the environment of an app that Finder has opened."""

    def start(shell, files):
        if not (program := shutil.which(shell)):
            pytest.skip(f"{shell} is not installed")
        for name in ("TERM", ASKING, "ZDOTDIR", "ENV"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HOME", str(write(tmp_path, files)))
        monkeypatch.setenv("SHELL", program)
        monkeypatch.setenv("PATH", BARE)

    return start


@pytest.mark.parametrize("shell", SHELLS)
def test_the_folders_of_the_start_up_files_come_before_the_systems(from_finder, shell):
    at_login, interactive, line = SHELLS[shell]
    files = {at_login: "echo Welcome\n" + line.format("/brew/bin")}
    files[interactive] = files.get(interactive, "") + line.format("/my tools/é")
    from_finder(shell, files)

    assert adopt_login_path(60) is None

    folders = os.get_exec_path()
    assert folders.index("/brew/bin") < folders.index("/usr/bin")
    assert "/my tools/é" in folders
    assert len(folders) == len(set(folders))


def test_relative_folders_are_dropped_and_inherited_ones_kept(from_finder):
    from_finder("bash", {".bash_profile": "PATH=.:node_modules/.bin::/brew/bin"})
    adopt_login_path(60)
    assert os.environ["PATH"] == f"/brew/bin:{BARE}"


@pytest.mark.parametrize("name", ["TERM", ASKING])
def test_a_path_that_came_from_a_shell_stays(from_finder, monkeypatch, name):
    from_finder("bash", {".bash_profile": POSIX.format("/brew/bin")})
    monkeypatch.setenv(name, "1")
    adopt_login_path(60)
    assert os.environ["PATH"] == BARE


def test_a_shell_that_needs_a_terminal_is_asked_without_one(from_finder):
    from_finder("bash", {".bash_profile": POSIX.format("/brew/bin") + "[[ $- == *i* ]] && exec false"})
    assert adopt_login_path(60) is None
    assert os.get_exec_path()[0] == "/brew/bin"


def test_a_program_that_is_left_running_is_not_waited_for(from_finder, tmp_path):
    from_finder("bash", {".bash_profile": "sleep 100 & echo $! > pid\n" + POSIX.format("/brew/bin")})
    assert adopt_login_path(60) is None
    agent = psutil.Process(int((tmp_path / "pid").read_text()))
    assert agent.status() != psutil.STATUS_ZOMBIE
    agent.kill()


def test_a_shell_that_hangs_is_ended_and_the_usual_folders_are_used(from_finder, tmp_path, monkeypatch):
    from_finder("bash", {".bash_profile": "echo $$ > pid; sleep 100", "brew/make": ""})
    monkeypatch.setattr(login_path, "_USUAL_FOLDERS", (str(tmp_path / "brew"), str(tmp_path / "ports")))
    started = time.monotonic()

    assert "did not give its PATH within 3 s" in adopt_login_path(3)

    assert time.monotonic() - started < 60
    assert os.environ["PATH"] == f"{tmp_path / 'brew'}:{BARE}"
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))


def test_a_shell_that_is_gone_is_named(from_finder, monkeypatch):
    from_finder("sh", {})
    monkeypatch.setenv("SHELL", "/removed/fish")
    assert adopt_login_path().startswith("/removed/fish did not give its PATH")
    assert os.environ["PATH"].endswith(BARE)
