"""Looking into a home's index, to compare it with another or to see what work was done."""

import os
import sqlite3
from contextlib import closing

import numpy as np


class Stored:
    def __init__(self, home):
        self.home = home

    def rows(self, query, *values):
        with closing(sqlite3.connect(f"{(self.home / 'index.db').as_uri()}?mode=ro", uri=True)) as db:
            return db.execute(query, values).fetchall()

    def work(self):
        """Return every parse and every vector. Parsing something again counts as another parse."""
        return set(self.rows("SELECT id, parsed_at FROM contents")), set(self.rows("SELECT key FROM vectors"))

    def loose_contents(self):
        """Return the ids of the contents that are in no segment."""
        return [one for (one,) in self.rows("SELECT id FROM contents WHERE segment IS NULL")]

    def files(self, folder):
        """Return each listed path, with the reason why it was skipped or else None."""
        rows = self.rows("SELECT path, skipped FROM files WHERE snapshot_id = ?", _id(folder))
        return {os.fsdecode(path): skipped for path, skipped in rows}

    def everything(self, folder, ref=None):
        """Return each path's skip reason, content key, postings, chunks and vector keys."""
        rows = self.rows(
            """
            SELECT f.path, skipped, c.key, postings, keys,
                (SELECT group_concat(start_line || '-' || end_line || coalesce(symbol, '')) FROM chunks
                 WHERE content_id = c.id)
            FROM files f LEFT JOIN contents c ON c.id = f.content_id LEFT JOIN bodies b ON b.content_id = c.id
            LEFT JOIN embeddings e ON e.content_id = c.id AND e.path = f.path WHERE snapshot_id = ?
            """,
            _id(folder, ref),
        )
        return {path: rest for path, *rest in rows}

    def vector_keys(self, folder):
        return {
            key
            for row in self.everything(folder).values()
            for key in np.frombuffer(row[3] or b"", "<i8").tolist()
        }

    def mirrored_keys(self, folder):
        return {key for (key,) in self.rows("SELECT key FROM mirrored WHERE store_id = ?", _store_id(folder))}

    def chroma_keys(self, folder):
        """Return the keys that ChromaDB holds. No host may be running."""
        return {key for path in self.store(folder).rglob("chroma.sqlite3") for key in _keys_in(path.parent)}

    def store(self, folder):
        return self.home / "chroma" / str(_store_id(folder))


def _keys_in(folder):
    import chromadb

    with chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False)) as client:
        collection = client.get_collection("vectors")
        pages = (
            collection.get(include=[], limit=5000, offset=at) for at in range(0, collection.count(), 5000)
        )
        return {int(key) for page in pages for key in page["ids"]}


def _id(folder, ref=None):
    from codetray.storage.catalog import id_of

    return id_of(str(folder), ref)


def _store_id(folder):
    from codetray.embedding.built_in import MODEL_ID
    from codetray.storage.chroma.embedded import embedded_id
    from codetray.storage.chroma.stores import VectorStore

    return embedded_id(VectorStore(_id(folder), MODEL_ID))
