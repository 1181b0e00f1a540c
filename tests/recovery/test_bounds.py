"""Jobs, unused content, the write-ahead log and the logs all stay bounded."""

import logging
import sqlite3
import threading
import time
from contextlib import closing

import numpy as np
import pytest

from codetray.contract.errors import CodetrayError
from codetray.storage import database, garbage, schema, vectors
from codetray.storage.database import Database
from codetray.system.home import Home
from codetray.system.logs import logging_to
from tests.support.clock import clock_at
from tests.support.repos import SHOP, generated, write
from tests.support.stored import Stored
from tests.support.waiting import eventually

DAY = 24 * 3600


def size(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return sum(path.stat().st_size for path in files if not path.name.startswith(("jobs.db", "reserve")))


def test_finished_jobs_and_unused_content_go_after_seven_days(app, make_repo):
    agent = app.start().agent()
    folder = make_repo(SHOP)
    agent.index(folder)
    (folder / "web/cart.ts").unlink()
    (folder / "README.md").rename(folder / "ABOUT.md")
    agent.index(folder)
    app.quit()
    stored = Stored(app.home)
    work = stored.work()

    def after(days):
        rounds = app.log().count("Cleaned up")
        app.patch(clock_at(time.time() + days * DAY))
        agent = app.start().agent()
        eventually(lambda: app.log().count("Cleaned up") > rounds)
        jobs = agent.call("list_background_jobs")["total_count"]
        agent.wait_for_vectors()
        assert agent.paths("outgoing email", mode="semantic")[0] == "mailer/send.go"
        app.quit()
        return jobs

    assert (after(6), stored.work()) == (2, work)
    assert after(8) == 0
    parses, keys = stored.work()
    assert len(parses) == len(SHOP) - 1
    assert {key for (key,) in keys} == stored.vector_keys(folder)


def test_cleaning_up_spares_the_vectors_of_a_file_that_is_half_embedded(tmp_path):
    with closing(Database(tmp_path / "index.db", schema.INDEX)) as index:
        with index.write() as db:
            vectors.put(db, [7], np.ones((1, 4), np.float32))
        garbage.collect(index)
    assert Stored(tmp_path).work()[1] == {(7,)}


def test_removing_a_repository_frees_its_space(app, slow_repo):
    agent = app.start().agent()
    folder = slow_repo(files=22)
    agent.index(folder)
    write(folder, {"pkg0/module_0.py": "edited = True\n"})
    agent.settled("slow")
    assert size(app.home) > 3_000_000
    app.json("remove", "slow", "--yes")
    assert size(app.home) < 200_000
    assert Stored(app.home).work() == (set(), set())


def test_a_file_rewritten_all_day_cannot_fill_the_disk(host, tmp_path, monkeypatch):
    from codetray.contract.jobs import GetJob, StartIndexing
    from codetray.contract.repos import ListRepositories

    monkeypatch.setattr(garbage, "SPARE_CHUNKS", 50)
    folder = write(tmp_path / "repo", {"busy.py": ""})
    job_id = host.service.command(StartIndexing(str(folder))).job_id
    eventually(lambda: host.service.query(GetJob(job_id)).status == "completed")
    for version in range(12):
        write(folder, {"busy.py": generated(version, 1)["pkg0/module_0.py"]})
        eventually(lambda: host.service.query(ListRepositories()).repositories[0].index.state == "ready")
    eventually(lambda: len(Stored(host.home.data).work()[0]) <= 5)


def test_the_write_ahead_log_is_bounded_even_when_readers_overlap(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_MAX_LOG_BYTES", 1_000_000)
    jobs = Database(tmp_path / "jobs.db", schema.JOBS)
    stop = threading.Event()

    def read():
        while not stop.is_set():
            with jobs.read() as db:
                db.execute("SELECT count(*) FROM jobs").fetchall()
                time.sleep(0.02)

    readers = [threading.Thread(target=read) for _ in range(3)]
    sizes = []
    with closing(jobs):
        for reader in readers:
            reader.start()
        try:
            for number in range(200):
                with jobs.write() as db:
                    db.execute("REPLACE INTO jobs VALUES (1, ?)", (str(number) * 50_000,))
                sizes.append((tmp_path / "jobs.db-wal").stat().st_size)
        finally:
            stop.set()
            for reader in readers:
                reader.join()
    assert max(sizes) < 2_000_000


def test_logs_are_bounded_and_hold_no_secret(tmp_path):
    home = Home.at(tmp_path)
    home.create()
    with logging_to(home, ["hunter2"]):
        for _ in range(150):
            logging.getLogger("codetray.test").info("Bearer hunter2 %s", "x" * 100_000)
    assert size(home.logs) <= 8_000_000
    assert "Bearer [secret] x" in (home.logs / "codetray.log").read_text()


def test_migrations_run_in_order_and_a_failed_one_changes_nothing(tmp_path):
    path = tmp_path / "a.db"
    steps = ["CREATE TABLE t (a); INSERT INTO t VALUES (1)", "ALTER TABLE t ADD b DEFAULT 2"]
    Database(path, steps[:1]).close()
    Database(path, steps).close()
    with pytest.raises(CodetrayError, match="no such table"):
        Database(path, [*steps, "DELETE FROM t; DROP TABLE missing"])
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT *, (SELECT * FROM pragma_user_version) FROM t").fetchall() == [(1, 2, 2)]
