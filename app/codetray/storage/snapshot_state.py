"""Writing a snapshot's state: that it exists, its head, and how complete it is.

Only `indexing.sync` may import this, so that one set of rules decides the state.
"""

import time

from codetray.storage.catalog import Place
from codetray.storage.database import Connection


def ensure(db: Connection, place: Place) -> None:
    """Create the snapshot of `place` if there is none, and mark it as used."""
    # Starting from the clock keeps a snapshot that is made again from repeating a generation.
    db.execute(
        """
        INSERT INTO snapshots (id, repo_id, generation, used_at) VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET repo_id = excluded.repo_id, used_at = excluded.used_at
        """,
        (place.snapshot_id, place.repo_id, time.time_ns() // 1000, time.time()),
    )


def set_head(db: Connection, snapshot_id: int, branch: str | None, commit: str | None) -> None:
    db.execute("UPDATE snapshots SET branch = ?, commit_id = ? WHERE id = ?", (branch, commit, snapshot_id))


def set_folder_status(db: Connection, snapshot_id: int, mount_point: bool, git_refusal: str | None) -> None:
    query = "UPDATE snapshots SET mount_point = ?, git_refusal = ? WHERE id = ?"
    db.execute(query, (mount_point, git_refusal, snapshot_id))


def set_pending(db: Connection, snapshot_id: int, files: int) -> None:
    db.execute("UPDATE snapshots SET pending_files = ? WHERE id = ?", (files, snapshot_id))


def mark_complete(db: Connection, snapshot_id: int) -> None:
    query = "UPDATE snapshots SET complete = 1, abandoned_at = NULL, updated_at = ? WHERE id = ?"
    db.execute(query, (time.time(), snapshot_id))


def mark_unfinished(db: Connection, snapshot_id: int) -> None:
    db.execute("UPDATE snapshots SET complete = 0 WHERE id = ?", (snapshot_id,))


def mark_abandoned(db: Connection, snapshot_id: int) -> None:
    db.execute("UPDATE snapshots SET complete = 0, abandoned_at = ? WHERE id = ?", (time.time(), snapshot_id))
