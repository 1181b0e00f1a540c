"""Which files this home has connected, and what it takes to restore each."""

import hashlib
import json
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from codetray.contract.errors import Code, CodetrayError
from codetray.system.files import read_json, write_atomically
from codetray.system.home import Home

_LOCK_SECONDS = 20


class Undo(msgspec.Struct, frozen=True):
    """Turns the file that Codetray wrote back into the one it found, without a copy of either."""

    written: str  # This is the digest of the file that Codetray wrote.
    head: int
    middle: bytes
    tail: int

    @staticmethod
    def between(found: bytes, written: bytes) -> "Undo":
        head = _shared_length(found, written)
        tail = _shared_length(found[head:][::-1], written[head:][::-1])
        return Undo(digest(written), head, found[head : len(found) - tail], tail)

    def apply(self, data: bytes) -> bytes | None:
        """Return the original bytes, or None when the file has changed since Codetray wrote it."""
        if digest(data) != self.written:
            return None
        return data[: self.head] + self.middle + data[len(data) - self.tail :]


class ConnectionRecord(msgspec.Struct, frozen=True):
    """What Codetray found in one client's settings file, and what it wrote there."""

    client: str
    file: str

    # These fields say what Codetray found.
    mode: int | None  # It is None when there was no file.
    missing_folders: tuple[str, ...]
    had_container: bool
    users_entry: str | None

    # These fields say what it wrote.
    address: str = ""
    signatures: tuple[str, ...] = ()  # Older digests are kept, as a running client may write one back.
    undo: Undo | None = None

    @property
    def created(self) -> list[Path]:
        return [] if self.mode is not None else [Path(self.file), *map(Path, self.missing_folders)]


class ConnectionRecords:
    """The stored records of all connected files.

    The command line and the host both use them, so every change is made under `locked`.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._file = home.config / "editors.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        self._home.create()
        lock = FileLock(self._file.with_suffix(".lock"), timeout=_LOCK_SECONDS, mode=0o600)
        try:
            lock.acquire()
        except Timeout as error:
            message = "Another Codetray process is changing editor settings. Try again in a moment."
            raise CodetrayError(Code.DATABASE_ERROR, message) from error
        except OSError as error:
            message = f"Cannot lock {lock.lock_file}: {error.strerror}"
            raise CodetrayError(Code.DATABASE_ERROR, message) from error
        try:
            yield
        finally:
            lock.release()

    def all(self) -> list[ConnectionRecord]:
        try:
            return read_json(self._file, list[ConnectionRecord]) or []
        except CodetrayError as error:
            message = f"{error.message}. Delete that file, then connect your editors again."
            raise CodetrayError(error.code, message, **error.details) from error

    def find(self, client: str, file: Path) -> ConnectionRecord | None:
        return next((one for one in self.all() if (one.client, one.file) == (client, str(file))), None)

    def set(self, client: str, file: Path, record: ConnectionRecord | None) -> None:
        others = [one for one in self.all() if (one.client, one.file) != (client, str(file))]
        records = msgspec.to_builtins([*others, record] if record else others)
        # Unlike msgspec's, this encoder takes names and excerpts that are not valid Unicode.
        write_atomically(self._file, json.dumps(records, indent=2).encode() + b"\n")


def digest(data: bytes | str) -> str:
    return hashlib.sha256(data if isinstance(data, bytes) else data.encode(errors="replace")).hexdigest()


def _shared_length(one: bytes, other: bytes) -> int:
    """Return the length of the common prefix. This bisects, as Claude Code's file can be megabytes long."""
    return bisect_left(
        range(min(len(one), len(other))), True, key=lambda at: one[: at + 1] != other[: at + 1]
    )
