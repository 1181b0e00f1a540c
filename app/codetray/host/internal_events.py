"""Events between the parts of one host, for a part that must reach one that is built after it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

E = TypeVar("E")


@dataclass(frozen=True)
class IndexReplaced:
    """The index database was damaged, and an empty one has taken its place."""


@dataclass(frozen=True)
class VectorsLost:
    """A repository's ChromaDB store may have to be filled again."""

    repo_id: int


@dataclass(frozen=True)
class ChunksAdded:
    """Saved files were indexed, which leaves their old chunks unused."""

    count: int


@dataclass(frozen=True)
class PortChosen:
    """The user wants the endpoint on another port."""

    port: int


class InternalEvents:
    """An event bus that the window and the agents never see.

    Listeners run on the publisher's thread, and an error that one raises reaches the publisher.
    """

    def __init__(self) -> None:
        self._listeners: dict[type, list[Callable[[Any], None]]] = defaultdict(list)

    def subscribe(self, kind: type[E], listener: Callable[[E], None]) -> None:
        self._listeners[kind].append(listener)

    def publish(self, event: object) -> None:
        for listener in self._listeners[type(event)]:
            listener(event)
