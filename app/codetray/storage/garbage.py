"""Freeing what no snapshot uses."""

import time
from collections.abc import Callable

import numpy as np

from codetray.storage import segments
from codetray.storage.database import Connection, Database

# This is long enough that going back to last week's branch parses and embeds nothing.
KEEP_SECONDS = 7 * 24 * 3600
# But a file that is rewritten all day must not fill the disk: what is unused may be as large as what is
# used, or this large, and beyond that the oldest goes early.
SPARE_CHUNKS = 50_000

_BATCH = 200
_USED = "EXISTS (SELECT 1 FROM files WHERE content_id = contents.id)"


def collect(database: Database, check: Callable[[], None] = lambda: None) -> None:
    """Delete the contents, segments and vectors that have been unused for long enough.

    It uses short transactions, so that jobs go on meanwhile. `check` may raise to end it early.
    """
    expired = time.time() - KEEP_SECONDS
    with database.read() as db:
        expired_ids = _expired_contents(db, expired)
    for start in range(0, len(expired_ids), _BATCH):
        check()
        database.write_each(
            f"DELETE FROM contents WHERE id = ? AND NOT {_USED}", expired_ids[start : start + _BATCH]
        )
    with database.read() as db:
        outdated = segments.outdated(db, expired)
    segments.drop(database, outdated)
    segments.sweep(database)
    # Between two transactions, a job could assign a vector that was about to go.
    with database.writing_alone():
        with database.write() as db:
            released = db.execute(
                """
                DELETE FROM embeddings AS it WHERE max(embedded_at, released_at) < ?
                AND (
                    NOT EXISTS (SELECT 1 FROM files WHERE content_id = it.content_id AND path = it.path)
                    OR model NOT IN (SELECT model FROM snapshots)  -- Never true while one has no model yet.
                )
                """,
                (expired,),
            ).rowcount
            # Vectors go only when some have lost their owner, since a half-embedded file's have none yet.
            unused = _unused_vectors(db) if expired_ids or released else []
        database.write_each("DELETE FROM vectors WHERE key = ?", unused)
    if expired_ids or released:
        database.shrink()


def _expired_contents(db: Connection, expired: float) -> list[tuple[int]]:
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


def _unused_vectors(db: Connection) -> list[tuple[int]]:
    used = np.frombuffer(b"".join(keys for (keys,) in db.execute("SELECT keys FROM embeddings")), "<i8")
    kept = np.fromiter((key for (key,) in db.execute("SELECT key FROM vectors")), np.int64)
    return [(key,) for key in kept[~np.isin(kept, used)].tolist()]
