"""One host for each home: second launches, takeover, the port and the token."""

import os
import re
import signal
import socket
import stat
from pathlib import Path
from urllib.parse import urlsplit

import keyring
import psutil
import pytest
from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked

from codetray.system.home import Home
from codetray.system.token import load_token
from tests.support.process import HostProcess
from tests.support.repos import SHOP
from tests.support.systems import HAS_MODES, LINUX, WINDOWS, lacking, needs_signals
from tests.support.waiting import eventually


def test_port_and_token_survive_a_restart(app):
    first = app.start().endpoint
    app.quit()
    second = app.start().endpoint
    assert (second.url, second.token) == (first.url, first.token)


def test_without_a_keyring_the_token_is_in_an_owner_only_file_and_the_app_says_so(app):
    app.start()
    token_file = app.home / "token"
    assert token_file.read_text() == app.endpoint.token
    if HAS_MODES:
        assert [stat.S_IMODE(one.stat().st_mode) for one in (token_file, app.home)] == [0o600, 0o700]
    assert f"owner-only file: {token_file}" in app.run("endpoint").stderr
    app.quit()
    assert "No system keyring" in app.process.stderr.read()
    assert app.endpoint.token not in app.log()


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.passwords = {}
        self.locked = False

    def get_password(self, service, username):
        if self.locked:
            raise KeyringLocked
        return self.passwords.get((service, username))

    def set_password(self, service, username, password):
        self.passwords[service, username] = password


def test_the_token_moves_into_a_keyring_once_it_is_unlocked(tmp_path):
    before, vault = keyring.get_keyring(), MemoryKeyring()
    keyring.set_keyring(vault)
    home, other = Home.at(tmp_path / "one"), Home.at(tmp_path / "two")
    home.create()
    other.create()
    try:
        vault.locked = True
        in_file = load_token(home)
        vault.locked = False
        in_keyring = load_token(home)
        assert (in_file.file, in_keyring.file) == (str(home.token_file), None)
        assert list(vault.passwords.values()) == [in_file.value] == [in_keyring.value]
        assert not home.token_file.exists()
        assert load_token(other).value != in_keyring.value

        # Out of reach for one start, and back: editors set up under either token keep working.
        vault.locked = True
        stand_in = load_token(home)
        vault.locked = False
        assert stand_in.admits(in_keyring.value)
        assert load_token(home).value == in_keyring.value
        assert load_token(home).admits(stand_in.value)

        vault.passwords.clear()
        assert not load_token(home).admits(in_keyring.value)
    finally:
        keyring.set_keyring(before)


def test_a_second_serve_reaches_the_first(app):
    app.start()
    second = app.run("serve", "--headless")
    assert second.returncode == 0
    assert f"already running at {app.endpoint.url} (pid {app.process.pid})" in second.stderr


def test_the_tray_app_takes_over_from_a_headless_host_and_is_then_raised(app, gate, slow_repo, make_repo):
    gate.hold("embedding")
    headless, endpoint = app.start().process, app.endpoint
    job_id = app.agent().start(slow_repo(files=2))

    app.may_fork = False
    app.start("open")
    assert headless.wait(30) == 0
    assert (app.endpoint.url, app.endpoint.token, app.endpoint.headless) == (
        endpoint.url,
        endpoint.token,
        False,
    )
    agent = app.agent()
    gate.open()
    assert agent.wait(job_id)["files_scanned"] == 2

    again = app.run("open", make_repo(SHOP, "shop"))
    assert again.returncode == 0
    assert "already running" in again.stderr
    assert [one["name"] for one in agent.repositories()] == ["shop", "slow"]
    broken = app.run("open", make_repo({".codebase-mcp/config.json": "{"}, "broken"))
    assert (broken.returncode, "config.json, line 1" in broken.stderr) == (1, True)
    app.quit()


@lacking(LINUX, "Only Linux can be without a display")
def test_with_no_display_it_runs_headless(app):
    app.start("open", QT_QPA_PLATFORM="")
    assert app.endpoint.headless
    app.quit()
    assert "no display" in app.process.stderr.read()


@lacking(not WINDOWS, "On Windows, Qt says that in a message box, which waits for a click")
def test_a_display_that_does_not_work_is_explained_and_costs_no_host(app):
    app.start()
    failed = app.run("open", QT_QPA_PLATFORM="no-such-platform")
    assert failed.returncode == 1
    assert "codetray serve --headless" in failed.stderr
    assert app.json("endpoint")["pid"] == app.process.pid


def test_a_taken_port_says_how_to_pick_another(app):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port = squatter.getsockname()[1]
        (app.home / "settings.json").write_text(f'{{"port": {port}}}')
        for command in (["serve", "--headless"], ["repos"]):
            refused = app.run(*command)
            assert refused.returncode == 1
            assert f"Port {port} is already in use" in refused.stderr
            assert "Traceback" not in refused.stderr

        advice = refused.stderr.rpartition("codetray ")[2].split()
        assert urlsplit(app.start(*advice).endpoint.url).port == int(advice[-1])


@pytest.mark.parametrize("command", [("serve", "--headless"), ("open",)])
@needs_signals
def test_a_signal_stops_the_host_and_its_children(app, gate, slow_repo, command):
    app.may_fork = False
    gate.hold("embedding")
    gate.allow(3)  # So a worker is at work when the signal comes.
    agent = app.start(*command).agent()
    agent.wait(agent.start(slow_repo()), lambda job: job["chunks_embedded"])
    children = app.children()
    app.process.send_signal(signal.SIGTERM)
    assert app.process.wait(30) == 0
    _, alive = psutil.wait_procs(children, timeout=5)
    assert children
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


@lacking(LINUX, "Only Linux lets a signal be sent to a thread's id")
@pytest.mark.parametrize(
    ("command", "number"),
    [("serve --headless", signal.SIGTERM), ("serve --headless", signal.SIGINT), ("open", signal.SIGTERM)],
)
def test_a_signal_that_another_thread_takes_stops_the_host(app, command, number):
    app.start(*command.split())
    host = psutil.Process(app.process.pid)

    def is_waiting_for_signals():
        """The desktop catches them only once its window is up. A busy main thread would notice by itself."""
        caught = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{host.pid}/status").read_text())[1]
        return int(caught, 16) >> (signal.SIGTERM - 1) & 1 and host.status() == psutil.STATUS_SLEEPING

    eventually(is_waiting_for_signals)
    other = min(thread.id for thread in host.threads() if thread.id != host.pid)
    os.kill(other, number)
    assert app.process.wait(30) == 0


def test_each_home_has_its_own_host_and_token(app, tmp_path):
    with HostProcess(tmp_path / "other") as other:
        assert other.start().endpoint.token != app.start().endpoint.token
