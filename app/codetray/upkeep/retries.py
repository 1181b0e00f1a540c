"""When a folder that could not be synced is tried again."""

import math
import os
import time
from contextlib import suppress
from pathlib import Path

from codetray.repos.ignore import OVERRIDES_FILE

_FIRST_SECONDS = 1.0
_OVER_LIMIT_SECONDS = 3600.0
_IGNORE_FILES = (OVERRIDES_FILE, ".gitignore", ".git/info/exclude")


class Backoff:
    """The time of the next try, after a wait that doubles for as long as the trouble lasts."""

    def __init__(self) -> None:
        self.reset()

    @property
    def seconds_left(self) -> float:
        return max(self._due - time.monotonic(), 0)

    def reset(self) -> None:
        self._due, self._seconds = math.inf, _FIRST_SECONDS / 2

    def plan(self, longest: float) -> None:
        """Plan a try, unless one is planned already. Saves that keep coming must not put it off."""
        if not 0 < self.seconds_left <= longest:
            self._seconds = min(2 * self._seconds, longest)
            self._due = time.monotonic() + self._seconds


class OverLimit:
    """The finding that a folder has too many files. Listing them is slow, so it is not soon repeated."""

    def __init__(self, root: Path, message: str) -> None:
        self.message = message
        self._root = root
        self._found_at = time.monotonic()
        self._rules = _versions(root)

    @property
    def stands(self) -> bool:
        """Whether it is recent, and the folder's ignore files are as they were."""
        return (
            time.monotonic() - self._found_at < _OVER_LIMIT_SECONDS and _versions(self._root) == self._rules
        )


def _versions(root: Path) -> dict[str, tuple[int, int]]:
    versions = {}
    for name in _IGNORE_FILES:
        with suppress(OSError):
            status = os.stat(root / name)
            versions[name] = status.st_mtime_ns, status.st_size
    return versions
