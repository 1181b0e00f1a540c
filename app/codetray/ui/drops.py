"""A window that takes dropped folders."""

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from codetray.ui.kit.blocks import EmptyState


class DropOverlay(EmptyState):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("drop", "Drop to add", "Codetray will index these folders.")
        self.setParent(parent)
        self.hide()


class DropTarget(QWidget):
    """A widget that emits each path that is dropped on it.

    The host checks whether a path is a folder, because asking a slow disk here would freeze the drag.
    """

    dropped = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.overlay = DropOverlay(self)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _paths(event.mimeData()):
            _accept_as_copy(event)
            self.overlay.setGeometry(self.rect().adjusted(12, 12, -12, -12))
            self.overlay.raise_()
            self.overlay.show()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.overlay.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self.overlay.hide()
        _accept_as_copy(event)
        for path in _paths(event.mimeData()):
            self.dropped.emit(path)


def _accept_as_copy(event: QDropEvent) -> None:
    """Accept a drop as a copy, since after a move a file manager deletes the original."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def _paths(data: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
