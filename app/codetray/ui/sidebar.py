"""The window's left edge: the pages, the state of the app, and what must always be at hand."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QListWidget

from codetray.ui.actions import Actions
from codetray.ui.kit import icons
from codetray.ui.kit.blocks import Brand, Card, Glyph, Label, WindowPage
from codetray.ui.kit.controls import Button
from codetray.ui.kit.layout import across, down
from codetray.ui.kit.theme import Tone
from codetray.ui.state.store import UiStore
from codetray.ui.state.summary import AppState
from codetray.ui.wording import APP_LOOKS

_WIDTH_IN_LINES = 13
_GLYPH = 20


class Sidebar(QFrame):
    def __init__(self, pages: Sequence[WindowPage], store: UiStore, actions: Actions) -> None:
        super().__init__()
        self.navigation = Navigation(pages)
        self.status = StatusCard(store)
        self.add_button = Button("Add folder…", actions.add_folder)
        self.quit_button = Button("Quit Codetray", actions.quit, "quiet")
        brand = across(Brand(), margins=(6, 4, 0, 12))
        parts = (brand, self.navigation, self.status, self.add_button, self.quit_button)
        self.setLayout(down(*parts, grow=self.navigation, gap=8, margins=(14, 22, 14, 12)))
        self.setFixedWidth(max(216, self.fontMetrics().height() * _WIDTH_IN_LINES))


class Navigation(QListWidget):
    def __init__(self, pages: Sequence[WindowPage]) -> None:
        self._glyphs = [page.glyph for page in pages]
        super().__init__()
        self.setAccessibleName("Pages")
        self.setIconSize(QSize(_GLYPH, _GLYPH))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.addItems([page.title for page in pages])
        self._tint()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._tint()

    def _tint(self) -> None:
        for position in range(self.count()):
            icon = QIcon()
            for mode, tone in ((QIcon.Mode.Normal, Tone.MUTED), (QIcon.Mode.Selected, Tone.ACCENT)):
                for pixel_ratio in (1, 2):
                    icon.addPixmap(icons.glyph(self._glyphs[position], tone, _GLYPH, pixel_ratio), mode)
            self.item(position).setIcon(icon)


class StatusCard(Card):
    """A card that says what the tray says, for desktops that have none."""

    def __init__(self, store: UiStore) -> None:
        super().__init__()
        self._store = store
        self._glyph = Glyph(*APP_LOOKS[AppState.IDLE], size=22)
        self.headline = Label(strong=True)
        self.detail = Label(scale=0.93, muted=True)
        words = down(self.headline, self.detail, gap=2)
        self.setLayout(across(self._glyph, words, grow=words, gap=10, margins=(12, 10, 8, 10)))
        store.progressed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        summary = self._store.summary
        self._glyph.change(*APP_LOOKS[summary.state])
        self.headline.setText(summary.headline)
        self.detail.setText(summary.detail)
