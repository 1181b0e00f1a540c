"""How set-up chooses a Python, and what it says where Codetray cannot run."""

import ast
import shutil
import subprocess
import sys
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts import environment
from scripts.environment import ROOT, Machine
from tests.support.systems import WINDOWS, lacking

needs_sh = lacking(not WINDOWS, "Windows has no sh.")


@pytest.mark.parametrize(
    "machine",
    [
        Machine("linux", "x86_64", "2.34", (3, 11)),
        Machine("linux", "aarch64", "2.41", (3, 14)),
        Machine("darwin", "arm64", "15.0", (3, 13)),
        Machine("darwin", "arm64", "26", (3, 13)),
        Machine("win32", "amd64", "", (3, 12)),
    ],
)
def test_a_machine_with_wheels_is_accepted(machine):
    assert environment.objection(machine) is None


@pytest.mark.parametrize(
    ("machine", "reason"),
    [
        (Machine("linux", "x86_64", "2.36", (3, 15)), "Python 3.11 to 3.14, not Python 3.15:"),
        (Machine("linux", "x86_64", "2.36", (3, 9)), "not Python 3.9:"),
        (Machine("linux", "x86_64", "2.36", (3, 14), "with free threading"), "not Python 3.14 with free"),
        (Machine("linux", "x86_64", "2.4", (3, 12)), "glibc 2.34 or newer, and this has glibc 2.4."),
        (Machine("linux", "aarch64", "2.36", (3, 12)), "glibc 2.39 or newer"),
        (Machine("linux", "x86_64", "", (3, 12)), "musl"),
        (Machine("linux", "armv7l", "2.41", (3, 12)), "this one is armv7l"),
        (Machine("darwin", "x86_64", "15.5", (3, 9)), "Intel Macs"),
        (Machine("darwin", "arm64", "14.7.1", (3, 12)), "macOS 15.0 or newer, and this is macOS 14.7.1."),
        (Machine("darwin", "arm64", "", (3, 12), "for Intel"), "Apple silicon build of Python"),
        (Machine("win32", "arm64", "", (3, 12), "for Arm"), "x86-64 build of Python"),
        (Machine("freebsd14", "amd64", "", (3, 12)), "this is freebsd14"),
    ],
)
def test_any_other_gets_one_sentence(machine, reason):
    sentence = environment.objection(machine)
    assert reason in sentence
    assert ". " not in sentence


def test_an_old_python_can_read_the_script():
    ast.parse((ROOT / "scripts/environment.py").read_text(encoding="utf-8"), feature_version=(3, 7))


def test_supported_answers_for_the_python_that_runs_it(tmp_path):
    script = shutil.copytree(ROOT / "scripts", tmp_path / "scripts") / "environment.py"
    minor = sys.version_info.minor

    def ask(first):
        (tmp_path / "pyproject.toml").write_text(f'requires-python = ">=3.{first},<3.99"\n')
        return subprocess.run([sys.executable, script, "supported"], capture_output=True, text=True)

    assert ask(minor).returncode == 0
    refused = ask(minor + 1)
    assert (refused.returncode, refused.stdout) == (3, "")
    assert f"not Python 3.{minor}:" in refused.stderr


def fake_python(path, status):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'#!/bin/sh\n[ "$2" != supported ] || {{ echo "Not {path.name}." >&2; exit {status}; }}\n'
        f'echo "{path.name} $2"\n'
    )
    path.chmod(0o755)


def set_up(folder, pythons, **variables):
    for name, status in pythons.items():
        fake_python(folder / name, status)
    (folder / "tools").mkdir()
    for tool in ("dirname", "sed"):
        (folder / "tools" / tool).symlink_to(shutil.which(tool))
    path = f"{folder}/tools:{folder}/first bin:.:{folder}/second"
    command = [ROOT / "scripts/setup", "run"]
    return subprocess.run(
        command, cwd=folder, env={"PATH": path, **variables}, capture_output=True, text=True
    )


@needs_sh
def test_setup_passes_over_pythons_that_do_not_suit(tmp_path):
    pythons = {"first bin/python3": 3, "first bin/python": 1, "python3.12": 0, "second/python3.13": 0}
    done = set_up(tmp_path, pythons)
    assert (done.stdout, done.stderr) == ("python3.13 run\n", "")


@needs_sh
def test_setup_takes_no_python_from_the_working_directory(tmp_path):
    done = set_up(tmp_path, {"python3": 0, "second/python3.13": 0})
    assert done.stdout == "python3.13 run\n"


@needs_sh
def test_setup_reads_a_folder_on_the_path_as_a_name_and_not_a_pattern(tmp_path):
    fake_python(tmp_path / "1/second/python3.12", 0)
    done = set_up(tmp_path / "[1]", {"second/python3.13": 0})
    assert done.stdout == "python3.13 run\n"


@needs_sh
def test_setup_prefers_the_python_that_the_user_names(tmp_path):
    done = set_up(tmp_path, {"first bin/python3": 0, "my own/mine": 0}, PYTHON=f"{tmp_path}/my own/mine")
    assert done.stdout == "mine run\n"


@needs_sh
@pytest.mark.parametrize(
    ("pythons", "sentence"),
    [
        ({"first bin/python3": 1, "second/python3.15": 3, "second/python": 3}, "Not python3.15.\n"),
        ({}, "Codetray needs Python (>=3.11,<3.15): install it, or point the variable PYTHON at it.\n"),
    ],
)
def test_setup_gives_one_reason_when_none_suits(tmp_path, pythons, sentence):
    done = set_up(tmp_path, pythons)
    assert (done.returncode, done.stdout, done.stderr) == (1, "", sentence)


@needs_sh
@pytest.mark.parametrize(("status", "is_remade"), [(0, False), (3, True)])
def test_a_venv_is_remade_only_if_its_python_does_not_suit(tmp_path, monkeypatch, status, is_remade):
    fake_python(tmp_path / "bin/python", status)
    commands = []
    monkeypatch.setattr(environment, "VENV", tmp_path)
    monkeypatch.setattr(environment, "run", lambda *command: commands.append(command) is None)
    environment.install_python_packages("run")
    assert any("--clear" in command for command in commands) is is_remade
    commands.clear()
    environment.install_python_packages("run")
    assert commands == []


def test_a_second_set_up_waits_for_the_first(tmp_path):
    second = (
        "import sys; from scripts.environment import wait_for_lock; lock = open(sys.argv[1], 'a');"
        "print(flush=True); wait_for_lock(lock.fileno())"
    )
    command = [sys.executable, "-c", second, tmp_path / "lock"]
    with (tmp_path / "lock").open("a") as lock:
        environment.wait_for_lock(lock.fileno())
        waiting = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        waiting.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            waiting.wait(0.5)
    waiting.communicate()
    assert waiting.returncode == 0


@pytest.mark.parametrize(
    ("platform", "name"), [("win32", "Windows"), ("darwin", "Darwin"), ("linux", "Linux")]
)
def test_what_each_system_needs_is_pinned(platform, name):
    lines = environment.CONSTRAINTS.read_text().splitlines()[1:]
    pinned = {canonicalize_name(Requirement(line).name) for line in lines}
    system = {"sys_platform": platform, "platform_system": name, "extra": ""}
    system["os_name"] = "nt" if platform == "win32" else "posix"
    needed = {
        canonicalize_name(requirement.name)
        for package in metadata.distributions()
        if canonicalize_name(package.name) in {"codetray", *pinned}
        for requirement in map(Requirement, package.requires or ())
        if not requirement.marker or requirement.marker.evaluate(system)
    }
    assert needed - pinned <= {"setuptools"}
