"""The shapes that all requests share, and the service that answers them."""

import math
from collections.abc import Callable
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from msgspec import Struct

from codetray.contract.arguments import arguments_of
from codetray.contract.budget import Budget

R = TypeVar("R")


class Data(Struct, frozen=True):
    """A plain, immutable value that converts to and from JSON."""


class Request(Data, Generic[R], frozen=True):
    """Asks for an `R`. A request checks itself when it is made, so an invalid one cannot exist."""

    budget_seconds: ClassVar[float] = math.inf

    def __post_init__(self) -> None:
        for name, argument in arguments_of(type(self)).items():
            if (value := getattr(self, name)) is not None:
                argument.validate(value)


class Query(Request[R], frozen=True):
    """A request that changes nothing."""


class Command(Request[R], frozen=True):
    """A request that may change something."""


class Event(Data, frozen=True):
    """Something that happened in the host."""


class Caller(Data, frozen=True):
    """Who makes a request, and on what terms."""

    project_id: str | None = None
    working_directory: str | None = None
    client: str | None = None  # What an agent calls itself. None for the window and the command line.
    budget: Budget | None = None  # Without one, the request's own time starts when it is handled.
    # The share of the client's reply that a result would fill. A page is shortened until this is at most 1.
    reply_size: Callable[[Any], float] | None = None
    # It is told the name and the path of each repository that the request turns out to be about.
    on_repository: Callable[[str, str], None] = lambda name, path: None


ANYONE = Caller()


class Requests(Protocol):
    """Whatever answers requests. Its calls block, may come from any thread, and raise `CodetrayError`."""

    def query(self, request: Query[R], caller: Caller = ANYONE) -> R: ...

    def command(self, request: Command[R], caller: Caller = ANYONE) -> R: ...


class Service(Requests, Protocol):
    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        """Call `listener` with every event, on whichever thread caused it. Returns how to stop."""
        ...
