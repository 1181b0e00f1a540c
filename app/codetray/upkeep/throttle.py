"""Slowing down for a file that never stops changing, such as a log that nobody told git to ignore."""

import time
from collections.abc import Sequence

from codetray.repos.listing import FileEntry
from codetray.repos.region import Region

# No person or agent gets near this: it is four hundred saves of a thousand-line file.
_BURST_BYTES = 12_000_000
_BYTES_PER_SECOND = 100_000
_MAX_CHARGE = 2_000_000


class Throttle:
    """A rate limit on the bytes that are read from each file.

    Each reading runs up a debt that time pays off. A file that is too deep in debt has to wait.
    """

    def __init__(self) -> None:
        self.waiting: frozenset[str] = frozenset()
        self._paid_off_at: dict[str, float] = {}

    def admit(self, changed: Sequence[FileEntry], region: Region) -> list[FileEntry]:
        """Return those of the region's changed files that may be read now."""
        now = time.monotonic()
        self._paid_off_at = {path: then for path, then in self._paid_off_at.items() if then > now}
        held = {entry.path for entry in changed if self._seconds_to_wait(entry.path) > 0}
        self.waiting = frozenset(path for path in self.waiting if not region.holds(path)) | held
        admitted = [entry for entry in changed if entry.path not in held]
        for entry in admitted:
            charge = min(entry.size, _MAX_CHARGE) / _BYTES_PER_SECOND
            self._paid_off_at[entry.path] = self._paid_off_at.get(entry.path, now) + charge
        return admitted

    def seconds_to_next(self) -> float:
        return max(min(map(self._seconds_to_wait, self.waiting), default=float("inf")), 1.0)

    def _seconds_to_wait(self, path: str) -> float:
        return self._paid_off_at.get(path, 0) - time.monotonic() - _BURST_BYTES / _BYTES_PER_SECOND
