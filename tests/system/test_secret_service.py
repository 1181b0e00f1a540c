"""The token in a real keyring: GNOME's Secret Service, on a bus and in a home of its own."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from codetray.contract.host import RotateToken
from codetray.remote.client import Remote
from codetray.system.home import Home
from tests.support.systems import LINUX, lacking
from tests.support.waiting import eventually

MISSING = [name for name in ("dbus-daemon", "dbus-send", "gnome-keyring-daemon") if not shutil.which(name)]

pytestmark = [
    lacking(LINUX, "The Secret Service is Linux's keyring"),
    lacking(not MISSING, f"Not installed: {', '.join(MISSING)}"),
]

# It names no service folders, so the bus starts no daemon that the test would not know to end.
BUS = """\
<busconfig>
  <type>session</type>
  <listen>unix:dir={folder}</listen>
  <policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>
"""


def test_the_token_lives_in_the_keyring_alone_and_survives_a_restart(app, keyring):
    token = app.start(**keyring.environment).endpoint.token
    assert keyring.token_of(app) == token
    assert app.endpoint.token_file is None
    assert files_holding(token, app.home, keyring.home) == []

    app.quit()
    assert app.start(**keyring.environment).endpoint.token == token
    assert app.agent().repositories() == []


def test_an_earlier_token_file_moves_into_the_keyring(app, keyring):
    token = app.start(PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring").endpoint.token
    assert files_holding(token, app.home) == [app.home / "token"]
    app.quit()

    assert app.start(**keyring.environment).endpoint.token == token
    assert keyring.token_of(app) == token
    assert files_holding(token, app.home, keyring.home) == []


def test_rotating_replaces_the_token_in_the_keyring_and_revokes_the_old_one(app, keyring):
    old = app.start(**keyring.environment).endpoint.token
    assert app.agent().repositories() == []

    new = Remote(Home.at(app.home)).command(RotateToken()).token

    assert keyring.token_of(app) == new != old
    assert files_holding(new, app.home, keyring.home) == []
    assert app.status_with(old) == 401
    assert app.refresh().agent().repositories() == []

    app.quit()
    assert app.start(**keyring.environment).endpoint.token == new
    assert app.status_with(old) == 401


class Keyring:
    def __init__(self, home, bus_address):
        self.home = home
        self.environment = {
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(home),
            "DBUS_SESSION_BUS_ADDRESS": bus_address,
        }

    def token_of(self, app):
        backend = "keyring.backends.SecretService.Keyring"
        return self._run(sys.executable, "-m", "keyring", "-b", backend, "get", "codetray", app.home)

    def is_unlocked(self):
        return "boolean false" in self._run(
            "dbus-send",
            "--print-reply",
            "--dest=org.freedesktop.secrets",
            "/org/freedesktop/secrets/aliases/default",
            "org.freedesktop.DBus.Properties.Get",
            "string:org.freedesktop.Secret.Collection",
            "string:Locked",
        )

    def _run(self, *command):
        environment = os.environ | self.environment
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout.strip()


@pytest.fixture(autouse=True)
def host_finds_the_keyring_by_itself(monkeypatch):
    monkeypatch.delenv("PYTHON_KEYRING_BACKEND")


@pytest.fixture(scope="module")
def keyring(tmp_path_factory):
    home = tmp_path_factory.mktemp("keyring")
    (home / "bus.conf").write_text(BUS.format(folder=home))
    with ExitStack() as daemons:
        bus = daemons.enter_context(
            daemon("dbus-daemon", "--nofork", "--print-address", f"--config-file={home}/bus.conf")
        )
        keyring = Keyring(home, bus.stdout.readline().strip())
        secrets = daemons.enter_context(
            daemon(
                "gnome-keyring-daemon",
                "--foreground",
                "--unlock",
                "--components=secrets",
                **keyring.environment,
            )
        )
        secrets.stdin.write("the login password")
        secrets.stdin.close()
        eventually(keyring.is_unlocked, 30)
        yield keyring


@contextmanager
def daemon(*command, **environment):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def files_holding(secret, *folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path for path in files if secret.encode() in path.read_bytes()]
