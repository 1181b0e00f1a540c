"""How large a snapshot is."""

from codetray.storage.database import Connection

# This covers a chunk's row, its share of a segment, and its vector in SQLite with the key.
_BYTES_PER_CHUNK = 1500


def lines_by_language(db: Connection, snapshot_id: int) -> list[tuple[str, int]]:
    """Return each language's number of lines, largest first."""
    return db.execute(
        """
        SELECT language, sum(end_line) FROM files f JOIN contents c ON c.id = f.content_id
        JOIN chunks last ON last.content_id = c.id AND last.position = c.chunk_count - 1
        WHERE snapshot_id = ? GROUP BY language ORDER BY 2 DESC, 1
        """,
        (snapshot_id,),
    ).fetchall()


def stored_bytes(db: Connection, snapshot_id: int) -> int:
    """Estimate a snapshot's share of the database.

    What it shares with another snapshot counts for both.
    """
    (total,) = db.execute(
        """
        SELECT total(length(text) + length(postings) + chunk_count * ?)
        FROM contents JOIN bodies ON content_id = id
        WHERE id IN (SELECT content_id FROM files WHERE snapshot_id = ?)
        """,
        (_BYTES_PER_CHUNK, snapshot_id),
    ).fetchone()
    return int(total)
