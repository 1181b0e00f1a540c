"""The changes that one repository has yet to take in."""

import threading
import time
from typing import NamedTuple

# A save is often several writes and a rename; a checkout is thousands.
_QUIET_SECONDS = 0.03
_LONGEST_WAIT = 0.25
_MAX_PATHS = 200


class ChangeBatch(NamedTuple):
    """The changes that are taken in together.

    `routine` asks for a scan of everything that no change prompted.
    """

    paths: frozenset[str]
    everything: bool
    routine: bool
    ticket: int


class ChangeQueue:
    """The changed paths of one folder, between the watcher and the syncer.

    Each notice gets a ticket, so that a search can wait for just the changes that came before it.
    """

    def __init__(self) -> None:
        self.closed = False
        self._changed = threading.Condition()
        self._paths: set[str] = set()
        self._in_progress = 0
        self._everything = self._routine = False
        self._last_notice = 0.0
        self._noticed = self._done = self._whole_ticket = 0

    def notice(self, path: str | None) -> None:
        """Queue a changed path. None means that anything may have changed."""
        with self._changed:
            if path is not None and len(self._paths) < _MAX_PATHS:
                self._paths.add(path)
            else:
                self._everything, self._whole_ticket = True, self._noticed + 1
            self._noticed += 1
            self._last_notice = time.monotonic()
            self._changed.notify_all()

    def request_routine_scan(self) -> None:
        """Ask for a scan of everything, with no reason to think that the index is behind."""
        with self._changed:
            self._routine = True
            self._changed.notify_all()

    def take(self, timeout: float) -> ChangeBatch | None:
        """Wait for the next batch, and return None once the queue is closed.

        After `timeout`, the batch is a routine scan.
        """
        with self._changed:
            if not self._changed.wait_for(
                lambda: self._paths or self._everything or self._routine or self.closed, timeout
            ):
                self._routine = True
            latest = time.monotonic() + _LONGEST_WAIT
            while (left := min(self._last_notice + _QUIET_SECONDS, latest) - time.monotonic()) > 0:
                self._changed.wait(left)
            batch = ChangeBatch(frozenset(self._paths), self._everything, self._routine, self._noticed)
            self._paths, self._in_progress = set(), len(batch.paths)
            self._everything = self._routine = False
            return None if self.closed else batch

    def done(self, batch: ChangeBatch) -> None:
        with self._changed:
            self._done, self._in_progress = batch.ticket, 0
            self._changed.notify_all()

    @property
    def needs_whole_scan(self) -> bool:
        """Whether some change waits for a scan of everything, or is in one."""
        return self._done < self._whole_ticket

    def settle(self, timeout: float) -> int | None:
        """Wait until all that was noticed so far is done, and then return None.

        After `timeout`, return how many paths still wait.
        """
        with self._changed:
            ticket = self._noticed
            settled = self._changed.wait_for(lambda: self._done >= ticket or self.closed, timeout)
            return None if settled else len(self._paths) + self._in_progress

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()
