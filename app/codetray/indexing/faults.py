"""The files and folders that a passing fault keeps out of an index just now."""

import threading
import time
from collections.abc import Mapping

from codetray.contract.phrases import count
from codetray.repos.names import printable
from codetray.repos.region import Region


class Faults:
    """What could not be read into each snapshot, and why.

    This is only in memory. The snapshot stores nothing about such a file, so any later scan finds it again.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_snapshot: dict[int, dict[str, tuple[str, float]]] = {}

    def of(self, snapshot_id: int) -> dict[str, str]:
        """Return the reason for each path."""
        return {path: reason for path, (reason, _) in self._by_snapshot.get(snapshot_id, {}).items()}

    def forget(self, snapshot_id: int) -> None:
        with self._lock:
            self._by_snapshot.pop(snapshot_id, None)

    def replace(self, snapshot_id: int, region: Region, since: float, found: Mapping[str, str]) -> None:
        """Record what a pass over `region` could not read.

        It began at `since`, by `time.monotonic`, and so cannot clear what another pass has met after that.
        """
        now = time.monotonic()
        with self._lock:
            kept = {
                path: (reason, when)
                for path, (reason, when) in self._by_snapshot.get(snapshot_id, {}).items()
                if when > since or not region.holds(path)
            }
            self._by_snapshot[snapshot_id] = kept | {path: (reason, now) for path, reason in found.items()}


def describe(faults: Mapping[str, str]) -> str:
    """Return a sentence that names the first path and its fault, and counts the others."""
    first = min(faults)
    others = f" and {count(len(faults) - 1, 'more file')}" if len(faults) > 1 else ""
    reason = faults[first].removeprefix("unreadable: ")
    return f"Codetray keeps trying to read {printable(first) or 'its folder'}{others}: {reason}."
