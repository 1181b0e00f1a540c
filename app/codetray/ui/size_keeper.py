"""Remembering a window's size."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtWidgets import QWidget

from codetray.contract.settings import RememberWindow, WindowSize
from codetray.ui.actions import Actions

_SETTLE_MS = 400


class SizeKeeper(QObject):
    """Saves a window's size once the user has stopped changing it."""

    def __init__(self, window: QWidget, actions: Actions) -> None:
        super().__init__(window)
        self._window, self._actions = window, actions
        self._saved: WindowSize | None = None
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._save)

    def restore(self, size: WindowSize | None) -> None:
        """Give the window a size, as far as this screen has room, and begin to watch it."""
        if size:
            room = self._window.screen().availableSize()
            self._window.resize(QSize(min(size.width, room.width()), min(size.height, room.height())))
            if size.is_maximized:
                self._window.setWindowState(Qt.WindowState.WindowMaximized)
        self._saved = size or self._size()
        self._window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.WindowStateChange):
            self._timer.start()
        return False

    def _size(self) -> WindowSize:
        if self._window.isMaximized() and self._saved:
            return WindowSize(self._saved.width, self._saved.height, is_maximized=True)
        return WindowSize(self._window.width(), self._window.height())

    def _save(self) -> None:
        if (size := self._size()) != self._saved:
            self._saved = size
            self._actions.send(RememberWindow(size))
