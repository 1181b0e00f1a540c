"""Routing each request to its handler."""

import logging
from collections.abc import Callable, Mapping
from typing import Any, cast

from codetray.contract.base import ANYONE, Caller, Command, Event, Query, R, Request
from codetray.contract.errors import BlockedError, Code, CodetrayError
from codetray.service.events import Events

log = logging.getLogger(__name__)

Handlers = Mapping[type[Request[Any]], Callable[[Any, Caller], Any]]


class Router:
    """The `contract.base.Service` that answers the requests that `handlers` lists."""

    def __init__(self, handlers: Handlers, events: Events) -> None:
        self.handlers = handlers
        self.events = events

    def query(self, request: Query[R], caller: Caller = ANYONE) -> R:
        return self._handle(request, caller)

    def command(self, request: Command[R], caller: Caller = ANYONE) -> R:
        return self._handle(request, caller)

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        return self.events.subscribe(listener)

    def _handle(self, request: Request[R], caller: Caller) -> R:
        try:
            return cast(R, self.handlers[type(request)](request, caller))
        except CodetrayError:
            raise
        except BlockedError as error:
            raise CodetrayError(Code.DATABASE_ERROR, error.message, cause=error.kind) from error
        except Exception as error:
            log.exception("%s failed", type(request).__name__)
            message = f"Codetray failed unexpectedly ({type(error).__name__}: {error}). See its log."
            raise CodetrayError(Code.INTERNAL_ERROR, message) from error
