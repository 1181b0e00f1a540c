"""The compact copy of each vector, and which vectors describe which file."""

import json
import os
import time
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from codetray.storage.database import Connection
from codetray.storage.snapshots import IndexedFile, indexed_files

Keys = NDArray[np.int64]
Vectors = NDArray[np.float32]

_AMONG = "IN (SELECT value FROM json_each(?))"
_SCORED_AT_ONCE = 5000


def put(db: Connection, keys: Sequence[int], vectors: Vectors) -> None:
    """Store vectors at one byte for each dimension.

    That changes a cosine by less than 0.002, and takes a quarter of the disk.
    """
    scaled = np.rint(vectors / np.abs(vectors).max(axis=1, keepdims=True) * 127).astype(np.int8)
    db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", zip(keys, map(bytes, scaled), strict=True))


def get(db: Connection, keys: Iterable[int]) -> tuple[list[int], Vectors]:
    """Return those of `keys` that are stored, in order, and their vectors scaled to length 1."""
    query = "SELECT vectors.key, vector FROM json_each(?) CROSS JOIN vectors ON vectors.key = value"
    rows = db.execute(query, (_json(sorted(set(keys))),)).fetchall()
    if not rows:
        return [], np.zeros((0, 0), np.float32)
    found, blobs = zip(*rows, strict=True)
    vectors = np.frombuffer(b"".join(blobs), np.int8).reshape(len(rows), -1).astype(np.float32)
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return list(found), vectors


def stored(db: Connection, keys: Iterable[int]) -> set[int]:
    return {key for (key,) in db.execute(f"SELECT key FROM vectors WHERE key {_AMONG}", (_json(keys),))}


def assign(db: Connection, file: IndexedFile, model: str, keys: Sequence[int]) -> None:
    """Record the file's key and its chunks', unless a clean-up has just taken something they need."""
    if stored(db, keys) == set(keys):
        db.execute(
            "INSERT OR REPLACE INTO embeddings SELECT id, ?, ?, ?, 0, ? FROM contents WHERE id = ?",
            (os.fsencode(file.path), model, time.time(), np.array(keys, "<i8").tobytes(), file.content_id),
        )
        # Another repository may have the same text at that path, and then has these vectors too.
        db.execute(
            """
            UPDATE snapshots SET vector_generation = vector_generation + 1
            WHERE id IN (SELECT snapshot_id FROM files WHERE content_id = ? AND path = ?)
            """,
            (file.content_id, os.fsencode(file.path)),
        )


def unembedded(db: Connection, snapshot_id: int, model: str, since: float = 0) -> list[IndexedFile]:
    """Return the files that have no vectors, or none from `since` on."""
    condition = """
        chunk_count > 0 AND NOT EXISTS (
            SELECT 1 FROM embeddings e
            WHERE e.content_id = files.content_id AND e.path = files.path AND model = ? AND embedded_at >= ?
        )
    """
    return indexed_files(db, snapshot_id, condition, (model, since))


def keys_by_file(db: Connection, snapshot_id: int, model: str) -> dict[tuple[str, int], Keys]:
    """Return the vector keys of each file that has them, by its path and content id."""
    rows = db.execute(
        """
        SELECT path, content_id, keys FROM files JOIN embeddings USING (content_id, path)
        WHERE snapshot_id = ? AND model = ?
        """,
        (snapshot_id, model),
    )
    return {(os.fsdecode(path), content_id): np.frombuffer(keys, "<i8") for path, content_id, keys in rows}


def count_in_use(db: Connection, repo_id: int, model: str) -> int:
    """Count the vectors that any snapshot of the repository uses."""
    (size,) = db.execute(
        """
        SELECT total(length(keys)) FROM embeddings e WHERE model = ? AND EXISTS (
            SELECT 1 FROM files f JOIN snapshots ON id = snapshot_id
            WHERE f.content_id = e.content_id AND f.path = e.path AND repo_id = ?
        )
        """,
        (model, repo_id),
    ).fetchone()
    return int(size) // 8


def any_in(db: Connection, snapshot_id: int) -> bool:
    query = "SELECT 1 FROM files JOIN embeddings USING (content_id, path) WHERE snapshot_id = ? LIMIT 1"
    return db.execute(query, (snapshot_id,)).fetchone() is not None


def not_mirrored(db: Connection, store_id: int, keys: Iterable[int]) -> set[int]:
    rows = db.execute(
        """
        SELECT value FROM json_each(?) wanted
        WHERE NOT EXISTS (SELECT 1 FROM mirrored WHERE store_id = ? AND mirrored.key = wanted.value)
        """,
        (_json(keys), store_id),
    )
    return {key for (key,) in rows}


def count_mirrored(db: Connection, store_id: int) -> int:
    return int(db.execute("SELECT count(*) FROM mirrored WHERE store_id = ?", (store_id,)).fetchone()[0])


def nearest_mirrored(db: Connection, store_id: int, vector: Vectors, count: int) -> list[int]:
    """Return the keys of a store's vectors that are nearest to `vector`, by scoring every one of them."""
    keys = mirrored_keys(db, store_id)
    best: list[int] = []
    for start in range(0, len(keys), _SCORED_AT_ONCE):
        best = nearest_among(db, best + keys[start : start + _SCORED_AT_ONCE], vector, count)
    return best


def nearest_among(db: Connection, keys: Sequence[int], vector: Vectors, count: int) -> list[int]:
    """Return those of `keys` whose vectors are nearest to `vector`. Any that are not stored come last."""
    found, values = get(db, keys)
    if not found:
        return list(keys[:count])
    order = np.argsort(-np.einsum("ij,j->i", values, vector), kind="stable")
    best = [found[at] for at in order[:count]]
    return best if len(best) == count else [*best, *set(keys).difference(found)][:count]


def mirrored_keys(db: Connection, store_id: int) -> list[int]:
    return [key for (key,) in db.execute("SELECT key FROM mirrored WHERE store_id = ?", (store_id,))]


def sample_mirrored(db: Connection, store_id: int, size: int) -> list[int]:
    """Return a few keys that the store should hold.

    Keys are hashes, so the first few are as good as a random few.
    """
    query = "SELECT key FROM mirrored JOIN vectors USING (key) WHERE store_id = ? LIMIT ?"
    return [key for (key,) in db.execute(query, (store_id, size))]


def mark_mirrored(db: Connection, store_id: int, keys: Iterable[int]) -> None:
    db.executemany("INSERT OR IGNORE INTO mirrored VALUES (?, ?)", [(store_id, key) for key in keys])


def forget_mirrored(db: Connection, store_id: int) -> None:
    db.execute("DELETE FROM mirrored WHERE store_id = ?", (store_id,))


def mirroring_stores(db: Connection) -> set[int]:
    return {store_id for (store_id,) in db.execute("SELECT DISTINCT store_id FROM mirrored")}


def _json(keys: Iterable[int]) -> str:
    return json.dumps(list(keys))
