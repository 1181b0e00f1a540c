"""Starting, quitting and removing a repository on a disk that has no room at all."""

import os
import shutil
from contextlib import closing, suppress

import pytest

from codetray.storage.database import Database
from tests.support.privileges import drive
from tests.support.process import HostProcess
from tests.support.repos import SHOP, generated, write
from tests.support.stored import Stored


@pytest.fixture
def disk(tmp_path):
    with drive(tmp_path / "disk", 48) as mounted:
        yield mounted


@pytest.fixture
def app(disk, model):
    with HostProcess(disk / "home") as process:
        yield process


def fill(disk):
    with suppress(OSError), (disk / "ballast").open("ab", buffering=0) as ballast:
        while True:
            ballast.write(bytes(1 << 20))
    assert shutil.disk_usage(disk).free == 0


def room(app):
    return shutil.disk_usage(app.home).free + (app.home / "reserve").stat().st_size


@pytest.mark.parametrize("host", ["running", "quit", "killed"])
def test_removing_a_repository_frees_room(app, disk, tmp_path, host):
    agent = app.start().agent()
    agent.index(write(tmp_path / "shop", SHOP))
    agent.index(write(tmp_path / "large", generated("large", 8)))
    if host != "running":
        app.quit() if host == "quit" else app.kill()
    fill(disk)
    before = room(app)

    assert "and its index" in app.json("remove", "large", "--yes")["message"]
    assert room(app) > before + 500_000
    agent = app.refresh().agent()
    assert [one["name"] for one in agent.repositories()] == ["shop"]
    assert agent.paths("hash_password", mode="keyword")
    stored = Stored(app.home)
    assert stored.rows("SELECT count(*) FROM contents") == [(len(SHOP),)]
    assert stored.rows("PRAGMA integrity_check") == [("ok",)]


def test_the_host_starts_and_quits_cleanly_while_something_keeps_the_disk_full(app, disk):
    app.start().quit()
    for _ in range(2):
        fill(disk)
        app.start()
        with (app.home / "logs/codetray.log").open("ab") as log:  # Its last block has no room either.
            log.write(b"\n" * (-log.tell() % os.statvfs(disk).f_bsize))
        fill(disk)
        app.quit()
        assert "Traceback" not in app.process.communicate()[1]


def test_a_used_reserve_is_made_whole_again(host):
    whole = host.home.reserve_file.stat().st_size
    os.truncate(host.home.reserve_file, 1000)
    host.parts.maintenance.round()
    assert host.home.reserve_file.stat().st_size == whole


def test_without_a_reserve_the_refusal_to_start_names_the_disk(app, disk):
    app.start().quit()
    (app.home / "reserve").unlink()
    fill(disk)
    refused = app.run("serve", "--headless")
    assert refused.returncode == 1
    assert refused.stderr.startswith(
        f"codetray: Codetray cannot start. The disk that holds {app.home} is full"
    )
    assert "disk full" in app.run("remove", "shop", "--yes").stderr


def test_a_deletion_larger_than_the_room_is_done_in_steps(disk):
    with closing(
        Database(disk / "test.db", ["CREATE TABLE rows (id INTEGER PRIMARY KEY, data)"])
    ) as database:
        database.write_each("INSERT INTO rows VALUES (?, zeroblob(300))", [(n,) for n in range(30_000)])
        database.shrink()
        write(disk, {"spare": bytes(1 << 20)})
        fill(disk)
        (disk / "spare").unlink()

        # Every page keeps a row, so every page has to be written.
        database.write_each("DELETE FROM rows WHERE id = ?", [(n,) for n in range(30_000) if n % 10])
        database.shrink()
        with database.read() as db:
            assert db.execute("SELECT count(*) FROM rows").fetchone() == (3000,)
        assert shutil.disk_usage(disk).free > 6_000_000
