"""What the host does for macOS's sake. All but the calls to macOS itself run on any Unix."""

import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from codetray.contract.builds import AllowBuilds
from codetray.contract.jobs import GetJob, StartIndexing
from codetray.host.respelling import respell_repositories
from codetray.repos.folders import repository_root
from codetray.storage.catalog import Catalog
from codetray.system import developer_tools
from codetray.system.app_nap import prevent_app_nap
from codetray.system.developer_tools import is_stand_in
from codetray.system.disk_image import is_on_disk_image
from codetray.system.real_paths import real_path
from tests.support.repos import write
from tests.support.systems import MACOS, WINDOWS, lacking
from tests.support.waiting import eventually

pytestmark = lacking(not WINDOWS, "These need a Unix's shell, links and limits")
on_macos = lacking(MACOS, "This calls macOS itself")

# This starts a host as macOS would have it, and prints what its children then get.
START = """
import os, resource, sys
from contextlib import ExitStack
from codetray.host import launch
from codetray.host.host import Host
from codetray.system.home import Home

launch.MACOS = True
os.environ.pop("CODETRAY_READING_PATH", None)
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 1000))
sys.executable = os.environ.get("POSE_AS", sys.executable)
with ExitStack() as stack:
    launch.become_host(Host(Home.current(), 0, headless=True), stack, lambda *_: True)
    os.system("brewed; ulimit -n")
"""


def start_from_finder(home, **more):
    write(home, {".profile": 'PATH="$HOME/brew:$PATH"', "brew/brewed": "#!/bin/sh\necho found"})
    (home / "brew/brewed").chmod(0o755)
    environment = os.environ | {"HOME": str(home), "SHELL": "/bin/sh", "PATH": "/usr/bin:/bin", "TERM": ""}
    environment |= {"CODETRAY_HOME": str(home / "data"), **more}
    command = [sys.executable, "-c", START]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_a_host_gets_the_users_path_and_more_open_files(tmp_path, model):
    started = start_from_finder(tmp_path)
    assert started.stdout.split() == ["found", "1000"], started.stderr


def test_a_translocated_app_asks_to_be_moved_and_records_nothing(tmp_path):
    program = "/private/var/folders/x/T/AppTranslocation/1F/d/Codetray.app/Contents/MacOS/codetray"
    assert "Drag it to the Applications folder" in start_from_finder(tmp_path, POSE_AS=program).stderr
    assert not (tmp_path / "data").exists()


@on_macos
def test_a_mounted_image_is_recognised(tmp_path):
    source, image = write(tmp_path / "source", {"codetray": ""}), tmp_path / "image.dmg"
    volume = Path(f"/Volumes/codetray-test-{os.getpid()}")
    subprocess.run(["hdiutil", "create", "-srcfolder", source, "-volname", volume.name, image], check=True)
    subprocess.run(["hdiutil", "attach", "-nobrowse", image], check=True)
    try:
        assert is_on_disk_image(volume / "codetray")
        assert not is_on_disk_image(source / "codetray")
    finally:
        subprocess.run(["hdiutil", "detach", "-force", volume], check=True)


@on_macos
def test_app_nap_is_prevented():
    assert prevent_app_nap()


@on_macos
@pytest.mark.parametrize(("on_disk", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_folder_has_the_disks_spelling(tmp_path, on_disk, typed):
    write(tmp_path / "code" / unicodedata.normalize(on_disk, "café"), {"a.py": ""})
    folder, other = next((tmp_path / "code").iterdir()), tmp_path / unicodedata.normalize(typed, "Code/CAFÉ")
    if not other.exists():
        pytest.skip("This disk tells upper case from lower")

    assert repository_root(str(other)) == folder
    assert real_path(other / "a.py") == str(folder / "a.py")
    assert real_path(other / "New/b.py") == str(folder / "New/b.py")


def test_a_repository_that_is_stored_under_another_name_moves_to_the_real_one(host, make_repo, tmp_path):
    """A link stands for the other spelling, since it too leads to the folder and is not its real path."""
    stored, real = make_repo({"a.py": "def a(): ...\n"}, "typed"), tmp_path / "real"
    job_id = host.service.command(StartIndexing(str(stored), "shop", "work")).job_id
    eventually(lambda: not host.service.query(GetJob(job_id)).status.active)
    host.service.command(AllowBuilds(str(stored), True, "work"))
    stored.rename(real)
    stored.symlink_to(real)

    respell_repositories(host.home, host.service)

    (one,) = Catalog(host.home.repositories_file).all
    assert (one.path, one.name, one.project_id, one.builds_allowed) == (str(real), "shop", "work", True)


def test_apples_git_is_a_stand_in_until_the_developer_tools_are_installed(tmp_path, monkeypatch):
    monkeypatch.setattr(developer_tools, "MACOS", True)
    monkeypatch.setattr(developer_tools, "_FOLDER", tmp_path)
    git, tools = str(tmp_path / "git"), tmp_path / "CommandLineTools"

    def xcode_select(script):
        (write(tmp_path, {"xcode-select": f"#!/bin/sh\n{script}\n"}) / "xcode-select").chmod(0o755)

    xcode_select("exit 2")
    assert is_stand_in(git)
    assert not is_stand_in("/opt/homebrew/bin/git")
    assert not is_stand_in(str(tmp_path / "ruby"))

    xcode_select(f"echo '{tools}'")
    assert is_stand_in(git)
    tools.mkdir()
    assert not is_stand_in(git)
