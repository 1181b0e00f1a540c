"""Which contents are in which segment file. Any segment can be built again from its contents."""

import json
import shutil
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from codetray.storage.database import Connection, Database
from codetray.system.home import own_entries

# A file that is not listed may be one that a worker is writing, unless it is older than this.
_WRITING_SECONDS = 600
# A content counts as one chunk more than it has, so that empty files fill a segment too.
_SIZE = "chunk_count + 1"


class SegmentRecord(NamedTuple):
    """A row of the `segments` table, whose columns `schema` explains."""

    name: str
    layout: str
    repo_id: int
    size: int
    first_content: int
    last_content: int
    built_at: float


def folder_of(database: Database) -> Path:
    return database.path.with_name("segments")


def every(db: Connection) -> tuple[SegmentRecord, ...]:
    return tuple(map(SegmentRecord._make, db.execute("SELECT * FROM segments")))


def loose_sizes(db: Connection) -> dict[int, int]:
    """Return how much of each repository is in no segment."""
    return dict(db.execute(f"SELECT parsed_for, sum({_SIZE}) FROM contents WHERE segment IS NULL GROUP BY 1"))


def members(db: Connection, repo_id: int, name: str | None) -> list[tuple[int, int]]:
    """Return the id and size of each content of a segment, or of a repository's contents that are in none."""
    query = f"SELECT id, {_SIZE} FROM contents WHERE segment IS ? AND parsed_for = ? ORDER BY id"
    return db.execute(query, (name, repo_id)).fetchall()


def add(db: Connection, name: str, layout: str, repo_id: int, content_ids: Sequence[int]) -> bool:
    """List a new segment, unless a clean-up has just taken some of its contents. Return whether it did."""
    among, ids = "id IN (SELECT value FROM json_each(?))", json.dumps(content_ids)
    count, size = db.execute(f"SELECT count(*), sum({_SIZE}) FROM contents WHERE {among}", (ids,)).fetchone()
    if count < len(content_ids):
        return False
    record = SegmentRecord(name, layout, repo_id, size, min(content_ids), max(content_ids), time.time())
    db.execute("INSERT OR REPLACE INTO segments VALUES (?, ?, ?, ?, ?, ?, ?)", record)
    db.execute(f"UPDATE contents SET segment = ? WHERE {among}", (name, ids))
    return True


def outdated(db: Connection, built_before: float) -> list[str]:
    """Return the segments that have lost a quarter of their contents.

    A segment holds their text, so any loss counts once it is old, or when its repository has been removed.
    """
    rows = db.execute(
        f"""
        SELECT name FROM segments WHERE (SELECT total({_SIZE}) FROM contents WHERE segment = name)
            < size * iif(built_at < ? OR repo_id NOT IN (SELECT repo_id FROM snapshots), 1, 0.75)
        """,
        (built_before,),
    )
    return [name for (name,) in rows]


def drop(database: Database, names: Iterable[str]) -> None:
    """Delete segments, which leaves their contents loose. The files go first, since that needs no room."""
    names = list(names)
    for name in names:
        with suppress(OSError):  # Windows keeps a file that is mapped, and `sweep` gets it later.
            (folder_of(database) / name).unlink()
    database.write_each("DELETE FROM segments WHERE name = ?", [(name,) for name in names])


def sweep(database: Database) -> None:
    """Delete the files that are not listed, such as those of a killed worker or of a replaced database."""
    with database.read() as db:
        listed = {one.name for one in every(db)}
    for path in own_entries(folder_of(database)):
        with suppress(OSError):
            if path.name not in listed and path.stat().st_mtime < time.time() - _WRITING_SECONDS:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
