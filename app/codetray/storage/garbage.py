"""Freeing what no snapshot uses."""

import time
from collections.abc import Callable

import numpy as np

from codetray.storage.database import Database

# Long enough that going back to last week's branch parses and embeds nothing.
KEEP_SECONDS = 7 * 24 * 3600
_BATCH = 200

_USED = {
    "contents": "EXISTS (SELECT 1 FROM files WHERE content_id = it.id)",
    "embeddings": "EXISTS (SELECT 1 FROM files WHERE (content_id, path) = (it.content_id, it.path))",
}


def collect(database: Database, check: Callable[[], None] = lambda: None, now: float | None = None) -> None:
    """In short transactions, so that jobs go on meanwhile. `check` may raise to end it early."""
    now = time.time() if now is None else now
    expired = now - KEEP_SECONDS
    with database.write() as db:
        for table, used in _USED.items():
            db.execute(f"UPDATE {table} AS it SET unused_since = NULL WHERE unused_since NOT NULL AND {used}")
            db.execute(
                f"UPDATE {table} AS it SET unused_since = ? WHERE unused_since IS NULL AND NOT {used}", (now,)
            )
        db.execute("DELETE FROM embeddings WHERE unused_since < ?", (expired,))
        doomed = db.execute(
            """
            SELECT id FROM contents WHERE unused_since < ?
            OR (unused_since NOT NULL AND parsed_for NOT IN (SELECT repo_id FROM snapshots))
            """,
            (expired,),
        ).fetchall()
    for start in range(0, len(doomed), _BATCH):
        check()
        with database.write() as db:
            query = f"DELETE FROM contents AS it WHERE id = ? AND NOT {_USED['contents']}"
            db.executemany(query, doomed[start : start + _BATCH])
    _collect_vectors(database)
    database.shrink()


def _collect_vectors(database: Database) -> None:
    # One transaction: between two, a job could assign a vector that was about to go.
    with database.write() as db:
        used = np.frombuffer(b"".join(keys for (keys,) in db.execute("SELECT keys FROM embeddings")), "<i8")
        kept = np.fromiter((key for (key,) in db.execute("SELECT key FROM vectors")), np.int64)
        unused = kept[~np.isin(kept, used)]
        db.executemany("DELETE FROM vectors WHERE key = ?", [(key,) for key in unused.tolist()])
