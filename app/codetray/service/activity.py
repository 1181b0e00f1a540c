"""The agents' latest calls."""

from collections import deque

from codetray.contract.activity import MAX_CALLS_KEPT, Activity, GetActivity, RecordCall, ToolCall, ToolCalled
from codetray.contract.base import Caller
from codetray.contract.host import Done
from codetray.service.events import Events


class ActivityHandlers:
    """Keeps the latest calls in memory.

    Queries can be as private as the code, so they are never written to disk.
    """

    def __init__(self, events: Events) -> None:
        self._events = events
        self._calls: deque[ToolCall] = deque(maxlen=MAX_CALLS_KEPT)

    def record(self, request: RecordCall, caller: Caller) -> Done:
        self._calls.appendleft(request.call)
        self._events.publish(ToolCalled(request.call))
        return Done("Recorded.")

    def list(self, request: GetActivity, caller: Caller) -> Activity:
        return Activity(tuple(self._calls))
