"""Small parts that every page is made of. `style.qss` knows them by their class names."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

from codetray.ui import icons, theme
from codetray.ui.theme import Tone


class Label(QLabel):
    """Always plain text, whatever it is given."""

    def __init__(
        self, text: str = "", *, scale: float = 1, strong: bool = False, muted: bool = False
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(True)
        self.setMinimumWidth(1)  # Or one long word, such as a path, would widen the window.
        self.setFont(theme.font(scale, strong=strong))
        self.setProperty("tone", "muted" if muted else "text")


class Button(QPushButton):
    def __init__(
        self,
        text: str,
        on_click: Callable[[], object],
        kind: Literal["plain", "primary", "danger", "quiet"] = "plain",
    ) -> None:
        super().__init__(text)
        self.setAccessibleName(text.removesuffix("…"))
        self.setProperty("kind", kind)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves no focus ring behind.
        self.clicked.connect(lambda: on_click())


class Field(QLineEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)


class Choice(QComboBox):
    def __init__(self, name: str, labels: dict[str, str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))  # The default one ignores the style sheet.
        for value, label in labels.items():
            self.addItem(label, value)


class Card(QFrame):
    pass


class Rule(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(1)


class Glyph(QWidget):
    """Decoration: the words beside it always say the same."""

    def __init__(self, name: str, tone: Tone, size: int = 20) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.change(name, tone)

    def change(self, name: str, tone: Tone) -> None:
        self._name, self._tone = name, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(
                0, 0, icons.glyph(self._name, self._tone, self.width(), self.devicePixelRatioF())
            )


class Notice(QFrame):
    """A tinted strip with a message. It takes no room while it has none."""

    def __init__(self, tone: Tone, *, dismissible: bool = False) -> None:
        super().__init__()
        self.setProperty("tone", tone.value)
        self.label = Label()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(14, 10, 14, 10)
        layout.setSpacing(10)
        layout.addWidget(Glyph("info" if tone is Tone.ACCENT else "warning", tone))
        layout.addWidget(self.label, 1)
        if dismissible:
            layout.addWidget(Button("Dismiss", self.hide))
        self.hide()

    def say(self, message: str | None) -> None:
        self.label.setText(message or "")
        self.setVisible(bool(message))


class EmptyState(QWidget):
    """Stands in for a list that has nothing in it, and says what to do next."""

    def __init__(self, glyph: str, title: str = "", advice: str = "", button: Button | None = None) -> None:
        super().__init__()
        self.title = Label(title, scale=1.25, strong=True)
        self.advice = Label(advice, muted=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(64, 0, 64, 0)
        layout.setSpacing(10)
        layout.addStretch(2)
        layout.addWidget(Glyph(glyph, Tone.ACCENT, 52), alignment=Qt.AlignmentFlag.AlignHCenter)
        for label in (self.title, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            layout.addWidget(label)
        if button:
            layout.addSpacing(10)
            layout.addWidget(button, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch(3)

    def say(self, title: str, advice: str) -> None:
        self.title.setText(title)
        self.advice.setText(advice)


class Page(QWidget):
    """A title and a line about it, over `body`. The sidebar lists it by `title` and `glyph`."""

    def __init__(self, title: str, glyph: str, about: str) -> None:
        super().__init__()
        self.title, self.glyph = title, glyph
        self.setAccessibleName(title)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(12)
        heading = QVBoxLayout()
        heading.setContentsMargins(0, 0, 0, 6)
        heading.setSpacing(4)
        for label in (Label(title, scale=1.75, strong=True), Label(about, muted=True)):
            label.setIndent(2)  # In some fonts a J hangs out to the left.
            heading.addWidget(label)
        self.body.addLayout(heading)
