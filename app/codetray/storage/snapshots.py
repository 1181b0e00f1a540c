"""Snapshots: which content is at which path."""

import json
import os
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from codetray.storage.database import Connection, Database


class SnapshotRecord(NamedTuple):
    """A row of the `snapshots` table, whose columns `schema` explains."""

    id: int
    repo_id: int
    generation: int = 0
    vector_generation: int = 0
    branch: str | None = None
    commit: str | None = None
    mount_point: bool = False
    git_refusal: str | None = None
    complete: bool = False
    abandoned_at: float | None = None
    pending_files: int = 0
    updated_at: float | None = None
    used_at: float = 0
    model: str | None = None
    model_choice: str | None = None


class FileState(NamedTuple):
    """What is known of a path: it has a content, or else a reason why it was skipped."""

    stamp: int
    digest: int
    content_id: int | None
    skipped: str | None
    parsed_at: float = 0
    chunk_count: int = 0
    cut_by_lines: str | None = None


class IndexedFile(NamedTuple):
    """A path and the content that it has."""

    path: str
    content_id: int
    language: str
    chunk_count: int


def get(db: Connection, snapshot_id: int) -> SnapshotRecord | None:
    row = db.execute("SELECT * FROM snapshots WHERE id = ?", (snapshot_id,)).fetchone()
    return SnapshotRecord(*row) if row else None


def every(db: Connection) -> list[SnapshotRecord]:
    return list(map(SnapshotRecord._make, db.execute("SELECT * FROM snapshots")))


def mark_used(db: Connection, snapshot_id: int) -> None:
    db.execute("UPDATE snapshots SET used_at = ? WHERE id = ?", (time.time(), snapshot_id))


def set_model(db: Connection, snapshot_id: int, model: str, choice: str) -> None:
    db.execute("UPDATE snapshots SET model = ?, model_choice = ? WHERE id = ?", (model, choice, snapshot_id))


def touch(db: Connection, snapshot_id: int) -> None:
    """Record that the snapshot's files have changed."""
    query = "UPDATE snapshots SET generation = generation + 1, updated_at = ? WHERE id = ?"
    db.execute(query, (time.time(), snapshot_id))


def touch_vectors(db: Connection, repo_id: int) -> None:
    """Record that vectors have changed, in every snapshot of the repository.

    A file's vectors serve every snapshot that has the same text at that path.
    """
    db.execute("UPDATE snapshots SET vector_generation = vector_generation + 1 WHERE repo_id = ?", (repo_id,))


_DELETE_FILE = "DELETE FROM files WHERE snapshot_id = ? AND path = ?"
_STATES = """
    SELECT path, stamp, digest, content_id, skipped,
        coalesce(parsed_at, 0), coalesce(chunk_count, 0), cut_by_lines
    FROM files LEFT JOIN contents ON id = content_id WHERE snapshot_id = ?
"""


def file_states(db: Connection, snapshot_id: int, under: str = "") -> dict[str, FileState]:
    """Return the state of the file at `under`, or of every file below it, by path."""
    if under:
        path = os.fsencode(under)
        rows = db.execute(
            f"{_STATES} AND path = ? UNION ALL {_STATES} AND path > ? AND path < ?",
            (snapshot_id, path, snapshot_id, path + b"/", path + b"0"),  # "0" is the byte after "/".
        )
    else:
        rows = db.execute(_STATES, (snapshot_id,))
    return {os.fsdecode(row[0]): FileState(*row[1:]) for row in rows}


def has_files(db: Connection, snapshot_id: int, under: str) -> bool:
    """Whether a file is listed at or below a path."""
    path = os.fsencode(under)
    query = "SELECT 1 FROM files WHERE snapshot_id = ? AND path > ? AND path < ? LIMIT 1"
    return bool(
        db.execute(query, (snapshot_id, path + b"/", path + b"0")).fetchone()
        or file_state(db, snapshot_id, under)
    )


def file_state(db: Connection, snapshot_id: int, path: str) -> FileState | None:
    row = db.execute(_STATES + "AND path = ?", (snapshot_id, os.fsencode(path))).fetchone()
    return FileState(*row[1:]) if row else None


def seen_elsewhere(db: Connection, repo_id: int, path: str, digest: int) -> bytes | str | None:
    """Return what these bytes became in any snapshot of the repository.

    That is a content's key, or the reason why they have none. It is None if no snapshot has them at that
    path.
    """
    row = db.execute(
        """
        SELECT coalesce(key, skipped) FROM files LEFT JOIN contents ON id = content_id
        WHERE snapshot_id IN (SELECT id FROM snapshots WHERE repo_id = ?) AND path = ? AND digest = ? LIMIT 1
        """,
        (repo_id, os.fsencode(path), digest),
    ).fetchone()
    return row[0] if row else None


def indexed_files(
    db: Connection, snapshot_id: int, condition: str = "TRUE", values: Sequence[object] = ()
) -> list[IndexedFile]:
    """Return the snapshot's indexed files, or those that meet a condition in SQL, in order of path."""
    # They come as one row, since Python lets other threads run after each row, and then waits for its turn.
    paths, *columns = db.execute(
        f"""
        SELECT group_concat(hex(path), '00'), json_group_array(content_id), json_group_array(language),
            json_group_array(chunk_count)
        FROM (
            SELECT * FROM files JOIN contents ON id = content_id
            WHERE snapshot_id = ? AND {condition} ORDER BY path
        )
        """,
        (snapshot_id, *values),
    ).fetchone()
    ids, languages, counts = map(json.loads, columns)
    names = os.fsdecode(bytes.fromhex(paths or "")).split("\0")
    return list(map(IndexedFile, names, ids, map(sys.intern, languages), counts))


def files_with(db: Connection, content_ids: Mapping[str, int]) -> list[IndexedFile]:
    """Return the files that these paths would be with these contents."""
    query = "SELECT id, language, chunk_count FROM contents WHERE id IN (SELECT value FROM json_each(?))"
    found = {row[0]: row for row in db.execute(query, (json.dumps(list(content_ids.values())),))}
    return [IndexedFile(path, *found[one]) for path, one in content_ids.items() if one in found]


def skipped_files(db: Connection, snapshot_id: int) -> dict[str, str]:
    """Return the reason for each of the snapshot's skipped files, in order of path."""
    query = """
        SELECT path, skipped FROM files INDEXED BY skipped_files
        WHERE snapshot_id = ? AND skipped IS NOT NULL ORDER BY path
    """
    return {os.fsdecode(path): reason for path, reason in db.execute(query, (snapshot_id,))}


def count_files(db: Connection, snapshot_id: int) -> tuple[int, int]:
    """Return how many files are indexed, and how many are skipped."""
    query = "SELECT count(content_id), count(skipped) FROM files WHERE snapshot_id = ?"
    indexed, skipped = db.execute(query, (snapshot_id,)).fetchone()
    return indexed, skipped


def put_file(db: Connection, snapshot_id: int, path: str, state: FileState) -> None:
    db.execute(_DELETE_FILE, (snapshot_id, os.fsencode(path)))  # A REPLACE would not release the old content.
    db.execute(
        "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)",
        (snapshot_id, os.fsencode(path), state.stamp, state.digest, state.content_id, state.skipped),
    )


def remove_files(db: Connection, snapshot_id: int, paths: Iterable[str]) -> None:
    rows = [(snapshot_id, os.fsencode(path)) for path in paths]
    if db.executemany(_DELETE_FILE, rows).rowcount > 0:
        touch(db, snapshot_id)


def remove_all_files(database: Database, snapshot_id: int) -> None:
    """Take every file out of a snapshot, in steps that fit on a full disk."""
    with database.read() as db:
        rows = db.execute(
            "SELECT snapshot_id, path FROM files WHERE snapshot_id = ?", (snapshot_id,)
        ).fetchall()
    database.write_each(_DELETE_FILE, rows)


def delete(db: Connection, snapshot_id: int) -> None:
    db.execute("DELETE FROM snapshots WHERE id = ?", (snapshot_id,))


def delete_repository(db: Connection, repo_id: int) -> None:
    db.execute("DELETE FROM snapshots WHERE repo_id = ?", (repo_id,))
    db.execute("DELETE FROM lineages WHERE repo_id = ?", (repo_id,))


def root_commit(db: Connection, repo_id: int) -> str | None:
    """Return what the repository is known by on a Chroma server, if that has been stored."""
    row = db.execute("SELECT lineage FROM lineages WHERE repo_id = ?", (repo_id,)).fetchone()
    return row[0] if row else None


def set_root_commit(db: Connection, repo_id: int, name: str) -> None:
    db.execute("INSERT OR IGNORE INTO lineages VALUES (?, ?)", (repo_id, name))
