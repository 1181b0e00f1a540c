"""Telling listeners what happened."""

import logging
from collections.abc import Callable

from codetray.contract.base import Event

log = logging.getLogger(__name__)


class Events:
    """The event bus to which the window and other listeners subscribe.

    Listeners run on the publisher's thread, which may hold locks, so they must only pass the event on.
    """

    def __init__(self) -> None:
        self._listeners: dict[object, Callable[[Event], None]] = {}

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        handle = object()
        self._listeners[handle] = listener

        def unsubscribe() -> None:
            self._listeners.pop(handle, None)

        return unsubscribe

    def publish(self, event: Event) -> None:
        for listener in list(self._listeners.values()):
            try:
                listener(event)
            except Exception:
                log.exception("A listener failed on %s", type(event).__name__)
