"""A large ChromaDB store keeps fewer dimensions, and answers as before."""

import threading
from contextlib import closing, contextmanager

import chromadb
import numpy as np
import pytest

from codetray.storage import schema, vectors
from codetray.storage.chroma import embedded
from codetray.storage.chroma.client import Chroma
from codetray.storage.chroma.embedded import EmbeddedStores
from codetray.storage.chroma.stores import VectorStore
from codetray.storage.database import Database
from tests.support.waiting import eventually

STORE = VectorStore(1, "model")
KEYS = range(-200, 200)
DEADLINE = 60


class Stores:
    """An index with a vector for each key, and the repositories that ChromaDB has reported as lost."""

    def __init__(self, root, index):
        self.root, self.index, self.lost = root, index, []
        self.folder = root / str(embedded.embedded_id(STORE))
        # As in a model's vectors, some dimensions matter more than others.
        values = np.random.default_rng(1).normal(size=(len(KEYS), 512)) * 0.99 ** np.arange(512)
        with index.write() as db:
            vectors.put(db, KEYS, values)
            _, self.values = vectors.get(db, KEYS)

    @contextmanager
    def running(self):
        with closing(Chroma(self.root, self.index, None, str, self.lost.append)) as chroma:
            chroma.open(STORE).result(DEADLINE)
            yield chroma

    def assert_exact(self, chroma, keys=KEYS):
        for at in (0, 150, 399):
            query = self.values[at]
            cosines = self.values[: len(keys)] @ query
            expected = [keys[best] for best in np.argsort(-cosines)[:10]]
            assert chroma.nearest(STORE, query, 10).result(DEADLINE) == expected

    def wait_until_reduced(self):
        eventually(lambda: [path.name for path in self.folder.iterdir()] == ["reduced"], DEADLINE)

    def reduced_rows(self):
        settings = chromadb.Settings(anonymized_telemetry=False)
        with chromadb.PersistentClient(self.folder / "reduced", settings) as client:
            return client.get_collection("vectors").get(include=["embeddings", "metadatas"])


@pytest.fixture
def stores(tmp_path):
    with closing(Database(tmp_path / "index.db", schema.INDEX)) as index:
        yield Stores(tmp_path / "chroma", index)


def add(chroma, keys):
    chroma.add(STORE, {key: {"symbol": f"s{key}"} for key in keys}).result(DEADLINE)


def test_a_store_is_reduced_once_it_outgrows_the_limit(stores, monkeypatch):
    monkeypatch.setattr(embedded, "_MOST_FULL_VECTORS", 200)
    with stores.running() as chroma:
        add(chroma, KEYS[:200])
        stores.assert_exact(chroma, KEYS[:200])
        assert not (stores.folder / "reduced").exists()
        add(chroma, KEYS[200:300])
        add(chroma, KEYS[300:])
        stores.wait_until_reduced()
        stores.assert_exact(chroma)

    rows = stores.reduced_rows()
    assert rows["embeddings"].shape == (len(KEYS), 171)
    assert dict(zip(rows["ids"], rows["metadatas"], strict=True)) == {
        str(key): {"symbol": f"s{key}"} for key in KEYS
    }
    assert stores.lost == []


def test_a_large_store_of_full_vectors_answers_while_it_is_reduced_and_after_a_restart(stores, monkeypatch):
    with stores.running() as chroma:
        add(chroma, KEYS[:300])

    monkeypatch.setattr(embedded, "_MOST_FULL_VECTORS", 200)
    stepped, reduce = threading.Event(), EmbeddedStores.reduce
    with monkeypatch.context() as one_step:

        def reduce_once(*arguments):
            one_step.setattr(EmbeddedStores, "to_reduce", lambda _: None)
            reduce(*arguments)
            stepped.set()

        one_step.setattr(EmbeddedStores, "reduce", reduce_once)
        with stores.running() as chroma:
            assert stepped.wait(DEADLINE)
            add(chroma, KEYS[300:])
            stores.assert_exact(chroma)
    assert 100 < len(stores.reduced_rows()["ids"]) < len(KEYS)

    with stores.running() as chroma:
        stores.wait_until_reduced()
        stores.assert_exact(chroma)
    assert (len(stores.reduced_rows()["ids"]), stores.lost) == (len(KEYS), [])


def test_a_search_does_not_wait_for_chromadb_to_come_back_from_a_rest(stores, monkeypatch):
    monkeypatch.setattr(vectors, "_SCORED_AT_ONCE", 70)
    with stores.running() as chroma:
        add(chroma, KEYS)
        chroma.release(0).result(DEADLINE)
        answered, prepare = threading.Event(), chroma._stores.child._prepare
        monkeypatch.setattr(chroma._stores.child, "_prepare", lambda: answered.wait() and prepare())
        try:
            stores.assert_exact(chroma)
        finally:
            answered.set()
        eventually(lambda: not chroma._stores.child.is_resting, DEADLINE)
        stores.assert_exact(chroma)


def test_a_reduced_store_that_lost_its_axes_is_filled_again(stores, monkeypatch):
    monkeypatch.setattr(embedded, "_MOST_FULL_VECTORS", 200)
    with stores.running() as chroma:
        add(chroma, KEYS)
        stores.wait_until_reduced()
        chroma.release(0).result(DEADLINE)
        (stores.folder / "reduced/axes.npy").unlink()

        assert chroma.open(STORE).exception(DEADLINE)
        assert stores.lost == [STORE.repo_id]
        add(chroma, KEYS)
        stores.assert_exact(chroma)
