"""The requests that concern the host itself: its endpoint, its window and quitting."""

import logging
import threading
from dataclasses import dataclass

from codetray.contract.base import Caller
from codetray.contract.host import (
    Done,
    Endpoint,
    EndpointChanged,
    GetEndpoint,
    Quit,
    QuitRequested,
    RotateToken,
    ShowWindow,
    WindowRequested,
)
from codetray.host.endpoint import LiveEndpoint
from codetray.service.editors import EditorHandlers
from codetray.service.events import Events

log = logging.getLogger(__name__)


@dataclass
class HostHandlers:
    """Handles the requests about the host itself."""

    endpoint: LiveEndpoint
    editors: EditorHandlers
    events: Events
    quit_requested: threading.Event

    def get_endpoint(self, request: GetEndpoint, caller: Caller) -> Endpoint:
        return self.endpoint.current

    def rotate_token(self, request: RotateToken, caller: Caller) -> Endpoint:
        self.endpoint.rotate_token()
        self.announce_endpoint()
        return self.endpoint.current

    def show_window(self, request: ShowWindow, caller: Caller) -> Done:
        self.events.publish(WindowRequested())
        return Done("Codetray is already running; its window is open.")

    def quit(self, request: Quit, caller: Caller) -> Done:
        self.quit_requested.set()
        self.events.publish(QuitRequested())
        return Done("Codetray has quit. Unfinished jobs resume at its next start.")

    def announce_endpoint(self) -> None:
        """Give the current port and token to the connected editors and to the window."""
        problems = self.editors.update()
        for problem in problems:
            log.warning("%s", problem)
        self.events.publish(EndpointChanged(self.endpoint.current, problems))
