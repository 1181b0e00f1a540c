"""Dialogs that ask for confirmation, and those that come before the window or after it."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from codetray.contract.installation import Uninstalled
from codetray.contract.jobs import Job
from codetray.contract.phrases import work_done
from codetray.ui.kit.blocks import Label
from codetray.ui.kit.controls import Button, NumberField
from codetray.ui.kit.layout import STRETCH, across
from codetray.ui.kit.text import short_name, short_path

PORTS = (1024, 65535)
MEDIUM_SHEET, WIDE_SHEET = 620, 680  # These are widths, for a sheet that holds more than a question.
LIST_HEIGHT = 290


def ask_for_port(message: str, suggestion: int) -> int | None:
    """Ask for another port, and return None if the user quits instead.

    This blocks, so call it only before the asyncio loop runs.
    """
    sheet = Sheet(None, "Choose another port", f"{message}\n\nEditors will need the new address.")
    port = NumberField("Port", *PORTS)
    port.setValue(suggestion)
    sheet.body.addWidget(port)
    sheet.offer(Button("Quit", sheet.reject), default=Button("Use this port", sheet.accept, "primary"))
    port.setFocus()
    port.selectAll()
    return port.value() if sheet.exec() else None


def show_fatal_error(message: str) -> None:
    """Say why Codetray cannot start. This blocks, so call it only before the asyncio loop runs."""
    sheet = Sheet(None, "Codetray cannot start", message)
    sheet.offer(default=Button("Quit", sheet.accept, "primary"))
    sheet.exec()


def show_removal(done: Uninstalled) -> None:
    """Say how removing Codetray went. This blocks, so call it only after the asyncio loop has ended."""
    title = "Codetray is partly removed" if done.problems else "Goodbye from Codetray"
    sheet = Sheet(None, title, short_path("\n\n".join([done.message, *done.problems])))
    sheet.offer_close()
    sheet.exec()


class Sheet(QDialog):
    """A dialog with a title, plain text, room for more in `body`, and a row of buttons."""

    def __init__(self, parent: QWidget | None, title: str, text: str, width: int = 500) -> None:
        super().__init__(parent)
        self._width = width
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, parent is not None)
        self.setWindowTitle("Codetray")
        self.setAccessibleName(title)
        self.title = Label(title, scale=1.25, strong=True)
        self.text = Label(muted=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(28, 26, 28, 22)
        self.body.setSpacing(10)
        self.body.addWidget(self.title)
        self.body.addWidget(self.text)
        self.say(text)

    def say(self, text: str) -> None:
        self.text.setText(text)
        self.setAccessibleDescription(text)
        self._fit()

    def offer(self, *others: Button, default: Button) -> None:
        self.body.addLayout(across(STRETCH, *others, default, margins=(0, 14, 0, 0)))
        default.setDefault(True)
        default.setFocus()
        self._fit()

    def offer_close(self, *others: Button) -> None:
        self.offer(*others, default=Button("Close", self.accept, "primary"))

    def _fit(self) -> None:
        self.ensurePolished()
        self.setFixedSize(self._width, self.body.totalHeightForWidth(self._width))


class ConfirmDialog(Sheet):
    """A dialog that asks the user to confirm an action.

    Only a click or Space on the confirming button confirms. Enter chooses to keep things as they are, and
    Escape just closes.
    """

    confirmed = Signal()
    kept = Signal()

    def __init__(
        self, parent: QWidget, *, title: str, text: str, keep: str, confirm: str, width: int = 500
    ) -> None:
        super().__init__(parent, title, text, width)
        self.keep_button = Button(keep, self._keep, "primary")
        self.confirm_button = Button(confirm, self._confirm, "danger")
        self.confirm_button.installEventFilter(self)
        self.offer(self.confirm_button, default=self.keep_button)

    def insert(self, widget: QWidget) -> None:
        """Put a widget above the buttons."""
        self.body.insertWidget(self.body.count() - 1, widget)
        self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Make Enter keep, even on the confirming button. Elsewhere it presses the focused button."""
        pressed = (
            event.key() if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress else None
        )
        if pressed in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._keep()
            return True
        return super().eventFilter(watched, event)

    def _keep(self) -> None:
        self.reject()
        self.kept.emit()

    def _confirm(self) -> None:
        self.accept()
        self.confirmed.emit()


class CancelJobDialog(ConfirmDialog):
    def __init__(self, parent: QWidget, job: Job) -> None:
        super().__init__(
            parent,
            title=f"Cancel indexing “{short_name(job.repo_name)}”?",
            text=self._consequences(job),
            keep="Keep indexing",
            confirm="Cancel job",
        )
        self._job_id = job.job_id

    def follow(self, job: Job) -> None:
        """Keep the numbers current, and close the dialog once there is nothing to cancel."""
        if job.job_id != self._job_id:
            return
        if job.status.active:
            self.say(self._consequences(job))
        else:
            self.reject()

    @staticmethod
    def _consequences(job: Job) -> str:
        return f"{work_done(job)}\n\nWhat is already indexed is kept. Re-index to finish the rest."
