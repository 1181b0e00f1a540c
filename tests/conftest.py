"""Every test runs in a throwaway home, with no keyring and no display. The model is the real one."""

import pytest

from tests.support import repos
from tests.support.isolation import isolate
from tests.support.process import HostProcess

isolate()


@pytest.fixture(scope="session")
def model():
    from codetray.embedding import built_in

    return built_in.load()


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
