"""Every test runs in a throwaway home, with no keyring and no display. The model is the real one."""

import multiprocessing.util
import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import job_gate, repos
from tests.support.fork_server import ForkServer
from tests.support.isolation import isolate, move_home
from tests.support.patience import USUAL_WAITS, set_waits
from tests.support.process import HostProcess
from tests.support.systems import WINDOWS, WINE

isolate()
HostProcess.fork_server = ForkServer()

SLOWEST_FOLDERS = ("recovery", "upkeep")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    """Keep paths short on Windows, where a login entry with two of them may have only 260 characters."""
    if WINDOWS and not config.option.basetemp:
        config.option.basetemp = folder = tempfile.mkdtemp(prefix="test-", dir=Path.home().anchor)
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


def pytest_collection_modifyitems(items):
    """Put the slowest folders first, so that no xdist worker is left with a long file at the end."""
    items.sort(key=lambda item: item.path.parent.name not in SLOWEST_FOLDERS)


@pytest.fixture(scope="session")
def model():
    from codetray.embedding import built_in

    return built_in.load()


@pytest.fixture
def host(tmp_path, model, monkeypatch):
    """A host inside this process."""
    from codetray.host.host import Host
    from codetray.system.home import Home

    set_waits(monkeypatch, USUAL_WAITS)
    if HostProcess.fork_server.suits(os.environ):
        monkeypatch.setattr(multiprocessing.util, "spawnv_passfds", HostProcess.fork_server.spawn_child)
    with Host(Home.at(tmp_path / "home"), port=0) as running:
        yield running
    running.home.reserve_file.unlink(missing_ok=True)  # pytest keeps hundreds of homes.


@pytest.fixture
def app(tmp_path, model):
    """A `codetray serve --headless` process of this test's own, not yet started."""
    with HostProcess(tmp_path / "home") as process:
        yield process


@pytest.fixture(scope="module")
def shared_app(tmp_path_factory, model):
    """One running process for the tests of a module."""
    with HostProcess(tmp_path_factory.mktemp("home")) as process:
        if WINE:
            process.be_patient()
        yield process.start()


@pytest.fixture
def gate(tmp_path, monkeypatch, request):
    """A `JobGate` for the jobs of this test's `host` or `app`."""
    gate = job_gate.JobGate(repos.write(tmp_path / "job gate", {}))
    if "app" in request.fixturenames:
        request.getfixturevalue("app").use_gate(gate)
    with closing(job_gate.GatedSubmit(gate)) as submit:
        monkeypatch.setattr(job_gate.Workers, "submit", submit)
        yield gate


@pytest.fixture
def make_repo(tmp_path):
    return lambda files, name="repo": repos.git_repo(tmp_path / name, files)


@pytest.fixture
def slow_repo(tmp_path):
    """A maker of folders whose files need 26 vectors each. To keep their jobs running, hold a `gate`."""
    return lambda name="slow", files=10: repos.write(tmp_path / name, repos.generated(name, files))


@pytest.fixture
def download(tmp_path, monkeypatch):
    """Pose as the single file, for a user with an empty home. `packaging/smoke` tries the real one."""
    from codetray.system import bundle

    def unpack(libraries="libraries-1"):
        files = {
            f"launcher/{libraries}": f"program for {libraries}",
            "codetray/resources/icon": "",
            "claimed": "",
        }
        monkeypatch.setattr(bundle, "FOLDER", repos.write(tmp_path / f"_MEI{libraries}", files))

    (tmp_path / "user").mkdir(exist_ok=True)
    move_home(monkeypatch, tmp_path / "user")
    unpack()
    return unpack
