"""A long reader holds up no writer, and a long writer holds up no search."""

import threading
from contextlib import closing, contextmanager

import numpy as np
import pytest

from codetray.storage import database, schema, vectors
from codetray.storage.chroma.client import Chroma
from codetray.storage.chroma.stores import VectorStore
from codetray.storage.database import Database
from tests.concurrency.gates import DEADLINE, in_background, without_blocking

LIMIT = 100_000


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_MAX_LOG_BYTES", LIMIT)
    with closing(Database(tmp_path / "jobs.db", schema.JOBS)) as opened:
        yield opened


def write(store, text):
    with store.write() as db:
        db.execute("REPLACE INTO jobs VALUES (1, ?)", (text,))


def log_bytes(store):
    return store.path.with_name("jobs.db-wal").stat().st_size


@contextmanager
def long_reader(store):
    with store.read() as db:
        db.execute("SELECT * FROM jobs").fetchall()
        yield


def test_writes_go_on_beside_a_long_reader_and_the_log_is_cut_after_it(store):
    def write_many():
        write(store, "x" * 20 * LIMIT)
        for number in range(200):  # A wait in each write would add up to more than the deadline.
            write(store, str(number))

    with long_reader(store):
        without_blocking(write_many)
        assert log_bytes(store) > LIMIT
    write(store, "last")
    assert log_bytes(store) <= LIMIT


def test_shrinking_waits_for_a_long_reader_without_holding_up_a_writer(store, monkeypatch):
    monkeypatch.setattr(database, "_SHRINK_SECONDS", 10 * DEADLINE, raising=False)
    truncating, truncate = threading.Event(), store._truncate_log
    monkeypatch.setattr(store, "_truncate_log", lambda: truncating.set() or truncate())
    with long_reader(store):
        write(store, "before")
        shrinking = in_background(store.shrink)
        assert truncating.wait(DEADLINE)
        without_blocking(write, store, "meanwhile")
        assert not shrinking.done()
    shrinking.result(DEADLINE)
    assert log_bytes(store) == 0


def test_a_vector_search_does_not_wait_behind_a_copy_that_waits_for_the_writer(tmp_path, monkeypatch):
    store, vector = VectorStore(1, "model"), np.array([1, 0, 0, 0], np.float32)
    with (
        closing(Database(tmp_path / "index.db", schema.INDEX)) as index,
        closing(Chroma(tmp_path / "chroma", index, None, str, lambda repo_id: None)) as chroma,
    ):
        with index.write() as db:
            vectors.put(db, [7], vector[None])
        chroma.open(store).result(3 * DEADLINE)
        with index.write():
            waiting, begin = threading.Event(), index.write
            monkeypatch.setattr(index, "write", lambda *check: waiting.set() or begin(*check))
            copying = chroma.add(store, {7: {"language": "python"}})
            assert waiting.wait(DEADLINE)
            assert chroma.nearest(store, vector, 5).result(DEADLINE) == [7]
            assert not copying.done()
        copying.result(DEADLINE)
        assert chroma.nearest(store, vector, 5).result(DEADLINE) == [7]
        with index.read() as db:
            assert vectors.count_mirrored(db, chroma.id_of(store)) == 1
