"""Ending a pause when its time is up."""

import logging
import threading
from collections.abc import Callable

from codetray.contract.base import Event
from codetray.contract.errors import CodetrayError
from codetray.contract.settings import SettingsChanged
from codetray.system.settings import Settings

log = logging.getLogger(__name__)

# A wait does not count the time that the computer sleeps, so the clock is read again after this long.
_LONGEST_WAIT_SECONDS = 30.0


class PauseTimer:
    """A thread that calls `resume` once the pause in `settings()` has run out."""

    def __init__(self, settings: Callable[[], Settings], resume: Callable[[], None]) -> None:
        self._settings = settings
        self._resume = resume
        self._wake = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="pause timer", daemon=True)
        self._thread.start()

    def on_event(self, event: Event) -> None:
        if isinstance(event, SettingsChanged):
            self._wake.set()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        self._thread.join(10)

    def _run(self) -> None:
        while not self._closed:
            left = self._settings().pause_seconds_left
            if left is not None and left <= 0:
                left = _LONGEST_WAIT_SECONDS
                try:
                    self._resume()
                except CodetrayError as error:
                    log.warning("The pause cannot end yet. %s", error.message)
            self._wake.wait(None if left is None else min(left, _LONGEST_WAIT_SECONDS))
            self._wake.clear()
