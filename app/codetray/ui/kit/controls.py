"""Input widgets. Each must be given an accessible name. `style.qss` selects them by class name."""

from collections.abc import Callable, Mapping
from typing import Literal

from PySide6.QtCore import QPoint, QRectF, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QStackedWidget,
    QStyledItemDelegate,
    QTabBar,
    QWidget,
)

from codetray.ui.kit import theme
from codetray.ui.kit.layout import STRETCH, across, down
from codetray.ui.kit.text import menu_text, short_name

_CONFIRMATION_MS = 1500
_LONGEST_OPTION = 120
_DROPDOWN_PADDING = 58
_LEAST_DROPDOWN_WIDTH = 110


ButtonKind = Literal["plain", "primary", "danger", "quiet"]


class Button(QPushButton):
    def __init__(self, text: str, on_click: Callable[[], object], kind: ButtonKind = "plain") -> None:
        super().__init__()
        self.relabel(text)
        self.setProperty("kind", kind)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves no focus ring behind.
        self.clicked.connect(lambda: on_click())

    def relabel(self, text: str) -> None:
        self.setText(menu_text(text))
        self.setAccessibleName(text.removesuffix("…"))

    def restyle(self, kind: ButtonKind) -> None:
        self.setProperty("kind", kind)
        self.style().polish(self)  # The style sheet does not notice a property by itself.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Click on Enter. In Qt, Enter does nothing in a window, and presses another button in a dialog."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()


class CopyButton(Button):
    """A button that copies text and says "Copied" for a moment, since the clipboard shows nothing."""

    def __init__(self, text: str, what: Callable[[], str], kind: ButtonKind = "plain") -> None:
        super().__init__(text, lambda: self._copy(what()), kind)
        self._restore = QTimer(self, singleShot=True, interval=_CONFIRMATION_MS)
        self._restore.timeout.connect(lambda: self.setText(text))

    def _copy(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.setMinimumWidth(self.width())  # The shorter word must not move its neighbours.
        self.setText("Copied")
        self._restore.start()


class TextField(QLineEdit):
    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setAcceptDrops(False)  # A dropped folder is for the window.


class TextBox(QPlainTextEdit):
    """Some read-only code or output, in a box of a fixed height."""

    def __init__(self, name: str, text: str, height: int) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFont(theme.code_font())
        self.setPlainText(text)
        self.setFixedHeight(height)


class NumberField(QSpinBox):
    def __init__(self, name: str, least: int, most: int, unit: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setRange(least, most)
        self.setSuffix(unit and f" {unit}")

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past it must not change it.


class Dropdown(QComboBox):
    """A drop-down list. `labels` maps each value to the text that is shown for it."""

    def __init__(self, name: str, labels: Mapping[str, str]) -> None:
        super().__init__()
        self._labels: list[tuple[str, str]] = []
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.currentIndexChanged.connect(lambda: self.updateGeometry())
        self.setItemDelegate(QStyledItemDelegate(self))  # The default one ignores the style sheet.
        self.offer(labels)

    @property
    def value(self) -> str:
        return self.currentData() or ""

    def choose(self, value: str) -> None:
        self.setCurrentIndex(max(self.findData(value), 0))

    def offer(self, labels: Mapping[str, str]) -> None:
        """Replace the options without emitting a signal. The chosen value stays if it is still offered."""
        if list(labels.items()) == self._labels:
            return
        self._labels, chosen = list(labels.items()), self.value
        with QSignalBlocker(self):
            self.clear()
            for value, label in labels.items():
                self.addItem(short_name(label, _LONGEST_OPTION), value)
            self.choose(chosen)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        """Return the size that shows all of the chosen option. Qt would make room for the longest."""
        width = self.fontMetrics().horizontalAdvance(self.currentText()) + _DROPDOWN_PADDING
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(_LEAST_DROPDOWN_WIDTH, self.sizeHint().height()))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + _DROPDOWN_PADDING)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Switch(QCheckBox):
    """An on-off switch, whose state shows in the knob's side as well as in its colour."""

    def __init__(self, name: str, on_click: Callable[[bool], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedSize(46, 28)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: on_click(self.isChecked()))

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, on = theme.colors(), self.isChecked()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.setPen(QPen(QColor(colors.accent), 2))
                painter.drawRoundedRect(QRectF(1, 1, 44, 26), 13, 13)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors.accent_fill if on else colors.off))
            painter.drawRoundedRect(QRectF(3, 3, 40, 22), 11, 11)
            painter.setBrush(QColor("white"))
            painter.drawEllipse(QRectF(24 if on else 6, 6, 16, 16))


class Tabs(QWidget):
    def __init__(self, name: str, panes: Mapping[str, QWidget]) -> None:
        super().__init__()
        self.bar = QTabBar()
        self.bar.setAccessibleName(name)
        self.bar.setDrawBase(False)
        self.bar.setUsesScrollButtons(False)
        self._stack = QStackedWidget()
        for title, pane in panes.items():
            self.bar.addTab(title)
            self._stack.addWidget(pane)
        self.bar.currentChanged.connect(self._stack.setCurrentIndex)
        self.setLayout(down(across(self.bar, STRETCH), self._stack, grow=self._stack))

    def turn_to(self, pane: QWidget) -> None:
        self.bar.setCurrentIndex(self._stack.indexOf(pane))
