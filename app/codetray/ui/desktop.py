"""Puts the tray icon and the window together."""

from PySide6.QtCore import QObject, QTimer

from codetray.contract.base import Event, Service
from codetray.contract.host import EndpointChanged, WindowRequested
from codetray.ui.actions import Actions
from codetray.ui.application import create_application
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore
from codetray.ui.tray.icon import Tray
from codetray.ui.tray.notifier import Notifier
from codetray.ui.window import Window

# At login the panel may come up after the app.
TRAY_GRACE_SECONDS = 5.0
TRAY_TIMEOUT_SECONDS = 60.0


class Desktop(QObject):
    """The tray icon, the window and their shared state. Make it on the main thread, in a qasync loop."""

    def __init__(self, service: Service) -> None:
        super().__init__()
        self._app = create_application()
        self._bridge = Bridge(service)
        self.store = UiStore(self._bridge)
        self.actions = Actions(self._bridge, self.store)
        self.tray = Tray(self.store, self.actions)
        self.notifier = Notifier(self._bridge, self.store)
        self.window = Window(self._bridge, self.store, self.actions, self.tray.dock)

        # No confirmation dialog may hold up a logout.
        self._app_connections = [self._app.quit_requested.connect(self.actions.quit_now)]
        self._bridge.event_received.connect(self._on_event)
        self.notifier.announced.connect(self._notify)
        self.tray.window_wanted.connect(self.window.present)
        self.tray.status_wanted.connect(self.window.present_status)
        self.tray.jobs_wanted.connect(lambda: self.window.present_page(self.window.jobs))
        self.tray.search_wanted.connect(self.window.present_search)
        self.tray.settings_wanted.connect(lambda: self.window.present_page(self.window.settings))

    def start(self, show_window: bool = True) -> None:
        """Load the state and show the tray icon.

        Without `show_window`, the window opens only if no tray appears within a few seconds.
        """
        self._bridge.listen()  # This comes before loading, so that no event is missed.
        self._bridge.spawn(self._open(show_window))
        self._bridge.spawn(self._find_tray(needed=not show_window))

    def close(self) -> None:
        while self._app_connections:
            QObject.disconnect(self._app_connections.pop())
        self._bridge.close()
        self.tray.hide()
        self.window.dismiss()
        # A last dialog may still run Qt's loop, when there is no host left to ask.
        for timer in (*self.store.findChildren(QTimer), *self.window.findChildren(QTimer)):
            timer.stop()

    async def _open(self, show_window: bool) -> None:
        await self.store.load()
        self.window.welcome()
        if show_window:
            self.window.present()
        self._app_connections += [
            self._app.activated.connect(self._bring_back),
            self._app.path_opened.connect(self._add_opened),
        ]
        self._add_opened()

    def _bring_back(self) -> None:
        # Raising a window that is in view would put it over the dialog that the user has just clicked.
        if not self.window.isVisible() or self.window.isMinimized():
            self.window.present()

    def _add_opened(self) -> None:
        for path in self._app.take_opened_paths():
            self.window.present()
            self.actions.index(path)

    async def _find_tray(self, *, needed: bool) -> None:
        if await self.tray.wait_to_dock(TRAY_GRACE_SECONDS):
            return
        if needed:
            self.window.present()
        await self.tray.wait_to_dock(TRAY_TIMEOUT_SECONDS)

    def _notify(self, title: str, text: str) -> None:
        if self.tray.dock():
            self.tray.notify(title, text)
        else:
            self.window.say(self.window.info, f"{title}. {text}")
            self._app.alert(self.window)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, WindowRequested):
            self.window.present()
        elif isinstance(event, EndpointChanged) and event.problems:
            self.window.say(self.window.error, "\n".join(event.problems))
