"""Every test runs in a throwaway home, with no keyring and no display. The model is the real one."""

import os
import tempfile
from pathlib import Path

import pytest

from tests.support import repos
from tests.support.process import HostProcess

# Set before anything reads them. The model is downloaded once, into the checkout.
_HOME = tempfile.TemporaryDirectory(prefix="codetray-tests-")
os.environ.setdefault("HF_HUB_CACHE", str(Path(__file__).parent.parent / ".model_cache"))
for _name in [name for name in os.environ if name.startswith(("XDG_", "DBUS_", "CODETRAY_"))]:
    del os.environ[_name]
for _name in ("DISPLAY", "WAYLAND_DISPLAY", "HF_HOME"):
    os.environ.pop(_name, None)
os.environ.update(
    HOME=_HOME.name,
    USERPROFILE=_HOME.name,
    XDG_RUNTIME_DIR=_HOME.name,
    GIT_CONFIG_NOSYSTEM="1",
    PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring",
    QT_QPA_PLATFORM="offscreen",
)


@pytest.fixture(scope="session")
def model():
    from codetray.embedding.source import ModelSource

    return ModelSource().require(lambda share: None)


@pytest.fixture
def host(tmp_path, model):
    """A host inside this process."""
    from codetray.host.host import Host
    from codetray.system.home import Home

    with Host(Home.at(tmp_path / "home"), port=0) as running:
        yield running


@pytest.fixture
def app(tmp_path, model):
    """A `codetray serve --headless` process of this test's own, not yet started."""
    with HostProcess(tmp_path / "home") as process:
        yield process


@pytest.fixture(scope="module")
def shared_app(tmp_path_factory, model):
    """One running process for the tests of a module."""
    with HostProcess(tmp_path_factory.mktemp("home")) as process:
        yield process.start()


@pytest.fixture
def make_repo(tmp_path):
    return lambda files, name="repo": repos.git_repo(tmp_path / name, files)


@pytest.fixture
def slow_repo(tmp_path):
    """Takes long enough to index that a test can act on its job."""
    return lambda name="slow", files=150: repos.write(tmp_path / name, repos.generated(name, files))
