"""The shapes that all requests share, and the service that answers them."""

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from msgspec import Struct

R = TypeVar("R")


class Data(Struct, frozen=True):
    """Plain, immutable, and convertible to and from JSON."""


class Request(Data, Generic[R], frozen=True):
    """Asks for an `R`. A request checks itself when it is made, so an invalid one cannot exist."""


class Query(Request[R], frozen=True):
    """A request that changes nothing."""


class Command(Request[R], frozen=True):
    """A request that may change something."""


class Event(Data, frozen=True):
    """Something that happened in the host."""


class Caller(Data, frozen=True):
    """What a connection says about every request made on it."""

    project_id: str | None = None
    working_directory: str | None = None
    client: str | None = None  # What an agent calls itself. None for the window and the command line.


ANYONE = Caller()


class Requests(Protocol):
    """Both calls block, may come from any thread, and raise only `CodetrayError`."""

    def query(self, request: Query[R], caller: Caller = ANYONE) -> R: ...

    def command(self, request: Command[R], caller: Caller = ANYONE) -> R: ...


class Service(Requests, Protocol):
    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        """Call `listener` with every event, on whichever thread caused it. Returns how to stop."""
        ...
