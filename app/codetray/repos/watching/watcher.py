"""What every kind of watcher offers."""

from collections.abc import Callable
from typing import Protocol

# Told a watched folder and the name in it that changed. No name means that the folder itself moved or
# went, or that news was lost.
Listener = Callable[[str, str | None], None]


class CannotWatchError(Exception):
    """The message says why, in words that can follow "because"."""


class Watcher(Protocol):
    """A watch covers one folder, and not those below it. Listeners must be quick."""

    def add(self, folder: str, listener: Listener) -> bool:
        """Whether the watch is new. A folder that has gone is passed over."""
        ...

    def remove(self, folder: str, listener: Listener) -> None: ...

    def drain(self) -> None:
        """Deliver now whatever the system has already noticed."""

    def close(self) -> None: ...
