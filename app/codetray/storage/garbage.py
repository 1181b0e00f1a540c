"""Freeing what no snapshot uses."""

import time
from collections.abc import Callable

import numpy as np

from codetray.storage.database import Connection, Database

# Long enough that going back to last week's branch parses and embeds nothing.
KEEP_SECONDS = 7 * 24 * 3600
# But a file that is rewritten all day must not fill the disk: what is unused may be as large as what is
# used, or this large, and beyond that the oldest goes early.
SPARE_CHUNKS = 50_000

_BATCH = 200
_USED = "EXISTS (SELECT 1 FROM files WHERE content_id = contents.id)"


def collect(database: Database, check: Callable[[], None] = lambda: None) -> None:
    """In short transactions, so that jobs go on meanwhile. `check` may raise to end it early."""
    expired = time.time() - KEEP_SECONDS
    with database.read() as db:
        doomed = _doomed_contents(db, expired)
    for start in range(0, len(doomed), _BATCH):
        check()
        with database.write() as db:
            db.executemany(
                f"DELETE FROM contents WHERE id = ? AND NOT {_USED}", doomed[start : start + _BATCH]
            )
    # One transaction: between two, a job could assign a vector that was about to go.
    with database.write() as db:
        renamed = db.execute(
            """
            DELETE FROM embeddings AS it WHERE max(embedded_at, released_at) < ?
            AND (
                NOT EXISTS (SELECT 1 FROM files WHERE content_id = it.content_id AND path = it.path)
                OR model NOT IN (SELECT model FROM snapshots)  -- Never true while one has no model yet.
            )
            """,
            (expired,),
        ).rowcount
        # Only when some have lost their owner: those of a file that is half embedded have none yet.
        if doomed or renamed:
            _delete_unused_vectors(db)
    if doomed or renamed:
        database.shrink()


def _doomed_contents(db: Connection, expired: float) -> list[tuple[int]]:
    (used,) = db.execute(f"SELECT total(chunk_count) FROM contents WHERE {_USED}").fetchone()
    return db.execute(
        f"""
        SELECT id FROM (
            SELECT id, parsed_for, max(parsed_at, released_at) AS last_used,
                sum(chunk_count) OVER (ORDER BY max(parsed_at, released_at) DESC, id DESC) AS newer_chunks
            FROM contents WHERE NOT {_USED}
        )
        WHERE last_used < ? OR newer_chunks > ? OR parsed_for NOT IN (SELECT repo_id FROM snapshots)
        """,
        (expired, max(used, SPARE_CHUNKS)),
    ).fetchall()


def _delete_unused_vectors(db: Connection) -> None:
    used = np.frombuffer(b"".join(keys for (keys,) in db.execute("SELECT keys FROM embeddings")), "<i8")
    kept = np.fromiter((key for (key,) in db.execute("SELECT key FROM vectors")), np.int64)
    unused = kept[~np.isin(kept, used)]
    db.executemany("DELETE FROM vectors WHERE key = ?", [(key,) for key in unused.tolist()])
