"""Widgets that display something. `style.qss` selects them by class name."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QLayout, QScrollArea, QWidget

from codetray.ui.kit import icons, theme
from codetray.ui.kit.controls import Button
from codetray.ui.kit.layout import STRETCH, LayoutItem, across, boxed, down
from codetray.ui.kit.theme import Tone


class Label(QLabel):
    """A label that shows plain text, whatever it is given."""

    def __init__(
        self, text: str = "", *, scale: float = 1, strong: bool = False, muted: bool = False
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(True)
        self.setMinimumWidth(1)  # One long word, such as a path, must not widen the window.
        self.setFont(theme.font(scale, strong=strong))
        self.setProperty("tone", "muted" if muted else "text")


class Brand(QWidget):
    def __init__(self) -> None:
        super().__init__()
        logo, name = Label(), Label("Codetray", scale=1.25, strong=True)
        logo.setPixmap(icons.app_icon().pixmap(QSize(30, 30), self.devicePixelRatioF()))
        logo.setFixedSize(30, 30)
        self.setLayout(across(logo, name, grow=name, gap=10))


class Card(QFrame):
    def __init__(self, layout: QLayout | None = None) -> None:
        super().__init__()
        if layout:
            self.setLayout(layout)


class Divider(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(1)


class Glyph(QWidget):
    """A small icon. It is only decoration, since the words beside it always say the same."""

    def __init__(self, name: str, tone: Tone, size: int = 20) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self._look = name, tone

    def change(self, name: str, tone: Tone) -> None:
        if (name, tone) != self._look:
            self._look = name, tone
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, icons.glyph(*self._look, self.width(), self.devicePixelRatioF()))


class Notice(QFrame):
    """A tinted strip with a message. It takes no room while it has none."""

    dismissed = Signal()

    def __init__(self, tone: Tone, *extras: QWidget, dismissible: bool = False) -> None:
        super().__init__()
        self.setProperty("tone", tone.value)
        self.label = Label()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        if dismissible:
            extras = (*extras, Button("Dismiss", self.dismissed.emit, "quiet"))
            self.dismissed.connect(self.hide)
        glyph = Glyph("info" if tone is Tone.ACCENT else "warning", tone)
        self.setLayout(across(glyph, self.label, *extras, grow=self.label, gap=10, margins=(14, 9, 10, 9)))
        self.hide()

    def say(self, message: str | None) -> None:
        self.label.setText(message or "")
        self.setVisible(bool(message))


class EmptyState(QFrame):
    """Stands in for a list that has nothing in it, and says what to do next."""

    def __init__(self, glyph: str, title: str, advice: str, *buttons: Button) -> None:
        super().__init__()
        self.title = Label(title, scale=1.25, strong=True)
        self.advice = Label(advice, muted=True)
        for label in (self.title, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        picture = across(STRETCH, Glyph(glyph, Tone.ACCENT, 48), STRETCH)
        button_row = [across(STRETCH, *buttons, STRETCH, margins=(0, 8, 0, 0))] if buttons else []
        self.setLayout(
            down(
                STRETCH,
                picture,
                self.title,
                self.advice,
                *button_row,
                STRETCH,
                gap=8,
                margins=(64, 12, 64, 32),
            )
        )

    def say(self, title: str, advice: str) -> None:
        self.title.setText(title)
        self.advice.setText(advice)


class Pane(QWidget):
    """A widget that signals when it comes into view, so that it need not update while it is hidden."""

    shown = Signal()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.shown.emit()


class WindowPage(Pane):
    """One page of the window: a title, a description and `buttons`, above `body`.

    The sidebar lists it by `title` and `glyph`. With no description, it has only the body.
    """

    def __init__(self, title: str, glyph: str, about: str | None, *buttons: Button) -> None:
        super().__init__()
        self.title, self.glyph = title, glyph
        self.setAccessibleName(title)
        self.body = down()
        if about is not None:
            words = down(Label(title, scale=1.75, strong=True), Label(about, muted=True), gap=4)
            self.body.addLayout(across(words, *buttons, grow=words, margins=(2, 0, 0, 6)))
        self.setLayout(self.body)


def captioned(title: str, advice: str | Label, *controls: QWidget) -> QLayout:
    """Lay out one entry of a card of settings: a title and advice, beside its controls."""
    advice = advice if isinstance(advice, Label) else Label(advice, scale=0.93, muted=True)
    words = down(Label(title, strong=True), advice, gap=3, margins=(0, 0, 16, 0))
    return across(words, *controls, grow=words, margins=(18, 12, 16, 12))


def card_of(first: QLayout, *rest: QLayout) -> Card:
    """Return a card of entries, with a line between each two."""
    return Card(down(first, *(part for entry in rest for part in (Divider(), entry)), gap=0))


def scrolling(*parts: LayoutItem) -> QScrollArea:
    scroller = QScrollArea(widgetResizable=True)
    scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # It scrolls to whichever control has the focus.
    scroller.setWidget(boxed(down(*parts, STRETCH)))
    return scroller
