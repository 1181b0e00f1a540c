"""A SQLite file with one writer, many readers and versioned migrations."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from codetray.contract.errors import BlockedError, Code, CodetrayError
from codetray.storage.errors import disk_full, has_room

log = logging.getLogger(__name__)

Connection = sqlite3.Connection

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_IDLE_CONNECTIONS = 4
_MAX_LOG_BYTES = 32_000_000
_PRAGMAS = """
    PRAGMA foreign_keys = ON;
    PRAGMA cache_size = -8000;
    PRAGMA synchronous = NORMAL;
    PRAGMA journal_size_limit = 8000000;
"""


class DamagedError(Exception):
    """Raise this inside a transaction on finding data that SQLite accepts but that cannot be right."""


class Database:
    """A file found damaged is set aside and replaced by an empty one; then `on_replaced` is called."""

    def __init__(
        self, path: Path, migrations: Sequence[str], on_replaced: Callable[[], None] = lambda: None
    ) -> None:
        self.path = path
        self.times_replaced = 0
        self._on_replaced = on_replaced
        self._migrations = migrations
        self._writer = threading.RLock()
        self._pool = threading.Condition()
        self._idle: list[Connection] = []
        self._lent = 0
        self._epoch = 0
        self._identity: int | None = None
        with self._translating(), suppress(BlockedError), self._replacing_if_damaged():
            self._migrate()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Everything read inside sees the database at one moment."""
        with self._translating(), self._replacing_if_damaged(), self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with (
            self._translating(),
            self._replacing_if_damaged(),
            self._writer,
        ):
            with self._transaction("BEGIN IMMEDIATE") as connection:
                yield connection
            # SQLite starts its log afresh only in a gap between readers, and a busy host has none.
            with suppress(FileNotFoundError):
                if Path(f"{self.path}-wal").stat().st_size > _MAX_LOG_BYTES:
                    self._truncate_log()

    def ping(self) -> None:
        with self.read() as connection:
            connection.execute("SELECT 1 FROM sqlite_schema LIMIT 1").fetchall()

    def verify(self) -> None:
        """Read every page, to find damage before a query does."""
        with self.read() as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise DamagedError(verdict)

    def shrink(self) -> None:
        """Hand free pages back to the disk, a few at a time so that other writers get their turn."""
        free = True
        while free:
            with self._translating(), self._writer, self._connection() as connection:
                connection.executescript("PRAGMA incremental_vacuum(2000)")
                free = connection.execute("PRAGMA freelist_count").fetchone()[0] > 0
        with self._translating(), self._writer:
            self._truncate_log()

    def close(self) -> None:
        with self._pool:
            self._epoch += 1
            while self._idle:
                self._idle.pop().close()

    def _truncate_log(self) -> None:
        with self._connection() as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def _migrate(self) -> None:
        with closing(sqlite3.connect(self.path, isolation_level=None)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            connection.executescript("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;")
            for number, script in enumerate(self._migrations[version:], version + 1):
                connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT;")
            connection.execute("SELECT count(*) FROM sqlite_schema").fetchall()
        self._identity = _identity(self.path)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._connection() as connection:
            connection.execute(begin)
            with connection:
                yield connection

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        with self._pool:
            # Connections would go on using a deleted file, and new ones would make an empty one.
            if _identity(self.path) != self._identity:
                raise DamagedError("it was deleted or replaced")
            epoch = self._epoch
            connection = self._idle.pop() if self._idle else self._connect()
            self._lent += 1
        try:
            yield connection
        finally:
            with self._pool:
                self._lent -= 1
                self._pool.notify_all()
                if epoch == self._epoch and len(self._idle) < _IDLE_CONNECTIONS:
                    self._idle.append(connection)
                else:
                    connection.close()

    def _connect(self) -> Connection:
        connection = sqlite3.connect(self.path, timeout=2, isolation_level=None, check_same_thread=False)
        connection.executescript(_PRAGMAS)
        return connection

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = _code(error)
            if code == sqlite3.SQLITE_FULL or (
                code == sqlite3.SQLITE_IOERR and not has_room(self.path.parent)
            ):
                raise disk_full(self.path.parent) from error
            message = f"The database {self.path} cannot be used: {error}"
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR):
                raise BlockedError("STORAGE_UNAVAILABLE", message) from error
            raise CodetrayError(Code.DATABASE_ERROR, message) from error

    @contextmanager
    def _replacing_if_damaged(self) -> Iterator[None]:
        epoch = self._epoch
        try:
            yield
        except (sqlite3.Error, DamagedError) as error:
            if isinstance(error, sqlite3.Error) and _code(error) not in _DAMAGE:
                raise
            self._replace(epoch, error)
            message = f"{self.path.name} was damaged. It has been set aside, and is being built again."
            raise BlockedError("DATABASE_DAMAGED", message) from error

    def _replace(self, epoch: int, cause: Exception) -> None:
        with self._writer, self._pool:
            if epoch != self._epoch:
                return  # Another thread met the same damage first.
            self._pool.wait_for(lambda: not self._lent, timeout=5)
            self.close()
            aside = f"{self.path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}-{time.time_ns() % 1000:03}"
            for suffix in ("-wal", "-shm", ""):
                with suppress(FileNotFoundError):
                    Path(f"{self.path}{suffix}").rename(aside + suffix)
            log.error("%s was damaged (%s) and was set aside as %s", self.path.name, cause, aside)
            self._migrate()
            self.times_replaced += 1
        self._on_replaced()


def stored_format(path: Path) -> int:
    """Found without changing the file. 0 when there is none, or it is no database."""
    try:
        with _read_only(path) as connection:
            return int(connection.execute("PRAGMA user_version").fetchone()[0])
    except sqlite3.Error:
        return 0


def damage_in(path: Path) -> str | None:
    """Found without changing the file, and safe while a host is using it."""
    try:
        with _read_only(path) as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        return str(error)
    return None if verdict == "ok" else str(verdict)


def _read_only(path: Path) -> closing[Connection]:
    # Even a reader leaves log files behind, unless it is told that there is no log to look at.
    immutable = int(not Path(f"{path}-wal").exists())
    return closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable={immutable}", uri=True))


def _identity(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
