"""Puts the tray icon and the window together."""

import sys

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from codetray.contract.base import Event, Service
from codetray.contract.host import WindowRequested
from codetray.ui import icons, theme
from codetray.ui.actions import Actions
from codetray.ui.bridge import Bridge
from codetray.ui.store import Store
from codetray.ui.tray import Tray
from codetray.ui.window import Window


def create_application() -> QApplication:
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else QApplication(sys.argv[:1])
    app.setApplicationName("Codetray")
    app.setWindowIcon(icons.app_icon())
    app.setQuitOnLastWindowClosed(False)
    theme.install(app)
    return app


class Desktop(QObject):
    """Make it on the main thread, inside a running qasync loop."""

    def __init__(self, service: Service) -> None:
        super().__init__()
        self._bridge = Bridge(service)
        self.store = Store(self._bridge)
        self.actions = Actions(self._bridge, self.store)
        self.window = Window(self._bridge, self.store, self.actions)
        self.tray = Tray(self.store, self.actions)

        self._bridge.happened.connect(self._on_event)
        self.tray.window_wanted.connect(self.window.present)
        self.tray.jobs_wanted.connect(self.window.present_jobs)

    def start(self, show_window: bool = True) -> None:
        self._bridge.listen()  # Before loading, so that nothing falls between the two.
        self.store.load()
        self.tray.show()
        if show_window:
            self.window.present()

    def close(self) -> None:
        self._bridge.close()
        self.tray.hide()
        self.window.dismiss()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, WindowRequested):
            self.window.present()
