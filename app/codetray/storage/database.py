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
from codetray.system.platform import WINDOWS

log = logging.getLogger(__name__)

Connection = sqlite3.Connection

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_IDLE_CONNECTIONS = 8  # Three jobs take three, and a new connection starts with an empty page cache.
_BUSY_SECONDS = 2
_MAX_LOG_BYTES = 32_000_000
# Writers pause this long for readers to leave an oversized log, once for each fifth that it grows.
_LOG_PAUSE_SECONDS = 0.25
_LOG_GROWTH = 1.2
_SHRINK_SECONDS = 2.0
_POLL_SECONDS = 0.005
_PRAGMAS = """
    PRAGMA foreign_keys = ON;
    PRAGMA cache_size = -8000;
    PRAGMA synchronous = NORMAL;
    PRAGMA journal_size_limit = 8000000;
"""


class DamagedError(Exception):
    """The database holds data that SQLite accepts but that cannot be right.

    Raise it inside a transaction to have the file replaced.
    """


class Database:
    """A SQLite file with a pool of connections.

    A file that is found damaged is set aside and replaced by an empty one, and then `on_replaced` is called.
    """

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
        self._next_pause_bytes = self._pause_until = 0.0
        with self._translating(), suppress(BlockedError), self._replacing_if_damaged():
            self._migrate()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Open a read transaction, which sees the database as it was at one moment."""
        with self._translating(), self._replacing_if_damaged(), self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def write(self, check: Callable[[], None] = lambda: None) -> Iterator[Connection]:
        """Open a write transaction. `check` is called while another writer is waited for, and may raise."""
        with self._translating(), self._replacing_if_damaged():
            while not self._writer.acquire(timeout=0.05):
                check()
            try:
                with self._transaction("BEGIN IMMEDIATE") as connection:
                    yield connection
            finally:
                self._writer.release()
            self._limit_log()

    @contextmanager
    def writing_alone(self) -> Iterator[None]:
        """Keep other threads from writing between the transactions of the block."""
        with self._writer:
            yield

    def write_each(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        """Run a statement for each row, in one transaction or in as many as a full disk makes necessary.

        Even a deletion goes through the log, so a large one needs more room than there may be.
        """
        done, size = 0, len(rows)
        while done < len(rows):
            try:
                with self.write() as connection:
                    connection.executemany(statement, rows[done : done + size])
                done += size
            except BlockedError as error:
                if error.kind != "DISK_FULL" or size == 1:
                    raise
                size //= 2
            self._free_log_if_disk_is_full()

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
            self._free_log_if_disk_is_full()
            pages = 2000 if has_room(self.path.parent) else 50  # Each page that moves goes through the log.
            with self._translating(), self._writer, self._connection() as connection:
                connection.executescript(f"PRAGMA incremental_vacuum({pages})")
                free = connection.execute("PRAGMA freelist_count").fetchone()[0] > 0
            time.sleep(0.001)  # A lock that is taken again at once would never pass to a waiting writer.
        with self._translating():
            self._truncate_log_by(time.monotonic() + _SHRINK_SECONDS)

    def free_page_caches(self) -> None:
        with self._pool:
            for connection in self._idle:
                connection.execute("PRAGMA shrink_memory")

    def close(self) -> None:
        with self._pool:
            self._epoch += 1
            while self._idle:
                self._idle.pop().close()

    def _free_log_if_disk_is_full(self) -> None:
        if not has_room(self.path.parent):
            with self._translating():
                self._truncate_log_by(time.monotonic() + _LOG_PAUSE_SECONDS)

    def _limit_log(self) -> None:
        """Truncate the write-ahead log if it is too large.

        SQLite starts its log afresh only in a gap between readers, and a busy host has none. A short pause of
        all writers makes such a gap. A long reader outlasts any pause, so the next one waits for more growth.
        """
        try:
            size = Path(f"{self.path}-wal").stat().st_size
        except FileNotFoundError:
            return
        if size <= _MAX_LOG_BYTES:
            self._next_pause_bytes = 0
            return
        if size >= self._next_pause_bytes:
            self._next_pause_bytes = size * _LOG_GROWTH
            self._pause_until = time.monotonic() + _LOG_PAUSE_SECONDS
        self._truncate_log_by(self._pause_until)

    def _truncate_log_by(self, deadline: float) -> None:
        while not self._truncate_log() and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)

    def _truncate_log(self) -> bool:
        """Try to truncate the log without waiting for any reader or writer, and return whether it worked."""
        if not self._writer.acquire(blocking=False):
            return False
        try:
            with self._connection() as connection:
                connection.execute("PRAGMA busy_timeout = 0")
                try:
                    [(busy, *_)] = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
                finally:
                    connection.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
        finally:
            self._writer.release()
        if not busy:
            self._next_pause_bytes = 0
        return not busy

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
            is_held = WINDOWS and (self._idle or self._lent)  # There, an open database cannot be deleted.
            if not is_held and _identity(self.path) != self._identity:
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
        connection = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.executescript(_PRAGMAS)
        return connection

    @contextmanager
    def _translating(self) -> Iterator[None]:
        """Turn SQLite's errors into Codetray's."""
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
    """Return a database's format number without changing the file.

    It is 0 when the file is missing or is no database.
    """
    try:
        with read_only(path) as connection:
            return int(connection.execute("PRAGMA user_version").fetchone()[0])
    except sqlite3.Error:
        return 0


def damage_in(path: Path) -> str | None:
    """Return a description of a database's damage, or None if it is sound.

    The file is not changed, and a host may be using it meanwhile.
    """
    try:
        with read_only(path) as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        return str(error)
    return None if verdict == "ok" else str(verdict)


def read_only(path: Path) -> closing[Connection]:
    """Open a database from outside its host."""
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
