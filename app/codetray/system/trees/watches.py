"""The interface of a system's watches of whole trees."""

from collections.abc import Callable
from typing import Protocol

PathListener = Callable[[str], None]


class Trees(Protocol):
    """A system's watches of whole trees.

    It is made with one listener for a path that changed, and one for a tree whose events were lost.
    """

    def watch(self, top: str) -> Callable[[], None]:
        """Watch a tree, and return the function that stops that. This may raise `OSError`."""

    def drain(self) -> None: ...

    def close(self) -> None: ...
