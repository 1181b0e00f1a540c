"""Parsed texts, stored once each whatever their path."""

import hashlib
import json
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast

from isal import isal_zlib

from codetray.storage.database import Connection, DamagedError

InflateError = cast(type[Exception], isal_zlib.error)  # Its stubs declare it as an instance.

_CHUNK = "start_line, end_line, symbol, is_type, summary"


class StoredChunk(NamedTuple):
    start_line: int
    end_line: int
    symbol: str | None
    is_type: bool
    summary: str


class StoredFacts(NamedTuple):
    defined: str
    mentions: bytes
    packed: bytes


class Content(NamedTuple):
    """A parsed text, ready to store. The worker that parsed it has also packed it."""

    language: str
    summary: str
    chunks: list[StoredChunk]
    postings: bytes
    packed_text: bytes
    facts: StoredFacts | None
    cut_by_lines: str | None = None


class ContentRecord(NamedTuple):
    id: int
    parsed_at: float
    chunk_count: int
    cut_by_lines: str | None


def pack_text(text: str) -> bytes:
    return isal_zlib.compress(text.encode())


def find(db: Connection, key: bytes, since: float = 0) -> ContentRecord | None:
    """Return the content with this key, unless it was last parsed before `since`."""
    row = db.execute(
        """
        SELECT id, parsed_at, chunk_count, cut_by_lines FROM contents
        WHERE key = ? AND parsed_at >= ? ORDER BY parsed_at DESC
        """,
        (key, since),
    ).fetchone()
    return ContentRecord(*row) if row else None


def put(db: Connection, key: bytes, content: Content, repo_id: int) -> None:
    outcome = hashlib.blake2b(content.postings, digest_size=8).digest()
    (content_id,) = db.execute(
        """
        INSERT INTO contents (key, outcome, language, chunk_count, cut_by_lines, parsed_at, parsed_for)
        VALUES (?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET parsed_at = excluded.parsed_at RETURNING id
        """,
        (key, outcome, content.language, len(content.chunks), content.cut_by_lines, time.time(), repo_id),
    ).fetchone()
    db.execute(
        "INSERT OR REPLACE INTO bodies VALUES (?, ?, ?, ?)",
        (content_id, content.summary, content.postings, content.packed_text),
    )
    if content.facts:
        db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?)", (content_id, *content.facts))
    db.executemany(
        "INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(content_id, position, *chunk) for position, chunk in enumerate(content.chunks)],
    )


def text(db: Connection, content_id: int, limit: int | None = None) -> bytes:
    """Return a content's text as UTF-8, or only its first `limit` bytes."""
    row = db.execute("SELECT text FROM bodies WHERE content_id = ?", (content_id,)).fetchone()
    try:
        return isal_zlib.decompressobj().decompress(row[0], limit) if limit else isal_zlib.decompress(row[0])
    except (TypeError, InflateError) as error:
        raise DamagedError(f"the text of content {content_id} is unreadable") from error


def summary(db: Connection, content_id: int) -> str | None:
    row = db.execute("SELECT summary FROM bodies WHERE content_id = ?", (content_id,)).fetchone()
    return row[0] if row else None


def chunks(db: Connection, content_id: int) -> list[StoredChunk]:
    rows = db.execute(
        f"SELECT {_CHUNK} FROM chunks WHERE content_id = ? ORDER BY position",
        (content_id,),
    )
    return list(map(StoredChunk._make, rows))


def chunks_at(db: Connection, places: Sequence[tuple[int, int]]) -> list[StoredChunk]:
    """Return the chunk at each content id and position, in that order."""
    # SQLite takes an object with repeated keys, and reads that twice as fast as a list of pairs.
    wanted = ",".join(f'"{content_id:d}":{position:d}' for content_id, position in places)
    rows = db.execute(
        f"""
        SELECT {_CHUNK} FROM json_each(?)
        CROSS JOIN chunks ON content_id = CAST(key AS INT) AND position = value
        """,
        (f"{{{wanted}}}",),
    ).fetchall()
    if len(rows) < len(places):
        raise DamagedError("a chunk is missing")
    return list(map(StoredChunk._make, rows))


def lines_by_symbol(
    db: Connection, content_ids: Iterable[int], symbols: Iterable[str]
) -> dict[tuple[int, str], int]:
    """Return how many lines the chunks of each of these symbols have, in each of these contents."""
    rows = db.execute(
        """
        SELECT content_id, symbol, sum(end_line - start_line + 1) FROM chunks
        WHERE content_id IN (SELECT value FROM json_each(?)) AND symbol IN (SELECT value FROM json_each(?))
        GROUP BY content_id, symbol
        """,
        (json.dumps(list(content_ids)), json.dumps(list(symbols))),
    )
    return {(content_id, symbol): lines for content_id, symbol, lines in rows}


def runs_of(db: Connection, content_id: int, symbol: str) -> list[tuple[int, int]]:
    """Return the first and last line of each unbroken run of chunks of a symbol and its members."""
    rows = db.execute(
        """
        SELECT position, start_line, end_line FROM chunks
        WHERE content_id = ?1 AND (symbol = ?2 OR instr(symbol, ?2 || '.') = 1) ORDER BY position
        """,
        (content_id, symbol),
    )
    runs: list[tuple[int, int]] = []
    previous = None
    for position, first, last in rows:
        runs.append((runs.pop()[0] if position - 1 == previous else first, last))
        previous = position
    return runs


def postings(db: Connection, content_ids: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    """Yield each content's chunk count and postings, in the order of the ids."""
    return db.execute(
        """
        SELECT chunk_count, postings FROM json_each(?)
        CROSS JOIN contents ON contents.id = value CROSS JOIN bodies ON content_id = value
        """,
        (json.dumps(list(content_ids)),),
    )


def packed_facts(db: Connection, content_id: int) -> bytes | None:
    row = db.execute("SELECT packed FROM facts WHERE content_id = ?", (content_id,)).fetchone()
    return row[0] if row else None


def names(db: Connection, content_ids: Iterable[int]) -> Iterator[tuple[int, str, bytes]]:
    """Yield the id, the defined names and the mentions of each content that has facts."""
    return db.execute(
        "SELECT content_id, defined, mentions FROM facts JOIN json_each(?) ON content_id = value",
        (json.dumps(list(content_ids)),),
    )
