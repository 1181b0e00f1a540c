"""What is known about each MCP session. It is kept on disk, so that the next host knows it too."""

import logging
import os
import re
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path

from mcp_types.version import LATEST_HANDSHAKE_VERSION
from msgspec import Struct
from msgspec.structs import replace

from codetray.contract.errors import CodetrayError
from codetray.system.files import read_json, write_json
from codetray.system.home import own_entries

log = logging.getLogger(__name__)

_SESSION_ID = re.compile("[0-9a-f]{32}")


class SessionRecord(Struct, frozen=True):
    """A session's client, the revision that was agreed with it, and its working directory.

    `is_lost` marks a stand-in for a record that is missing, and that may have had a directory.
    """

    client: str = ""
    revision: str = LATEST_HANDSHAKE_VERSION
    directory: str | None = None
    is_lost: bool = False


class SessionStore:
    """The records of the sessions, one to a file. Many clients never end theirs, so old ones make room."""

    def __init__(self, folder: Path, capacity: int = 5000) -> None:
        self._folder = folder
        self._capacity = capacity
        self._writing = threading.Lock()
        self._records: dict[str, SessionRecord | None] = {}  # A session that has ended has None.
        self._last_used: dict[str, float] = {}

    def open(self, record: SessionRecord) -> str:
        """Store a new session, and return its id."""
        session_id = uuid.uuid4().hex
        with self._writing:
            self._save(session_id, record)
            self._make_room()
        return session_id

    def cached(self, session_id: str) -> SessionRecord | None:
        """Return a session's record if it is in memory. This never waits."""
        if record := self._records.get(session_id):
            self._last_used[session_id] = time.time()
        return record

    def find(self, session_id: str) -> SessionRecord | None:
        """Return a session's record, or None if it has ended or no Codetray can have handed out its id."""
        if not _SESSION_ID.fullmatch(session_id):
            return None
        if session_id not in self._records:
            if (stored := self._load(session_id)) is None:
                return SessionRecord(is_lost=True)  # It is not cached, since the fault may pass.
            self._records.setdefault(session_id, stored)
        return self.cached(session_id)

    def set_directory(self, session_id: str, directory: str) -> None:
        with self._writing:
            if record := self.find(session_id):
                self._save(session_id, replace(record, directory=directory, is_lost=False))

    def end(self, session_id: str) -> None:
        with self._writing:
            self._records[session_id] = None
            self._last_used[session_id] = 0.0
            self._delete(session_id)

    def _load(self, session_id: str) -> SessionRecord | None:
        try:
            record = read_json(self._file(session_id), SessionRecord)
        except CodetrayError as error:
            log.warning("%s", error.message)
            return None
        with suppress(OSError):
            os.utime(self._file(session_id))  # Later hosts then know that it is still in use.
        return record

    def _save(self, session_id: str, record: SessionRecord) -> None:
        """Store a record. If the disk refuses it, the session still lasts as long as this host."""
        self._records[session_id] = record
        self._last_used[session_id] = time.time()
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            write_json(self._file(session_id), record)
        except (OSError, CodetrayError) as error:
            log.warning("A session could not be stored: %s", error)
            self._delete(session_id)  # The next host must not take an earlier directory for this one.

    def _make_room(self) -> None:
        """Forget the least recently used sessions, a tenth at a time so that few handshakes pay for it."""
        with suppress(OSError):
            stored = {path.stem for path in own_entries(self._folder) if path.suffix == ".json"}
            known = stored | self._last_used.copy().keys()
            if len(known) <= self._capacity:
                return
            last_used = {one: self._file(one).stat().st_mtime for one in stored} | self._last_used
            for session_id in sorted(known, key=last_used.__getitem__)[: -self._capacity * 9 // 10]:
                self._delete(session_id)
                self._records.pop(session_id, None)
                self._last_used.pop(session_id, None)

    def _delete(self, session_id: str) -> None:
        with suppress(OSError):
            self._file(session_id).unlink()

    def _file(self, session_id: str) -> Path:
        return self._folder / f"{session_id}.json"
