"""The requests that concern the host itself: its endpoint, its window, its program and quitting."""

import logging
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
from codetray.contract.installation import (
    GetLicenses,
    GetProgram,
    Install,
    Installed,
    Licenses,
    Program,
    SwitchToInstalled,
    Uninstall,
)
from codetray.host.endpoint import LiveEndpoint
from codetray.host.installation.install import install
from codetray.host.installation.program import describe_program
from codetray.service.editors import EditorHandlers
from codetray.service.events import Events
from codetray.system.bundle import licenses_text

log = logging.getLogger(__name__)

# Each of these stops the host. Whoever runs it then does the rest.
Ending = Quit | SwitchToInstalled | Uninstall


@dataclass
class HostHandlers:
    """Handles the requests about the host itself."""

    endpoint: LiveEndpoint
    editors: EditorHandlers
    events: Events
    ended_by: Ending | None = None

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
        self._end(request)
        return Done("Codetray has quit. Unfinished jobs resume at its next start.")

    def program(self, request: GetProgram, caller: Caller) -> Program:
        return describe_program()

    def licenses(self, request: GetLicenses, caller: Caller) -> Licenses:
        return Licenses(licenses_text())

    def install(self, request: Install, caller: Caller) -> Installed:
        return install()

    def switch(self, request: SwitchToInstalled, caller: Caller) -> Done:
        self._end(request)
        return Done("Codetray quits, and its installed copy opens.")

    def uninstall(self, request: Uninstall, caller: Caller) -> Done:
        self._end(request)
        return Done("Codetray quits, and is then removed.")

    def announce_endpoint(self) -> None:
        """Give the current port and token to the connected editors and to the window."""
        problems = self.editors.update()
        for problem in problems:
            log.warning("%s", problem)
        self.events.publish(EndpointChanged(self.endpoint.current, problems))

    def _end(self, request: Ending) -> None:
        self.ended_by = self.ended_by or request
        self.events.publish(QuitRequested())
