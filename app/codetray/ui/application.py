"""Qt's application object."""

import sys

from PySide6.QtCore import QEvent, QMetaMethod, Signal
from PySide6.QtWidgets import QApplication

from codetray.system.installation import APP_ID
from codetray.ui.kit import icons, theme


class Application(QApplication):
    """The Qt application, which turns the system's quit into a signal while anything listens.

    Otherwise a quit from the Dock or a logout would end the event loop under a running host.
    """

    quit_requested = Signal()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Quit and self.isSignalConnected(
            QMetaMethod.fromSignal(self.quit_requested)
        ):
            self.quit_requested.emit()
            return True
        return super().event(event)


def create_application() -> Application:
    existing = QApplication.instance()
    app = existing if isinstance(existing, Application) else Application(sys.argv[:1])
    app.setApplicationName("Codetray")
    app.setDesktopFileName(APP_ID)  # Wayland takes the window's name and icon from that menu entry.
    app.setWindowIcon(icons.app_icon())
    app.setQuitOnLastWindowClosed(False)
    theme.install(app)
    return app
