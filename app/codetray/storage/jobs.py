"""Stored jobs."""

import logging
from collections.abc import Iterable
from pathlib import Path

import msgspec

from codetray.contract.jobs import Job, JobEvent
from codetray.storage.catalog import Place
from codetray.storage.database import Database

log = logging.getLogger(__name__)


class JobRecord(msgspec.Struct, frozen=True):
    """A job with its place in the queue and its history.

    It is `disowned` once its folder was removed. How it ended then says nothing about any later index.
    `head_start_at` is when the parsing of its files began, if that was before the job started.
    """

    position: int
    job: Job
    repo_id: int
    force: bool = False
    cancelling: bool = False
    events: tuple[JobEvent, ...] = ()
    disowned: bool = False
    head_start_at: str | None = None

    @property
    def place(self) -> Place:
        return Place(self.repo_id, Path(self.job.repo_path), self.job.ref)


class JobStore:
    """The jobs on disk.

    They have a database to themselves, so that starting one never waits for indexing to commit.
    """

    def __init__(self, database: Database) -> None:
        self.database = database

    def load(self) -> list[JobRecord]:
        records = []
        with self.database.read() as db:
            for position, record in db.execute("SELECT position, CAST(record AS BLOB) FROM jobs ORDER BY 1"):
                try:
                    records.append(msgspec.json.decode(record, type=JobRecord))
                except (msgspec.DecodeError, UnicodeDecodeError):
                    log.exception("Stored job %d is unreadable", position)
        return records

    def save(self, records: Iterable[JobRecord]) -> None:
        rows = [(record.position, msgspec.json.encode(record).decode()) for record in records]
        with self.database.write() as db:
            db.executemany("INSERT OR REPLACE INTO jobs VALUES (?, ?)", rows)

    def delete(self, records: Iterable[JobRecord]) -> None:
        with self.database.write() as db:
            db.executemany("DELETE FROM jobs WHERE position = ?", [(record.position,) for record in records])
