"""The interface that every file watcher implements."""

from collections.abc import Callable
from typing import Protocol

# A listener gets a watched folder and the name in it that changed. No name means that the folder itself
# was moved or deleted, or that events were lost.
Listener = Callable[[str, str | None], None]


class CannotWatchError(Exception):
    """A folder cannot be watched. The message says why, in words that can follow "because"."""


class Watcher(Protocol):
    """Calls listeners when the contents of a folder change.

    A watch covers one folder, and not those below it. Listeners must be quick.
    """

    def add(self, folder: str, listener: Listener) -> bool:
        """Watch a folder, and return whether the watch is new. A folder that no longer exists is skipped."""
        ...

    def remove(self, folder: str, listener: Listener) -> None: ...

    def drain(self) -> None:
        """Deliver now whatever the system has already noticed."""

    def close(self) -> None: ...
