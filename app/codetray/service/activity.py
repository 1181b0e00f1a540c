"""The agents' latest calls."""

import logging
import threading
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

from codetray.contract.activity import (
    DAYS_COUNTED,
    MAX_CALLS_KEPT,
    Activity,
    ActivityChanged,
    ClearActivity,
    GetActivity,
    RecordCall,
)
from codetray.contract.base import Caller
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import Done
from codetray.service.events import Events
from codetray.system.files import read_json, write_json

log = logging.getLogger(__name__)

_SAVE_SECONDS = 2.0


class ActivityHandlers:
    """Keeps the latest calls in a file beside the index, since a query can be as private as the code.

    A thread writes the file shortly after a call, so that no agent waits for the disk.
    """

    def __init__(self, file: Path, events: Events) -> None:
        self._file = file
        self._events = events
        self._activity = _load(file)
        self._lock = threading.Lock()
        self._writing = threading.Lock()
        self._timer: threading.Timer | None = None

    def record(self, request: RecordCall, caller: Caller) -> Done:
        with self._lock:
            calls = (request.call, *self._activity.calls[: MAX_CALLS_KEPT - 1])
            today = {_date(days_ago=0): int(request.call.error is None)}
            self._activity = Activity(calls, dict(Counter(self._answered()) + Counter(today)))
            if self._timer is None:
                self._timer = threading.Timer(_SAVE_SECONDS, self.save)
                self._timer.daemon = True
                self._timer.start()
        self._events.publish(ActivityChanged())
        return Done("Recorded.")

    def list(self, request: GetActivity, caller: Caller) -> Activity:
        return Activity(self._activity.calls, self._answered())

    def clear(self, request: ClearActivity, caller: Caller) -> Done:
        with self._writing:
            try:
                self._file.unlink(missing_ok=True)
            except OSError as error:
                raise CodetrayError(
                    Code.DATABASE_ERROR, f"Cannot delete {self._file}: {error.strerror}"
                ) from error
            self._take_unsaved()
            with self._lock:
                self._activity = Activity()
        self._events.publish(ActivityChanged())
        return Done("The activity is cleared.")

    def save(self) -> None:
        """Write the calls that the file does not have yet, if there are any."""
        with self._writing:
            try:
                if self._take_unsaved():
                    write_json(self._file, self._activity)
            except CodetrayError as error:  # The next call brings another try.
                log.warning("The activity was not saved. %s", error.message)

    def _take_unsaved(self) -> bool:
        with self._lock:
            timer, self._timer = self._timer, None
        if timer:
            timer.cancel()
        return timer is not None

    def _answered(self) -> dict[str, int]:
        first = _date(days_ago=DAYS_COUNTED - 1)
        return {day: number for day, number in self._activity.answered.items() if day >= first}


def _date(days_ago: int) -> str:
    return (datetime.now().astimezone() - timedelta(days=days_ago)).date().isoformat()


def _load(file: Path) -> Activity:
    try:
        stored = read_json(file, Activity) or Activity()
        for call in stored.calls:
            datetime.fromisoformat(call.at)
    except (CodetrayError, ValueError) as error:
        log.warning("The list of activity starts afresh. %s", error)
        return Activity()
    return Activity(stored.calls[:MAX_CALLS_KEPT], stored.answered)
